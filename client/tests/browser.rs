//! System tests of the game in Chromium, Firefox and WebKit. They are in `client/web/tests`.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;

#[test]
#[ignore = "needs the browsers and programs that .ci/run installs, npm ci and the wasm32 target"]
fn the_wasm_bundle_builds_and_plays_in_browsers() {
    let web = Path::new(env!("CARGO_MANIFEST_DIR")).join("web");
    assert!(Command::new(web.join("build")).status().unwrap().success());
    // `cargo test --workspace` builds the server beside the game.
    let programs = Path::new(env!("CARGO_BIN_EXE_pulsegrid")).parent().unwrap();
    let mut node = Command::new("node");
    node.args(["--test", "--test-concurrency=1", "--test-reporter=spec"]);
    node.args([
        "devices.test.js",
        "editor.test.js",
        "engines.test.js",
        "events.test.js",
        "files.test.js",
        "https.test.js",
        "match.test.js",
        "online.test.js",
        "packs.test.js",
        "phone.test.js",
        "storage.test.js",
    ]);
    node.current_dir(web.join("tests")).env("PULSEGRID_BIN", programs);
    assert!(node.status().unwrap().success());
}
