//! Files and folders that are dropped on the window under X11.
//!
//! The window library takes only plain paths, which file managers do not send, and reads every
//! dropped file on the frame's thread. So drops are sent on to a hidden window that is served here.
//! Most programs send them there themselves, as the `XdndProxy` property asks. GNOME on Wayland does
//! not, so its messages are taken from the window library and forwarded.

use std::path::PathBuf;
use std::sync::Arc;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ClientMessageEvent, ConnectionExt as _, CreateWindowAux, EventMask, PropMode,
    Window, WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

/// Of the XDND protocol.
const VERSION: u32 = 5;
/// The longest list of names that is read: some 50,000 files, which is a full library.
const MAX_LIST_BYTES: u32 = 8 << 20;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        XdndAware,
        XdndProxy,
        XdndEnter,
        XdndPosition,
        XdndStatus,
        XdndDrop,
        XdndFinished,
        XdndSelection,
        XdndTypeList,
        XdndActionCopy,
        INCR,
        UTF8_STRING,
        uri_list: b"text/uri-list",
    }
}

struct Receiver {
    x: Arc<RustConnection>,
    atoms: Atoms,
    game: Window,
    proxy: Window,
    /// The window that is dragging, and the form in which its files will be asked for, if any suits.
    source: Window,
    form: Option<Atom>,
}

/// Calls `deliver`, on a thread of its own, with each drop on the window `game`.
pub(super) fn start(
    game: Window,
    deliver: impl Fn(Vec<PathBuf>) + Send + 'static,
) -> anyhow::Result<()> {
    let (x, screen) = x11rb::connect(None)?;
    let (atoms, proxy) = (Atoms::new(&x)?.reply()?, x.generate_id()?);
    let (root, options) = (x.setup().roots[screen].root, CreateWindowAux::new());
    x.create_window(0, proxy, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &options)?;
    x.change_property32(PropMode::REPLACE, proxy, atoms.XdndAware, AtomEnum::ATOM, &[VERSION])?;
    for window in [proxy, game] {
        x.change_property32(
            PropMode::REPLACE,
            window,
            atoms.XdndProxy,
            AtomEnum::WINDOW,
            &[proxy],
        )?
        .check()?;
    }
    let x = Arc::new(x);
    if let Err(error) = forward_direct_messages(Arc::clone(&x), atoms, proxy) {
        tracing::warn!("files cannot be dropped from Wayland programs: {error:#}");
    }
    let mut receiver = Receiver { x, atoms, game, proxy, source: x11rb::NONE, form: None };
    std::thread::spawn(move || {
        while let Ok(event) = receiver.x.wait_for_event() {
            match receiver.answer(event) {
                Ok(paths) if paths.is_empty() => {}
                Ok(paths) => deliver(paths),
                // The program that was dragging may have closed.
                Err(error) => tracing::warn!("a drop was lost: {error:#}"),
            }
            receiver.x.flush().ok();
        }
    });
    Ok(())
}

fn forward_direct_messages(
    x: Arc<RustConnection>,
    atoms: Atoms,
    proxy: Window,
) -> anyhow::Result<()> {
    super::xlib_hook::intercept_client_messages(move |message| {
        let is_drag =
            [atoms.XdndEnter, atoms.XdndPosition, atoms.XdndDrop].contains(&message.type_);
        if is_drag {
            let copy = ClientMessageEvent::new(32, message.window, message.type_, message.data);
            x.send_event(false, proxy, EventMask::NO_EVENT, copy).and_then(|_| x.flush()).ok();
        }
        is_drag
    })
}

impl Receiver {
    fn answer(&mut self, event: Event) -> anyhow::Result<Vec<PathBuf>> {
        let (atoms, copy) = (self.atoms, self.atoms.XdndActionCopy);
        match event {
            Event::ClientMessage(message) => {
                match (message.type_, message.data.as_data32(), self.form) {
                    (kind, [source, flags, forms @ ..], _) if kind == atoms.XdndEnter => {
                        (self.source, self.form) = (source, None);
                        let offered =
                            if flags & 1 == 0 { forms.to_vec() } else { self.listed_forms()? };
                        self.form = [atoms.uri_list, atoms.UTF8_STRING]
                            .into_iter()
                            .find(|f| offered.contains(f));
                    }
                    (kind, _, form) if kind == atoms.XdndPosition => {
                        self.tell(atoms.XdndStatus, form.map_or([0; 4], |_| [1, 0, 0, copy]))?;
                    }
                    (kind, [_, _, time, ..], Some(form)) if kind == atoms.XdndDrop => {
                        self.x.convert_selection(
                            self.proxy,
                            atoms.XdndSelection,
                            form,
                            atoms.XdndSelection,
                            time,
                        )?;
                    }
                    (kind, ..) if kind == atoms.XdndDrop => {
                        self.tell(atoms.XdndFinished, [0; 4])?
                    }
                    _ => {}
                }
            }
            Event::SelectionNotify(_) => {
                let list = self.x.get_property(
                    true,
                    self.proxy,
                    atoms.XdndSelection,
                    AtomEnum::ANY,
                    0,
                    MAX_LIST_BYTES / 4,
                );
                let list = list?.reply()?;
                let is_whole = list.type_ != atoms.INCR && list.bytes_after == 0;
                let paths = if is_whole { paths_in(&list.value) } else { Vec::new() };
                self.tell(
                    atoms.XdndFinished,
                    if paths.is_empty() { [0; 4] } else { [1, copy, 0, 0] },
                )?;
                anyhow::ensure!(is_whole, "it has too many files; drop their folder instead");
                return Ok(paths);
            }
            _ => {}
        }
        Ok(Vec::new())
    }

    /// A source with more than three forms lists them on its window.
    fn listed_forms(&self) -> anyhow::Result<Vec<Atom>> {
        let list = self.x.get_property(
            false,
            self.source,
            self.atoms.XdndTypeList,
            AtomEnum::ATOM,
            0,
            256,
        );
        Ok(list?.reply()?.value32().into_iter().flatten().collect())
    }

    fn tell(&self, kind: Atom, [a, b, c, d]: [u32; 4]) -> anyhow::Result<()> {
        let message = ClientMessageEvent::new(32, self.source, kind, [self.game, a, b, c, d]);
        self.x.send_event(false, self.source, EventMask::NO_EVENT, message)?;
        Ok(())
    }
}

/// The files of this computer in a list of addresses or full paths, one to a line.
fn paths_in(list: &[u8]) -> Vec<PathBuf> {
    let path = |line: &str| match line.starts_with('/') {
        true => Some(line.into()),
        false => {
            reqwest::Url::parse(line).ok().filter(|url| url.scheme() == "file")?.to_file_path().ok()
        }
    };
    String::from_utf8_lossy(list).lines().filter_map(path).collect()
}

#[cfg(test)]
mod tests {
    use std::os::unix::ffi::OsStrExt;

    use super::*;

    #[test]
    fn addresses_become_paths_byte_for_byte_and_other_lines_are_passed_over() {
        let list = "# a remark\r\nfile:///m/b%C3%B6se%20%23.mp3\r\nhttps://example.org/a.mp3\r\n\
                    file://localhost/m/%FF.ogg\r\nfile://elsewhere/a.mp3\r\n/m/100%25.wav\r\n";
        let paths = paths_in(list.as_bytes());
        let bytes: Vec<_> = paths.iter().map(|path| path.as_os_str().as_bytes()).collect();
        assert_eq!(bytes, ["/m/böse #.mp3".as_bytes(), b"/m/\xff.ogg", b"/m/100%25.wav"]);
    }
}
