//! Charts that the generator did not make, and courses with modifiers: ranked and raced like any other.

use pulsegrid_shared::LaneCount;
use pulsegrid_shared::race::batches_of;
use pulsegrid_shared::rhythm::{Action, Chart, Lane, Note};
use pulsegrid_shared::run::{Course, Credit, Modifiers, Move, Replay};

use super::socket::{Socket, start_race};
use super::*;
use crate::picked::Picked;

/// A row for every 60 ms: `x` is a tap, and `h` a hold of 200 ms. It has jacks, chords of every size,
/// and taps under the same hand's hold, none of which the generator's style allows.
const ROWS: [&str; 16] = [
    "xxxx", "x...", "x...", "x...", "xx..", "..xx", "xxx.", ".xxx", //
    "h...", ".x..", ".x..", ".x.h", "..x.", "x.x.", "xxx.", "xxxx",
];

fn hand_written(song: SongId) -> Course {
    let mut notes = Vec::new();
    for (row, time) in ROWS.iter().cycle().zip((1000..5000).step_by(60)) {
        let marks = row.chars().zip(Lane::ALL).filter(|&(mark, _)| mark != '.');
        notes.extend(marks.map(|(mark, lane)| Note {
            time: Millis(time),
            lane,
            hold: Millis(if mark == 'h' { 200 } else { 0 }),
        }));
    }
    let credit = Credit::new("Jackhammer", "Cat").unwrap();
    Chart::by_person(song, LaneCount::FOUR, credit, notes).unwrap().into()
}

/// Puts it in the store with no player to send it.
async fn store_chart(server: &TestServer, song: Song) -> Course {
    let mut picked = Picked::new(hand_written(song.id));
    picked.summary.song = Some(song);
    server.app.courses.ensure_stored(&picked, None).await.unwrap();
    picked.course
}

fn modifiers(percent: u8, mirror: bool) -> Modifiers {
    Modifiers::new(percent.try_into().unwrap(), mirror).unwrap()
}

#[tokio::test]
async fn a_persons_four_lane_chart_is_ranked_and_its_replay_and_pages_name_it() {
    let server = TestServer::start().await;
    let (ann, song) = (server.person("Ann").await, server.library_song("Beeps", 0.5).await);
    let course = store_chart(&server, song).await;
    let verdict = server.play_pick(&ann, Pick::course(course.id()), 1000).await;
    assert_eq!((verdict.score, verdict.unranked), (FLAWLESS, None));
    assert_eq!((verdict.leaderboard_id, verdict.entry.unwrap().rank), (course.id().into(), 1));

    let path = format!("/leaderboards/{}", verdict.leaderboard_id);
    let subject: Subject = server.stranger.get(&format!("{path}/subject")).await.ok();
    assert_eq!((subject.mode, subject.difficulty), (Mode::Rhythm, None));
    assert_eq!(
        (subject.variant, subject.pick),
        (course.variant(), Some(Pick::course(course.id())))
    );
    let replay = server.stranger.get(&format!("/runs/{}/replay", verdict.run_id)).await.body;
    let replay = Replay::from_bytes(&replay).unwrap();
    assert_eq!((replay.verify().unwrap().score, &replay.course), (FLAWLESS, &course));
    for path in [path, format!("/runs/{}", verdict.run_id), format!("/players/{}", ann.id())] {
        assert!(server.stranger.page(&path).await.1.contains("Jackhammer by Cat"), "{path}");
    }

    let mut run = run_of(&ann.ticket(Pick::course(course.id())).await, 900);
    run.play.moves.insert(0, Move { at: Millis::ZERO, action: Action::Down(Lane::ALL[4]).into() });
    assert!(ann.submit(&run).await.assert_refused(422, ErrorCode::BadMoves).contains("lane 4"));
}

