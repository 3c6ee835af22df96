//! A chart as JSON.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Chart, ChartError, Note, Source, WindowSet};
use crate::LaneCount;
use crate::audio::Beat;
use crate::run::Credit;
use crate::{Difficulty, Seed, SongId};

/// The notes to play to a song, ordered by time and then lane.
///
/// A generated chart has `difficulty` and `seed`. A person's has `credit` and `windows`.
#[derive(Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub(super) struct WrittenChart<'a> {
    song: SongId,
    #[serde(skip_serializing_if = "Option::is_none")]
    difficulty: Option<Difficulty>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<Seed>,
    #[serde(skip_serializing_if = "Option::is_none")]
    credit: Option<Credit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    windows: Option<WindowSet>,
    /// 8 by default.
    #[serde(default, skip_serializing_if = "LaneCount::is_default")]
    lanes: LaneCount,
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Note>))]
    pub(super) notes: Cow<'a, [Note]>,
    /// For drawing only. By default, those of the song's analysis.
    #[serde(default, skip_serializing_if = "<[Beat]>::is_empty")]
    #[cfg_attr(feature = "openapi", schema(value_type = Vec<Beat>))]
    pub(super) beats: Cow<'a, [Beat]>,
}

impl<'a> From<&'a Chart> for WrittenChart<'a> {
    fn from(chart: &'a Chart) -> Self {
        Self {
            song: chart.song(),
            difficulty: chart.difficulty(),
            seed: chart.seed(),
            credit: chart.credit().cloned(),
            windows: chart.credit().map(|_| chart.window_set()),
            lanes: chart.lanes(),
            notes: chart.notes().into(),
            beats: chart.beats().into(),
        }
    }
}

impl TryFrom<WrittenChart<'_>> for Chart {
    type Error = ChartError;

    fn try_from(written: WrittenChart<'_>) -> Result<Self, ChartError> {
        let WrittenChart { song, difficulty, seed, credit, windows, lanes, notes, beats } = written;
        let chart = match (difficulty, seed, credit, windows) {
            (Some(difficulty), Some(seed), None, None) => {
                Self::generated(song, lanes, difficulty, seed, notes.into_owned())
            }
            (None, None, Some(credit), Some(windows)) => {
                Self::new(song, lanes, notes.into_owned(), windows, Source::Person(credit))
            }
            _ => Err(ChartError::BadSource),
        };
        chart?.with_beats(beats.into_owned())
    }
}

impl Serialize for Chart {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        WrittenChart::from(self).serialize(serializer)
    }
}

#[cfg(feature = "openapi")]
impl utoipa::PartialSchema for Chart {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        WrittenChart::schema()
    }
}

#[cfg(feature = "openapi")]
impl utoipa::ToSchema for Chart {
    fn schemas(schemas: &mut Vec<(String, utoipa::openapi::RefOr<utoipa::openapi::Schema>)>) {
        WrittenChart::schemas(schemas);
    }
}
