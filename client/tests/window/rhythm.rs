use crate::desktop::{Desktop, lanes_pressed, start_of_run};
use crate::process::Process;
use crate::support::{GAME, get, json, write_drums};

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn a_player_races_a_bot_on_an_audio_file_and_is_on_the_leaderboard() {
    let desktop = Desktop::new();
    let (_sound, (_server, url)) = (desktop.start_sound(), desktop.start_server("127.0.0.1:0"));
    let song = desktop.path("drums.wav");
    write_drums(&song, 12, 1.0);
    let song = song.to_str().unwrap();
    let chart = json(&["chart", song, "--difficulty", "1"]);
    let options = ["--open-room", "--difficulty", "1", "--json"];
    let mut bot =
        Process::start(desktop.command(GAME).args(["bot", song, "--server", &url]).args(options));
    let code = bot.wait_for("Room").0;

    let mut game = desktop.start_game(&["--server", &url]);
    let name = game.wait_for(&format!("signed in to {url} as")).0;
    desktop.keys("Down Down Down Return Down Down Return");
    desktop.tool("xdotool", &["type", &code.to_lowercase()]);
    desktop.keys("Return");
    game.wait_for("in room");
    desktop.keys("Return");
    desktop.play(&chart, start_of_run(&mut game));
    game.wait_for("Verified. This run takes rank 1");

    let score = desktop.replay().verify().unwrap().score;
    assert!(score > 500_000, "{score}");
    let board = format!("{url}/api/v1/leaderboards/{}", chart["course_id"].as_str().unwrap());
    let entry = &get(&board)["entries"][0];
    assert_eq!((&entry["name"], &entry["score"]), (&name.into(), &score.into()));
    bot.wait_for("server_score");
    assert_eq!(get(&format!("{board}?league=bots"))["total"], 1);
}

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn the_same_physical_keys_play_a_file_on_the_embedded_server_with_an_azerty_layout() {
    let desktop = Desktop::new();
    let _sound = desktop.start_sound();
    desktop.tool("setxkbmap", &["fr"]);
    let song = desktop.path("drums.wav");
    write_drums(&song, 12, 1.0);
    let choice = [song.to_str().unwrap(), "--difficulty", "1", "--seed", "3"];
    let chart = json(&[&["chart"], &choice[..]].concat());

    let mut game = desktop.start_game(&[&["play"], &choice[..]].concat());
    desktop.play(&chart, start_of_run(&mut game));
    game.wait_for("Verified");

    let charted = chart["notes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|note| note["lane"].as_u64().unwrap() as usize);
    let (mut charted, mut pressed) =
        (charted.collect::<Vec<_>>(), lanes_pressed(&desktop.replay()));
    charted.sort_unstable();
    pressed.sort_unstable();
    assert_eq!(pressed, charted);
    let kept = std::fs::read_dir(desktop.path("data/embedded-server/songs")).unwrap();
    let describe = |file: std::fs::DirEntry| {
        (file.file_name().to_string_lossy().starts_with("store-"), file.metadata().unwrap().len())
    };
    let kept: Vec<_> = kept.map(Result::unwrap).map(describe).collect();
    assert_eq!(kept, [(true, 0)], "playing alone keeps the store's empty marker, and no audio");
}
