//! What the server believes of a submitted run.

use futures_util::future::join_all;
use pulsegrid_shared::TicketId;
use pulsegrid_shared::run::{Aid, Replay};

use super::*;

#[tokio::test]
async fn a_claimed_score_that_the_moves_do_not_earn_is_corrected() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let ticket = ann.ticket(short_song()).await;
    let honest = run_of(&ticket, 600);
    let earned = honest.claimed_score;
    assert!((1..FLAWLESS).contains(&earned));
    server.pass(SONG_TIME);
    let verdict: Verdict = ann.submit(&Submission { claimed_score: FLAWLESS, ..honest }).await.ok();
    assert_eq!((verdict.score, verdict.corrected), (earned, true));
    assert_eq!(ann.leaderboard(verdict.leaderboard_id, "").await.entries[0].score, earned);
}

#[tokio::test]
async fn a_wrong_ticket_or_impossible_moves_are_refused_and_spend_nothing() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let (ticket, other) = (ann.ticket(short_song()).await, ann.ticket(pick(composed(2, 8))).await);
    let run = run_of(&ticket, 900);
    server.pass(SONG_TIME);
    bob.submit(&run).await.assert_refused(403, ErrorCode::Forbidden);
    let of_other_course = Submission { ticket: other.id, ..run.clone() };
    ann.submit(&of_other_course).await.assert_refused(422, ErrorCode::WrongCourse);
    let unissued = Submission { ticket: TicketId([1; 16]), ..run.clone() };
    ann.submit(&unissued).await.assert_refused(404, ErrorCode::NotFound);
    let mut backwards = run.clone();
    backwards.play.moves.reverse();
    ann.submit(&backwards).await.assert_refused(422, ErrorCode::BadMoves);

    let verdict: Verdict = ann.submit(&run).await.ok();
    assert_eq!((verdict.corrected, verdict.unranked, verdict.personal_best), (false, None, true));
}

#[tokio::test]
async fn a_run_sent_sooner_than_it_could_be_played_stays_unranked() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let (first, second) = (ann.ticket(short_song()).await, ann.ticket(short_song()).await);
    let hasty = run_of(&first, 1000);
    server.pass(hasty.play.verify(&first.course).unwrap().time_needed - Millis(1));
    let verdict: Verdict = ann.submit(&hasty).await.ok();
    assert_eq!((verdict.unranked, &verdict.entry), (Some(Unranked::TooSoon), &None));
    server.pass(Millis(1));
    assert_eq!(ann.submit(&hasty).await.ok::<Verdict>(), verdict);
    assert_eq!(ann.leaderboard(verdict.leaderboard_id, "").await.total, 0);
    assert_eq!(ann.submit(&run_of(&second, 900)).await.ok::<Verdict>().unranked, None);
}

#[tokio::test]
async fn an_aided_run_stays_unranked_even_if_sent_again_without_its_aid() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let plain = run_of(&ann.ticket(short_song()).await, 900);
    let mut paused = plain.clone();
    paused.play.aids.insert(Aid::Pause);
    server.pass(SONG_TIME);
    for run in [paused, plain] {
        let verdict: Verdict = ann.submit(&run).await.ok();
        assert_eq!(verdict.unranked, Some(Unranked::Aided { aid: Aid::Pause }));
        assert_eq!(ann.leaderboard(verdict.leaderboard_id, "").await.total, 0);
    }
}

#[tokio::test]
async fn a_person_cannot_rank_a_copy_even_shifted_but_a_bot_can() {
    let server = TestServer::start().await;
    let (ann, bob) = (server.person("Ann").await, server.person("Bob").await);
    let mut copy = run_of(&bob.ticket(short_song()).await, 900);
    copy.play.moves.iter_mut().for_each(|next| next.at += Millis(3));
    assert_eq!(server.play(&ann, 900).await.unranked, None);
    assert_eq!(bob.submit(&copy).await.ok::<Verdict>().unranked, Some(Unranked::Copied));
    assert_eq!(server.play(&server.sign_up("Bot", League::Bots).await, 900).await.unranked, None);
}

#[tokio::test]
async fn sending_twice_stores_one_score_even_at_once_or_after_the_ticket_expires() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let (ticket, unspent) = (ann.ticket(short_song()).await, ann.ticket(short_song()).await);
    let run = run_of(&ticket, 900);
    server.pass(SONG_TIME);
    let replies = join_all((0..8).map(|_| ann.submit(&run))).await;
    let verdict: Verdict = replies[0].ok();
    assert_eq!((verdict.unranked, verdict.personal_best), (None, true));
    assert!(replies.iter().all(|reply| reply.ok::<Verdict>() == verdict));
    ann.submit(&run_of(&ticket, 1000)).await.assert_refused(409, ErrorCode::TicketUsed);

    server.pass(limits::TICKET_LIFE);
    assert_eq!(ann.submit(&run).await.ok::<Verdict>(), verdict);
    ann.submit(&run_of(&unspent, 1000)).await.assert_refused(410, ErrorCode::TicketExpired);
    let entries = ann.leaderboard(verdict.leaderboard_id, "").await.entries;
    assert_eq!(entries, [verdict.entry.unwrap()]);
}

#[tokio::test]
async fn of_different_runs_sent_at_once_on_one_ticket_one_wins() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let ticket = ann.ticket(short_song()).await;
    let runs = [500, 600, 700, 800].map(|skill| run_of(&ticket, skill));
    let replies = join_all(runs.iter().map(|run| ann.submit(run))).await;
    let mut statuses: Vec<_> = replies.iter().map(|reply| reply.status).collect();
    statuses.sort();
    assert_eq!(statuses, [200, 409, 409, 409]);
}

#[tokio::test]
async fn anyone_can_fetch_a_replay_and_verify_it_alone() {
    let server = TestServer::start().await;
    let verdict = server.play(&server.person("Ann").await, 700).await;
    let reply = server.stranger.get(&format!("/runs/{}/replay", verdict.run_id)).await;
    let outcome = Replay::from_bytes(&reply.body).unwrap().verify().unwrap();
    assert_eq!((outcome.score, outcome.tally), (verdict.score, verdict.tally));
}

#[tokio::test]
async fn scores_tokens_tickets_and_the_servers_id_survive_a_restart() {
    let server = TestServer::start().await;
    let mut ann = server.person("Ann").await;
    let unsent = run_of(&ann.ticket(short_song()).await, 1000);
    let verdict = server.play(&ann, 700).await;
    let info: ServerInfo = ann.get("/server").await.ok();

    let _server = server.restart(&mut [&mut ann]).await;
    assert_eq!(ann.get("/server").await.ok::<ServerInfo>(), info);
    assert_eq!(ann.leaderboard(verdict.leaderboard_id, "").await.entries, [verdict.entry.unwrap()]);
    assert_eq!(ann.submit(&unsent).await.ok::<Verdict>().entry.unwrap().score, FLAWLESS);
}

#[tokio::test]
async fn a_tickets_reply_has_every_field_of_its_type() {
    let server = TestServer::start().await;
    let reply = server.person("Ann").await.post("/tickets", &short_song()).await;
    assert_eq!(reply.ok::<Value>(), json!(reply.ok::<Ticket>()));
}
