use std::path::Path;

use crate::support::{json, run};

/// A picture's width and height.
fn size(path: &Path) -> (u32, u32) {
    png::Decoder::new(std::fs::File::open(path).unwrap()).read_info().unwrap().info().size()
}

#[test]
fn a_screen_is_drawn_at_the_size_asked_for_with_no_display_or_data() {
    let folder = tempfile::tempdir().unwrap();
    let [data, file, many] = ["data", "one.png", "new/shots"].map(|name| folder.path().join(name));
    let [data_dir, out, out_folder] = [&data, &file, &many].map(|path| path.to_str().unwrap());
    let report =
        json(&["screenshot", "dialog", "--size", "540x960", "--out", out, "--data-dir", data_dir]);
    assert_eq!(report, serde_json::json!({ "name": "dialog", "path": out }));
    assert_eq!(size(&file), (540, 960));
    assert!(!data.exists());

    assert!(run(&["screenshot", "menu", "waiting", "--out", out_folder]).status.success());
    assert_eq!(["menu.png", "waiting.png"].map(|name| size(&many.join(name))), [(1280, 720); 2]);
}

#[test]
fn a_screenshot_that_cannot_be_made_says_why() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let folder = file.path().to_str().unwrap();
    let picture = format!("{folder}/a.png");
    for (args, code, cause) in [
        (&["mneu", "--out", &picture][..], 2, "menu"),
        (&["menu", "--size", "0x720", "--out", &picture], 2, "from 64 to 7680"),
        (&["--all", "--out", &picture], 2, "give --out a folder"),
        (&["menu", "--out", folder], 1, "cannot write"),
    ] {
        let output = run(&[&["screenshot"], args].concat());
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(code) && said.contains(cause), "{args:?}: {said}");
    }
}
