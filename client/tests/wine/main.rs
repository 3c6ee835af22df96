//! The Windows build under Wine. `.ci/wine` builds it and runs these; `.ci/run` does not.
#![cfg(target_os = "linux")]

#[allow(dead_code, reason = "the window tests use the rest")]
#[path = "../window"]
mod harness {
    pub(crate) mod desktop;
    pub(crate) mod drag;
    pub(crate) mod manager;
    pub(crate) mod process;
    #[path = "../support/mod.rs"]
    pub(crate) mod support;
}
mod wine;

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};

use harness::{desktop, drag, manager, process, support};
use serde_json::Value;
use wine::Wine;

/// The scan codes of A, S, W, D and the arrows.
const LANE_SCAN_CODES: [u16; 8] = [0x1e, 0x1f, 0x11, 0x20, 0xe04b, 0xe050, 0xe048, 0xe04d];

#[test]
#[ignore = "needs .ci/wine"]
fn injected_keys_are_stamped_off_the_frame_and_play_a_song_to_a_verified_score() {
    let wine = Wine::new();
    let _sound = wine.desktop.start_sound();
    wine.desktop.set("[display]\nlow_effects = true\nframe_cap = 30");
    support::write_drums(&wine.desktop.path("böse 曲.wav"), 20, 1.0);
    let song = wine.path("böse 曲.wav");
    let printed = wine.command("pulsegrid.exe").args(["chart", &song, "--json"]).output().unwrap();
    let chart: Value = serde_json::from_slice(&printed.stdout).unwrap();
    let field = |note: &Value, name: &str| note[name].as_u64().unwrap();
    let notes: Vec<_> = (chart["notes"].as_array().unwrap().iter())
        .map(|note| (field(note, "time_ms"), field(note, "lane") as usize))
        .collect();

    let mut command = wine.command("keys.exe");
    let mut keys = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    BufReader::new(keys.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let mut game = wine.start_game(&["play", &song, "--difficulty", "2"]);
    let (zero, mut input) = (desktop::start_of_run(&mut game), keys.stdin.take().unwrap());
    let mut injected = Vec::new();
    for &(time, lane) in &notes {
        let due = zero + Duration::from_millis(time);
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        injected.push(SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_micros() as i64);
        input.write_all(format!("{}\n", LANE_SCAN_CODES[lane]).as_bytes()).unwrap();
    }
    drop(input);
    keys.wait().unwrap();

    let mut errors: Vec<_> = (injected.iter())
        .map(|injected| {
            let line = game.wait_for("press of lane").0;
            (line.split(' ').nth(2).unwrap().parse::<i64>().unwrap() - injected).abs()
        })
        .collect();
    errors.sort_unstable();
    let [median, p95] = [50, 95].map(|share| errors[errors.len() * share / 100] as f64 / 1000.0);
    let verdict = game.wait_for("scored").0;
    println!("{} presses, stamped within {median} ms at p50 and {p95} ms at p95", errors.len());
    println!("scored {verdict}");
    // A press that waited for the next of 30 frames a second would be 17 ms late at the median.
    assert!(median < 5.0);
    assert!(verdict.contains("Verified"));
    assert!(!game.has_ever_said("no sound device"));

    let replay = wine.desktop.replay();
    assert_eq!(chart["course_id"], replay.course.id().to_string());
    let lanes: Vec<_> = notes.iter().map(|&(_, lane)| lane).collect();
    assert_eq!(desktop::lanes_pressed(&replay), lanes);
    let score = replay.verify().unwrap().score;
    assert!(score > 500_000 && verdict.starts_with(&format!("{score}:")), "Linux gives {score}");
}

#[test]
#[ignore = "needs .ci/wine"]
fn a_library_with_non_ascii_paths_opens_and_is_there_at_the_next_launch() {
    let wine = Wine::new();
    std::fs::create_dir_all(wine.desktop.path("Музыка/曲 🎵")).unwrap();
    for (name, seconds) in [("Музыка/曲 🎵/böse.wav", 6), ("Музыка/夜.wav", 7)] {
        support::write_drums(&wine.desktop.path(name), seconds, 1.0);
    }
    let data = wine.path("Данные é");
    let start = |song: &str| {
        let mut command = wine.command("pulsegrid.exe");
        process::Process::start(command.args([&wine.path(song), "-v", "--data-dir", &data]))
    };
    std::fs::rename(wine.desktop.path("data"), wine.desktop.path("Данные é")).unwrap();
    let mut game = start("Музыка");
    ["2 songs joined the library", "signed in"].into_iter().for_each(|line| game.has_said(line));
    wine.desktop.keys("alt+F4");
    game.wait_for_exit();

    let mut game = start("Музыка/曲 🎵/böse.wav");
    // Twelve are built in.
    ["listing 14 songs", "showing böse"].into_iter().for_each(|line| game.has_said(line));
    wine.desktop.keys("Return");
    game.wait_for("charted böse");
}

#[test]
#[ignore = "needs .ci/wine"]
fn a_dropped_folder_joins_the_library() {
    let wine = Wine::new();
    std::fs::create_dir(wine.desktop.path("曲")).unwrap();
    for (name, seconds) in [("曲/a.wav", 6), ("曲/b.wav", 7)] {
        support::write_drums(&wine.desktop.path(name), seconds, 1.0);
    }
    let mut game = wine.start_game(&[]);
    game.wait_for("signed in");
    let home = wine.desktop.path("").display().to_string();
    assert!(drag::drop_on_game(&wine.desktop, &format!("file://{home}%E6%9B%B2\r\n")));
    game.wait_for("2 songs joined the library");
}

#[test]
#[ignore = "needs .ci/wine"]
fn the_window_has_its_old_size_and_place_after_full_screen() {
    let wine = Wine::new();
    let mut game = wine.start_game(&[]);
    game.wait_for("signed in");
    manager::assert_full_screen_is_undone(&wine.desktop);
}
