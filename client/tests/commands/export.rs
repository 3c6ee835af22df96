//! `pulsegrid export`

use std::path::Path;
use std::process::Command;

use serde_json::Value;

use crate::support::{json, run, write_drums};

const SONG: [&str; 6] = ["--song-seed", "7", "--seconds", "20", "--difficulty", "4"];

/// Each note's start, end and lane.
fn notes(notes: &Value) -> Vec<[i64; 3]> {
    let note = |note: &Value| {
        let [time, hold, lane] =
            ["time_ms", "hold_ms", "lane"].map(|it| note[it].as_i64().unwrap());
        [time, time + hold, lane]
    };
    notes.as_array().unwrap().iter().map(note).collect()
}

fn assert_near(read: &[[i64; 3]], own: &[[i64; 3]], milliseconds: u64) {
    assert_eq!(read.len(), own.len());
    for (read, own) in read.iter().zip(own) {
        let error = read[0].abs_diff(own[0]).max(read[1].abs_diff(own[1]));
        assert!(error <= milliseconds && read[2] == own[2], "{read:?} is not {own:?}");
    }
}

/// Exports a chart, and gives the notes that `chart` prints for it.
fn export(song: &[&str], out: &Path) -> Vec<[i64; 3]> {
    let out = out.to_str().unwrap();
    assert_eq!(json(&[&["export", "--out", out], song].concat())["file"], out);
    notes(&json(&[&["chart"], song].concat())["notes"])
}

#[test]
fn an_export_imported_again_has_the_same_notes_and_its_audio() {
    let folder = tempfile::tempdir().unwrap();
    for (name, lanes, milliseconds) in [("böse 曲.osz", "8", 0), ("böse #1;.SM", "4", 1)] {
        let out = folder.path().join(name);
        let own = export(&[&SONG[..], &["--lanes", lanes]].concat(), &out);
        let chart = &json(&["import", "--dry-run", out.to_str().unwrap()])["charts"][0];
        assert_near(&notes(&chart["notes"]), &own, milliseconds);
        assert!(chart["audio"].is_string() && chart["offset_ms"] == 0, "{}", chart["offset_ms"]);
    }
}

#[test]
fn an_export_replaces_only_an_earlier_export() {
    let folder = tempfile::tempdir().unwrap();
    let [song, out, other] =
        ["song.wav", "song.sm", "theirs.sm"].map(|name| folder.path().join(name));
    write_drums(&song, 6, 1.0);
    let audio = std::fs::read(&song).unwrap();
    let music = || {
        std::fs::read_to_string(&out)
            .unwrap()
            .lines()
            .find_map(|it| Some(it.strip_prefix("#MUSIC:")?.to_owned()))
    };

    export(&[song.to_str().unwrap()], &out);
    assert_eq!(music().unwrap(), "song.wav;");
    let edited = std::fs::read_to_string(&out).unwrap() + "#GENRE:Theirs;";
    std::fs::write(&other, &edited).unwrap();
    export(&SONG, &out);
    assert_eq!((music().unwrap(), std::fs::read(&song).unwrap()), ("song (2).wav;".into(), audio));

    for (args, code, cause) in [
        (&["--out", other.to_str().unwrap()][..], 1, "is not an unchanged export"),
        (&["--out", "chart.txt"], 2, ".osz or .sm"),
        (&["--out", out.to_str().unwrap(), "--chart", "Mine"], 1, "no charts of this song"),
    ] {
        let data =
            ["export", "--data-dir", folder.path().to_str().unwrap(), song.to_str().unwrap()];
        let output = run(&[&data, args].concat());
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(code) && said.contains(cause), "{said}");
    }
    assert_eq!(std::fs::read_to_string(&other).unwrap(), edited);
}

#[test]
#[ignore = "needs the Python packages that .ci/run installs"]
fn simfile_and_rosu_pp_read_the_exports() {
    let (folder, root) = (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let [osz, sm] = ["chart.osz", "chart.sm"].map(|name| folder.path().join(name));
    for lanes in ["4", "6", "8"] {
        let song = [&SONG[..], &["--lanes", lanes]].concat();
        let [own, _] = [&osz, &sm].map(|out| export(&song, out));
        let mut python = Command::new("python3");
        python.arg(root.join("tests/commands/read_exports.py")).args([&osz, &sm]);
        let output = python.env("PYTHONPATH", root.join("../target/python")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let read: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_near(&notes(&read["simfile"]), &own, 1);
        let holds = own.iter().filter(|note| note[1] > note[0]).count();
        assert_eq!(
            read["rosu"],
            serde_json::json!({ "lanes": lanes.parse::<u8>().unwrap(), "notes": own.len(), "holds": holds, "is_mania": true })
        );
    }
}