#[tokio::test]
async fn two_players_race_a_persons_chart_with_and_without_modifiers_and_rank() {
    let server = TestServer::start().await;
    let players = [server.person("Ann").await, server.person("Bob").await];
    let stored = store_chart(&server, server.library_song("Beeps", 0.5).await).await;
    for modifiers in [Modifiers::NONE, modifiers(150, true)] {
        let course = stored.with_modifiers(modifiers).unwrap();
        let room = players[0].open_room(Pick::Course { course: stored.id(), modifiers }).await;
        let mut sockets =
            [Socket::join(&players[0], &room).await, Socket::join(&players[1], &room).await];
        let mut runs = Vec::new();
        for (player, skill) in players.iter().zip([700, 950]) {
            let ticket = player.ticket(Pick::Room { code: room.code }).await;
            assert_eq!((&ticket.course, &ticket.summary.variant), (&course, &course.variant()));
            runs.push(run_of(&ticket, skill));
        }
        let [Phase::Racing { starts_at }, _] = start_race(sockets.each_mut()).await else {
            panic!("the race did not start");
        };

        server.pass_until(starts_at + modifiers.rate().to_real_time(course.longest_run()));
        for (socket, run) in sockets.iter_mut().zip(&runs) {
            socket.send_batches(&batches_of(&course, &run.play.moves).unwrap()).await;
        }
        let result = sockets[0].view(|view| view.result.is_some()).await;
        let raced: Vec<_> =
            result.racers.iter().map(|racer| (racer.player.id, racer.standing.score)).collect();
        assert_eq!(raced, [1, 0].map(|index| (players[index].id(), runs[index].claimed_score)));

        for (player, run) in players.iter().zip(&runs) {
            assert_eq!(player.submit(run).await.ok::<Verdict>().unranked, None);
        }
        let entries = players[0].leaderboard(course.id().into(), "").await.entries;
        assert!(entries.iter().map(|entry| (entry.player_id, entry.score)).eq(raced));
    }
}

#[tokio::test]
async fn only_those_who_sent_a_file_learn_the_name_and_author_of_its_chart() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let course = store_chart(&server, ann.upload("", &wav(0.5)).await.ok()).await;
    let path = format!("/leaderboards/{}/subject", course.id());
    for (player, may_know) in [(&ann, true), (&bob, false)] {
        assert_eq!(player.get(&path).await.ok::<Subject>().variant.credit.is_some(), may_know);
        assert_eq!(
            player.post("/tickets", &Pick::course(course.id())).await.status == 200,
            may_know
        );
    }
}

#[tokio::test]
async fn each_rate_has_its_own_leaderboard_and_needs_its_own_time() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let at = |percent| Pick::Song {
        song: composed(1, 8),
        difficulty: Difficulty::ALL[3],
        seed: Seed(0),
        beat: Default::default(),
        modifiers: modifiers(percent, false),
        lanes: Default::default(),
    };
    let mut leaderboards = std::collections::BTreeSet::new();
    for (percent, unranked) in [(100, None), (200, None), (70, Some(Unranked::TooSoon))] {
        let ticket = ann.ticket(at(percent)).await;
        let (start, end) = ticket.course.content().span().unwrap();
        // As long as the notes last at normal speed, or at double speed half of that.
        server.pass(Millis((end - start).0 * 100 / i32::from(percent.max(100))));
        let verdict: Verdict = ann.submit(&run_of(&ticket, 900)).await.ok();
        assert_eq!(verdict.unranked, unranked, "{percent}%");
        assert!(leaderboards.insert(verdict.leaderboard_id));

        let path = format!("/leaderboards/{}/subject", verdict.leaderboard_id);
        let again = ann.get(&path).await.ok::<Subject>().pick.unwrap();
        assert_eq!(ann.ticket(again).await.course, ticket.course);
    }
    let mut odd_rate = json!(at(200));
    odd_rate["modifiers"]["rate"] = 101.into();
    ann.post("/tickets", &odd_rate).await.assert_refused(400, ErrorCode::Malformed);
    let boards = ann.ticket(Pick::Ladder).await.course.id();
    let mirrored = Pick::Course { course: boards, modifiers: modifiers(100, true) };
    ann.post("/tickets", &mirrored).await.assert_refused(400, ErrorCode::Malformed);
}
