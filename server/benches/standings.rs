//! Times pages of an event's standings among 100,000 entrants, over HTTP on loopback:
//! `cargo bench -p pulsegrid-server --features bench --bench standings -- [postgres] [ENTRANTS [VIEWERS]]`.

mod support;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use pulsegrid_server::bench::{self, Entrant};
use pulsegrid_shared::protocol::{League, Player, Standings};
use pulsegrid_shared::{Difficulty, PlayerId};
use support::Database;

const ENTRANTS: usize = 100_000;
/// Players who ask, spread evenly through the order of arrival.
const VIEWERS: usize = 2000;
/// Viewers who also ask beforehand, untimed, while each connection prepares its statements.
const WARM_UP: usize = 100;
const TARGET: Duration = Duration::from_millis(5);

/// One in ten has a flawless score on one song, and so ties. The rest play one to three songs.
fn entrant(index: usize) -> anyhow::Result<Entrant> {
    let hash = blake3::hash(&index.to_le_bytes());
    let [id, draws @ ..] = hash.as_bytes().as_chunks::<8>().0 else { unreachable!() };
    let draws = draws.iter().map(|&draw| 400_000 + (u64::from_le_bytes(draw) % 600_000) as u32);
    let scores = if index.is_multiple_of(10) {
        vec![1_000_000]
    } else {
        draws.take(1 + index % 3).collect()
    };
    let name = format!("Pilot {index}").parse().map_err(anyhow::Error::msg)?;
    let player = Player { id: PlayerId(*id), name, league: League::People };
    Ok(Entrant { player, difficulty: Difficulty::ALL[index / 10 % 5], scores })
}

fn points(entrant: &Entrant) -> u32 {
    entrant.scores.iter().map(|score| score * (6 + entrant.difficulty.index() as u32) / 10).sum()
}

#[tokio::main]
async fn main() -> anyhow::Result<ExitCode> {
    let [size, viewers] = support::sizes([ENTRANTS, VIEWERS]);
    let entrants = (0..size).map(entrant).collect::<anyhow::Result<Vec<_>>>()?;
    let database = Database::start()?;
    let (start, stride) = (Instant::now(), size.div_ceil(viewers));
    let (event, tokens) = bench::fill_weekly(&database.config, &entrants, stride).await?;
    // Over the week that they take to arrive, PostgreSQL does these by itself.
    database.if_postgres("VACUUM ANALYZE");
    database.if_postgres("CHECKPOINT");
    println!("entered and counted {size} entrants in {:.0?}", start.elapsed());

    let sorted_points = |division: Option<Difficulty>| {
        let members = entrants.iter().filter(|one| division.is_none_or(|it| it == one.difficulty));
        let mut all: Vec<_> = members.map(points).collect();
        all.sort_by(|one, other| other.cmp(one));
        all
    };
    let (everyone, hard) = (sorted_points(None), sorted_points(Some(Difficulty::ALL[2])));
    let api = database.serve().await?;
    let mut times =
        ["top 100", "100 around", "next 100", "a division"].map(|name| (name, Vec::new()));
    let warm_up = WARM_UP.min(tokens.len());
    for (turn, token) in tokens[..warm_up].iter().chain(&tokens).enumerate() {
        let mut cursor = None;
        for (kind, (name, times)) in times.iter_mut().enumerate() {
            let after = cursor.map_or(String::new(), |cursor| format!("after={cursor}"));
            let query = ["", "view=around", &after, "view=around&division=2"][kind];
            let path = format!("/events/{event}/standings?{query}");
            let (time, body) = api.call("GET", &path, token, Bytes::new()).await?;
            times.extend((turn >= warm_up).then_some(time));
            let page: Standings = serde_json::from_slice(&body)?;
            let all = if query.contains("division") { &hard } else { &everyone };
            anyhow::ensure!(page.total as usize == all.len(), "{name}: a wrong total");
            for entry in page.entries.iter().chain(&page.own) {
                let rank = 1 + all.partition_point(|&other| other > entry.points);
                let is_whole = entry.parts.iter().flatten().sum::<u32>() == entry.points;
                anyhow::ensure!(entry.rank as usize == rank && is_whole, "{name}: a wrong entry");
            }
            cursor = page.next;
        }
    }

    let exit = support::report(times, TARGET);
    let path = format!("/events/{event}/standings.csv");
    let (time, file) = api.call("GET", &path, &tokens[0], Bytes::new()).await?;
    println!("the CSV file: {} KiB in {time:.0?}", file.len() >> 10);
    Ok(exit)
}
