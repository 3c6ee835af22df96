//! Times pages and ranks among a million scores, over HTTP on loopback:
//! `cargo bench -p pulsegrid-server --features bench --bench leaderboard [-- SCORES [VIEWERS]]`.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use axum::body::Body;
use axum::http::Request;
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use pulsegrid_server::{Config, Server, bench};
use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::{Leaderboard, League, Player, Token, ladder_leaderboard};

const SCORES: usize = 1_000_000;
/// Players who ask, spread evenly through the order of arrival.
const VIEWERS: usize = 2000;
const FOLLOWED: usize = 10;
const TARGET: Duration = Duration::from_millis(2);

/// Four in ten share the best score, three in ten share ten others, and the rest are spread out.
fn entrant(index: usize) -> anyhow::Result<(Player, u32)> {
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
    let mut numbers = std::env::args().filter_map(|argument| argument.parse().ok());
    let (size, viewers) = (numbers.next().unwrap_or(SCORES), numbers.next().unwrap_or(VIEWERS));
    let scores = (0..size).map(entrant).collect::<anyhow::Result<Vec<_>>>()?;
    let mut order: Vec<_> = (0..size).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(scores[index].1));

    let folder = tempfile::tempdir()?;
    let config = Config::new(([127, 0, 0, 1], 0).into(), folder.path().into());
    let (start, stride) = (Instant::now(), size.div_ceil(viewers));
    let tokens = bench::fill_ladder(&config, &scores, stride).await?;
    println!("entered {size} scores in {:.0?}", start.elapsed());

    let server = Server::bind(config).await?;
    let api = format!("http://{}/api/v1", server.address());
    tokio::spawn(server.serve(std::future::pending()));
    let client = Client::builder(TokioExecutor::new()).build_http();
    let call = async |method: &str, path: &str, token: &Token| {
        let request = Request::builder().method(method).uri(format!("{api}{path}"));
        let request = request.header("authorization", format!("Bearer {}", token.reveal()));
        let start = Instant::now();
        let reply = client.request(request.body(Body::empty())?).await?;
        anyhow::ensure!(reply.status().is_success(), "{path}: {}", reply.status());
        let body = axum::body::to_bytes(Body::new(reply.into_body()), usize::MAX).await?;
        Ok((start.elapsed(), body))
    };

    let mut times = ["exact rank", "top 100", "100 around", "next 100", "10 followed"]
        .map(|name| (name, Vec::new()));
    for (viewer, token) in tokens.iter().enumerate() {
        for other in 1..FOLLOWED {
            let followed = scores[(viewer * stride + other * size / FOLLOWED) % size].0.id;
            call("PUT", &format!("/follows/{followed}"), token).await?;
        }
    }
    for token in &tokens {
        let mut cursor = None;
        for (kind, (name, times)) in times.iter_mut().enumerate() {
            let after = cursor.map_or(String::new(), |cursor| format!("after={cursor}"));
            let query = ["limit=0", "", "view=around", &after, "view=followed"][kind];
            let path = format!("/leaderboards/{}?{query}", ladder_leaderboard());
            let (time, body) = call("GET", &path, token).await?;
            times.push(time);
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

    let mut exit = ExitCode::SUCCESS;
    for (name, mut times) in times {
        times.sort();
        let (median, p99) = (times[times.len() / 2], times[times.len() * 99 / 100]);
        println!("{name:>12}: median {median:>8.2?}, p99 {p99:>8.2?}");
        if p99 >= TARGET {
            eprintln!("{name} is over the target of {TARGET:?}");
            exit = ExitCode::FAILURE;
        }
    }
    Ok(exit)
}
