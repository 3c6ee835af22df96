//! Sound, calibration and controls in the real window.

use std::time::Duration;

use pulsegrid_shared::run::Tally;

use crate::desktop::{Desktop, LANE_KEYCODES, lanes_pressed};
use crate::ear::{Ear, sleep_until};
use crate::pad::{DPAD, FACE, LEFT_TRIGGER, RIGHT_STICK_PRESS, RIGHT_STICK_RIGHT, Script};
use crate::support::{json, write_drums, write_drums_after};

const QUIET_CUES: &str = "[sound]\nhit_volume = 0\nmenu_volume = 0\n";

fn notes(song: &str, difficulty: &str) -> Vec<(u32, usize)> {
    let chart = json(&["chart", song, "--difficulty", difficulty]);
    let field = |note: &serde_json::Value, name: &str| note[name].as_u64().unwrap();
    let notes = chart["notes"].as_array().unwrap().iter();
    notes.map(|note| (field(note, "time_ms") as u32, field(note, "lane") as usize)).collect()
}

#[test]
#[ignore = "needs Xvfb and umockdev"]
fn a_gamepad_skips_the_intro_and_plays_a_chart_with_a_trigger_and_a_stick_bound() {
    let desktop = Desktop::new();
    desktop.set("[controls.pad]\nlane1 = ['left_trigger']\nlane8 = ['right_stick_right']");
    let song = desktop.path("drums.wav");
    write_drums_after(&song, 40, 14, 1.0);
    let (song, mut controls) = (song.to_str().unwrap(), [DPAD, FACE].concat());
    (controls[0], controls[7]) = (LEFT_TRIGGER, RIGHT_STICK_RIGHT);
    let notes = notes(song, "1");
    let lanes: Vec<_> = notes.iter().map(|note| note.1).collect();
    assert!((0..8).all(|lane| lanes.contains(&lane)), "{lanes:?}");

    // The script cannot see the game, but a skip puts the first note 2.5 s after the frame that hears it.
    let mut script = Script::default();
    // umockdev counts time from the first event.
    script
        .tilt([0.0, 0.0])
        .wait(8000)
        .set(RIGHT_STICK_PRESS, true)
        .wait(60)
        .set(RIGHT_STICK_PRESS, false);
    let mut time = notes[0].0 - 2500 - 20;
    for chord in notes.chunk_by(|one, next| one.0 == next.0) {
        for (wait, is_down) in [(chord[0].0 - time - 60, true), (60, false)] {
            script.wait(wait);
            chord.iter().for_each(|&(_, lane)| _ = script.set(controls[lane], is_down));
        }
        time = chord[0].0;
    }
    let mut game = script.start_game(&desktop, &["play", song, "--difficulty", "1"]);

    let replay = desktop.replay();
    assert_eq!(lanes_pressed(&replay), lanes);
    let score = replay.verify().unwrap().score;
    assert!(score > 500_000, "{score}");
    game.wait_for("Verified");
}

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn when_the_sound_server_stops_the_song_pauses_and_goes_on_in_time_on_another() {
    let desktop = Desktop::new();
    let sound = desktop.start_sound();
    desktop.set(QUIET_CUES);
    let song = desktop.path("drums.wav");
    write_drums(&song, 14, 1.0);
    let (song, ear) = (song.to_str().unwrap(), Ear::new(&desktop));
    let notes = notes(song, "1");
    let mut game = desktop.start_game(&["play", song, "--difficulty", "1"]);
    game.wait_for("starts in");
    ear.clicks.try_iter().count();
    (0..6).for_each(|_| _ = ear.next_click(30).unwrap());
    drop(sound);
    let paused_at: u32 = game.wait_for("paused at").0.trim_end_matches(" ms").parse().unwrap();
    std::thread::sleep(Duration::from_secs(1));
    desktop.keys("F3 Down Down Return");
    game.wait_for("in the settings");
    desktop.keys("Escape");

    let _sound = desktop.start_sound_at(44_100);
    game.wait_for("sound is back");
    std::thread::sleep(Duration::from_millis(500));
    let ear = Ear::new(&desktop);
    desktop.keys("Escape");
    // The count-in goes back 2 s. Each note is pressed by ear alone: a beat after the click before it.
    let mut heard = Vec::new();
    let zero = crate::desktop::start_of_run(&mut game);
    let zero = std::time::SystemTime::now() - zero.elapsed();
    while let Some(click) = ear.next_click(2) {
        let beat = (click.duration_since(zero).unwrap().as_secs_f32() * 2.0).round() as u32;
        let next = notes.iter().find(|note| note.0.abs_diff((beat + 1) * 500) < 50);
        if let Some(&(time, lane)) = next.filter(|note| note.0 > paused_at + 200) {
            sleep_until(click + Duration::from_millis(500));
            desktop.tap(LANE_KEYCODES[lane]);
            heard.push(time);
        }
        if beat * 500 + 550 > notes.last().unwrap().0 {
            break;
        }
    }
    let Tally::Rhythm(tally) = desktop.replay().verify().unwrap().tally else { panic!() };
    let hits = (tally.perfect + tally.great) as usize;
    assert!(heard.len() >= 8 && hits * 10 >= heard.len() * 8, "{tally:?} of {heard:?}");
}

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn the_first_launch_offers_calibration_which_finds_headphones_650_ms_late() {
    let desktop = Desktop::new();
    let _sound = desktop.start_sound();
    std::fs::remove_file(desktop.path("data/settings.toml")).unwrap();
    let mut game = desktop.start_game(&[]);
    game.wait_for("asking for a name and a layout");
    desktop.keys("Return");
    game.wait_for("In time?");
    desktop.keys("Return Return");
    game.wait_for("calibration starts in");
    std::thread::sleep(Duration::from_millis(700));
    let ear = Ear::new(&desktop);
    while let Some(click) = ear.next_click(3) {
        sleep_until(click + Duration::from_millis(650));
        desktop.tap(LANE_KEYCODES[0]);
    }
    game.wait_for("calibration found");

    let settings = std::fs::read_to_string(desktop.path("data/settings.toml")).unwrap();
    let offset = settings.lines().find_map(|line| line.strip_prefix("audio_offset_ms = "));
    let offset: i32 = offset.unwrap().parse().unwrap();
    assert!((offset - 650).abs() < 50, "{offset} is nearer to another beat, or far from any");
}

