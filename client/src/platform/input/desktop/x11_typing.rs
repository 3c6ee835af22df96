//! Text and menu keys under X11, by the keyboard's layout.
//!
//! The window library drops dead keys, so text is read here instead. Menu keys are read with it, so
//! that Backspace and Enter keep their place among the letters.

use anyhow::Context;
use macroquad::miniquad::{KeyCode, KeyMods};
use x11rb::connection::RequestConnection;
use x11rb::protocol::xkb::{self, KeySymMap, KeyType, MapPart};
use x11rb::protocol::xproto::KeyButMask;
use x11rb::rust_connection::RustConnection;
use xkeysym::Keysym;

use super::Event;
use super::compose::Composer;
use super::typing::{menu_event, text_event};

/// The symbols of every key, as XKB describes them.
pub(super) struct Layout {
    first_keycode: u8,
    keys: Vec<KeySymMap>,
    /// Each says which modifiers choose which of a key's symbols.
    types: Vec<KeyType>,
}

impl Layout {
    pub(super) fn read(x: &RustConnection) -> anyhow::Result<Self> {
        let request = xkb::GetMapRequest {
            device_spec: xkb::ID::USE_CORE_KBD.into(),
            full: MapPart::KEY_TYPES | MapPart::KEY_SYMS,
            ..Default::default()
        };
        let reply = x.send_trait_request_with_reply(request)?.reply()?;
        let (keys, types) =
            reply.map.syms_rtrn.zip(reply.map.types_rtrn).context("the layout has no keys")?;
        Ok(Self { first_keycode: reply.first_key_sym, keys, types })
    }

    /// The key's symbol in an event's `state`, and whether Caps Lock has still to be applied to it.
    fn symbol(&self, keycode: u8, state: u16) -> Option<(Keysym, bool)> {
        let key = self.keys.get(usize::from(keycode.checked_sub(self.first_keycode)?))?;
        // Bits 13 and 14 say which of the player's layouts is in use. A key may have fewer.
        let group = usize::from(state >> 13 & 3).checked_rem(usize::from(key.group_info & 0xf))?;
        let kind = self.types.get(usize::from(key.kt_index[group]))?;
        let heeded = u16::from(kind.mods_mask);
        let entry =
            kind.map.iter().find(|it| it.active && u16::from(it.mods_mask) == state & heeded);
        let level = entry.map_or(0, |entry| usize::from(entry.level));
        let symbol = key.syms.get(group * usize::from(key.width) + level)?;
        Some((Keysym::new(*symbol), state & !heeded & u16::from(KeyButMask::LOCK) != 0))
    }
}

pub(super) struct TextComposer {
    pub(super) layout: Layout,
    composer: Option<Composer>,
}

impl TextComposer {
    pub(super) fn new(layout: Layout) -> Self {
        let composer = Composer::new();
        if composer.is_none() {
            tracing::warn!("dead keys will type nothing: the system has no Compose table");
        }
        Self { layout, composer }
    }

    /// The text that a press types, and then what it does in a menu.
    pub(super) fn press(&mut self, keycode: u8, state: KeyButMask, is_repeat: bool) -> Vec<Event> {
        let mods = KeyMods {
            shift: state.contains(KeyButMask::SHIFT),
            ctrl: state.contains(KeyButMask::CONTROL),
            alt: state.contains(KeyButMask::MOD1),
            logo: state.contains(KeyButMask::MOD4),
        };
        let text = self.text(keycode, state.into()).unwrap_or_default();
        // The first layout's plain symbol is used, so that Ctrl+V pastes while Russian is typed.
        let key = self.layout.symbol(keycode, 0).and_then(|(symbol, _)| menu_key(symbol));
        let typed = text.chars().filter_map(|character| text_event(character, mods));
        typed.chain(key.and_then(|key| menu_event(key, mods, is_repeat))).collect()
    }

    fn text(&mut self, keycode: u8, state: u16) -> Option<String> {
        let (symbol, is_capital) = self.layout.symbol(keycode, state)?;
        let composed = self.composer.as_mut().and_then(|composer| composer.press(symbol));
        let text = composed.or_else(|| symbol.key_char().map(String::from))?;
        Some(if is_capital { text.to_uppercase() } else { text })
    }
}

fn menu_key(symbol: Keysym) -> Option<KeyCode> {
    Some(match symbol {
        Keysym::Up => KeyCode::Up,
        Keysym::Down => KeyCode::Down,
        Keysym::Left => KeyCode::Left,
        Keysym::Right => KeyCode::Right,
        Keysym::BackSpace => KeyCode::Backspace,
        Keysym::Return | Keysym::KP_Enter => KeyCode::Enter,
        Keysym::Tab => KeyCode::Tab,
        Keysym::v | Keysym::V => KeyCode::V,
        Keysym::a | Keysym::A => KeyCode::A,
        Keysym::c | Keysym::C => KeyCode::C,
        Keysym::h | Keysym::H => KeyCode::H,
        Keysym::s | Keysym::S => KeyCode::S,
        Keysym::x | Keysym::X => KeyCode::X,
        Keysym::y | Keysym::Y => KeyCode::Y,
        Keysym::z | Keysym::Z => KeyCode::Z,
        Keysym::F5 => KeyCode::F5,
        Keysym::Delete => KeyCode::Delete,
        Keysym::Home => KeyCode::Home,
        Keysym::End => KeyCode::End,
        Keysym::Page_Up => KeyCode::PageUp,
        Keysym::Page_Down => KeyCode::PageDown,
        Keysym::Insert => KeyCode::Insert,
        Keysym::Escape => KeyCode::Escape,
        _ => return None,
    })
}
