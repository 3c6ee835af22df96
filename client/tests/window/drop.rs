//! Dragging files onto the real window, as a file manager does.

use std::time::{Duration, Instant};

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, PropMode,
    SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use crate::desktop::{Desktop, start_of_run};
use crate::support::write_drums;

/// Plays the source's part of XDND, and gives whether the game said that it took the drop.
pub(crate) fn drop_on_game(desktop: &Desktop, list: &str) -> bool {
    let (x, root) = (&desktop.x, desktop.x.setup().roots[0].root);
    let atom = |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let search = desktop.command("xdotool").args(["search", "--name", "^Pulsegrid$"]).output();
    let game: u32 = String::from_utf8(search.unwrap().stdout).unwrap().trim().parse().unwrap();
    let proxy = x.get_property(false, game, atom("XdndProxy"), AtomEnum::WINDOW, 0, 1).unwrap();
    let proxy = proxy.reply().unwrap().value32().and_then(|mut all| all.next()).unwrap_or(game);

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
                let (requestor, property) = (asked.requestor, asked.property);
                assert_eq!(asked.target, form);
                x.change_property8(PropMode::REPLACE, requestor, property, form, list.as_bytes())
                    .unwrap();
                let (response_type, time, selection) =
                    (SELECTION_NOTIFY_EVENT, asked.time, asked.selection);
                let notice = SelectionNotifyEvent {
                    response_type,
                    sequence: 0,
                    time,
                    requestor,
                    selection,
                    target: form,
                    property,
                };
                x.send_event(false, requestor, EventMask::NO_EVENT, notice).unwrap();
            }
            _ => std::thread::sleep(Duration::from_millis(10)),
        }
    }
    panic!("the game never answered the drop");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_file_and_a_folder_are_dropped_together_and_the_file_is_played() {
    let desktop = Desktop::new();
    std::fs::create_dir(desktop.path("曲")).unwrap();
    for (name, seconds) in [("böse #1.wav", 6), ("曲/a.wav", 7), ("曲/b.wav", 8)] {
        write_drums(&desktop.path(name), seconds, 1.0);
    }
    let mut game = desktop.start_game(&[]);
    game.wait_for("signed in");
    assert!(!drop_on_game(&desktop, "https://example.org/a.mp3\r\n"));
    let home = desktop.path("").display().to_string();
    assert!(drop_on_game(
        &desktop,
        &format!("file://{home}b%C3%B6se%20%231.wav\r\nfile://{home}%E6%9B%B2\r\n")
    ));
    game.has_said("3 songs joined the library");
    game.has_said("showing böse #1");

    desktop.keys("Return");
    game.wait_for("charted böse #1");
    desktop.keys("Return");
    start_of_run(&mut game);
}
