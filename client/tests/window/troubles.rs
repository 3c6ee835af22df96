use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::desktop::{Desktop, start_of_run};
use crate::support::{get, json};

const SHORT_SONG: [&str; 6] = ["--song-seed", "2", "--seconds", "8", "--difficulty", "0"];

#[test]
#[ignore = "needs Xvfb"]
fn with_no_sound_and_no_server_the_game_says_so_and_plays_on() {
    let desktop = Desktop::new();
    let closed =
        std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string();
    let chart = json(&[&["chart"], &SHORT_SONG[..]].concat());
    let mut game = desktop.start_game(&[&["play", "--server", &closed], &SHORT_SONG[..]].concat());
    desktop.play(&chart, start_of_run(&mut game));
    game.has_said("no sound device");
    game.has_said("playing unranked: cannot reach");
    assert!(desktop.replay().verify().unwrap().score > 500_000);
}

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn a_run_whose_sound_keeps_dropping_out_is_ranked_and_the_buffer_grows() {
    let desktop = Desktop::new();
    let sound = desktop.start_sound();
    let song = ["--song-seed", "2", "--seconds", "24", "--difficulty", "1"];
    let chart = json(&[&["chart"], &song[..]].concat());
    let mut game = desktop.start_game(&[&["play"], &song[..]].concat());
    let (zero, id) = (start_of_run(&mut game), sound.id().to_string());
    let signal = |name: &str| {
        assert!(Command::new("kill").args([name, id.as_str()]).status().unwrap().success())
    };
    let drop_out = |millis| {
        signal("-STOP");
        sleep(Duration::from_millis(millis));
        signal("-CONT");
        sleep(Duration::from_millis(200));
    };
    std::thread::scope(|scope| {
        scope.spawn(|| {
            sleep(zero.saturating_duration_since(Instant::now()));
            (0..55).for_each(|_| drop_out(120));
            drop_out(1500);
        });
        desktop.play(&chart, zero);
    });
    let verdict = game.wait_for("scored").0;
    assert!(verdict.contains("Verified. This run takes rank 1"), "{verdict}");
    game.has_said("the sound dropped out, so its buffer is now 1024 frames");
    assert!(desktop.replay().play.aids.is_empty());
}

#[test]
#[ignore = "needs Xvfb"]
fn a_file_that_cannot_be_played_is_named_and_a_track_stands_in() {
    let desktop = Desktop::new();
    std::fs::write(desktop.path("notes.mp3"), "Buy milk. ".repeat(900)).unwrap();
    let mut game = desktop.start_game(&["play", desktop.path("notes.mp3").to_str().unwrap()]);
    assert!(game.wait_for("Cannot play this: notes.mp3").0.contains("not audio"));
    desktop.keys("Return");
    game.wait_for("starts in");
}

#[test]
#[ignore = "needs Xvfb"]
fn a_run_that_ends_with_the_server_down_is_sent_at_the_next_launch() {
    let desktop = Desktop::new();
    let (server, url) = desktop.start_server("127.0.0.1:0");
    let chart = json(&[&["chart"], &SHORT_SONG[..]].concat());
    let mut game = desktop.start_game(&[&["play", "--server", &url], &SHORT_SONG[..]].concat());
    let zero = start_of_run(&mut game);
    drop(server);
    desktop.play(&chart, zero);
    game.wait_for("will be sent later");
    drop(game);

    let _server = desktop.start_server(url.trim_start_matches("http://"));
    desktop.start_game(&["--server", &url]).wait_for("a waiting run was sent");
    let board = get(&format!("{url}/api/v1/leaderboards/{}", chart["course_id"].as_str().unwrap()));
    assert_eq!(board["entries"][0]["score"], desktop.replay().verify().unwrap().score);
}

#[test]
#[ignore = "needs Xvfb"]
fn a_token_goes_to_a_servers_new_address_only_when_the_player_agrees() {
    let desktop = Desktop::new();
    let ((_first, old), (_second, new)) =
        (desktop.start_server("127.0.0.1:0"), desktop.start_server("127.0.0.1:0"));
    let name =
        desktop.start_game(&["--server", &old]).wait_for(&format!("signed in to {old} as")).0;
    let mut game = desktop.start_game(&["--server", &new]);
    game.wait_for("New address");
    desktop.keys("Right Right Return");
    assert_eq!(game.wait_for(&format!("signed in to {new} as")).0, name);
}
