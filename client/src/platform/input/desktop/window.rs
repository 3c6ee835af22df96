//! What the window itself reports, once a frame: menu keys, text, the pointer and focus.

use std::sync::mpsc::Sender;

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::math::vec2;
use macroquad::miniquad::{self, EventHandler, KeyCode, KeyMods, MouseButton};

use super::{Event, Key, Nav, Raw, Source, Touch, keys};
use crate::platform::Moment;

pub(super) struct Listener {
    sender: Sender<Raw>,
    subscriber: usize,
    /// Whether keys come from a better source. If not they come from here, stamped with the frame.
    keys_are_stamped: bool,
    now: Moment,
    last_drop: Vec<std::path::PathBuf>,
}

impl Listener {
    pub(super) fn new(sender: Sender<Raw>, keys_are_stamped: bool) -> Self {
        Self {
            sender,
            subscriber: register_input_subscriber(),
            keys_are_stamped,
            now: Moment::now(),
            last_drop: Vec::new(),
        }
    }

    pub(super) fn poll(&mut self, now: Moment) {
        self.now = now;
        repeat_all_miniquad_input(self, self.subscriber);
        let dropped = macroquad::input::get_dropped_files().into_iter();
        let mut paths: Vec<_> = dropped.filter_map(|file| file.path).collect();
        // There the window library keeps the last drop, but never says that one has come.
        if cfg!(windows) {
            let kept = (0..).map_while(miniquad::window::dropped_file_path);
            if !kept.clone().eq(self.last_drop.iter().cloned()) {
                self.last_drop = kept.collect();
                paths.clone_from(&self.last_drop);
            }
        }
        if !paths.is_empty() {
            self.emit(Event::FilesDropped(paths));
        }
    }

    fn emit(&self, event: Event) {
        self.sender.send(Raw::Event(event)).ok();
    }

    fn pointer(&self, touch: Touch, x: f32, y: f32) {
        self.emit(Event::Pointer(touch, vec2(x, y) / miniquad::window::dpi_scale()));
    }

    fn key(&self, code: KeyCode, down: bool) {
        if !self.keys_are_stamped
            && let Some(key) = nearest_key(code)
        {
            self.sender.send(Raw::key(key, down, self.now)).ok();
        }
    }
}

/// The key that a US layout has this code on. On X11 the code follows the layout, so it is a guess.
fn nearest_key(code: KeyCode) -> Option<Key> {
    let name = format!("{code:?}").replace("Key", "Digit").replace("Kp", "Numpad");
    let name = name.replace("GraveAccent", "Backquote").replace("Apostrophe", "Quote");
    let sided = ["Left", "Right"]
        .into_iter()
        .find_map(|side| name.strip_prefix(side).map(|kind| format!("{kind}{side}")));
    sided.unwrap_or(name).parse().ok()
}

impl EventHandler for Listener {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn key_down_event(&mut self, key: KeyCode, mods: KeyMods, repeat: bool) {
        self.key(key, true);
        let nav = match key {
            KeyCode::Up => Nav::Up,
            KeyCode::Down => Nav::Down,
            KeyCode::Left => Nav::Left,
            KeyCode::Right => Nav::Right,
            KeyCode::Backspace => Nav::Erase,
            _ if repeat => return,
            KeyCode::Enter | KeyCode::KpEnter => Nav::Confirm,
            KeyCode::Tab if !mods.alt => Nav::Switch,
            KeyCode::V if mods.ctrl || mods.logo => return self.emit(Event::Paste),
            KeyCode::Insert if mods.shift => return self.emit(Event::Paste),
            KeyCode::Escape => return self.emit(Event::Escape),
            _ => return,
        };
        self.emit(Event::Nav(nav));
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.key(key, false);
    }

    fn char_event(&mut self, character: char, mods: KeyMods, _: bool) {
        // Control with Alt is how Windows reports AltGr, which types.
        if !character.is_control() && (!mods.ctrl || mods.alt) && !mods.logo {
            self.emit(Event::Text(character));
        }
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.pointer(Touch::Move, x, y);
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        match button {
            MouseButton::Left => self.pointer(Touch::Press, x, y),
            MouseButton::Right => self.emit(Event::Nav(Nav::Back)),
            _ => {}
        }
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        if button == MouseButton::Left {
            self.pointer(Touch::Release, x, y);
        }
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        if y != 0.0 {
            self.emit(Event::Wheel(if y > 0.0 { -1 } else { 1 }));
        }
    }

    /// This is how losing focus arrives. No release follows for the keys that are down.
    fn window_minimized_event(&mut self) {
        if !(self.keys_are_stamped && keys::REPORTS_FOCUS) {
            self.sender.send(Raw::Gone(Source::Keyboard, self.now)).ok();
            self.emit(Event::FocusLost);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_windows_key_codes_stand_in_for_places() {
        use KeyCode::{GraveAccent, Key7, Kp4, Left, LeftBracket, RightShift, Semicolon, W};
        let codes = [W, Key7, Kp4, Left, LeftBracket, RightShift, Semicolon, GraveAccent];
        assert_eq!(
            codes.map(|code| nearest_key(code).unwrap().to_string()).join(" "),
            "KeyW Digit7 Numpad4 ArrowLeft BracketLeft ShiftRight Semicolon Backquote"
        );
    }
}
