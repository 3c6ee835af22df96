//! Times start-up and saving with a long history.
//!
//! `cargo bench -p pulsegrid --bench profile [-- RUNS]`. It exits with 1 if a target is missed.

#![allow(dead_code, unused_imports, reason = "the game's modules come whole")]

#[path = "../src/services/document.rs"]
mod document;
#[path = "../src/services/profile/ledger/mod.rs"]
mod ledger;
#[path = "../src/platform/desktop/storage.rs"]
mod platform;
mod services {
    pub(crate) use super::document;
}

use std::time::Instant;

use anyhow::{Result, ensure};
use ledger::{Event, Journal, JournalEntry, Kind, PAGE_ENTRIES, Run};
use platform::Storage;
use pulsegrid_shared::compose::compose;
use pulsegrid_shared::rhythm::generate;
use pulsegrid_shared::run::{Course, Play, Replay, Skill};
use pulsegrid_shared::{ComposedId, Difficulty, LaneCount, LeaderboardId, Seed, SongId, Timestamp};

const DEFAULT_RUNS: usize = 50_000;
/// Each chart is played this often, which sets how many bests there are.
const RUNS_PER_CHART: usize = 10;
const START_TARGET_MS: f64 = 100.0;
/// Saving is off the frame, but must end well within the time that a closing game waits for it.
const SAVE_TARGET_MS: f64 = 500.0;

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let start = Instant::now();
    Ok((work()?, start.elapsed().as_secs_f64() * 1000.0))
}

fn main() -> Result<()> {
    let runs = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(DEFAULT_RUNS);
    let song = ComposedId::full(Seed(1));
    let analysis = compose(song)?.analysis();
    let course: Course =
        generate(SongId::Composed(song), &analysis, LaneCount::EIGHT, Difficulty::ALL[2], Seed(0))?
            .into();
    let play = Play { moves: course.autoplay(Skill::per_mille(800), Seed(1)), ..Play::default() };
    let replay = Replay { course, play };
    let outcome = replay.verify()?;
    let entry = |index: usize| {
        let number = index / RUNS_PER_CHART;
        let names = [format!("A song with the number {number}"), "Hard".into()];
        let leaderboard = LeaderboardId((number as u128).to_le_bytes());
        let mut run = Run::new(index as u64, leaderboard, Kind::Solo, names, &replay, &outcome);
        if let Some(chart) = &mut run.chart {
            chart.song = SongId::Composed(ComposedId::full(Seed(number as u32)));
        }
        JournalEntry { at: Timestamp(index as i64 * 3_600_000), event: Event::Run(run.into()) }
    };

    let folder = tempfile::tempdir()?;
    let (storage, mut troubles) = (Storage::new(Some(folder.path().into()))?, Vec::new());
    for (page, first) in (0..runs).step_by(PAGE_ENTRIES).enumerate() {
        let mut bytes = Vec::new();
        for index in first..runs.min(first + PAGE_ENTRIES) {
            bytes.extend(document::encode(&entry(index))?.into_iter().chain(*b"\n"));
        }
        storage.write(&format!("journal/{page:06}.jsonl"), &bytes)?;
    }
    let (_, recount) = timed(|| Journal::open(&storage, &mut troubles))?;
    let ((mut journal, career), start) = timed(|| Journal::open(&storage, &mut troubles))?;
    let mut saves = (runs..runs + 2 * PAGE_ENTRIES)
        .map(|index| Ok(timed(|| journal.append(&entry(index), |_| {}, &mut troubles))?.1))
        .collect::<Result<Vec<_>>>()?;
    saves.sort_by(f64::total_cmp);
    let (median, slowest) = (saves[saves.len() / 2], saves[saves.len() - 1]);

    println!("{} runs on {} charts", career.modes.rhythm.runs, career.records.len());
    println!("start-up                  {start:7.1} ms (target {START_TARGET_MS})");
    println!("start-up with no totals   {recount:7.1} ms");
    println!("adding a run, median      {median:7.1} ms");
    println!("adding a run, slowest     {slowest:7.1} ms (target {SAVE_TARGET_MS})");
    println!("one replay                {:7} KiB", replay.to_bytes().len() / 1024);
    ensure!(
        troubles.is_empty() && career.modes.rhythm.runs == runs as u64,
        "runs were lost: {troubles:?}"
    );
    ensure!(start <= START_TARGET_MS && slowest <= SAVE_TARGET_MS, "a target was missed");
    Ok(())
}
