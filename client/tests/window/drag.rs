//! Dragging files onto the real window, as a file manager does.

use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, PropMode,
    SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use crate::desktop::Desktop;

/// Drops a list of addresses as an X11 program does, and gives whether the game took it.
pub(crate) fn drop_on_game(desktop: &Desktop, list: &str) -> bool {
    drag(desktop, list, true)
}

/// The same as GNOME on Wayland does it, straight to the window.
pub(crate) fn drop_past_proxy(desktop: &Desktop, list: &str) -> bool {
    drag(desktop, list, false)
}

/// Plays the source's part of XDND.
fn drag(desktop: &Desktop, list: &str, heeds_proxy: bool) -> bool {
    let (x, root) = (&desktop.x, desktop.x.setup().roots[0].root);
    let atom = |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let game = desktop.window();
    let proxy = x.get_property(false, game, atom("XdndProxy"), AtomEnum::WINDOW, 0, 1).unwrap();
    let proxy = proxy.reply().unwrap().value32().and_then(|mut all| all.next());
    let proxy = proxy.filter(|_| heeds_proxy).unwrap_or(game);

    let (source, form) = (x.generate_id().unwrap(), atom("text/uri-list"));
    let options = CreateWindowAux::new();
    x.create_window(0, source, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &options).unwrap();
    x.set_selection_owner(source, atom("XdndSelection"), x11rb::CURRENT_TIME).unwrap();
    let forms = [atom("text/html"), atom("image/png"), atom("text/plain"), form];
    x.change_property32(PropMode::REPLACE, source, atom("XdndTypeList"), AtomEnum::ATOM, &forms)
        .unwrap();
    let send = |kind: &str, [a, b, c, d]: [u32; 4]| {
        let message = ClientMessageEvent::new(32, game, atom(kind), [source, a, b, c, d]);
        x.send_event(false, proxy, EventMask::NO_EVENT, message).unwrap();
    };
    send("XdndEnter", [5 << 24 | 1, 0, 0, 0]);
    send("XdndPosition", [0, 100 << 16 | 100, 0, atom("XdndActionCopy")]);

    let began = Instant::now();
    while began.elapsed() < Duration::from_secs(60) {
        x.flush().unwrap();
        match x.poll_for_event().unwrap() {
            Some(Event::ClientMessage(message)) => {
                let [from, accepted, ..] = message.data.as_data32();
                assert_eq!(from, game);
                if accepted & 1 == 0 || message.type_ == atom("XdndFinished") {
                    return accepted & 1 == 1;
                }
                send("XdndDrop", [0; 4]);
            }
            Some(Event::SelectionRequest(asked)) => {
                // Wine asks for every form on offer. Only the list is given.
                let (requestor, mut property) = (asked.requestor, x11rb::NONE);
                if asked.target == form {
                    property = asked.property;
                    let bytes = list.as_bytes();
                    x.change_property8(PropMode::REPLACE, requestor, property, form, bytes)
                        .unwrap();
                }
                let (response_type, time, selection) =
                    (SELECTION_NOTIFY_EVENT, asked.time, asked.selection);
                let notice = SelectionNotifyEvent {
                    response_type,
                    sequence: 0,
                    time,
                    requestor,
                    selection,
                    target: asked.target,
                    property,
                };
                x.send_event(false, requestor, EventMask::NO_EVENT, notice).unwrap();
            }
            _ => std::thread::sleep(Duration::from_millis(10)),
        }
    }
    panic!("the game never answered the drop");
}
