//! What the window itself reports, once a frame: menu keys, text, the pointer and focus.

use std::sync::mpsc::Sender;

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::math::vec2;
use macroquad::miniquad::{self, EventHandler, KeyCode, KeyMods, MouseButton};

use super::typing::{menu_event, text_event};
use super::wheel::Wheel;
use super::{Event, Key, Raw, Source, Touch, keys};
use crate::platform::Moment;

pub(super) struct Listener {
    sender: Sender<Raw>,
    subscriber: usize,
    /// Whether keys come from a better source. If not they come from here, stamped with the frame.
    keys_are_stamped: bool,
    now: Moment,
    wheel: Wheel,
}

impl Listener {
    pub(super) fn new(sender: Sender<Raw>, keys_are_stamped: bool) -> Self {
        Self {
            sender,
            subscriber: register_input_subscriber(),
            keys_are_stamped,
            now: Moment::now(),
            wheel: Wheel::default(),
        }
    }

    pub(super) fn poll(&mut self, now: Moment) {
        self.now = now;
        repeat_all_miniquad_input(self, self.subscriber);
        let dropped = macroquad::input::get_dropped_files().into_iter();
        let paths: Vec<_> = dropped.filter_map(|file| file.path).collect();
        if !paths.is_empty() {
            self.emit(Event::FilesDropped(paths));
        }
    }

    fn emit(&self, event: Event) {
        self.sender.send(Raw::Event(event)).ok();
    }

    /// Passes on a menu key or text, unless the better source of keys reports those too.
    fn typed(&self, event: Option<Event>) {
        if let Some(event) = event.filter(|_| !(self.keys_are_stamped && keys::REPORTS_TYPING)) {
            self.emit(event);
        }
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
        self.typed(menu_event(key, mods, repeat));
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.key(key, false);
    }

    fn char_event(&mut self, character: char, mods: KeyMods, _: bool) {
        self.typed(text_event(character, mods));
    }

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.pointer(Touch::Move, x, y);
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        match button {
            MouseButton::Left => self.pointer(Touch::Press, x, y),
            MouseButton::Right => self.emit(Event::RightClick),
            _ => {}
        }
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        if button == MouseButton::Left {
            self.pointer(Touch::Release, x, y);
        }
    }

    fn mouse_wheel_event(&mut self, _: f32, y: f32) {
        let notches = self.wheel.turn(-keys::wheel_notches(y));
        (0..notches.abs()).for_each(|_| self.emit(Event::Wheel(notches.signum())));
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
