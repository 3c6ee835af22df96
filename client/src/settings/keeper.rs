//! Holds the settings in use, and saves changes in the background.

use pulsegrid_shared::Millis;

use super::{Settings, file};
use crate::platform::task::{self, Task};
use crate::platform::{Moment, Storage};

/// Saves are at least this far apart, so that dragging a slider does not wear the disk.
const PAUSE: Millis = Millis(300);

/// A save that failed is tried again after this long.
const RETRY: Millis = Millis(5000);

/// By default it keeps the usual settings, and saves nothing.
#[derive(Default)]
pub(crate) struct Keeper {
    storage: Option<Storage>,
    settings: Settings,
    /// What the file was last known to say, as far as this copy of the game is concerned.
    saved: Settings,
    /// Counts the times that the settings may have changed.
    revision: u64,
    tried: u64,
    saving: Option<Task<anyhow::Result<Settings>>>,
    next_save: Moment,
    /// Why the file cannot be used.
    trouble: Option<String>,
    is_new: bool,
}

impl Keeper {
    /// A file that cannot be read is left as it is, and the usual settings stand in.
    pub(crate) fn open(storage: &Storage) -> Self {
        let (settings, trouble) = match file::load(storage) {
            Ok(settings) => (settings, None),
            Err(error) => (Some(Settings::default()), Some(format!("{error:#}"))),
        };
        let is_new = settings.is_none();
        let saved = settings.unwrap_or_default();
        let mut settings = saved.clone();
        settings.display.full_screen |= is_new && super::is_steam_deck();
        Self {
            storage: Some(storage.clone()),
            saved,
            settings,
            // A new file is written at once, for the player to find.
            revision: is_new.into(),
            trouble,
            is_new,
            ..Self::default()
        }
    }

    pub(crate) fn get(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn get_mut(&mut self) -> &mut Settings {
        self.revision += 1;
        &mut self.settings
    }

    /// Differs whenever the settings may.
    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether this is the first launch.
    pub(crate) fn is_new(&self) -> bool {
        self.is_new
    }

    pub(crate) fn trouble(&self) -> Option<&str> {
        self.trouble.as_deref()
    }

    pub(crate) fn is_saving(&self) -> bool {
        self.saving.is_some() || self.storage.is_some() && self.tried != self.revision
    }

    /// Gives a message the first time that a save fails for some reason.
    pub(crate) fn update(&mut self, now: Moment) -> Option<String> {
        if let Some(result) = self.saving.as_mut().and_then(Task::poll) {
            (self.saving, self.next_save) = (None, now + PAUSE);
            let trouble = result.map(|saved| self.saved = saved).err().map(|e| format!("{e:#}"));
            let before = std::mem::replace(&mut self.trouble, trouble);
            return self.trouble.clone().filter(|_| before != self.trouble);
        }
        let is_owed = self.trouble.is_some() && self.settings != self.saved;
        let is_due = self.tried != self.revision && now >= self.next_save
            || is_owed && now >= self.next_save + RETRY;
        if self.saving.is_none() && is_due {
            self.tried = self.revision;
            let (storage, old, new) =
                (self.storage.clone()?, self.saved.clone(), self.settings.clone());
            let save = move || file::save(&storage, &old, &new).map(|()| new);
            self.saving = Some(Task::spawn(task::blocking(save)));
        }
        None
    }
}
