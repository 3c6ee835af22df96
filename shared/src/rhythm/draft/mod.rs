//! A chart that is being written, and the commands that change it.

mod edit;
mod editor;
mod notes;
mod regenerate;
mod snap;
mod tempo;

use std::sync::Arc;

pub use edit::{Clip, Edit, EditError};
pub use editor::Editor;
pub use regenerate::Regeneration;
use serde::{Deserialize, Serialize};
pub use snap::Snap;
pub(super) use tempo::BEAT;
pub use tempo::{InvalidTempo, Tempo, TempoMap};

use super::{Chart, ChartError, Lane, Note, Rating, chart};
use crate::audio::Analysis;
use crate::import::Alignment;
use crate::run::{Credit, Rate};
use crate::{LaneCount, Millis, SongId};

/// A chart that is being written. Its notes are always valid as a chart's are, but there may be none.
///
/// A clone shares the notes, so it is cheap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "WrittenDraft", into = "WrittenDraft")]
pub struct Draft {
    song: SongId,
    lanes: LaneCount,
    credit: Credit,
    tempos: Arc<TempoMap>,
    notes: Arc<Vec<Note>>,
    /// Set if it began as a chart from another game.
    alignment: Option<Alignment>,
}

impl Draft {
    /// One with no notes, on the beats that analysis found.
    pub fn empty(song: SongId, analysis: &Analysis, lanes: LaneCount, credit: Credit) -> Self {
        let tempos = TempoMap::of_beats(&analysis.beats).into();
        Self { song, lanes, credit, tempos, notes: Arc::default(), alignment: None }
    }

    /// A copy of a chart, on its own beats if it has any.
    pub fn of_chart(chart: &Chart, analysis: &Analysis, credit: Credit) -> Self {
        let beats = if chart.beats().is_empty() { &analysis.beats } else { chart.beats() };
        let (tempos, notes) = (TempoMap::of_beats(beats).into(), chart.notes().to_vec().into());
        Self { song: chart.song(), lanes: chart.lanes(), credit, tempos, notes, alignment: None }
    }

    /// The same draft, known to be of an imported chart that was moved like this.
    pub fn with_alignment(self, alignment: Option<Alignment>) -> Self {
        Self { alignment, ..self }
    }

    pub(super) fn alignment(&self) -> Option<Alignment> {
        self.alignment
    }

    /// The same draft under another name.
    pub fn with_credit(self, credit: Credit) -> Self {
        Self { credit, ..self }
    }

    pub fn song(&self) -> SongId {
        self.song
    }

    pub fn lanes(&self) -> LaneCount {
        self.lanes
    }

    pub fn credit(&self) -> &Credit {
        &self.credit
    }

    pub fn tempos(&self) -> &TempoMap {
        &self.tempos
    }

    /// Ordered by time and then lane.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// `None` while it has no notes.
    pub fn rating(&self) -> Option<Rating> {
        (!self.notes.is_empty()).then(|| Rating::of(&self.notes, self.lanes, Rate::NORMAL))
    }

    /// The person's chart that it is now. That needs at least one note.
    pub fn chart(&self) -> Result<Chart, ChartError> {
        let chart =
            Chart::by_person(self.song, self.lanes, self.credit.clone(), self.notes.to_vec())?;
        let beats = self.tempos.beats(Millis::ZERO..=chart.end()).take(chart::MAX_BEATS);
        chart.with_beats(beats.collect())
    }
}

/// A draft as it is stored. It is compact, since a browser has only a few megabytes for them all.
#[derive(Serialize, Deserialize)]
struct WrittenDraft {
    song: SongId,
    lanes: LaneCount,
    credit: Credit,
    tempos: TempoMap,
    /// For each note: the time since the one before, its lane, and its hold.
    notes: Vec<(Millis, Lane, Millis)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    alignment: Option<Alignment>,
}

impl From<Draft> for WrittenDraft {
    fn from(Draft { song, lanes, credit, tempos, notes, alignment }: Draft) -> Self {
        let mut last = Millis::ZERO;
        let written = |note: &Note| {
            (note.time - std::mem::replace(&mut last, note.time), note.lane, note.hold)
        };
        let notes = notes.iter().map(written).collect();
        Self { song, lanes, credit, tempos: Arc::unwrap_or_clone(tempos), notes, alignment }
    }
}

impl TryFrom<WrittenDraft> for Draft {
    type Error = ChartError;

    fn try_from(written: WrittenDraft) -> Result<Self, ChartError> {
        let (WrittenDraft { song, lanes, credit, tempos, notes, alignment }, mut time) =
            (written, Millis::ZERO);
        let note = |(gap, lane, hold)| {
            time += gap;
            Note { time, lane, hold }
        };
        let notes: Vec<Note> = notes.into_iter().map(note).collect();
        if !notes.is_empty() {
            chart::check(lanes, &notes)?;
        }
        Ok(Self { song, lanes, credit, tempos: tempos.into(), notes: notes.into(), alignment })
    }
}
