//! All that differs between a desktop and a browser: sound, input, clocks, sockets and storage.
//!
//! `desktop/` and `browser/` give the rest of the game the same modules, with the same items.

pub(crate) mod audio;
pub(crate) mod embedded;
pub(crate) mod files;
#[cfg_attr(target_family = "wasm", path = "browser/mod.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "desktop/mod.rs")]
mod host;
pub(crate) mod http;
pub(crate) mod input;
mod moment;
mod passwords;
pub(crate) mod socket;
pub(crate) mod text_field;
pub(crate) mod work;

#[cfg(not(target_family = "wasm"))]
pub(crate) use host::console;
#[cfg(target_family = "wasm")]
pub(crate) use host::page;
pub(crate) use host::storage::Storage;
pub(crate) use host::{calendar, clipboard, fonts, random, task, window};
pub(crate) use moment::Moment;

pub(crate) const IN_BROWSER: bool = cfg!(target_family = "wasm");

/// Steam says so to the games that it starts. They begin full screen there, and name the pad.
pub(crate) fn is_steam_deck() -> bool {
    std::env::var_os("SteamDeck").is_some_and(|value| value == "1")
}
