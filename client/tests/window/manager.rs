//! A real window manager, for the tests that need one.

use std::time::Duration;

use x11rb::connection::Connection;
use x11rb::protocol::xproto::ConnectionExt;

use crate::desktop::Desktop;
use crate::process::Process;

/// A window's left, top, width and height, without its frame.
type Area = (i16, i16, u16, u16);

pub(crate) fn start_manager(desktop: &Desktop) -> Process {
    let mut manager = Process::start(desktop.command("openbox").args(["--startup", "echo ready"]));
    manager.wait_for("ready");
    manager
}

/// Moves and shrinks the game's window, and checks that F11 fills the screen and then undoes that.
pub(crate) fn assert_full_screen_is_undone(desktop: &Desktop) {
    let window = desktop.window();
    let id = window.to_string();
    desktop.tool("xdotool", &["windowsize", &id, "800", "500", "windowmove", &id, "150", "100"]);
    let before = wait_for_area(desktop, window, |(left, _, width, _)| left >= 150 && width == 800);
    desktop.keys("F11");
    wait_for_area(desktop, window, |area| area == (0, 0, 1280, 720));
    desktop.keys("F11");
    wait_for_area(desktop, window, |area| area == before);
}

fn wait_for_area(desktop: &Desktop, window: u32, is_right: impl Fn(Area) -> bool) -> Area {
    let (x, root) = (&desktop.x, desktop.x.setup().roots[0].root);
    let mut area = Area::default();
    for _ in 0..300 {
        std::thread::sleep(Duration::from_millis(200));
        let size = x.get_geometry(window).unwrap().reply().unwrap();
        let corner = x.translate_coordinates(window, root, 0, 0).unwrap().reply().unwrap();
        area = (corner.dst_x, corner.dst_y, size.width, size.height);
        if is_right(area) {
            return area;
        }
    }
    panic!("the window stays at {area:?}");
}
