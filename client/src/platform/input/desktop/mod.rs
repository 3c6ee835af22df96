//! Where a desktop's input comes from: the window, and threads that stamp keys and pads.

#[cfg(target_os = "linux")]
mod compose;
#[cfg(target_os = "linux")]
mod drops;
#[cfg_attr(target_os = "linux", path = "x11.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod keys;
mod pads;
mod typing;
mod wheel;
mod window;
#[cfg(target_os = "linux")]
mod x11_typing;
#[cfg(target_os = "linux")]
mod xlib_hook;

use std::sync::mpsc;

use super::{Button, Control, Event, Key, Maker, Raw, Source, Touch};
use crate::platform::{Moment, Storage};

pub(super) struct Sources {
    /// What stamps key presses, if anything but the frame does.
    pub(super) key_source: Option<&'static str>,
    raw: mpsc::Receiver<Raw>,
    window: window::Listener,
    rumbler: pads::Rumbler,
}

impl Sources {
    pub(super) fn start(storage: &Storage) -> Self {
        let (sender, raw) = mpsc::channel();
        let rumbler = pads::start(sender.clone(), storage.clone());
        let key_source = keys::start(sender.clone())
            .inspect_err(|error| tracing::warn!("keys are timed by the frame: {error:#}"))
            .map(|()| keys::NAME)
            .ok();
        let window = window::Listener::new(sender, key_source.is_some());
        Self { key_source, raw, window, rumbler }
    }

    pub(super) fn expects_touch(&self) -> bool {
        false
    }

    pub(super) fn poll(&mut self, now: Moment, take: impl FnMut(Raw)) {
        self.window.poll(now);
        self.raw.try_iter().for_each(take);
    }

    pub(super) fn rumble(&self) {
        self.rumbler.play();
    }
}
