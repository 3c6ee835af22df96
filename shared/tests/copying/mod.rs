//! Telling near copies from honest runs. `benches/copies.rs` does far more pairs.

mod simulator;

use pulsegrid_shared::copying::{Secret, Signature, matches};
use pulsegrid_shared::run::Success;
use pulsegrid_shared::{CourseId, Millis};
use simulator::{Simulator, chart};

#[test]
fn independent_players_never_match_however_steady_or_alike_they_are() {
    for course in [chart(60, 4), chart(30, 0)] {
        let mut simulator = Simulator::new(&course);
        for (own, common) in [(0.7, 0.0), (2.0, 0.0), (5.0, 0.0), (30.0, 0.0), (5.0, 15.0)] {
            for _ in 0..100 {
                let [one, other] = [(); 2].map(|()| simulator.presses(own, common));
                let [one, other] = [one, other].map(|presses| simulator.successes(presses));
                assert_eq!(matches(&one, &other), None, "{own} {common}");
            }
        }
    }
}

#[test]
fn a_copy_with_a_tenth_of_its_presses_moved_is_caught_even_when_it_is_shifted() {
    for course in [chart(60, 4), chart(45, 0)] {
        let mut simulator = Simulator::new(&course);
        for round in 0..300 {
            let source = simulator.presses([5.0, 12.0, 30.0][round % 3], 0.0);
            let mut copy = simulator.nudge(&source, Millis(2));
            copy.iter_mut().for_each(|press| press.at += Millis(round as i32 % 4));
            let [source, copy] = [source, copy].map(|presses| simulator.successes(presses));
            assert!(simulator.is_caught(&source, &copy), "round {round}");
        }
    }
}

#[test]
fn a_copy_with_every_press_moved_a_little_is_mostly_caught() {
    let mut simulator = Simulator::new(&chart(60, 4));
    let mut is_caught = || {
        let source = simulator.presses(15.0, 0.0);
        let mut copy = source.clone();
        copy.iter_mut()
            .for_each(|press| press.at += Millis((3.0 * simulator.uniform()) as i32 - 1));
        let [source, copy] = [source, copy].map(|presses| simulator.successes(presses));
        simulator.is_caught(&source, &copy)
    };
    assert!((0..200).filter(|_| is_caught()).count() >= 195);
}

/// Servers have stored runs under these, so a change here hides every earlier run from its copies.
#[test]
fn a_runs_keys_stay_what_they_were() {
    let success = |index: u32| Success {
        at: Millis::ZERO,
        target: 1000 * index,
        chord: index,
        timing: Millis((index * index % 41) as i32),
    };
    let successes: Vec<_> = (0..100).map(success).collect();
    let keys = Signature::of(&successes, CourseId([7; 16]), Secret::new("a secret")).keys;
    assert_eq!(
        keys,
        [
            -4066471091150654394,
            -4066471091603446140,
            -4066471092694114267,
            -4066471089157245627,
            -4066471090243702373,
            -4066471091328899368
        ]
    );
}
