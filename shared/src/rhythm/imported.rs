//! Makes a chart of one that was imported from another game.

use super::chart::MAX_BEATS;
use super::{Chart, ChartError, Lane, Note};
use crate::audio::{Analysis, Beat};
use crate::import::{self, ImportedChart, ImportedNote};
use crate::{Millis, SongId};

impl Chart {
    /// An imported chart, aligned with its song. Everyone who has both files gets the same one.
    pub fn imported(
        song: SongId,
        analysis: &Analysis,
        imported: &ImportedChart,
    ) -> Result<Self, ChartError> {
        let offset = import::offset(imported, analysis);
        let chart = Self::shifted(song, imported, offset)?;
        let beats = imported.beats(chart.end()).map(|it| Beat { time: it.time + offset, ..it });
        let beats = beats.filter(|beat| beat.time >= Millis::ZERO).take(MAX_BEATS);
        chart.with_beats(beats.collect())
    }

    /// An imported chart with `offset` added to its times, and no beats.
    pub fn shifted(
        song: SongId,
        imported: &ImportedChart,
        offset: Millis,
    ) -> Result<Self, ChartError> {
        let note = |ImportedNote { time, lane, hold }| {
            Some(Note { time, lane: Lane::try_from(lane).ok()?, hold })
        };
        let notes = imported.notes_after(offset).into_iter().filter_map(note).collect();
        Self::by_person(song, imported.lanes, imported.credit.clone(), notes)
    }
}
