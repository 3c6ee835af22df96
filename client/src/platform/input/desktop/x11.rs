//! Keys by physical position, with the X server's own timestamps.
//!
//! A second connection listens on the game's window, so it hears keys only while the game has focus
//! and does not wait for a frame.

use std::collections::HashSet;
use std::sync::mpsc::Sender;

use keycode::KeyMapping;
use x11rb::connection::Connection;
use x11rb::protocol::Event as XEvent;
use x11rb::protocol::xkb::{self, BoolCtrl, ConnectionExt as _, EventType, MapPart, PerClientFlag};
use x11rb::protocol::xproto::{
    ChangeWindowAttributesAux, ConnectionExt as _, EventMask, NotifyDetail, NotifyMode,
};
use x11rb::rust_connection::RustConnection;

use super::x11_typing::{Layout, TextComposer};
use super::{Event, Key, Raw, Source};
use crate::platform::Moment;
use crate::platform::host::x11_window;

pub(super) const NAME: &str = "X11 timestamps";
pub(super) const REPORTS_FOCUS: bool = true;
pub(super) const REPORTS_TYPING: bool = true;

/// The window reports whole notches of the wheel, which the X server makes for a touchpad too.
pub(super) fn wheel_notches(turn: f32) -> f32 {
    turn
}

pub(super) fn start(sender: Sender<Raw>) -> anyhow::Result<()> {
    let (x, screen) = x11rb::connect(None)?;
    let own = x11_window::adopt(&x, x.setup().roots[screen].root)?;
    let dropped = sender.clone();
    super::drops::start(own, move |paths| {
        _ = dropped.send(Raw::Event(Event::FilesDropped(paths)))
    })?;

    // Without this, a held key arrives as a stream of releases and presses.
    x.xkb_use_extension(1, 0)?.reply()?;
    let (flag, none) = (PerClientFlag::DETECTABLE_AUTO_REPEAT, BoolCtrl::from(0_u32));
    x.xkb_per_client_flags(xkb::ID::USE_CORE_KBD.into(), flag, flag, none, none, none)?.reply()?;
    let changes = EventType::NEW_KEYBOARD_NOTIFY | EventType::MAP_NOTIFY;
    let (keyboard, parts) = (xkb::ID::USE_CORE_KBD.into(), MapPart::KEY_TYPES | MapPart::KEY_SYMS);
    x.xkb_select_events(keyboard, 0_u16.into(), changes, parts, parts, &Default::default())?
        .check()?;
    let layout = Layout::read(&x)?;
    let mask = EventMask::KEY_PRESS | EventMask::KEY_RELEASE | EventMask::FOCUS_CHANGE;
    x.change_window_attributes(own, &ChangeWindowAttributesAux::new().event_mask(mask))?.check()?;

    std::thread::spawn(move || listen(&x, TextComposer::new(layout), &sender));
    Ok(())
}

fn send_legends(x: &RustConnection, sender: &Sender<Raw>) -> anyhow::Result<()> {
    let (first, last) = (x.setup().min_keycode, x.setup().max_keycode);
    let layout = x.get_keyboard_mapping(first, last - first + 1)?.reply()?;
    let keysyms = layout.keysyms.iter().step_by(layout.keysyms_per_keycode.max(1).into());
    for (keycode, &keysym) in (first..=last).zip(keysyms) {
        if let Some(key) = Key::at(KeyMapping::Xkb(keycode.into())) {
            sender.send(Raw::Legend(key, xkeysym::Keysym::new(keysym).key_char()))?;
        }
    }
    Ok(())
}

fn listen(
    x: &RustConnection,
    mut composer: TextComposer,
    sender: &Sender<Raw>,
) -> anyhow::Result<()> {
    let (mut clock, mut held) = (ServerClock::default(), HashSet::new());
    send_legends(x, sender)?;
    loop {
        let event = x.wait_for_event()?;
        let arrived = Moment::now();
        let (key, down) = match event {
            XEvent::KeyPress(key) => (key, true),
            XEvent::KeyRelease(key) => (key, false),
            XEvent::XkbNewKeyboardNotify(_) | XEvent::XkbMapNotify(_) => {
                composer.layout = Layout::read(x)?;
                continue;
            }
            // The layout may have been changed meanwhile.
            XEvent::FocusIn(_) => {
                send_legends(x, sender)?;
                continue;
            }
            XEvent::FocusOut(out) if out.detail != NotifyDetail::POINTER => {
                held.clear();
                sender.send(Raw::Gone(Source::Keyboard, arrived))?;
                // A grab is the desktop borrowing the keyboard, as for a volume key.
                if out.mode != NotifyMode::GRAB {
                    sender.send(Raw::Event(Event::FocusLost))?;
                }
                continue;
            }
            _ => continue,
        };
        // An event that a program made up has no stamp.
        let at = if key.time == 0 { arrived } else { clock.place(key.time, arrived) };
        if let Some(key) = Key::at(KeyMapping::Xkb(key.detail.into())) {
            sender.send(Raw::key(key, down, at))?;
        }
        if down {
            let is_repeat = !held.insert(key.detail);
            for event in composer.press(key.detail, key.state, is_repeat) {
                sender.send(Raw::Event(event))?;
            }
        } else {
            held.remove(&key.detail);
        }
    }
}

/// Places the server's 32-bit millisecond stamps on our clock. No event arrives before it happens,
/// so the quickest arrival so far is the best measure of the offset between the two.
#[derive(Default)]
struct ServerClock {
    last: Option<(u32, Moment)>,
}

impl ServerClock {
    /// The offset may grow by one part in this many, so that two crystals cannot drift apart.
    const DRIFT: i64 = 10_000;
    /// An event that seems later than this means that one clock jumped, as after a suspend.
    const JUMP_MICROS: i64 = 2_000_000;

    fn place(&mut self, stamp: u32, arrived: Moment) -> Moment {
        let predicted = self.last.map_or(arrived, |(last_stamp, last_at)| {
            let micros = i64::from(stamp.wrapping_sub(last_stamp).cast_signed()) * 1000;
            Moment(last_at.0 + micros + micros / Self::DRIFT)
        });
        let jumped = arrived.0 - predicted.0 > Self::JUMP_MICROS;
        let at = if jumped { arrived } else { predicted.min(arrived) };
        self.last = Some((stamp, at));
        at
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_late_event_keeps_the_time_that_it_happened_across_the_wrap() {
        let mut clock = ServerClock::default();
        assert_eq!(clock.place(u32::MAX - 199, Moment(5_000)), Moment(5_000));
        assert_eq!(clock.place(u32::MAX - 99, Moment(100_000)), Moment(100_000));
        assert_eq!(clock.place(100, Moment(340_000)), Moment(300_020));
    }

    #[test]
    fn a_jump_of_either_clock_is_followed() {
        let mut clock = ServerClock::default();
        clock.place(1_000, Moment(0));
        assert_eq!(clock.place(1_100, Moment(60_000_000)), Moment(60_000_000));
        assert_eq!(clock.place(900_000, Moment(60_100_000)), Moment(60_100_000));
    }
}
