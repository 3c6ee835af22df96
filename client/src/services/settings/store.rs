//! Holds the settings in use, and saves changes in the background.

use pulsegrid_shared::Millis;

use super::{Settings, file};
use crate::platform::{self, Moment, Storage};
use crate::services::saver::Saver;

/// Saves are at least this far apart, so that dragging a slider does not wear the disk.
const PAUSE: Millis = Millis(300);

/// The settings in use. The default store has the default settings, and saves nothing.
#[derive(Default)]
pub(crate) struct SettingsStore {
    storage: Option<Storage>,
    settings: Settings,
    /// What this copy of the game last read from the file or wrote to it.
    saved: Settings,
    /// Counts the times that the settings may have changed.
    revision: u64,
    /// The revision that a save was last started for.
    tried: u64,
    saver: Saver<Option<Settings>>,
    next_save: Moment,
    is_new: bool,
}

impl SettingsStore {
    /// A file that cannot be read is left as it is, and the default settings stand in.
    pub(crate) fn open(storage: &Storage) -> Self {
        let (settings, failure) = match file::load(storage) {
            Ok(settings) => (settings, None),
            Err(error) => (Some(Settings::default()), Some(format!("{error:#}"))),
        };
        let is_new = settings.is_none();
        let saved = settings.unwrap_or_default();
        let mut settings = saved.clone();
        settings.display.full_screen |= is_new && platform::is_steam_deck();
        Self {
            storage: Some(storage.clone()),
            saved,
            settings,
            // A new file is written at once, for the player to find.
            revision: is_new.into(),
            saver: Saver::after(failure),
            is_new,
            ..Self::default()
        }
    }

    pub(crate) fn get(&self) -> &Settings {
        &self.settings
    }

    pub(crate) fn get_mut(&mut self) -> &mut Settings {
        self.revision += 1;
        self.saver.hurry();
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

    /// Why the file cannot be used, if it cannot.
    pub(crate) fn trouble(&self) -> Option<&str> {
        self.saver.failure()
    }

    pub(crate) fn is_saving(&self) -> bool {
        self.saver.is_busy(self.storage.is_some() && self.tried != self.revision)
    }

    /// Gives a message the first time that a save fails for some reason.
    pub(crate) fn update(&mut self, now: Moment) -> Option<String> {
        if let Some(written) = self.saver.poll(now) {
            self.next_save = now + PAUSE;
            self.saved = written.unwrap_or_else(|| self.saved.clone());
            return self.saver.take_new_failure();
        }
        let is_owed = self.trouble().is_some() && self.settings != self.saved;
        if (self.tried != self.revision || is_owed)
            && now >= self.next_save
            && self.saver.can_start(now)
        {
            self.tried = self.revision;
            let (storage, old) = (self.storage.clone()?, self.saved.clone());
            self.saver.write(self.settings.clone(), move |new| file::save(&storage, &old, new));
        }
        None
    }
}
