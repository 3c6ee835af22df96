//! How well near copies are told from honest runs, among simulated players:
//! `cargo bench -p pulsegrid-shared --bench copies`.

#[path = "../tests/copying/simulator.rs"]
mod simulator;

use std::process::ExitCode;

use pulsegrid_shared::Millis;
use pulsegrid_shared::copying::matches;
use simulator::{Simulator, chart};

const PAIRS: u32 = 100_000;

fn main() -> ExitCode {
    let mut mistakes = 0;
    for (seconds, difficulty) in [(180, 4), (45, 0)] {
        let mut simulator = Simulator::new(&chart(seconds, difficulty));
        let (mut compared, mut accused, mut missed) = (0, 0, 0);
        for _ in 0..PAIRS {
            let scatters = [(); 2].map(|()| 5.0 + 25.0 * simulator.uniform());
            let [one, other] = scatters.map(|scatter| simulator.presses(scatter, 0.0));
            let copy = simulator.nudge(&one, Millis(2));
            let [one, other, copy] = [one, other, copy].map(|run| simulator.successes(run));
            compared += u32::from(simulator.is_found(&one, &other));
            // Every pair is compared here, though a server compares only those that it finds.
            accused += u32::from(matches(&one, &other).is_some());
            missed += u32::from(!simulator.is_caught(&one, &copy));
        }
        println!(
            "{} notes: of {PAIRS} honest pairs, {compared} share a key and {accused} match; \
             of as many copies, {missed} are missed",
            simulator.notes().len()
        );
        mistakes += accused + missed;
    }
    if mistakes == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
