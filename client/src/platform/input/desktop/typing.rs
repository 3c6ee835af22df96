//! What a key means to menus and text fields.

use std::ops::RangeInclusive;

use macroquad::miniquad::{KeyCode, KeyMods};

use crate::platform::input::{Event, Nav, Shortcut};

/// AppKit gives arrows, function keys and the like these characters, which are no text.
const APPKIT_FUNCTION_KEYS: RangeInclusive<char> = '\u{f700}'..='\u{f8ff}';

/// What pressing a key does in a menu. `is_repeat` is for a key that is being held.
pub(super) fn menu_event(key: KeyCode, mods: KeyMods, is_repeat: bool) -> Option<Event> {
    let is_command = makes_shortcut(mods);
    Some(match key {
        KeyCode::Up => Event::Nav(Nav::Up),
        KeyCode::Down => Event::Nav(Nav::Down),
        KeyCode::Left => Event::Nav(Nav::Left),
        KeyCode::Right => Event::Nav(Nav::Right),
        KeyCode::Backspace => Event::Nav(Nav::Erase),
        KeyCode::Z if is_command && !mods.shift => Event::Shortcut(Shortcut::Undo),
        KeyCode::Z | KeyCode::Y if is_command => Event::Shortcut(Shortcut::Redo),
        KeyCode::PageUp => Event::Shortcut(Shortcut::PageUp),
        KeyCode::PageDown => Event::Shortcut(Shortcut::PageDown),
        _ if is_repeat => return None,
        KeyCode::X if is_command => Event::Shortcut(Shortcut::Cut),
        KeyCode::C if is_command => Event::Shortcut(Shortcut::Copy),
        KeyCode::A if is_command => Event::Shortcut(Shortcut::SelectAll),
        KeyCode::S if is_command => Event::Shortcut(Shortcut::Save),
        KeyCode::H if is_command => Event::Shortcut(Shortcut::Flip),
        KeyCode::F5 => Event::Shortcut(Shortcut::Test),
        KeyCode::Delete => Event::Shortcut(Shortcut::Delete),
        KeyCode::Home => Event::Shortcut(Shortcut::Home),
        KeyCode::End => Event::Shortcut(Shortcut::End),
        KeyCode::Enter | KeyCode::KpEnter => Event::Nav(Nav::Confirm),
        KeyCode::Tab if !mods.alt => Event::Nav(Nav::Switch),
        KeyCode::V if mods.ctrl || mods.logo => Event::Paste,
        KeyCode::Insert if mods.shift => Event::Paste,
        KeyCode::Escape => Event::Escape,
        _ => return None,
    })
}

/// The text that a key's character types, unless it is a shortcut or no text at all.
pub(super) fn text_event(character: char, mods: KeyMods) -> Option<Event> {
    let is_text = !character.is_control() && !APPKIT_FUNCTION_KEYS.contains(&character);
    (is_text && !makes_shortcut(mods)).then_some(Event::Text(character))
}

/// Control with Alt does not, since that is how Windows reports AltGr, which types.
fn makes_shortcut(mods: KeyMods) -> bool {
    mods.ctrl && !mods.alt || mods.logo
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_macs_arrows_and_function_keys_type_nothing() {
        // Up, right, F1, forward delete and Page Down, and then Backspace.
        for character in ['\u{f700}', '\u{f703}', '\u{f704}', '\u{f728}', '\u{f72d}', '\u{7f}'] {
            assert_eq!(text_event(character, KeyMods::default()), None, "{character:?}");
        }
        for character in ['a', ' ', 'é', '曲', '\u{f900}', '🎵'] {
            assert_eq!(text_event(character, KeyMods::default()), Some(Event::Text(character)));
        }
    }

    #[test]
    fn a_shortcut_types_nothing_but_altgr_does() {
        let none = KeyMods::default();
        for mods in [KeyMods { ctrl: true, ..none }, KeyMods { logo: true, ..none }] {
            assert_eq!(text_event('v', mods), None);
            assert_eq!(menu_event(KeyCode::V, mods, false), Some(Event::Paste));
        }
        let altgr = KeyMods { ctrl: true, alt: true, ..none };
        assert_eq!(text_event('@', altgr), Some(Event::Text('@')));
    }
}
