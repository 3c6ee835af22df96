//! Text that people type or keep: names, titles, room codes, passwords and tokens.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::limits::{LEAST_PASSWORD_CHARS, MOST_PASSWORD_CHARS, NAME_CHARS, TITLE_CHARS};
use crate::id::serde_as_text;

/// Whether a character changes how the text around it is laid out, or is invisible. Joiners and
/// variation selectors are not among them, since Persian, Indic scripts and emoji need those.
pub fn steers_display(character: char) -> bool {
    character.is_control()
        || matches!(
            character,
            // Direction, and the ends of lines.
            '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{206f}'
            // Of no width.
            | '\u{ad}' | '\u{34f}' | '\u{17b4}' | '\u{17b5}' | '\u{200b}' | '\u{2060}'..='\u{2065}'
            | '\u{feff}' | '\u{fff0}'..='\u{fffb}' | '\u{1bca0}'..='\u{1bca3}'
            | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e00ff}' | '\u{e01f0}'..='\u{e0fff}'
            // Blank, though not spaces.
            | '\u{115f}' | '\u{1160}' | '\u{2800}' | '\u{3164}' | '\u{ffa0}'
        )
}

/// A title or artist as one short line with no control or invisible characters, or `None` if nothing is left.
pub fn tidy_title(text: &str) -> Option<String> {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control());
    let words = words.map(|word| word.replace(steers_display, "")).filter(|word| !word.is_empty());
    let line: String = words.collect::<Vec<_>>().join(" ").chars().take(TITLE_CHARS).collect();
    (!line.is_empty()).then(|| line.trim_end().into())
}

/// A player's name: trimmed, single-spaced, and with no control or invisible characters.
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
        if !(1..=NAME_CHARS).contains(&name.chars().count()) {
            Err(format!("a name has 1 to {NAME_CHARS} characters"))
        } else if name.contains(steers_display) {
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

/// An account's password, which signs it in on another machine. It never appears in debug output.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Password(String);

impl Password {
    pub fn reveal(&self) -> &str {
        &self.0
    }

    /// Why it cannot become an account's password, if it cannot. Any text may be a guess at one.
    pub fn objection(&self) -> Option<String> {
        let (least, most) = (LEAST_PASSWORD_CHARS, MOST_PASSWORD_CHARS);
        let fits = (least..=most).contains(&self.0.chars().count());
        (!fits).then(|| format!("a password has {least} to {most} characters"))
    }
}

impl From<&str> for Password {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Password(..)")
    }
}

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
    fn titles_lose_what_names_refuse_and_both_keep_joiners() {
        for steering in ['\u{61c}', '\u{202e}', '\u{200b}', '\u{3164}', '\u{e0041}'] {
            assert!(format!("a{steering}b").parse::<PlayerName>().is_err(), "{steering:?}");
            assert_eq!(tidy_title(&format!(" a{steering}b\n\0c ")).unwrap(), "ab c");
        }
        let persian = "می\u{200c}روم";
        assert_eq!(persian.parse::<PlayerName>().unwrap().as_str(), persian);
        assert_eq!((tidy_title(persian).unwrap(), tidy_title("\u{200e} ")), (persian.into(), None));
    }

    #[test]
    fn room_codes_are_read_as_people_type_them() {
        assert_eq!(" ab-c2 9\n".parse::<RoomCode>().unwrap().to_string(), "ABC29");
        for code in ["ABC2", "ABC299", "ABC20", "ÄBC2"] {
            assert!(code.parse::<RoomCode>().is_err(), "{code}");
        }
    }
}
