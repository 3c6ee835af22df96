//! Makes a chart of one that was imported from another game.

use super::chart::MAX_BEATS;
use super::{Chart, ChartError, Lane, Note};
use crate::audio::{Analysis, Beat};
use crate::import::{self, ImportedChart, ImportedNote};
use crate::{Millis, SongId, SoundHash};

impl Chart {
    /// An imported chart, aligned with its song. Everyone who has both files gets the same one.
    pub fn imported(
        song: SongId,
        analysis: &Analysis,
        imported: &ImportedChart,
    ) -> Result<Self, ChartError> {
        let offset = import::offset(imported, analysis);
        let chart =
            Self::of_notes(song, imported, imported.notes_within(offset, analysis.duration))?;
        let beats = imported.beats(chart.end()).map(|it| Beat { time: it.time + offset, ..it });
        let beats = beats.filter(|beat| beat.time >= Millis::ZERO).take(MAX_BEATS);
        chart.with_beats(beats.collect())
    }

    /// An imported chart with no song, which is enough to rate it.
    pub fn unaligned(imported: &ImportedChart) -> Result<Self, ChartError> {
        let into_song = Millis::ZERO - imported.notes[0].time.min(Millis::ZERO);
        let notes = imported.notes_within(into_song, Millis(import::LONGEST_MS as i32));
        Self::of_notes(SongId::File(SoundHash([0; 32])), imported, notes)
    }

    fn of_notes(
        song: SongId,
        imported: &ImportedChart,
        notes: Vec<ImportedNote>,
    ) -> Result<Self, ChartError> {
        let note = |ImportedNote { time, lane, hold }| {
            Some(Note { time, lane: Lane::try_from(lane).ok()?, hold })
        };
        let notes = notes.into_iter().filter_map(note).collect();
        Self::by_person(song, imported.lanes, imported.credit.clone(), notes)
    }
}
