//! The things that a player can press: keys by position, and a pad's buttons, triggers and sticks.

use std::fmt;
use std::str::FromStr;

use keycode::{KeyMap, KeyMapping, KeyMappingCode};
use serde::{Deserialize, Serialize};

/// A key, or a part of a pad.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Control {
    Key(Key),
    Pad(Button),
}

/// A place on the keyboard, named as the W3C names it: after what a US keyboard has there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(crate) struct Key(pub(crate) KeyMappingCode);

impl Key {
    pub(crate) const ESCAPE: Self = Self(KeyMappingCode::Escape);

    /// The key that a system's own number stands for.
    pub(super) fn at(place: KeyMapping) -> Option<Self> {
        KeyMap::try_from(place).ok()?.code.map(Self)
    }

    pub(super) fn all() -> impl Iterator<Item = Self> {
        (1..256).filter_map(|number| Self::at(KeyMapping::Evdev(number)))
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Case does not matter, and `A`, `1` and `Left` stand for `KeyA`, `Digit1` and `ArrowLeft`.
impl FromStr for Key {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let names = ["", "Key", "Digit", "Arrow"].map(|start| format!("{start}{}", text.trim()));
        Self::all()
            .find(|key| names.iter().any(|name| name.eq_ignore_ascii_case(&key.to_string())))
            .ok_or_else(|| {
                format!("no key is called `{text}`; names are like KeyA, Semicolon and ArrowLeft")
            })
    }
}

impl TryFrom<String> for Key {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<Key> for String {
    fn from(key: Key) -> Self {
        key.to_string()
    }
}

/// A control of a pad, by position. Each way that a stick tilts is one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Button {
    DpadLeft,
    DpadDown,
    DpadUp,
    DpadRight,
    West,
    South,
    North,
    East,
    LeftStickLeft,
    LeftStickDown,
    LeftStickUp,
    LeftStickRight,
    RightStickLeft,
    RightStickDown,
    RightStickUp,
    RightStickRight,
    LeftBumper,
    RightBumper,
    LeftTrigger,
    RightTrigger,
    LeftStickPress,
    RightStickPress,
    Select,
    Start,
}

/// Each group is in the order of a hand's lanes: left, down, up, right.
impl Button {
    pub(crate) const DPAD: [Self; 4] =
        [Self::DpadLeft, Self::DpadDown, Self::DpadUp, Self::DpadRight];
    pub(crate) const FACE: [Self; 4] = [Self::West, Self::South, Self::North, Self::East];
    pub(crate) const LEFT_STICK: [Self; 4] =
        [Self::LeftStickLeft, Self::LeftStickDown, Self::LeftStickUp, Self::LeftStickRight];
    pub(crate) const RIGHT_STICK: [Self; 4] =
        [Self::RightStickLeft, Self::RightStickDown, Self::RightStickUp, Self::RightStickRight];

    /// Its place in `group`, if it has one.
    pub(crate) fn side_in(self, group: [Self; 4]) -> Option<usize> {
        group.iter().position(|&member| member == self)
    }
}

/// Whose symbols a pad has on its buttons.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(target_family = "wasm", derive(serde::Deserialize))]
pub(crate) enum Maker {
    #[default]
    Xbox,
    PlayStation,
    Nintendo,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_place_has_one_name_on_every_system() {
        let places = [KeyMapping::Xkb(25), KeyMapping::Win(0x11), KeyMapping::Mac(0x0d)];
        assert_eq!(places.map(Key::at), ["KeyW".parse().ok(); 3]);
        let places = [KeyMapping::Xkb(113), KeyMapping::Win(0xe04b), KeyMapping::Mac(0x7b)];
        assert_eq!(places.map(Key::at), ["ArrowLeft".parse().ok(); 3]);
        assert_eq!(Key::at(KeyMapping::Mac(0)), "KeyA".parse().ok());
    }

    #[test]
    fn names_are_read_as_people_type_them() {
        for (typed, name) in [("a", "KeyA"), ("7", "Digit7"), (" left", "ArrowLeft"), ("f3", "F3")]
        {
            assert_eq!(typed.parse::<Key>().unwrap().to_string(), name);
        }
        assert!("KeyAA".parse::<Key>().unwrap_err().contains("`KeyAA`"));
    }
}
