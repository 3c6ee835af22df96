//! Files that are dropped on the real window.

use crate::desktop::{Desktop, start_of_run};
use crate::drag::{drop_on_game, drop_past_proxy};
use crate::support::write_drums;

#[test]
#[ignore = "needs Xvfb"]
fn a_drop_that_comes_straight_to_the_window_is_taken() {
    let desktop = Desktop::new();
    write_drums(&desktop.path("böse.wav"), 6, 1.0);
    let mut game = desktop.start_game(&[]);
    game.wait_for("signed in");
    let home = desktop.path("").display().to_string();
    assert!(drop_past_proxy(&desktop, &format!("file://{home}b%C3%B6se.wav\r\n")));
    game.has_said("showing böse");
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
