//! What the player last chose for each song: its reroll, and how to practise it.

use pulsegrid_shared::run::Rate;
use pulsegrid_shared::{Millis, Seed, SongId};
use serde::{Deserialize, Serialize};

/// Beyond this many songs, the one that was changed longest ago is forgotten.
const MOST_SONGS: usize = 1000;

/// The choices for one song.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SongChoices {
    /// Picks the lanes of its generated charts.
    pub(crate) seed: Seed,
    /// The rest are for practice.
    pub(crate) rate: Rate,
    /// `None` for the whole song.
    pub(crate) passage: Option<(Millis, Millis)>,
    pub(crate) loops: bool,
    /// By how many percent a loop speeds up after a clean pass.
    pub(crate) speed_up: u8,
}

/// The songs whose choices are not the defaults, with the latest last.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct ChoicesBySong(Vec<(SongId, SongChoices)>);

impl ChoicesBySong {
    pub(crate) fn get(&self, song: SongId) -> SongChoices {
        self.0.iter().find(|known| known.0 == song).map(|known| known.1).unwrap_or_default()
    }

    pub(crate) fn change(&mut self, song: SongId, change: impl FnOnce(&mut SongChoices)) {
        let mut choices = self.get(song);
        change(&mut choices);
        self.0.retain(|known| known.0 != song);
        self.0.extend((choices != SongChoices::default()).then_some((song, choices)));
        self.0.drain(..self.0.len().saturating_sub(MOST_SONGS));
    }
}
