//! People's charts in the real window.

use std::time::{Duration, UNIX_EPOCH};

use serde_json::Value;

use crate::desktop::{Desktop, FOUR_KEYCODES, lanes_pressed, start_of_run};
use crate::drag::drop_on_game;
use crate::ear::Ear;
use crate::support::{get, json, write_pack};

const SECONDS: u32 = 12;

/// The pack's path and its chart.
fn pack(desktop: &Desktop) -> (String, Value) {
    write_pack(&desktop.path("bus.osz"), SECONDS);
    let path = desktop.path("bus.osz").display().to_string();
    let chart = json(&["import", "--dry-run", &path])["charts"][0].take();
    (path, chart)
}

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn a_dropped_osz_is_played_on_four_keys_to_a_verified_score() {
    let desktop = Desktop::new();
    let (_sound, (_server, url)) = (desktop.start_sound(), desktop.start_server("127.0.0.1:0"));
    let (path, chart) = pack(&desktop);
    let mut game = desktop.start_game(&["--server", &url]);
    game.wait_for("signed in");
    assert!(drop_on_game(&desktop, &format!("file://{path}\r\n")));
    game.wait_for("showing Night Bus");
    desktop.keys("Return");
    game.wait_for("Send this file");
    desktop.keys("Return");
    game.wait_for("charted Night Bus");
    desktop.keys("Return");
    let offset = Duration::from_millis(chart["offset_ms"].as_u64().unwrap());
    desktop.play(&chart, start_of_run(&mut game) + offset);
    game.wait_for("Verified. This run takes rank 1");

    let replay = desktop.replay();
    let lanes: Vec<_> = (0..4).cycle().take(2 * SECONDS as usize - 1).collect();
    assert_eq!(lanes_pressed(&replay), lanes);
    let score = replay.verify().unwrap().score;
    let board = get(&format!("{url}/api/v1/leaderboards/{}", chart["course_id"].as_str().unwrap()));
    assert!(score > 500_000 && board["entries"][0]["score"] == score, "{score} in {board}");
}

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn a_run_at_1_3_sounds_on_time_and_has_its_own_leaderboard() {
    let desktop = Desktop::new();
    let (_sound, (_server, url)) = (desktop.start_sound(), desktop.start_server("127.0.0.1:0"));
    desktop.set(
        "[sound]\nhit_volume = 0\nmenu_volume = 0\n[display]\nlow_effects = true\nframe_cap = 30",
    );
    let (path, chart) = pack(&desktop);
    let mut game = desktop.start_game(&["-v", "--server", &url, &path]);
    ["signed in", "showing Night Bus"].into_iter().for_each(|line| game.has_said(line));
    desktop.keys("Return");
    game.wait_for("Send this file");
    desktop.keys("Return");
    game.wait_for("charted Night Bus");
    desktop.keys("equal equal equal equal equal equal Return");
    game.wait_for("starts in");
    // The preview has faded by now, and the first beat is still to come.
    std::thread::sleep(Duration::from_millis(700));

    // Each beat is pressed as it is heard, and the press tells where the game's clock has its zero.
    let ear = Ear::new(&desktop);
    let mut errors: Vec<f64> = (1..2 * SECONDS - 1)
        .map(|beat| {
            let heard = ear.next_click(30).unwrap().duration_since(UNIX_EPOCH).unwrap();
            desktop.tap(FOUR_KEYCODES[(beat as usize - 1) % 4]);
            let line = game.wait_for("with zero at").0;
            let zero = Duration::from_micros(line.split(' ').next().unwrap().parse().unwrap());
            (1000.0 * (heard - zero).as_secs_f64() - 500.0 * f64::from(beat) / 1.3).abs()
        })
        .collect();
    errors.sort_by(f64::total_cmp);
    println!("the sound was this many milliseconds from song time: {errors:.2?}");
    assert!(errors[errors.len() / 2] <= 3.0);

    game.wait_for("Verified. This run takes rank 1");
    let replay = desktop.replay();
    assert_eq!(replay.course.modifiers().rate(), "1.3".parse().unwrap());
    let board = |id: &str| get(&format!("{url}/api/v1/leaderboards/{id}"));
    let score = replay.verify().unwrap().score;
    assert!(score > 0 && board(&replay.course.id().to_string())["entries"][0]["score"] == score);
    assert!(board(chart["course_id"].as_str().unwrap())["entries"][0].is_null());
}
