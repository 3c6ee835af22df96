use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use pulsegrid_server::{Config, Server};
use serde_json::Value;

use crate::support::{GAME, get, json, write_drums};

/// Runs `test` with the URL of a fresh server.
fn with_server(test: impl FnOnce(&str)) {
    let (folder, runtime) = (tempfile::tempdir().unwrap(), tokio::runtime::Runtime::new().unwrap());
    let config = Config::new("127.0.0.1:0".parse().unwrap(), folder.path().into());
    let server = runtime.block_on(Server::bind(config)).unwrap();
    let url = format!("http://{}", server.address());
    runtime.spawn(server.serve(std::future::pending()));
    test(&url);
}

#[test]
#[ignore = "a system test: it races in real time"]
fn the_demo_races_two_bots_on_a_file_and_the_server_agrees_with_both() {
    let folder = tempfile::tempdir().unwrap();
    let song = folder.path().join("drums.wav");
    write_drums(&song, 6, 1.0);
    assert_scores_agree(&json(&["demo", song.to_str().unwrap()]));
}

#[test]
#[ignore = "a system test: it races for a minute of real time"]
fn the_demo_races_two_bots_on_the_puzzle_and_the_server_agrees_with_both() {
    assert_scores_agree(&json(&["demo", "--mode", "puzzle"]));
}

fn assert_scores_agree(report: &Value) {
    let (racers, board) =
        (report["racers"].as_array().unwrap(), report["leaderboard"].as_array().unwrap());
    assert_eq!((racers.len(), &board[0]["rank"], &board[1]["rank"]), (2, &1.into(), &2.into()));
    for racer in racers {
        let entry = board.iter().find(|entry| entry["name"] == racer["name"]).unwrap();
        assert!(racer["client_score"].as_u64().unwrap() > 10_000);
        assert_eq!(
            (&racer["server_score"], &entry["score"]),
            (&racer["client_score"], &racer["client_score"])
        );
    }
}

#[test]
fn a_bots_run_ranks_among_bots_and_its_replay_verifies_alone() {
    with_server(|url| {
        let folder = tempfile::tempdir().unwrap();
        let replay = folder.path().join("run.json");
        let (replay, song) = (replay.to_str().unwrap(), ["--song-seed", "5", "--seconds", "8"]);
        let report = json(
            &[&["bot", "--server", url, "--skill", "1", "--save-replay", replay], &song[..]]
                .concat(),
        );
        assert_eq!(
            (&report["client_score"], &report["server_score"]),
            (&1_000_000.into(), &1_000_000.into())
        );
        assert_eq!(report["rank"], 1);

        let verified = json(&["verify", replay]);
        assert_eq!(verified["score"], 1_000_000);
        assert_eq!(verified["course_id"], json(&[&["chart"], &song[..]].concat())["course_id"]);
        let board =
            format!("{url}/api/v1/leaderboards/{}", report["leaderboard_id"].as_str().unwrap());
        assert_eq!(get(&format!("{board}?league=bots"))["entries"][0]["score"], 1_000_000);
        assert_eq!(get(&board)["entries"], Value::Array(Vec::new()));
    });
}

#[test]
#[ignore = "a system test: it races in real time"]
fn a_bot_joins_a_room_by_its_code_under_a_name_of_its_own() {
    with_server(|url| {
        let mut host = Command::new(GAME)
            .args([
                "bot",
                "--server",
                url,
                "--open-room",
                "--seconds",
                "8",
                "--skill",
                "0.3",
                "--json",
            ])
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let line = BufReader::new(host.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let code = line.strip_prefix("Room ").unwrap().to_lowercase();
        let guest = json(&["bot", "--server", url, "--room", &code, "--skill", "1"]);
        let host: Value = serde_json::from_slice(&host.wait_with_output().unwrap().stdout).unwrap();
        assert_eq!(host["leaderboard_id"], guest["leaderboard_id"]);
        assert_eq!(host["client_score"], host["server_score"]);
        assert_eq!((&guest["rank"], &guest["server_score"]), (&1.into(), &1_000_000.into()));
    });
}
