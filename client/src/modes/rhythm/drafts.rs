//! The charts that the player has written, as they are stored.

use pulsegrid_shared::SongId;
use pulsegrid_shared::rhythm::draft::Draft;
use pulsegrid_shared::run::Course;

use crate::services::autosave::{self, Autosave};
use crate::services::document::Document;

impl Document for Draft {
    const NAME: &str = "chart";
}

/// One of the player's charts.
#[derive(Clone, PartialEq)]
pub(crate) struct OwnChart {
    /// Where it is stored.
    pub(crate) name: String,
    pub(crate) draft: Draft,
}

fn folder(song: SongId) -> String {
    format!("charts/{song}")
}

impl OwnChart {
    /// One that is not stored yet.
    pub(super) fn new(draft: Draft) -> Self {
        Self { name: autosave::new_name(&folder(draft.song())), draft }
    }

    /// Gives work that reads a song's, and says why any of them cannot be read.
    pub(crate) fn list(
        song: SongId,
        autosave: &Autosave,
    ) -> impl FnOnce() -> (Vec<Self>, Vec<String>) + Send + use<> {
        let list = autosave.list(folder(song));
        move || {
            let (found, troubles) = list();
            (found.into_iter().map(|(name, draft)| Self { name, draft }).collect(), troubles)
        }
    }

    /// `None` while it has no notes.
    pub(super) fn course(&self) -> Option<Course> {
        self.draft.chart().ok().map(Into::into)
    }
}
