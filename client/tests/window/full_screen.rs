//! Full screen, under a window manager.

use crate::desktop::Desktop;
use crate::manager::{assert_full_screen_is_undone, start_manager};
use crate::process::Process;
use crate::support::GAME;

#[test]
#[ignore = "needs Xvfb and Openbox"]
fn the_window_has_its_old_size_and_place_after_full_screen() {
    let desktop = Desktop::new();
    let _manager = start_manager(&desktop);
    let mut command = desktop.command(GAME);
    let mut game = Process::start(command.args(["-v", "--data-dir"]).arg(desktop.path("data")));
    game.wait_for("signed in");
    assert_full_screen_is_undone(&desktop);
}
