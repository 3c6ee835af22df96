//! Times the judge on three-minute replays, on one core:
//! `cargo bench -p pulsegrid-shared --bench judge`.
#![allow(clippy::disallowed_types, reason = "a benchmark needs a clock")]

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use pulsegrid_shared::Difficulty;
use pulsegrid_shared::LaneCount;
use pulsegrid_shared::compose::compose;
use pulsegrid_shared::rhythm;
use pulsegrid_shared::run::{Course, Play, Replay, Skill};
use pulsegrid_shared::{ComposedId, Seed, SongId};

const SONGS: u32 = 10;
/// Different runs of each song, so that the processor cannot learn one by heart.
const RUNS: u32 = 100;
/// Replays a second that the judge must verify.
const TARGET: f64 = 5000.0;

/// The best of three, which leaves out time lost to other programs.
fn per_second<T, R>(items: &[T], work: impl Fn(&T) -> R) -> f64 {
    let once = |_| {
        let start = Instant::now();
        items.iter().for_each(|item| drop(black_box(work(item))));
        items.len() as f64 / start.elapsed().as_secs_f64()
    };
    (0..3).map(once).fold(0.0, f64::max)
}

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let mut replays = Vec::new();
    for seed in 0..SONGS {
        let id = ComposedId { seconds: 180, ..ComposedId::full(Seed(seed)) };
        let (song, hardest) = (SongId::Composed(id), Difficulty::ALL[4]);
        let course = Course::from(rhythm::generate(
            song,
            &compose(id)?.analysis(),
            LaneCount::EIGHT,
            hardest,
            Seed(0),
        )?);
        for run in 0..RUNS {
            let moves = course.autoplay(Skill::per_mille(600 + 4 * run as u16), Seed(run));
            replays
                .push(Replay { course: course.clone(), play: Play { moves, ..Play::default() } });
        }
    }
    let moves = replays.iter().map(|replay| replay.play.moves.len()).sum::<usize>() / replays.len();
    println!("{} replays at the hardest difficulty, of {moves} moves on average", replays.len());

    let verified = per_second(&replays, |replay| replay.verify().expect("a bot's moves are real"));
    println!("verified: {verified:.0} a second");
    let examined = per_second(&replays, |replay| replay.play.examine(&replay.course));
    println!("with the server's checks for copies and evenness: {examined:.0} a second");
    let files: Vec<_> = replays.iter().map(Replay::to_bytes).collect();
    let read = per_second(&files, |file| Replay::from_bytes(file).map(|replay| replay.verify()));
    println!("read from JSON and verified: {read:.0} a second");

    if verified >= TARGET {
        return Ok(ExitCode::SUCCESS);
    }
    eprintln!("the judge is under the target of {TARGET} a second");
    Ok(ExitCode::FAILURE)
}
