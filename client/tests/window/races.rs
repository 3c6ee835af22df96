//! Races between two real windows, each with its own screen and data folder.
//!
//! Pictures of both are left in `target/tmp`.

use std::path::Path;
use std::process::Command;
use std::thread::sleep;
use std::time::{Duration, Instant};

use pulsegrid_shared::SongId;
use pulsegrid_shared::protocol::{RaceResult, RoomListing};
use serde_json::{Value, from_value};

use crate::desktop::{Desktop, start_of_run};
use crate::process::Process;
use crate::support::{GAME, get, json, write_drums};

/// From the main menu to the ways into a race.
const TO_RACES: &str = "Down Down Down Return";
/// The results take no presses until they have been revealed.
const REVEAL: Duration = Duration::from_secs(2);

struct Player {
    game: Process,
    desktop: Desktop,
}

impl Player {
    fn start(desktop: Desktop, args: &[&str]) -> Self {
        let mut game = desktop.start_game(args);
        game.wait_for("signed in to");
        Self { game, desktop }
    }

    fn camera(&self, name: &str) -> Command {
        let mut command = self.desktop.command("ffmpeg");
        command.args(["-y", "-loglevel", "error", "-f", "x11grab", "-i", "", "-frames:v", "1"]);
        command.arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png")));
        command
    }

    fn photograph(&self, name: &str) {
        assert!(self.camera(name).status().unwrap().success());
    }
}

/// Starts a server whose quick matches are short, and gives its URL.
fn start_server(desktop: &Desktop) -> (Process, String) {
    let mut command = desktop.command(Path::new(GAME).with_file_name("pulsegrid-server"));
    command.args(["--listen", "127.0.0.1:0", "--quick-match-seconds", "8", "--data-dir"]);
    let mut server = Process::start(command.arg(desktop.path("server")));
    let url = server.wait_for("listening on").0;
    (server, url)
}

/// `winner` plays every note and `loser` none, and both are then told so.
fn race(winner: &mut Player, loser: &mut Player, chart: impl FnOnce() -> Value, name: &str) {
    let (zero, _) = (start_of_run(&mut winner.game), start_of_run(&mut loser.game));
    let (chart, mut camera) = (chart(), loser.camera(&format!("{name}-racing")));
    let picture = std::thread::spawn(move || {
        sleep((zero + Duration::from_secs(3)).saturating_duration_since(Instant::now()));
        camera.status().unwrap()
    });
    winner.desktop.play(&chart, zero);
    assert!(picture.join().unwrap().success());
    for (player, place) in [(winner, "1 of 2"), (loser, "2 of 2")] {
        assert_eq!(player.game.wait_for("the race is over: place").0, place);
    }
}

#[test]
#[ignore = "needs Xvfb and ffmpeg"]
fn a_friend_follows_an_invite_downloads_the_hosts_file_and_wins() {
    let desktop = Desktop::new();
    let ((_server, url), song) = (start_server(&desktop), desktop.path("kettledrums.wav"));
    write_drums(&song, 8, 1.0);
    let song = song.to_str().unwrap();
    let mut host = Player::start(desktop, &["--server", &url, song]);
    host.game.has_said("showing kettledrums");
    host.desktop.keys(&format!("Escape {TO_RACES} Down Return"));
    host.game.wait_for("listing");
    host.desktop.tool("xdotool", &["type", "kettled"]);
    host.desktop.keys("Return");
    host.game.wait_for("Send this file?");
    host.desktop.keys("Return");
    host.game.wait_for("charted");
    host.desktop.keys("Return");
    host.game.wait_for("in room");
    host.desktop.keys("Right Return Left Return");
    let invite = host.game.wait_for("copied").0;

    let mut friend = Player::start(Desktop::new(), &[&invite]);
    friend.game.has_said("in room");
    friend.photograph("invite-lobby");
    friend.desktop.keys("Return");
    let chart = json(&["chart", song, "--difficulty", "1"]);
    race(&mut friend, &mut host, || chart.clone(), "invite");

    friend.game.has_said("Verified");
    let board = get(&format!("{url}/api/v1/leaderboards/{}", chart["course_id"].as_str().unwrap()));
    let score = friend.desktop.replay().verify().unwrap().score;
    assert!(score > 0 && board["entries"][0]["score"] == score, "{score}: {board}");
}

#[test]
#[ignore = "needs Xvfb and ffmpeg"]
fn two_players_meet_in_a_quick_match_and_each_wins_once_by_way_of_a_rematch() {
    let desktop = Desktop::new();
    let (_server, url) = start_server(&desktop);
    let [mut ann, mut bob] =
        [desktop, Desktop::new()].map(|own| Player::start(own, &["--server", &url]));
    let listed =
        || from_value::<Vec<RoomListing>>(get(&format!("{url}/api/v1/rooms"))).unwrap().remove(0);
    let mut first_player = None;
    let mut chart = || {
        let RoomListing { course, players, .. } = listed();
        let Some(SongId::Composed(id)) = course.song.map(|song| song.id) else { panic!("no song") };
        first_player = Some(players[0].id);
        json(&["chart", "--song-seed", &id.seed.to_string(), "--seconds", "8", "--difficulty", "1"])
    };
    for player in [&ann, &bob] {
        player.desktop.keys(&format!("{TO_RACES} Return Return"));
    }
    race(&mut ann, &mut bob, &mut chart, "quick-match");

    [&mut ann, &mut bob].into_iter().for_each(|player| player.game.has_said("scored"));
    sleep(REVEAL);
    ann.desktop.keys("Right Return");
    bob.photograph("quick-match-results");
    ann.photograph("quick-match-lobby");
    bob.desktop.keys("Right Return");
    race(&mut bob, &mut ann, &mut chart, "rematch");

    let history = format!("{url}/api/v1/players/{}/races", first_player.unwrap());
    let stored = (0..300).find_map(|_| {
        sleep(Duration::from_millis(100));
        from_value::<[RaceResult; 2]>(get(&history)).ok()
    });
    let [second, first] = stored.expect("both races are stored");
    assert_ne!(first.course.song, second.course.song);
    let (lost, then_won) = (&first.places[1], &second.places[0]);
    let [down, up] = [lost, then_won].map(|placing| placing.rating.unwrap());
    assert_eq!((&lost.player, down.before, down.after), (&then_won.player, 1500, up.before));
    assert!(down.after < 1500 && up.after > 1500, "{down:?} {up:?}");
}
