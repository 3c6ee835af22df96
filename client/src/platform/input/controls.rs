//! How the screen names the controls: by the player's bindings, layout and make of pad.

use std::fmt::Write;

use arrayvec::ArrayString;
use keycode::{KeyMap, KeyMappingCode as Code};
use pulsegrid_shared::LaneCount;

use super::{Bindings, Button, Command, Control, Device, Event, Key, Maker, Nav};

/// Every key that types has an evdev number below this.
const TYPING_KEYS: usize = 128;

/// What is printed on a control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Glyph {
    Text(ArrayString<24>),
    /// An arrow key or a side of the d-pad, by its place in a hand's lanes.
    Arrow(usize),
    /// One of a pad's four face buttons, likewise.
    Face(usize, Maker),
    /// A stick, `L` or `R`, tilted to a side.
    Tilt(char, usize),
}

impl Glyph {
    pub(crate) fn text(text: &str) -> Self {
        Self::Text(ArrayString::from(text).unwrap_or_default())
    }
}

/// The device in use, and how to show each of its controls.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Controls {
    /// The device that was used last.
    pub(crate) device: Device,
    /// The make of the pad that was used last.
    pub(crate) maker: Maker,
    /// What stamps key presses, or `None` if they are timed by the frame.
    pub(crate) key_source: Option<&'static str>,
    pub(crate) pads: usize,
    /// Whether a finger was used after the last key, button or click.
    pub(crate) is_touch: bool,
    /// Whether the Escape key is bound to pause.
    escape_pauses: bool,
    /// What the layout types with each key, where that is known.
    legends: [Option<char>; TYPING_KEYS],
    /// Each command's first control on each device.
    first: [[Option<Control>; Command::ALL.len()]; 2],
}

impl Default for Controls {
    fn default() -> Self {
        let mut controls = Self {
            device: if crate::platform::is_steam_deck() { Device::Pad } else { Device::Keyboard },
            maker: Maker::default(),
            key_source: None,
            pads: 0,
            is_touch: false,
            escape_pauses: true,
            legends: [None; TYPING_KEYS],
            first: [[None; Command::ALL.len()]; 2],
        };
        controls.follow(&Bindings::default());
        controls
    }
}

impl Controls {
    /// Whether the event is a press of a control that is bound to pause.
    pub(crate) fn pauses(&self, event: &Event) -> bool {
        *event == Event::Pause || *event == Event::Escape && self.escape_pauses
    }

    pub(crate) fn lane(&self, lanes: LaneCount, lane: usize) -> Glyph {
        self.command(Command::lanes(lanes)[lane])
    }

    /// The control that gives `command` on the device in hand.
    pub(crate) fn command(&self, command: Command) -> Glyph {
        let control = self.first[self.device as usize][command as usize];
        control.map_or(Glyph::text("–"), |control| self.glyph(control))
    }

    pub(crate) fn nav(&self, nav: Nav) -> Glyph {
        let bound = Command::NAVS.into_iter().find(|&(_, gives)| gives == nav);
        match (nav, bound.filter(|_| self.device == Device::Pad)) {
            (_, Some((command, _))) => self.command(command),
            (Nav::Left, _) => Glyph::Arrow(0),
            (Nav::Down, _) => Glyph::Arrow(1),
            (Nav::Up, _) => Glyph::Arrow(2),
            (Nav::Right, _) => Glyph::Arrow(3),
            (Nav::Confirm, _) => Glyph::text("Enter"),
            (Nav::Back, _) => Glyph::text("Esc"),
            (Nav::Switch, _) => Glyph::text("Tab"),
            (Nav::Erase, _) => Glyph::text("Backspace"),
        }
    }

    pub(crate) fn glyph(&self, control: Control) -> Glyph {
        match control {
            Control::Key(key) => self.key(key),
            Control::Pad(button) => self.button(button),
        }
    }

    pub(super) fn follow(&mut self, bindings: &Bindings) {
        self.first = Device::ALL
            .map(|device| Command::ALL.map(|command| bindings.controls(device, command).next()));
        self.escape_pauses = bindings.gives(Control::Key(Key::ESCAPE), Command::Pause);
    }