#[test]
#[ignore = "needs Xvfb"]
fn the_same_keys_play_and_are_labelled_by_the_layout_on_azerty_dvorak_and_russian() {
    for (layout, labels) in [("fr", "QSZD"), ("us(dvorak)", "AO,E"), ("ru", "ФЫЦВ")] {
        let desktop = Desktop::new();
        desktop.tool("setxkbmap", &[layout]);
        let mut game = desktop.start_game(&["play", "-v", "--song-seed", "1"]);
        let shown = game.wait_for("the lanes are on").0;
        assert_eq!(shown.split('"').skip(1).step_by(2).collect::<String>(), labels);
        for (lane, key) in LANE_KEYCODES.into_iter().enumerate() {
            desktop.tap(key);
            assert!(game.wait_for("press of lane").0.starts_with(&format!("{lane} ")), "{layout}");
        }
    }
}

#[test]
#[ignore = "needs Xvfb"]
fn a_lane_takes_the_retry_key_after_the_conflict_is_shown_and_it_is_saved() {
    let desktop = Desktop::new();
    desktop.set("# Mine.\n[controls.keyboard]\nlane1 = ['Q']\n");
    let mut game = desktop.start_game(&[]);
    game.wait_for("signed in");
    desktop.keys("Up Left Left Return Tab Down Down Return");
    game.wait_for("waiting for a control");
    std::thread::sleep(Duration::from_millis(300));
    desktop.keys("grave");
    assert!(game.wait_for("In use").0.contains("Retry"));
    desktop.keys("Return");

    let read = || std::fs::read_to_string(desktop.path("data/settings.toml")).unwrap();
    let expected =
        "version = 2\n# Mine.\n[controls.keyboard]\nlane1 = [\"Backquote\"]\nretry = [\"KeyQ\"]\n";
    (0..300)
        .take_while(|_| read() != expected)
        .for_each(|_| std::thread::sleep(Duration::from_millis(100)));
    assert_eq!(read(), expected);
}
