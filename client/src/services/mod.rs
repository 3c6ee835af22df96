//! What outlives a screen: the connection, the room, the profile, the library, the settings, the
//! music and the notices.

pub(crate) mod art;
pub(crate) mod autosave;
pub(crate) mod bot;
pub(crate) mod diagnostics;
pub(crate) mod document;
pub(crate) mod last_race;
pub(crate) mod library;
pub(crate) mod music;
pub(crate) mod notices;
pub(crate) mod online;
pub(crate) mod profile;
#[cfg(test)]
pub(crate) mod released;
pub(crate) mod room;
mod saver;
pub(crate) mod settings;
pub(crate) mod song;
pub(crate) mod verdicts;
