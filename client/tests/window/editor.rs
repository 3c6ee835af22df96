//! The chart editor in the real window.

use serde_json::Value;

use crate::desktop::{Desktop, start_of_run};
use crate::support::{get, json};

/// The chart of the song that the code names.
const SONG: [&str; 9] =
    ["chart", "--song-seed", "7", "--seconds", "8", "--lanes", "4", "--difficulty", "1"];

fn share_code() -> String {
    use pulsegrid_shared::{ComposedId, Difficulty, LaneCount, Seed, ShareCode, SharedSong};
    let song = SharedSong::Composed(ComposedId { seconds: 8, ..ComposedId::full(Seed(7)) });
    ShareCode { lanes: LaneCount::FOUR, ..ShareCode::new(song, Difficulty::ALL[1]) }.to_string()
}

#[test]
#[ignore = "needs Xvfb and PulseAudio"]
fn a_generated_chart_is_edited_tested_and_saved_and_a_friend_ranks_on_it_from_its_link() {
    let (desktop, generated) = (Desktop::new(), json(&SONG));
    let count = generated["notes"].as_array().unwrap().len();
    let (_sound, (_server, url)) = (desktop.start_sound(), desktop.start_server("127.0.0.1:0"));
    let open = || {
        let mut game = desktop.start_game(&["-v", &format!("{url}/play/?code={}", share_code())]);
        game.wait_for("charted");
        game
    };
    let click = |x: &str, y: &str, button| {
        desktop.tool("xdotool", &["mousemove", x, y, "sleep", "0.2", "click", button])
    };

    let mut game = open();
    desktop.keys("e Return");
    game.wait_for("editing Normal edit");
    // A click places a tap a quarter beat after the first note, and a right click removes it.
    for (button, more) in [("1", 1), ("3", 0), ("1", 1)] {
        click("850", "543", button);
        game.wait_for(&format!("the draft has {} notes", count + more));
    }
    desktop.keys("ctrl+a Delete");
    game.wait_for("the draft has 0 notes");
    desktop.keys("ctrl+z m F5");
    game.wait_for("starts in");
    desktop.keys("Escape");
    game.wait_for("editing Normal edit");
    // The first of these saves may have begun before the last edit.
    for _ in 0..2 {
        desktop.keys("ctrl+s");
        game.wait_for("saved charts/");
    }
    // This kills it.
    drop(game);

    let out = desktop.path("mine.osz").display().to_string();
    let data = desktop.path("data").display().to_string();
    json(
        &[&["export", "--data-dir", &data, "--chart", "normal edit", "--out", &out], &SONG[1..5]]
            .concat(),
    );
    let chart = json(&["import", "--dry-run", &out])["charts"][0].take();
    let notes = chart["notes"].as_array().unwrap();
    let mirrored = |note: &Value| {
        let mut note = note.clone();
        note["lane"] = (3 - note["lane"].as_u64().unwrap()).into();
        note
    };
    assert!(
        generated["notes"].as_array().unwrap().iter().all(|note| notes.contains(&mirrored(note)))
    );
    assert_eq!(notes.len(), count + 1);

    let mut game = open();
    desktop.keys("Up Up");
    click("985", "518", "1");
    game.wait_for("The chart is on the server");
    desktop.keys("Return");
    let link = game.wait_for("the link is").0;
    drop(game);

    let friend = Desktop::new();
    let _sound = friend.start_sound();
    let mut game = friend.start_game(&[&link]);
    game.wait_for("charted");
    friend.keys("Return");
    friend.play(&chart, start_of_run(&mut game));
    game.wait_for("Verified. This run takes rank 1");
    let board = get(&format!("{url}/api/v1/leaderboards/{}", link.rsplit('=').next().unwrap()));
    let score = friend.replay().verify().unwrap().score;
    assert!(score > 500_000 && board["entries"][0]["score"] == score, "{score} in {board}");
    assert_eq!(friend.replay().course.variant().credit.unwrap().name(), "Normal edit");
}
