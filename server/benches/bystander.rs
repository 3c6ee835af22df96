//! Times a bystander's runs while a server that is held to 512 MiB does its heaviest work, on Linux:
//! `cargo bench -p pulsegrid-server --features bench --bench bystander -- [postgres]`.

#[path = "../tests/support/running.rs"]
mod running;
mod support;

use std::cell::Cell;
use std::path::Path;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use axum::body::Bytes;
use futures_util::future::try_join_all;
use pulsegrid_server::{Operator, bench};
use pulsegrid_shared::Difficulty;
use pulsegrid_shared::protocol::{Pick, Submission, Ticket, Token, Verdict};
use pulsegrid_shared::run::{Course, Play, Skill};
use pulsegrid_shared::{ComposedId, Seed, SongId, TicketId};
use running::Running;
use support::{Api, Database};

const MEMORY_MIB: u32 = 512;
const CROWD: usize = 250;
const LONG_SONG_MINUTES: u32 = 59;
/// Ten a day for ten years.
const VETERAN_RUNS: u32 = 36_500;
const LONGEST_DELAY: Duration = Duration::from_secs(1);

fn master(song: SongId, seed: usize) -> Pick {
    Pick::song(song, Difficulty::ALL[4], Seed(seed as u32))
}

fn usual_song() -> SongId {
    SongId::Composed(ComposedId { seconds: 180, ..ComposedId::full(Seed(0)) })
}

/// Eight beeps a second, of changing pitch and strength.
fn write_long_song(path: &Path) -> Result<()> {
    const RATE: u32 = 16_000;
    let sample_format = hound::SampleFormat::Int;
    let spec =
        hound::WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format };
    let mut writer = hound::WavWriter::create(path, spec)?;
    for beep in 0..LONG_SONG_MINUTES * 60 * 8 {
        let (pitch, volume) =
            (200.0 + 90.0 * (beep * 7 % 11) as f32, 30_000.0 / (1 + beep % 2) as f32);
        for age in (0..RATE / 8).map(|sample| sample as f32 / RATE as f32) {
            let wave = (std::f32::consts::TAU * pitch * age).sin();
            writer.write_sample((volume * (-40.0 * age).exp() * wave) as i16)?;
        }
    }
    Ok(writer.finalize()?)
}

async fn post(
    api: &Api,
    path: &str,
    token: &Token,
    body: &impl serde::Serialize,
) -> Result<(Duration, Bytes)> {
    api.call("POST", path, token, serde_json::to_vec(body)?.into()).await
}

/// Takes a ticket for a new reroll and submits its run. Gives the longer of the two waits.
async fn play(api: &Api, token: &Token, seed: usize) -> Result<Duration> {
    let (for_ticket, ticket) = post(api, "/tickets", token, &master(usual_song(), seed)).await?;
    let ticket: Ticket = serde_json::from_slice(&ticket)?;
    let (for_verdict, _) = post(api, "/runs", token, &run(ticket.id, &ticket.course)).await?;
    Ok(for_ticket.max(for_verdict))
}

fn run(ticket: TicketId, course: &Course) -> Submission {
    let play = Play { moves: course.autoplay(Skill::per_mille(800), Seed(0)), ..Play::default() };
    Submission { ticket, course_id: course.id(), claimed_score: 0, play }
}

/// Plays for as long as `work` lasts, and says whether the bystander was never kept waiting.
async fn beside(
    (api, bystander, played): (&Api, &Token, &Cell<usize>),
    name: &str,
    work: impl Future<Output = Result<()>>,
) -> Result<bool> {
    let (began, took) = (Instant::now(), Cell::new(None));
    let working = async { work.await.map(|()| took.set(Some(began.elapsed()))) };
    let playing = async {
        let mut delays = Vec::new();
        while took.get().is_none() {
            delays.push(play(api, bystander, played.replace(played.get() + 1)).await?);
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
        Ok(delays)
    };
    let ((), delays) = tokio::try_join!(working, playing)?;
    let (took, worst) =
        (took.get().unwrap_or_default(), delays.iter().max().copied().unwrap_or_default());
    println!("{name}: {took:.1?}; the slowest of {} runs beside it took {worst:.0?}", delays.len());
    Ok(worst < LONGEST_DELAY)
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<ExitCode> {
    let database = Database::start()?;
    let (config, folder) = (&database.config, tempfile::tempdir()?);
    let path = folder.path().join("long.wav");
    write_long_song(&path)?;
    let operator = Operator::open_or_create(config).await?;
    let long_song = operator.add_song(&path).await?.id;
    operator.close().await;
    let players = bench::issue_tickets(config, &[master(usual_song(), 0); CROWD + 2], 1).await?;
    let [bystander, veteran, crowd @ ..] = &players[..] else { unreachable!("there are more") };

    let mut command = running::capped_command(&config.data_dir, MEMORY_MIB);
    command.args(["--unlimited-addresses", "127.0.0.1"]);
    command.envs(config.database_url.iter().map(|url| ("PULSEGRID_DATABASE_URL", url)));
    let server = Running::spawn(&mut command).listening();
    let api = &Api::at(&server.address);
    let (_, verdict) =
        post(api, "/runs", &veteran.token, &run(veteran.tickets[0], &veteran.course)).await?;
    bench::repeat_run(config, serde_json::from_slice::<Verdict>(&verdict)?.run_id, VETERAN_RUNS)
        .await?;

    let (scene, mut is_met) = ((api, &bystander.token, &Cell::new(1)), true);
    for (name, is_rerolled) in
        [("one chart of the long song", false), ("a reroll of it each", true)]
    {
        let ask = async |(index, player): (usize, &bench::BenchPlayer)| {
            let analysis = format!("/songs/{long_song}/analysis");
            api.call("GET", &analysis, &player.token, Bytes::new()).await?;
            let pick = master(long_song, if is_rerolled { index } else { 0 });
            post(api, "/tickets", &player.token, &pick).await.map(drop)
        };
        let asking = async { try_join_all(crowd.iter().enumerate().map(ask)).await.map(drop) };
        is_met &= beside(scene, &format!("{CROWD} players get {name}"), asking).await?;
    }
    let nothing = serde_json::json!({});
    let deleting =
        async { post(api, "/accounts/me/delete", &veteran.token, &nothing).await.map(drop) };
    is_met &=
        beside(scene, &format!("deleting an account with {VETERAN_RUNS} runs"), deleting).await?;
    println!("the server's memory peaked at {} MiB", server.peak_mib());
    Ok(if is_met { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
