//! Times verifying and durably storing scores, over HTTP on loopback:
//! `cargo bench -p pulsegrid-server --features bench --bench scores -- [postgres] [SCORES [AT_ONCE]]`.

mod support;

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::time::Instant;

use anyhow::ensure;
use axum::body::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use pulsegrid_server::bench::{self, BenchPlayer};
use pulsegrid_shared::Difficulty;
use pulsegrid_shared::protocol::{Leaderboard, Pick, Submission, Verdict};
use pulsegrid_shared::run::{Play, Skill};
use pulsegrid_shared::{ComposedId, Seed, SongId};
use support::Database;

const SCORES: usize = 20_000;
/// Requests under way, each on a connection of its own.
const AT_ONCE: usize = 128;
/// So a run is a first entry, a better one or a worse one.
const RUNS_EACH: usize = 4;
/// Half of the players play the first, as they would a daily, and the rest share the others.
const SONGS: usize = 50;
const TARGET_A_SECOND: f64 = 1000.0;

fn pick(player: usize) -> Pick {
    let song = if player.is_multiple_of(2) { 0 } else { 1 + player / 2 % (SONGS - 1) };
    let song = SongId::Composed(ComposedId { seconds: 180, ..ComposedId::full(Seed(song as u32)) });
    Pick::song(song, Difficulty::ALL[4], Seed(0))
}

/// The score that its moves earn, and its request's body. No two have the same moves.
fn run(player: &BenchPlayer, round: usize, seed: usize) -> anyhow::Result<(u32, Bytes)> {
    let skill = 600 + u16::from(blake3::hash(&seed.to_le_bytes()).as_bytes()[0]);
    let course = &player.course;
    let moves = course.autoplay(Skill::per_mille(skill), Seed(seed as u32));
    let play = Play { moves, ..Play::default() };
    let claimed_score = play.verify(course)?.score;
    let run =
        Submission { ticket: player.tickets[round], course_id: course.id(), claimed_score, play };
    Ok((claimed_score, serde_json::to_vec(&run)?.into()))
}

#[tokio::main]
async fn main() -> anyhow::Result<ExitCode> {
    let [size, at_once] = support::sizes([SCORES, AT_ONCE]);
    let database = Database::start()?;
    let picks: Vec<_> = (0..size.div_ceil(RUNS_EACH)).map(pick).collect();
    let players = bench::issue_tickets(&database.config, &picks, RUNS_EACH).await?;
    database.if_postgres("CHECKPOINT");
    let mut runs = Vec::new();
    for round in 0..RUNS_EACH {
        for player in &players {
            runs.push((player, run(player, round, runs.len())?));
        }
    }
    let bytes = runs.iter().map(|(_, (_, body))| body.len()).sum::<usize>() / runs.len();
    println!("sending {} runs of {} KiB each, {at_once} at once", runs.len(), bytes >> 10);

    let api = &database.serve().await?;
    let start = Instant::now();
    let sent = stream::iter(&runs).map(|(player, (score, body))| async move {
        let (time, reply) = api.call("POST", "/runs", &player.token, body.clone()).await?;
        let verdict: Verdict = serde_json::from_slice(&reply)?;
        ensure!(verdict.score == *score && verdict.entry.is_some(), "a wrong verdict: {verdict:?}");
        Ok(time)
    });
    let times: Vec<_> = sent.buffer_unordered(at_once).try_collect().await?;
    let rate = runs.len() as f64 / start.elapsed().as_secs_f64();
    let (median, p99) = support::median_and_p99(times);
    println!("{rate:.0} scores a second; a verdict takes {median:.1?}, and {p99:.1?} at p99");

    // Each player's best, on each leaderboard, against what is now listed.
    let mut bests = BTreeMap::<_, Vec<_>>::new();
    for (index, player) in players.iter().enumerate() {
        let scores = runs.iter().skip(index).step_by(players.len()).map(|(_, (score, _))| *score);
        bests.entry(player.course.id()).or_default().extend(scores.max());
    }
    for (course, mut bests) in bests {
        bests.sort_by_key(|&score| std::cmp::Reverse(score));
        let path = format!("/leaderboards/{course}");
        let (_, page) = api.call("GET", &path, &players[0].token, Bytes::new()).await?;
        let page: Leaderboard = serde_json::from_slice(&page)?;
        ensure!(page.total as usize == bests.len(), "a wrong total");
        ensure!(
            page.entries.iter().zip(bests).all(|(entry, best)| entry.score == best),
            "a wrong page"
        );
    }
    if rate < TARGET_A_SECOND {
        eprintln!("that is under the target of {TARGET_A_SECOND}");
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}
