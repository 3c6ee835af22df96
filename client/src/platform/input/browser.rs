//! Where a page's input comes from: its events, each with the browser's own stamp.

use std::path::PathBuf;

use macroquad::math::vec2;
use serde::Deserialize;

use super::{Button, Command, Control, Event, Key, Maker, Nav, Raw, Shortcut, Source, Touch};
use crate::platform::host::bridge::{self, Channel};
use crate::platform::host::moment;
use crate::platform::{Moment, Storage};

/// Times are milliseconds on the page's clock, and places are pixels of the canvas.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
enum PageEvent {
    Key {
        code: String,
        down: bool,
        time: f64,
    },
    Legend {
        code: String,
        typed: char,
    },
    Text(char),
    TextEdited(String),
    TextSubmitted,
    Nav(Nav),
    Shortcut(Shortcut),
    RightClick,
    Wheel(i32),
    Escape,
    HistoryBack,
    Paste,
    Mouse {
        action: Touch,
        x: f32,
        y: f32,
    },
    Finger {
        id: u64,
        action: Touch,
        x: f32,
        y: f32,
        time: f64,
        is_first: bool,
    },
    Pad {
        index: usize,
        maker: Maker,
        button: Button,
        value: f32,
        time: f64,
    },
    PadGone {
        index: usize,
        maker: Maker,
    },
    Pads(usize),
    FocusLost,
    /// No release will come for the keys that are down.
    KeysLost,
    Closing,
    /// The browser has left full screen, or refused to enter it.
    LeftFullScreen,
    Files(Vec<PathBuf>),
    Trouble(String),
}

pub(super) struct Sources {
    pub(super) key_source: Option<&'static str>,
    events: Channel,
}

impl Sources {
    pub(super) fn start(_: &Storage) -> Self {
        Self {
            key_source: Some("the browser's timestamps"),
            events: Channel::open(("input",), &[]),
        }
    }

    pub(super) fn expects_touch(&self) -> bool {
        bridge::ask(("expectsTouch",)).unwrap_or(false)
    }

    pub(super) fn poll(&mut self, now: Moment, mut take: impl FnMut(Raw)) {
        while let Some(event) = self.events.poll() {
            match event {
                Ok((event, _)) => translate(event, now, &mut take),
                Err(error) => tracing::warn!("an event was lost: {error}"),
            }
        }
    }

    pub(super) fn rumble(&self) {
        bridge::tell(("rumble",));
    }
}

fn translate(event: PageEvent, now: Moment, take: &mut impl FnMut(Raw)) {
    let key = |code: &str| code.parse().ok().map(Key);
    let raw = match event {
        PageEvent::Key { code, down, time } => {
            key(&code).map(|key| Raw::key(key, down, moment(time)))
        }
        PageEvent::Legend { code, typed } => key(&code).map(|key| Raw::Legend(key, Some(typed))),
        PageEvent::Pad { index, maker, button, value, time } => {
            let (source, control) = (Source::Pad(index, maker), Control::Pad(button));
            Some(Raw::Control { source, control, value, at: moment(time) })
        }
        PageEvent::PadGone { index, maker } => Some(Raw::Gone(Source::Pad(index, maker), now)),
        PageEvent::Pads(count) => Some(Raw::Pads(count)),
        PageEvent::Finger { id, action, x, y, time, is_first } => {
            if is_first {
                take(Raw::Event(Event::Pointer(action, vec2(x, y))));
            }
            Some(Raw::Event(Event::Finger { id, action, at: vec2(x, y), when: moment(time) }))
        }
        PageEvent::FocusLost => {
            take(Raw::Gone(Source::Keyboard, now));
            Some(Raw::Event(Event::FocusLost))
        }
        PageEvent::KeysLost => Some(Raw::Gone(Source::Keyboard, now)),
        PageEvent::Closing => Some(Raw::Event(Event::Closing)),
        PageEvent::Mouse { action, x, y } => Some(Raw::Event(Event::Pointer(action, vec2(x, y)))),
        PageEvent::Text(character) => Some(Raw::Event(Event::Text(character))),
        PageEvent::TextEdited(text) => Some(Raw::Event(Event::TextEdited(text))),
        PageEvent::TextSubmitted => Some(Raw::Event(Event::TextSubmitted)),
        PageEvent::Nav(nav) => Some(Raw::Event(Event::Nav(nav))),
        PageEvent::Shortcut(shortcut) => Some(Raw::Event(Event::Shortcut(shortcut))),
        PageEvent::RightClick => Some(Raw::Event(Event::RightClick)),
        PageEvent::Wheel(notches) => Some(Raw::Event(Event::Wheel(notches))),
        PageEvent::Escape => Some(Raw::Event(Event::Escape)),
        PageEvent::HistoryBack => Some(Raw::Event(Event::HistoryBack)),
        PageEvent::Paste => Some(Raw::Event(Event::Paste)),
        PageEvent::LeftFullScreen => Some(Raw::Event(Event::Command(Command::FullScreen))),
        PageEvent::Files(paths) => Some(Raw::Event(Event::FilesDropped(paths))),
        PageEvent::Trouble(trouble) => Some(Raw::Event(Event::Trouble(trouble))),
    };
    raw.map(take);
}
