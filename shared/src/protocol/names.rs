//! Text that people type or keep: names, room codes and tokens.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::limits::NAME_CHARS;
use crate::id::serde_as_text;

/// A name fit to show: trimmed, single-spaced, and free of characters that steer a display.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerName(String);

impl PlayerName {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for PlayerName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let steers = |c: char| {
            c.is_control()
                || matches!(c, '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{feff}')
                || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}')
        };
        if !(1..=NAME_CHARS).contains(&name.chars().count()) {
            Err(format!("a name has 1 to {NAME_CHARS} characters"))
        } else if name.contains(steers) {
            Err("a name cannot hold control or invisible characters".into())
        } else {
            Ok(Self(name))
        }
    }
}

impl fmt::Display for PlayerName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

serde_as_text!(PlayerName, "1 to 24 characters in any script, with no control characters.");

/// A room's code, short enough to read out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RoomCode([u8; Self::LENGTH]);

impl RoomCode {
    pub const LENGTH: usize = 5;
    /// Letters and digits, without those that are mistaken for each other: 0, O, 1 and I.
    pub const ALPHABET: &'static [u8; 32] = b"ABCDEFGHJKLMNPQRSTUVWXYZ23456789";

    pub fn from_random(bytes: [u8; Self::LENGTH]) -> Self {
        Self(bytes.map(|byte| Self::ALPHABET[usize::from(byte) % Self::ALPHABET.len()]))
    }
}

impl FromStr for RoomCode {
    type Err = &'static str;

    /// Case, spaces and hyphens do not matter.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let typed = text.bytes().filter(|&byte| !byte.is_ascii_whitespace() && byte != b'-');
        <[u8; Self::LENGTH]>::try_from(
            typed.map(|byte| byte.to_ascii_uppercase()).collect::<Vec<_>>(),
        )
        .ok()
        .filter(|code| code.iter().all(|byte| Self::ALPHABET.contains(byte)))
        .map(Self)
        .ok_or("a room code is 5 letters and digits, with no 0, O, 1 or I")
    }
}

impl fmt::Display for RoomCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.map(char::from).iter().collect::<String>())
    }
}

serde_as_text!(RoomCode, "Five letters and digits, in either case.");

/// The secret that signs a player in. It never appears in debug output.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Token(String);

impl Token {
    pub fn from_random(bytes: [u8; 32]) -> Self {
        Self(hex::encode(bytes))
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Token {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_tidied_in_any_script() {
        assert_eq!("  Böse \t 曲 ".parse::<PlayerName>().unwrap().as_str(), "Böse 曲");
        assert!("曲".repeat(24).parse::<PlayerName>().is_ok());
    }

    #[test]
    fn names_that_would_upset_a_display_are_refused() {
        for name in ["", " ", &"x".repeat(25), "a\u{1b}[2J", "a\u{202e}b", "\u{200b}"] {
            assert!(name.parse::<PlayerName>().is_err(), "{name:?}");
        }
    }

    #[test]
    fn room_codes_are_read_as_people_type_them() {
        assert_eq!(" ab-c2 9\n".parse::<RoomCode>().unwrap().to_string(), "ABC29");
        for code in ["ABC2", "ABC299", "ABC20", "ÄBC2"] {
            assert!(code.parse::<RoomCode>().is_err(), "{code}");
        }
    }
}
