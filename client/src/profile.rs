//! What the game remembers about its player between launches.

use std::path::PathBuf;

use pulsegrid_shared::protocol::PlayerName;
use pulsegrid_shared::puzzle::Level;
use pulsegrid_shared::rhythm::Difficulty;
use serde::{Deserialize, Serialize};

use crate::document;
use crate::platform::{self, Storage};

const FILE: &str = "profile.json";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Profile {
    /// The name to ask each new server for.
    pub(crate) name: PlayerName,
    /// The difficulty that was played last.
    pub(crate) difficulty: Difficulty,
    /// The highest puzzle level that has been reached, and so can be practised.
    pub(crate) puzzle_level: Level,
    /// The folder that a song was last chosen from.
    pub(crate) song_folder: Option<PathBuf>,
}

impl Default for Profile {
    fn default() -> Self {
        let name = format!("Pilot {}", 1000 + platform::random() % 9000);
        Self {
            name: name.parse().expect("it is short and plain"),
            difficulty: Difficulty::ALL[1],
            puzzle_level: Level::FIRST,
            song_folder: None,
        }
    }
}

impl Profile {
    /// Reads the profile, or starts one. A file that cannot be read is left as it is.
    pub(crate) fn load(storage: &Storage) -> anyhow::Result<Self> {
        if let Some(profile) = document::load(storage, FILE)? {
            return Ok(profile);
        }
        let profile = Self::default();
        profile.save(storage)?;
        Ok(profile)
    }

    pub(crate) fn save(&self, storage: &Storage) -> anyhow::Result<()> {
        document::save(storage, FILE, self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_profile_is_the_same_at_the_next_launch() {
        let folder = tempfile::tempdir().unwrap();
        let storage = Storage::new(Some(folder.path().join("Zoë"))).unwrap();
        assert_eq!(Profile::load(&storage).unwrap(), Profile::load(&storage).unwrap());
    }

    #[test]
    fn an_unreadable_profile_is_named_and_kept() {
        let folder = tempfile::tempdir().unwrap();
        let storage = Storage::new(Some(folder.path().into())).unwrap();
        for (content, cause) in
            [("{\n\"version\": 1,,", "line 2"), (r#"{"version":9}"#, "update needed")]
        {
            storage.write(FILE, content.as_bytes()).unwrap();
            let error = format!("{:#}", Profile::load(&storage).unwrap_err());
            assert!(error.contains(FILE) && error.contains(cause), "{error}");
            assert_eq!(storage.read(FILE).unwrap().unwrap(), content.as_bytes());
        }
    }
}
