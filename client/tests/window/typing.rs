//! Typing in the real window.

use std::time::Duration;

use crate::desktop::Desktop;

/// Presses keys, named by their places as xdotool numbers them, for a new player's name.
fn assert_types(layout: &[&str], keys: &str, name: &str) {
    let desktop = Desktop::new();
    std::fs::remove_file(desktop.path("data/settings.toml")).unwrap();
    let mut game = desktop.start_game(&[]);
    ["asking for a name", "signed in"].into_iter().for_each(|line| game.has_said(line));
    // The layout changes while the game is open.
    desktop.tool("setxkbmap", layout);
    desktop.keys("Up Up Up Return");
    // Several keys fall within one frame, and must keep their order.
    let keys: Vec<_> = ["key", "--delay", "2"].into_iter().chain(keys.split(' ')).collect();
    desktop.tool("xdotool", &keys);
    desktop.keys("Return");
    game.wait_for("your name is changed");

    let saved = || {
        std::thread::sleep(Duration::from_millis(100));
        let profile = std::fs::read(desktop.path("data/profile.json")).unwrap();
        serde_json::from_slice::<serde_json::Value>(&profile).unwrap()["name"].take()
    };
    assert!((0..300).any(|_| saved() == name), "the name is {}", saved());
}

#[test]
#[ignore = "needs Xvfb"]
fn dead_keys_type_accents_on_a_german_keyboard() {
    // Shift with Z; acute, E; X, Backspace; Shift with acute, A; Caps Lock around ö; circumflex, Q.
    assert_types(&["de"], "50+29 21 26 53 22 50+21 38 66 47 66 49 24", "ZéàÖq");
}

#[test]
#[ignore = "needs Xvfb"]
fn altgr_the_compose_key_and_a_second_layout_type_their_letters() {
    // AltGr with L; Compose, S, S; and two letters for which xdotool switches to the French layout.
    let layout = ["pl,fr", "-option", "compose:menu"];
    assert_types(&layout, "108+46 135 39 39 ugrave eacute", "łßùé");
}
