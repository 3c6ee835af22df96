use std::thread::sleep;
use std::time::Duration;

use pulsegrid_shared::Seed;
use pulsegrid_shared::protocol::Ticket;
use pulsegrid_shared::puzzle::{Board, NodeId, generate};
use pulsegrid_shared::run::{Content, Tally};
use x11rb::protocol::xproto::{
    BUTTON_PRESS_EVENT, BUTTON_RELEASE_EVENT, KEY_PRESS_EVENT, KEY_RELEASE_EVENT,
    MOTION_NOTIFY_EVENT,
};

use crate::desktop::{Desktop, LANE_KEYCODES, start_of_run};
use crate::pad::{DPAD, FACE, Script};
use crate::support::{get, request};

const SPACE: u8 = 65;
/// The eight ways to point: which of left, down, up and right to hold, and where that points.
const COMPASS: [(&[usize], [f32; 2]); 8] = [
    (&[0], [-1.0, 0.0]),
    (&[1], [0.0, 1.0]),
    (&[2], [0.0, -1.0]),
    (&[3], [1.0, 0.0]),
    (&[0, 1], [-1.0, 1.0]),
    (&[0, 2], [-1.0, -1.0]),
    (&[3, 1], [1.0, 1.0]),
    (&[3, 2], [1.0, -1.0]),
];

fn pause(millis: u64) {
    sleep(Duration::from_millis(millis));
}

fn heading(board: &Board, from: NodeId, to: NodeId) -> [f32; 2] {
    let [from, to] = [from, to].map(|node| board.nodes()[node.index()]);
    let (x, y) = ((to.x - from.x) as f32, (to.y - from.y) as f32);
    [x / x.hypot(y), y / x.hypot(y)]
}

/// The directions that draw a board in one stroke, if it has such a stroke and each step of it is
/// plainly the edge nearest to one of the eight ways.
fn directions(board: &Board) -> Option<Vec<&'static [usize]>> {
    let [stroke] = &board.solution()[..] else { return None };
    let step = |at: usize| {
        let others = stroke.windows(2).skip(at + 1).filter(|edge| edge.contains(&stroke[at]));
        let others: Vec<_> = others.map(|edge| edge[usize::from(edge[0] == stroke[at])]).collect();
        let nearness = |way: [f32; 2], to| {
            let [x, y] = heading(board, stroke[at], to);
            (x * way[0] + y * way[1]) / way[0].hypot(way[1])
        };
        let fits = |way| {
            others.iter().all(|&other| nearness(way, other) < 0.8)
                && nearness(way, stroke[at + 1]) > 0.9
        };
        COMPASS.iter().find(|(_, way)| fits(*way)).map(|&(sides, _)| sides)
    };
    (0..stroke.len() - 1).map(step).collect()
}

/// A seed whose first three boards can be drawn that way, and those boards.
fn steerable() -> (String, [Board; 3]) {
    let boards = |seed| [1, 2, 3].map(|level: u32| generate(level.try_into().unwrap(), Seed(seed)));
    let seed = (0..100_000)
        .find(|&seed| boards(seed).iter().all(|board| directions(board).is_some()))
        .unwrap();
    (seed.to_string(), boards(seed))
}

#[test]
#[ignore = "needs Xvfb"]
fn mouse_drags_finish_the_daily_set_and_its_score_reaches_the_leaderboard() {
    let desktop = Desktop::new();
    let (_server, url) = desktop.start_server("127.0.0.1:0");
    // Another player's ticket shows what today's boards are.
    let account = request("POST", &format!("{url}/api/v1/accounts"), "", r#"{"name": "Scout"}"#);
    let token = format!("authorization: Bearer {}\r\n", account["token"].as_str().unwrap());
    let ticket =
        request("POST", &format!("{url}/api/v1/tickets"), &token, r#"{"kind": "daily_puzzle"}"#);
    let ticket: Ticket = serde_json::from_value(ticket).unwrap();
    let Content::Puzzle(set) = ticket.course.content() else { panic!("{ticket:?}") };

    let mut game = desktop.start_game(&["--server", &url]);
    let name = game.wait_for(&format!("signed in to {url} as")).0;
    desktop.keys("Down Return Down Return Return");
    sleep(start_of_run(&mut game).saturating_duration_since(std::time::Instant::now()));
    for (index, board) in set.boards().iter().enumerate() {
        if index > 0 {
            game.wait_for(&format!("level {} is up", board.level()));
        }
        pause(700);
        for stroke in board.solution() {
            for (step, node) in stroke.iter().enumerate() {
                let node = board.nodes()[node.index()];
                let place = (304 + node.x * 672 / 1000, 28 + node.y * 672 / 1000);
                desktop.inject(MOTION_NOTIFY_EVENT, 0, (place.0 as i16, place.1 as i16));
                if step == 0 {
                    desktop.inject(BUTTON_PRESS_EVENT, 1, (0, 0));
                }
                // Faster than this, the server would not take it for a hand's work.
                pause(120);
            }
            desktop.inject(BUTTON_RELEASE_EVENT, 1, (0, 0));
        }
    }
    game.wait_for("Verified. This run takes rank 1");

    let outcome = desktop.replay().verify().unwrap();
    let Tally::Puzzle(tally) = outcome.tally else { panic!("{outcome:?}") };
    assert_eq!((tally.completed, tally.at_par, tally.clean), (5, 5, 5));
    let entry =
        &get(&format!("{url}/api/v1/leaderboards/{}", ticket.summary.leaderboard_id))["entries"][0];
    assert_eq!((&entry["name"], &entry["score"]), (&name.into(), &outcome.score.into()));
}

#[test]
#[ignore = "needs Xvfb"]
fn keys_alone_finish_levels() {
    let (desktop, (seed, boards)) = (Desktop::new(), steerable());
    let mut game = desktop.start_game(&["play", "--level", "1", "--seed", &seed]);
    sleep(start_of_run(&mut game).saturating_duration_since(std::time::Instant::now()));
    for board in boards {
        pause(700);
        desktop.inject(KEY_PRESS_EVENT, SPACE, (0, 0));
        for sides in directions(&board).unwrap() {
            for kind in [KEY_PRESS_EVENT, KEY_RELEASE_EVENT] {
                sides.iter().for_each(|side| desktop.inject(kind, LANE_KEYCODES[4 + side], (0, 0)));
                pause(40);
            }
        }
        desktop.inject(KEY_RELEASE_EVENT, SPACE, (0, 0));
        game.wait_for(&format!("level {} is complete", board.level()));
        game.wait_for("is up");
    }
}

#[test]
#[ignore = "needs Xvfb and umockdev"]
fn a_pad_alone_finishes_levels_by_d_pad_and_by_stick() {
    let (desktop, (seed, boards)) = (Desktop::new(), steerable());
    let mut script = Script::default();
    // A script cannot watch the screen, so it leaves the game ample time to start.
    script.tilt([0.0; 2]).wait(8000);
    for (index, board) in boards.iter().enumerate() {
        script.set(FACE[1], true).wait(100);
        for (sides, edge) in
            directions(board).unwrap().into_iter().zip(board.solution()[0].windows(2))
        {
            for down in [true, false] {
                if index < 2 {
                    sides.iter().for_each(|&side| _ = script.set(DPAD[side], down));
                } else {
                    script.tilt(if down { heading(board, edge[0], edge[1]) } else { [0.0; 2] });
                }
                script.wait(100);
            }
        }
        script.set(FACE[1], false).wait(3500);
    }
    script
        .start_game(&desktop, &["play", "--level", "1", "--seed", &seed])
        .wait_for("level 3 is complete");
}
