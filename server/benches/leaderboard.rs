//! Times pages and ranks among a million scores, over HTTP on loopback:
//! `cargo bench -p pulsegrid-server --features bench --bench leaderboard -- [postgres] [SCORES [VIEWERS]]`.

mod support;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use pulsegrid_server::bench;
use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::{Leaderboard, League, Player, Token, ladder_leaderboard};
use support::Database;

const SCORES: usize = 1_000_000;
/// Players who ask, spread evenly through the order of arrival.
const VIEWERS: usize = 2000;
/// Viewers who also ask beforehand, untimed, while each connection prepares its statements.
const WARM_UP: usize = 100;
const FOLLOWED: usize = 10;
const TARGET: Duration = Duration::from_millis(2);

/// Four in ten share the best score, three in ten share ten others, and the rest are spread out.
fn player(index: usize) -> anyhow::Result<(Player, u32)> {
    let hash = blake3::hash(&index.to_le_bytes());
    let [id, kind, draw, _] = *hash.as_bytes().as_chunks::<8>().0 else { unreachable!() };
    let draw = u64::from_le_bytes(draw);
    let score = match u64::from_le_bytes(kind) % 10 {
        0..4 => 1_000_000,
        4..7 => 900_000 + draw % 10 * 1000,
        _ => draw % 1_000_000,
    };
    let name = format!("Pilot {index}").parse().map_err(anyhow::Error::msg)?;
    Ok((Player { id: PlayerId(id), name, league: League::People }, score as u32))
}

#[tokio::main]
async fn main() -> anyhow::Result<ExitCode> {
    let [size, viewers] = support::sizes([SCORES, VIEWERS]);
    let scores = (0..size).map(player).collect::<anyhow::Result<Vec<_>>>()?;
    let mut order: Vec<_> = (0..size).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(scores[index].1));

    let database = Database::start()?;
    let (start, stride) = (Instant::now(), size.div_ceil(viewers));
    // Checking foreign keys row by row would double the time that the fill takes.
    database.if_postgres("ALTER ROLE CURRENT_USER SET session_replication_role = replica");
    let tokens = bench::fill_ladder(&database.config, &scores, stride).await?;
    database.if_postgres("ALTER ROLE CURRENT_USER RESET session_replication_role");
    // Over the months that a million scores take to arrive, PostgreSQL does these by itself.
    database.if_postgres("VACUUM ANALYZE");
    database.if_postgres("CHECKPOINT");
    println!("entered {size} scores in {:.0?}", start.elapsed());

    let api = database.serve().await?;
    let call =
        async |method, path: &str, token: &Token| api.call(method, path, token, Bytes::new()).await;

    let mut times = ["exact rank", "top 100", "100 around", "next 100", "10 followed"]
        .map(|name| (name, Vec::new()));
    for (viewer, token) in tokens.iter().enumerate() {
        for other in 1..FOLLOWED {
            let followed = scores[(viewer * stride + other * size / FOLLOWED) % size].0.id;
            call("PUT", &format!("/follows/{followed}"), token).await?;
        }
    }
    let warm_up = WARM_UP.min(tokens.len());
    for (turn, token) in tokens[..warm_up].iter().chain(&tokens).enumerate() {
        let mut cursor = None;
        for (kind, (name, times)) in times.iter_mut().enumerate() {
            let after = cursor.map_or(String::new(), |cursor| format!("after={cursor}"));
            let query = ["limit=0", "", "view=around", &after, "view=followed"][kind];
            let path = format!("/leaderboards/{}?{query}", ladder_leaderboard());
            let (time, body) = call("GET", &path, token).await?;
            times.extend((turn >= warm_up).then_some(time));
            let page: Leaderboard = serde_json::from_slice(&body)?;
            anyhow::ensure!(
                page.own.is_some() && page.total as usize == size,
                "{name}: a wrong total"
            );
            for entry in page.entries.iter().chain(&page.own) {
                let expected = &scores[order[entry.rank as usize - 1]].0;
                anyhow::ensure!(entry.player_id == expected.id, "{name}: a wrong rank");
            }
            cursor = page.next;
        }
    }

    Ok(support::report(times, TARGET))
}
