//! What the game does for itself with its window under X11: finding it, and full screen.

use std::sync::OnceLock;

use anyhow::{Context, ensure};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt as _, EventMask, PropMode, Window,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::window::{TITLE, first_title};

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        _NET_SUPPORTED,
        _NET_WM_NAME,
        _NET_WM_STATE,
        _NET_WM_STATE_FULLSCREEN,
        UTF8_STRING,
    }
}

static WINDOW: OnceLock<Window> = OnceLock::new();

/// Finds the game's window by its first title, since the window library does not say which it is,
/// and gives it its proper one.
pub(in crate::platform) fn adopt(x: &RustConnection, root: Window) -> anyhow::Result<Window> {
    let atoms = Atoms::new(x)?.reply()?;
    let own = find(x, root, atoms._NET_WM_NAME, first_title().as_bytes())
        .context("the game's window was not found")?;
    let old_style = (AtomEnum::WM_NAME.into(), AtomEnum::STRING.into());
    for (property, kind) in [(atoms._NET_WM_NAME, atoms.UTF8_STRING), old_style] {
        x.change_property8(PropMode::REPLACE, own, property, kind, TITLE.as_bytes())?;
    }
    Ok(*WINDOW.get_or_init(|| own))
}

fn find(x: &RustConnection, window: Window, name: u32, title: &[u8]) -> Option<Window> {
    let found = x.get_property(false, window, name, AtomEnum::ANY, 0, 16).ok()?.reply().ok()?;
    if found.value == title {
        return Some(window);
    }
    let children = x.query_tree(window).ok()?.reply().ok()?.children;
    children.into_iter().rev().find_map(|child| find(x, child, name, title))
}

/// Asks the window manager, which keeps the window on its monitor and later puts it back. The
/// window library would hide the window first, and that makes the manager forget its size and place.
pub(super) fn set_full_screen(full: bool) -> anyhow::Result<()> {
    /// Says that the request comes from an ordinary program, and not from a task bar.
    const FROM_PROGRAM: u32 = 1;

    let own = *WINDOW.get().context("the game's window was not found")?;
    let (x, screen) = x11rb::connect(None)?;
    let (root, atoms) = (x.setup().roots[screen].root, Atoms::new(&x)?.reply()?);
    let state = atoms._NET_WM_STATE_FULLSCREEN;
    let supported = x.get_property(false, root, atoms._NET_SUPPORTED, AtomEnum::ATOM, 0, 1024)?;
    let is_supported = supported.reply()?.value32().into_iter().flatten().any(|it| it == state);
    ensure!(is_supported, "no window manager offers full screen");
    let data = [full.into(), state, 0, FROM_PROGRAM, 0];
    let request = ClientMessageEvent::new(32, own, atoms._NET_WM_STATE, data);
    let manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
    Ok(x.send_event(false, root, manager, request)?.check()?)
}
