//! Other games' chart files and archives, which the tests write themselves.

mod aligning;
mod archives;
mod osu;
mod quaver;
mod stepmania;
mod support;
mod text;

use pulsegrid_shared::Millis;
use pulsegrid_shared::import::{ChartFormat, ImportedChart};

fn only_chart(format: ChartFormat, file: &str) -> ImportedChart {
    let mut file = format.read(file.as_bytes()).unwrap();
    assert_eq!((file.charts.len(), &file.skipped[..]), (1, &[][..]));
    file.charts.remove(0)
}

fn why_skipped(format: ChartFormat, file: &str) -> String {
    let mut file = format.read(file.as_bytes()).unwrap();
    assert_eq!((file.charts.len(), file.skipped.len()), (0, 1));
    file.skipped.remove(0).reason
}

/// Each note's time, lane and length.
fn notes(chart: &ImportedChart) -> Vec<(i32, u8, i32)> {
    chart.notes.iter().map(|note| (note.time.0, note.lane, note.hold.0)).collect()
}

/// Each beat's time and place in its bar.
fn beats(chart: &ImportedChart, end: i32) -> Vec<(i32, u8)> {
    chart.beats(Millis(end)).map(|beat| (beat.time.0, beat.in_bar)).collect()
}
