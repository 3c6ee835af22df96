//! The player's few choices that are remembered between launches.

use std::path::PathBuf;

use anyhow::Context;
use pulsegrid_shared::protocol::PlayerName;
use pulsegrid_shared::run::Modifiers;
use pulsegrid_shared::{Difficulty, LaneCount};
use serde::{Deserialize, Serialize};

use super::ledger::ModeProgress;
use super::song_choices::ChoicesBySong;
use crate::platform::{self, Storage};
use crate::services::document::{self, Document};
use crate::ui::Theme;

pub(super) const FILE: &str = "profile.json";

/// The player's name and last choices.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    /// The name to ask each new server for.
    pub(crate) name: PlayerName,
    /// The difficulty that was played last.
    pub(crate) difficulty: Difficulty,
    /// The rating, in tenths, of the person's chart that was played or looked for last.
    pub(crate) rating: u16,
    /// How many lanes the player likes.
    pub(crate) lanes: LaneCount,
    /// The rate and mirror that were chosen last. Each launch starts with none.
    #[serde(skip)]
    pub(crate) modifiers: Modifiers,
    /// Whether the player has yet to be asked for a name and a layout.
    pub(crate) awaits_welcome: bool,
    #[serde(flatten)]
    pub(crate) modes: ModeProgress,
    /// The folder that a song was last chosen from.
    pub(crate) song_folder: Option<PathBuf>,
    pub(crate) theme: Theme,
    pub(crate) songs: ChoicesBySong,
    /// The achievements that were earned in version 0.1, whose goals were lower. They stay earned.
    /// `None` until this version has first looked at the career.
    pub(super) kept_achievements: Option<Vec<String>>,
}

impl Document for Preferences {
    const NAME: &str = "profile";
}

impl Default for Preferences {
    fn default() -> Self {
        let name = format!("Pilot {}", 1000 + platform::random() % 9000);
        Self {
            name: name.parse().expect("it is short and plain"),
            difficulty: Difficulty::ALL[1],
            rating: 0,
            lanes: LaneCount::default(),
            modifiers: Modifiers::NONE,
            awaits_welcome: false,
            modes: ModeProgress::default(),
            song_folder: None,
            theme: Theme::default(),
            songs: ChoicesBySong::default(),
            kept_achievements: None,
        }
    }
}

impl Preferences {
    /// Reads them, or starts afresh if the file is missing or damaged.
    pub(super) fn load(storage: &Storage, troubles: &mut Vec<String>) -> anyhow::Result<Self> {
        let _lock = lock(storage)?;
        if let Some(preferences) = document::load_or_set_aside(storage, FILE, troubles)? {
            return Ok(preferences);
        }
        let preferences = Self::default();
        document::save(storage, FILE, &preferences)?;
        Ok(preferences)
    }

    /// Saves only what differs from `before`, so that another copy's changes to the rest stay.
    pub(super) fn save_changes(
        &self,
        before: &Self,
        storage: &Storage,
        troubles: &mut Vec<String>,
    ) -> anyhow::Result<()> {
        let _lock = lock(storage)?;
        let stored = document::load_or_set_aside(storage, FILE, troubles)?;
        let stored: Self = stored.unwrap_or_else(|| before.clone());
        let (before, mut merged) = (serde_json::to_value(before)?, serde_json::to_value(&stored)?);
        for (field, value) in serde_json::to_value(self)?.as_object().into_iter().flatten() {
            if before[field] != *value {
                merged[field] = value.clone();
            }
        }
        let modes = self.modes.merged(&stored.modes);
        document::save(storage, FILE, &Self { modes, ..serde_json::from_value(merged)? })
    }
}

fn lock(storage: &Storage) -> anyhow::Result<impl Sized> {
    storage.lock("profile").with_context(|| format!("cannot save {}", storage.path(FILE).display()))
}
