//! The system's clipboard. Tests have no window, and so one of their own.

#[cfg(test)]
thread_local!(static COPIED: std::cell::RefCell<Option<String>> = const { std::cell::RefCell::new(None) });

pub(crate) fn copy(text: &str) {
    #[cfg(test)]
    COPIED.set(Some(text.into()));
    #[cfg(not(test))]
    macroquad::miniquad::window::clipboard_set(text);
}

pub(crate) fn paste() -> Option<String> {
    #[cfg(test)]
    return COPIED.with_borrow(Clone::clone);
    #[cfg(not(test))]
    macroquad::miniquad::window::clipboard_get()
}
