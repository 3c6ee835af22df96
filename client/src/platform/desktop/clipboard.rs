//! The system's clipboard. Tests have no window, and so one of their own.

pub(crate) use system::{copy, paste};

#[cfg(not(any(test, target_os = "macos")))]
mod system {
    pub(crate) use macroquad::miniquad::window::{clipboard_get as paste, clipboard_set as copy};
}

/// The window library's clipboard does nothing on macOS.
#[cfg(all(not(test), target_os = "macos"))]
mod system {
    use arboard::Clipboard;

    pub(crate) fn copy(text: &str) {
        if let Err(error) = Clipboard::new().and_then(|mut clipboard| clipboard.set_text(text)) {
            tracing::warn!("nothing was copied: {error}");
        }
    }

    pub(crate) fn paste() -> Option<String> {
        Clipboard::new().ok()?.get_text().ok()
    }
}

#[cfg(test)]
mod system {
    use std::cell::RefCell;

    thread_local!(static COPIED: RefCell<Option<String>> = const { RefCell::new(None) });

    pub(crate) fn copy(text: &str) {
        COPIED.set(Some(text.into()));
    }

    pub(crate) fn paste() -> Option<String> {
        COPIED.with_borrow(Clone::clone)
    }
}
