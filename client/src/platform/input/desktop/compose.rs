//! Dead keys and the Compose key under X11, by libxkbcommon and the system's own tables.
#![allow(unsafe_code, reason = "the library is loaded at run time, which has no safe binding")]

use std::ffi::CString;
use std::ptr::NonNull;

use xkbcommon_dl::xkb_compose_compile_flags::XKB_COMPOSE_COMPILE_NO_FLAGS;
use xkbcommon_dl::xkb_compose_feed_result::XKB_COMPOSE_FEED_IGNORED;
use xkbcommon_dl::xkb_compose_state_flags::XKB_COMPOSE_STATE_NO_FLAGS;
use xkbcommon_dl::xkb_compose_status::{XKB_COMPOSE_COMPOSED, XKB_COMPOSE_COMPOSING};
use xkbcommon_dl::xkb_context_flags::XKB_CONTEXT_NO_FLAGS;
use xkbcommon_dl::{
    XkbCommonCompose, xkb_compose_state, xkbcommon_compose_option, xkbcommon_option,
};
use xkeysym::Keysym;

/// Its table has the common sequences, and most other locales' tables include it.
const USUAL_LOCALE: &str = "en_US.UTF-8";

/// Follows the keys that are pressed through the sequences that make up a character.
pub(super) struct Composer {
    library: &'static XkbCommonCompose,
    state: NonNull<xkb_compose_state>,
}

impl Composer {
    /// For the player's locale. `None` if the system has no tables.
    pub(super) fn new() -> Option<Self> {
        let named = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().flat_map(std::env::var);
        // The library cannot read the tables of older encodings, and complains of each line.
        let is_unicode = |locale: &String| locale.to_lowercase().replace('-', "").contains("utf8");
        let locale = named.into_iter().find(|locale| !locale.is_empty()).filter(is_unicode);
        locale.and_then(|locale| Self::of(&locale)).or_else(|| Self::of(USUAL_LOCALE))
    }

    fn of(locale: &str) -> Option<Self> {
        let (core, library) = (xkbcommon_option()?, xkbcommon_compose_option()?);
        let locale = CString::new(locale).ok()?;
        // SAFETY: each pointer is checked before it is used. A table holds a reference to its
        // context, and a state to its table, so ours can be given up.
        let state = unsafe {
            let context = NonNull::new((core.xkb_context_new)(XKB_CONTEXT_NO_FLAGS))?.as_ptr();
            let flags = XKB_COMPOSE_COMPILE_NO_FLAGS;
            let table =
                (library.xkb_compose_table_new_from_locale)(context, locale.as_ptr(), flags);
            (core.xkb_context_unref)(context);
            let table = NonNull::new(table)?.as_ptr();
            let state = (library.xkb_compose_state_new)(table, XKB_COMPOSE_STATE_NO_FLAGS);
            (library.xkb_compose_table_unref)(table);
            NonNull::new(state)?
        };
        Some(Self { library, state })
    }

    /// What a key types as part of a sequence, which is nothing until the last. `None` if the key
    /// belongs to no sequence, and so types its own character.
    pub(super) fn press(&mut self, keysym: Keysym) -> Option<String> {
        let (library, state) = (self.library, self.state.as_ptr());
        let mut text = [0_u8; 256];
        // SAFETY: the state lives as long as `self`, and the call is told how much room `text` has.
        let length = unsafe {
            if (library.xkb_compose_state_feed)(state, keysym.raw()) == XKB_COMPOSE_FEED_IGNORED {
                return None;
            }
            match (library.xkb_compose_state_get_status)(state) {
                XKB_COMPOSE_COMPOSING => 0,
                XKB_COMPOSE_COMPOSED => (library.xkb_compose_state_get_utf8)(
                    state,
                    text.as_mut_ptr().cast(),
                    text.len(),
                ),
                _ => return None,
            }
        };
        // The length is that of the whole text, even if it was cut short to leave room for a zero.
        let length = (length as usize).min(text.len() - 1);
        Some(String::from_utf8_lossy(&text[..length]).into_owned())
    }
}

impl Drop for Composer {
    fn drop(&mut self) {
        // SAFETY: this is the only reference to the state.
        unsafe { (self.library.xkb_compose_state_unref)(self.state.as_ptr()) };
    }
}
