//! Charting: once for everyone, and in nobody else's way.

use futures_util::future::join_all;
use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::protocol::CourseSummary;

use super::socket::Socket;
use super::*;
use crate::limits::{CHART_JOBS, SHORT_JOBS};

#[tokio::test]
async fn a_crowd_that_asks_for_one_chart_at_once_takes_one_place_in_the_queue() {
    let server = TestServer::start().await;
    let (ann, song) = (server.person("Ann").await, server.library_song("Beeps", 0.5).await);
    let reserve = |workers: &crate::workers::Workers, slots| {
        (0..slots).map(|_| workers.reserve().unwrap()).collect::<Vec<_>>()
    };
    let _taken = [
        reserve(&server.app.songs.generators, CHART_JOBS - 1),
        reserve(&server.app.courses.workers, SHORT_JOBS - 8),
    ];
    let tickets = join_all((0..250).map(|_| ann.ticket(pick(song.id)))).await;
    assert!(tickets.iter().all(|ticket| ticket.course == tickets[0].course));
}

#[tokio::test]
async fn a_full_queue_of_charts_holds_up_no_run_and_no_chart_that_is_made_already() {
    let server = TestServer::start().await;
    let (ann, song) = (server.person("Ann").await, server.library_song("Beeps", 0.5).await);
    ann.ticket(pick(song.id)).await;
    let charts = &server.app.songs.generators;
    let _taken: Vec<_> = (0..CHART_JOBS).map(|_| charts.reserve().unwrap()).collect();
    let reroll = Pick::song(song.id, Difficulty::ALL[3], Seed(1));
    ann.post("/tickets", &reroll).await.assert_refused(503, ErrorCode::Busy);
    assert_eq!(server.play_pick(&ann, pick(song.id), 900).await.unranked, None);
}

#[tokio::test]
async fn a_chart_that_two_players_share_has_each_ones_own_name_for_the_file() {
    let server = TestServer::start().await;
    for name in ["Ann", "Bob"] {
        let player = server.person(name).await;
        let song: Song = player.upload(&format!("?name={name}"), &wav(0.5)).await.ok();
        assert_eq!(player.ticket(pick(song.id)).await.summary.song.unwrap().title, name);
    }
}

#[tokio::test]
async fn a_chart_on_a_corrected_beat_is_ranked_and_raced_on_a_leaderboard_of_its_own() {
    let server = TestServer::start().await;
    let (ann, song) = (server.person("Ann").await, composed(1, 30));
    let easy = |beat| Pick::Song {
        song,
        difficulty: Difficulty::ALL[0],
        seed: Seed(0),
        beat,
        modifiers: Default::default(),
        lanes: Default::default(),
    };
    let usual = server.play_pick(&ann, easy(BeatFix::AsHeard), 900).await;
    let shifted = server.play_pick(&ann, easy(BeatFix::Shifted), 900).await;
    assert_eq!((usual.unranked, shifted.unranked), (None, None));
    assert_ne!(usual.leaderboard_id, shifted.leaderboard_id);

    let charts = format!("/songs/{song}/charts?beat=");
    let listed: Vec<CourseSummary> = ann.get(&format!("{charts}shifted")).await.ok();
    assert_eq!(listed[0].leaderboard_id, shifted.leaderboard_id);
    assert_eq!(listed[0].beat, BeatFix::Shifted);
    let refusal = ann.get(&format!("{charts}thrice")).await;
    assert!(refusal.assert_refused(400, ErrorCode::Malformed).contains("half_shifted"));
    let room = ann.open_room(easy(BeatFix::Shifted)).await;
    let _socket = Socket::join(&ann, &room).await;
    assert_eq!(ann.ticket(Pick::Room { code: room.code }).await.summary, listed[0]);
}
