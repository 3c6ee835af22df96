//! Any bytes as another game's chart file.

use pulsegrid_shared::import::ChartFormat;
use pulsegrid_shared::rhythm::Chart;
use pulsegrid_shared::run::Rate;
use pulsegrid_shared::{FileHash, Millis, SongId};

/// Whatever is imported must make a valid chart, with all its notes. Returns whether there was any.
pub(crate) fn check(format: ChartFormat, input: &[u8]) -> bool {
    format.read_heading(input).expect("a heading is never refused for what it says");
    let Ok(file) = format.read(input) else { return false };
    for imported in &file.charts {
        let after_start = Millis::ZERO - imported.notes[0].time.min(Millis::ZERO);
        let chart = Chart::shifted(SongId::File(FileHash([0; 32])), imported, Millis(80)).unwrap();
        assert!(chart.rating(Rate::NORMAL).tenths() > 0);
        assert_eq!(imported.notes_after(after_start).len(), imported.notes.len());
        let beats = imported.beats(Millis(60_000)).filter(|beat| beat.time >= Millis::ZERO);
        chart.with_beats(beats.take(2000).collect()).unwrap();
    }
    !file.charts.is_empty()
}