    pub(super) fn set_legend(&mut self, key: Key, typed: Option<char>) {
        if let Some(legend) = self.legends.get_mut(usize::from(KeyMap::from(key.0).evdev)) {
            let printable = typed.filter(|typed| !typed.is_whitespace() && !typed.is_control());
            // ß has no one-letter capital.
            *legend = printable.map(|typed| match typed.to_uppercase() {
                mut capital if capital.len() == 1 => capital.next().unwrap_or(typed),
                _ => typed,
            });
        }
    }

    fn key(&self, key: Key) -> Glyph {
        let arrows = [Code::ArrowLeft, Code::ArrowDown, Code::ArrowUp, Code::ArrowRight];
        if let Some(side) = arrows.iter().position(|&arrow| arrow == key.0) {
            return Glyph::Arrow(side);
        }
        let (mut name, mut label) = (ArrayString::<32>::new(), ArrayString::<24>::new());
        write!(name, "{key}").ok();
        let legend = self.legends.get(usize::from(KeyMap::from(key.0).evdev)).copied().flatten();
        let sided = |side| name.strip_suffix(side).filter(|kind| *kind != "Bracket");
        match (name.strip_prefix("Numpad"), legend, sided("Left"), sided("Right")) {
            (Some(rest), ..) => write!(label, "Num {rest}"),
            (_, Some(legend), ..) => write!(label, "{legend}"),
            (_, _, Some(kind), _) => write!(label, "L {kind}"),
            (_, _, _, Some(kind)) => write!(label, "R {kind}"),
            _ => label.write_str(match name.as_str() {
                "Escape" => "Esc",
                "Backquote" => "`",
                "Semicolon" => ";",
                "Period" => ".",
                "Slash" => "/",
                name => name.trim_start_matches("Key").trim_start_matches("Digit"),
            }),
        }
        .ok();
        Glyph::Text(label)
    }

    fn button(&self, button: Button) -> Glyph {
        let names = match button {
            Button::LeftBumper => ["LB", "L1", "L"],
            Button::RightBumper => ["RB", "R1", "R"],
            Button::LeftTrigger => ["LT", "L2", "ZL"],
            Button::RightTrigger => ["RT", "R2", "ZR"],
            Button::LeftStickPress => ["LS", "L3", "LS"],
            Button::RightStickPress => ["RS", "R3", "RS"],
            Button::Select => ["View", "Share", "−"],
            Button::Start => ["Menu", "Options", "+"],
            _ => {
                let side = |group| button.side_in(group);
                return (side(Button::FACE).map(|side| Glyph::Face(side, self.maker)))
                    .or(side(Button::LEFT_STICK).map(|side| Glyph::Tilt('L', side)))
                    .or(side(Button::RIGHT_STICK).map(|side| Glyph::Tilt('R', side)))
                    .unwrap_or(Glyph::Arrow(side(Button::DPAD).unwrap_or_default()));
            }
        };
        Glyph::text(names[self.maker as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_labelled_by_the_layout_and_else_by_its_place() {
        let mut controls = Controls::default();
        for (key, typed, label) in [
            ("KeyW", Some('z'), "Z"),
            ("KeyA", Some('ф'), "Ф"),
            ("Minus", Some('ß'), "ß"),
            ("KeyS", None, "S"),
            ("Space", Some(' '), "Space"),
            ("Numpad4", Some('4'), "Num 4"),
            ("ShiftLeft", None, "L Shift"),
        ] {
            let key = key.parse().unwrap();
            controls.set_legend(key, typed);
            assert_eq!(controls.glyph(Control::Key(key)), Glyph::text(label));
        }
    }

    #[test]
    fn a_pad_is_labelled_by_its_maker_and_the_bindings() {
        let mut controls = Controls { device: Device::Pad, ..Controls::default() };
        let mut bindings = Bindings::default();
        bindings.bind(Command::Confirm, Control::Pad(Button::East), false);
        controls.follow(&bindings);
        controls.maker = Maker::PlayStation;
        assert_eq!(controls.nav(Nav::Back), Glyph::Face(1, Maker::PlayStation));
        assert_eq!(controls.command(Command::Pause), Glyph::text("Options"));
    }
}
