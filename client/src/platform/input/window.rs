//! What the window itself reports, once a frame: menu keys, text, the pointer and focus.

use std::sync::mpsc::Sender;

use macroquad::input::utils::{register_input_subscriber, repeat_all_miniquad_input};
use macroquad::math::vec2;
use macroquad::miniquad::{self, EventHandler, KeyCode, KeyMods, MouseButton};
use pulsegrid_shared::rhythm::Lane;

use super::{Device, Event, Nav, Raw, Touch};
use crate::platform::Moment;

const LANE_KEYS: [KeyCode; Lane::COUNT] = {
    use KeyCode::{A, D, Down, Left, Right, S, Up, W};
    [A, S, W, D, Left, Down, Up, Right]
};

pub(super) struct Listener {
    sender: Sender<Raw>,
    subscriber: usize,
    /// Whether lanes and focus come from here, stamped with the frame, for want of a better source.
    reads_lanes: bool,
    now: Moment,
}

impl Listener {
    pub(super) fn new(sender: Sender<Raw>, reads_lanes: bool) -> Self {
        Self { sender, subscriber: register_input_subscriber(), reads_lanes, now: Moment::now() }
    }

    pub(super) fn poll(&mut self, now: Moment) {
        self.now = now;
        repeat_all_miniquad_input(self, self.subscriber);
        let dropped = macroquad::input::get_dropped_files().into_iter().find_map(|file| file.path);
        if let Some(path) = dropped {
            self.emit(Event::FileDropped(path));
        }
    }

    fn emit(&self, event: Event) {
        self.sender.send(Raw::Event(event)).ok();
    }

    fn pointer(&self, touch: Touch, x: f32, y: f32) {
        self.emit(Event::Pointer(touch, vec2(x, y) / miniquad::window::dpi_scale()));
    }

    fn lane_key(&self, key: KeyCode, down: bool) {
        if self.reads_lanes && matches!(key, KeyCode::Space | KeyCode::Enter) {
            self.emit(Event::Grip(down));
        }
        if let Some(index) = LANE_KEYS.iter().position(|&bound| self.reads_lanes && bound == key) {
            let lane = Lane::ALL[index];
            self.sender.send(Raw::Lane { lane, device: Device::Keyboard, down, at: self.now }).ok();
        }
    }
}

impl EventHandler for Listener {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn key_down_event(&mut self, key: KeyCode, _: KeyMods, repeat: bool) {
        self.lane_key(key, true);
        let nav = match key {
            KeyCode::Up => Nav::Up,
            KeyCode::Down => Nav::Down,
            KeyCode::Left => Nav::Left,
            KeyCode::Right => Nav::Right,
            KeyCode::Backspace => Nav::Erase,
            _ if repeat => return,
            KeyCode::Enter | KeyCode::KpEnter => Nav::Confirm,
            KeyCode::Tab => Nav::Switch,
            KeyCode::Escape => return self.emit(Event::Escape),
            _ => return,
        };
        self.emit(Event::Nav(nav));
    }

    fn key_up_event(&mut self, key: KeyCode, _: KeyMods) {
        self.lane_key(key, false);
    }

    fn char_event(&mut self, character: char, mods: KeyMods, _: bool) {
        // Control with Alt is how Windows reports AltGr, which types.
        if !character.is_control() && (!mods.ctrl || mods.alt) {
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
            self.emit(Event::Nav(if y > 0.0 { Nav::Up } else { Nav::Down }));
        }
    }

    /// This is how losing focus arrives. No release follows for the keys that are down.
    fn window_minimized_event(&mut self) {
        if self.reads_lanes {
            self.sender.send(Raw::Gone(Device::Keyboard, self.now)).ok();
            self.emit(Event::FocusLost);
        }
    }
}
