//! Any bytes as another game's chart file.

use pulsegrid_shared::Millis;
use pulsegrid_shared::import::ChartFormat;
use pulsegrid_shared::rhythm::Chart;
use pulsegrid_shared::run::Rate;

/// Whatever is imported must make a valid chart, with all its notes. Returns whether there was any.
pub(crate) fn check(format: ChartFormat, input: &[u8]) -> bool {
    format.read_heading(input).expect("a heading is never refused for what it says");
    let Ok(file) = format.read(input) else { return false };
    for imported in &file.charts {
        let after_start = Millis::ZERO - imported.notes[0].time.min(Millis::ZERO);
        assert_eq!(imported.notes_within(after_start, Millis::MAX).len(), imported.notes.len());
        let chart = Chart::unaligned(imported).unwrap();
        assert!(chart.rating(Rate::NORMAL).tenths() > 0);
        let beats = imported.beats(Millis(60_000)).filter(|beat| beat.time >= Millis::ZERO);
        chart.with_beats(beats.take(2000).collect()).unwrap();
    }
    !file.charts.is_empty()
}
