use crate::support::{run, write_drums};

/// The one line that a command fails with.
fn failure(args: &[&str]) -> String {
    let output = run(args);
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(
        (output.status.code(), message.lines().count()),
        (Some(1), 1),
        "{args:?}: {message}"
    );
    assert!(output.stdout.is_empty(), "{args:?}");
    message
}

#[test]
fn a_bad_song_is_named_with_its_cause_by_every_command() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    write_drums(&path("a.wav"), 6, 0.0);
    write_drums(&path("b.wav"), 6, 1.0);
    let whole = std::fs::read(path("b.wav")).unwrap();
    std::fs::write(path("b.wav"), &whole[..30]).unwrap();
    std::fs::write(path("c.ogg"), "").unwrap();
    std::fs::write(path("d.mp3"), "Dear reader, this is a letter. ".repeat(400)).unwrap();
    std::fs::create_dir(path("e.flac")).unwrap();
    let causes = ["silent", "truncated", "empty", "not audio", "folder", "os error 2"];
    for (name, cause) in
        ["a.wav", "b.wav", "c.ogg", "d.mp3", "e.flac", "f.wav"].into_iter().zip(causes)
    {
        for command in ["analyze", "chart", "demo"] {
            let message = failure(&[command, path(name).to_str().unwrap(), "--json"]);
            assert!(message.contains(name) && message.contains(cause), "{command}: {message}");
        }
    }
}

#[test]
fn a_song_that_is_cut_short_is_heard_with_a_warning() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("half.wav");
    write_drums(&path, 12, 1.0);
    let whole = std::fs::read(&path).unwrap();
    std::fs::write(&path, &whole[..whole.len() / 2]).unwrap();
    let output = run(&["analyze", "--json", path.to_str().unwrap()]);
    let heard: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(heard["cut_short"], true);
    assert!((5990..=6000).contains(&heard["duration_ms"].as_u64().unwrap()));
    assert!(String::from_utf8(output.stderr).unwrap().contains("cut short"));
}

#[test]
fn a_files_name_cannot_steer_the_terminal() {
    assert!(!failure(&["analyze", "a\n\u{1b}[2J.ogg"]).contains('\u{1b}'));
}

#[test]
fn a_file_that_is_no_replay_is_refused() {
    assert!(failure(&["verify", "Cargo.toml"]).contains("not a Pulsegrid replay"));
}

#[test]
fn a_bot_says_which_server_it_cannot_reach() {
    let closed =
        std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    assert!(
        failure(&["bot", "--server", &closed]).contains(&format!("cannot reach http://{closed}"))
    );
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_game_points_to_the_demo() {
    for args in [&[][..], &["play", "--song-seed", "1"]] {
        let message = failure(args);
        assert!(message.contains("no display") && message.contains("pulsegrid demo"), "{message}");
    }
}

#[test]
fn a_wrong_command_line_exits_with_2() {
    for args in [
        &["chart"][..],
        &["chart", "a.ogg", "--song-seed", "1"],
        &["chart", "--song-seed", "1", "--difficulty", "5"],
        &["chart", "--song-seed", "4294967296"],
        &["puzzle", "--level", "0"],
        &["puzzle", "--level", "1", "--seed", "4294967295", "--count", "2"],
        &["demo", "--mode", "puzzle", "--song-seed", "1"],
        &["compose", "--song-seed", "1", "--out", "mine.ogg"],
        &["bot"],
        &["bot", "--server", "127.0.0.1:1", "--skill", "NaN"],
        &["bot", "--server", "127.0.0.1:1", "--daily", "--room", "ABCDE"],
        &["--host", "--server", "127.0.0.1:1"],
    ] {
        assert_eq!(run(args).status.code(), Some(2), "{args:?}");
    }
}
