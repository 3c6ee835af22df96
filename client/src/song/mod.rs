//! Getting a song ready to play: its sound, its analysis and its charts.

mod excerpt;
mod file;
mod load;
mod progress;
mod sound;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use excerpt::excerpt;
pub(crate) use file::SongFile;
pub(crate) use load::{LoadError, Sharing, composed, fallback, for_room, from_server, load};
pub(crate) use progress::Progress;
use pulsegrid_shared::audio::Analysis;
use pulsegrid_shared::rhythm::{self, Chart, ChartError, Difficulty};
use pulsegrid_shared::{ComposedId, Seed, SongId};

use crate::platform::audio::Track;

/// Where a song comes from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    Composed(ComposedId),
    File(PathBuf),
}

/// A song that is ready to play.
pub(crate) struct Song {
    pub(crate) id: SongId,
    pub(crate) title: String,
    /// The artist, or a composed track's style.
    pub(crate) byline: String,
    pub(crate) analysis: Analysis,
    pub(crate) track: Arc<Track>,
    /// Why the server cannot rank runs of it, if it cannot.
    pub(crate) unranked: Option<String>,
}

impl Song {
    pub(crate) fn chart(&self, difficulty: Difficulty, seed: Seed) -> Result<Chart, ChartError> {
        rhythm::generate(self.id, &self.analysis, difficulty, seed)
    }
}
