//! Times the puzzle's generator and verification: `cargo bench -p pulsegrid-shared --bench puzzle`.
#![allow(clippy::disallowed_types, reason = "a benchmark needs a clock")]

use std::hint::black_box;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use pulsegrid_shared::Seed;
use pulsegrid_shared::puzzle::{BoardSet, Level, generate};
use pulsegrid_shared::run::{Course, Play, Skill};

const SEEDS: u32 = 200;
/// The mean time that a board of any level may take.
const TARGET: Duration = Duration::from_millis(5);
/// The time that a whole ladder may take, which leaves some of a ticket's 100 ms to store it.
const LADDER_TARGET: Duration = Duration::from_millis(80);

/// The best of three, which leaves out time lost to other programs.
fn time<T>(work: impl Fn() -> T) -> Duration {
    let once = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed()
    };
    (0..3).map(once).fold(Duration::MAX, Duration::min)
}

fn main() -> ExitCode {
    let mut means = Vec::new();
    for level in (1..=30).filter_map(|number| Level::try_from(number).ok()) {
        let times: Vec<_> = (0..SEEDS).map(|seed| time(|| generate(level, Seed(seed)))).collect();
        let mean = times.iter().sum::<Duration>() / SEEDS;
        let slowest = times.into_iter().fold(Duration::ZERO, Duration::max);
        println!("level {level:>2}: mean {mean:>8.1?}, slowest {slowest:>8.1?}");
        means.push(mean);
    }
    println!("all levels: mean {:.1?}", means.iter().sum::<Duration>() / means.len() as u32);

    let ladders = (0..SEEDS).map(|seed| time(|| BoardSet::ladder(Seed(seed))));
    let slowest_ladder = ladders.fold(Duration::ZERO, Duration::max);
    println!(
        "the slowest ladder: {slowest_ladder:.1?}; a daily: {:.1?}",
        time(|| BoardSet::daily(Seed(0)))
    );

    let course = Course::from(BoardSet::ladder(Seed(0)));
    let play = Play { moves: course.autoplay(Skill::FLAWLESS, Seed(0)), ..Play::default() };
    let verifying = time(|| play.verify(&course));
    println!("verifying a whole ladder of {} moves: {verifying:.1?}", play.moves.len());

    if means.iter().all(|&mean| mean < TARGET) && slowest_ladder < LADDER_TARGET {
        return ExitCode::SUCCESS;
    }
    eprintln!("a level's mean is over {TARGET:?}, or a ladder over {LADDER_TARGET:?}");
    ExitCode::FAILURE
}
