//! Whole races over a network that delays, repeats and drops, reproducible from a seed.

use std::collections::VecDeque;

use super::*;
use crate::rng::Rng;
use crate::run::{Judgment, Play};

const STEP: Millis = Millis(100);
/// After this many steps nobody drops or leaves, so the race must end well before its time-out.
const STORMY_STEPS: u32 = 150;
/// Joins as the race starts and never drops, so it must hear every judgment exactly once.
const WATCHER: u8 = 9;

struct Client {
    number: u8,
    play: Play,
    batches: Vec<Batch>,
    sent: usize,
    in_flight: VecDeque<Batch>,
    connected: bool,
    left: bool,
}

impl Client {
    fn new(number: u8, course: &Course, rng: &mut Rng) -> Self {
        let skill = Skill::per_mille(rng.below(1001) as u16);
        let moves = course.autoplay(skill, Seed(rng.below(1000)));
        let batches = batches(course, &moves);
        let play = Play { moves, ..Play::default() };
        let in_flight = VecDeque::new();
        Self { number, play, batches, sent: 0, in_flight, connected: true, left: false }
    }

    fn step(&mut self, bench: &mut Bench, step: u32, rng: &mut Rng, fault: fn(&mut Batch)) {
        let (own, stormy) = (id(self.number), step < STORMY_STEPS);
        if !self.connected {
            if !self.left && (!stormy || rng.chance(60)) {
                self.resume(bench);
            }
            return;
        }
        if stormy && rng.chance(20) {
            (self.connected, self.left) = (false, rng.chance(80));
            self.in_flight.clear();
            return bench.accept(if self.left { Event::Left } else { Event::Disconnected }(own));
        }
        let played = self.batches.len().min(step as usize);
        self.in_flight.extend(self.batches[self.sent..played].iter().cloned());
        self.sent = played;
        if played > 0 && rng.chance(100) {
            self.in_flight.push_back(self.batches[rng.below(played as u32) as usize].clone());
        }
        for _ in 0..rng.below(6) {
            let Some(mut batch) = self.in_flight.pop_front() else { break };
            fault(&mut batch);
            bench.accept(Event::Batch(own, batch));
        }
    }

    fn resume(&mut self, bench: &mut Bench) {
        let earlier = bench.mail.len();
        bench.accept(Event::Connected(player(self.number)));
        let ServerMessage::Welcome { acked, .. } = bench.mail[earlier].message else {
            panic!("no welcome");
        };
        (self.sent, self.connected) = (acked as usize, true);
    }

    fn heard_by_watcher(&self, bench: &Bench) -> Vec<Judgment> {
        let heard = bench.mail.iter().filter(|delivery| delivery.to == id(WATCHER));
        let own = heard.flat_map(|delivery| match &delivery.message {
            ServerMessage::Progress { player, judgments, .. } if *player == id(self.number) => {
                &judgments[..]
            }
            _ => &[],
        });
        own.copied().collect()
    }
}

/// Runs one race, with `fault` applied to every batch on its way, and names a rule that it broke.
fn simulate(seed: u32, fault: fn(&mut Batch)) -> Result<(), &'static str> {
    let mut rng = Rng::new(Seed(seed), "race simulation");
    let racers = rng.between(2..=7) as u8;
    let mut bench = Bench::racing(racers);
    let course = bench.room.course().clone();
    let mut clients: Vec<_> = (1..=racers).map(|n| Client::new(n, &course, &mut rng)).collect();
    bench.accept(Event::Connected(player(WATCHER)));
    for step in 1..=2 * STORMY_STEPS {
        bench.wait(STEP);
        for client in &mut clients {
            client.step(&mut bench, step, &mut rng, fault);
        }
    }
    let result = bench.view(WATCHER);
    let require = |holds: bool, broken| if holds { Ok(()) } else { Err(broken) };
    require(result.phase == Phase::Lobby, "the race did not end")?;
    for client in clients.iter().filter(|client| !client.left) {
        let racer = result.racers.iter().find(|racer| racer.player.id == id(client.number));
        let (racer, replayed) = (racer.unwrap(), client.play.verify(&course).unwrap());
        require(racer.status == RacerStatus::Finished, "a racer did not finish")?;
        require(racer.standing.score == replayed.score, "a score differs from its replay's")?;
        require(bench.view(client.number) == result, "members see different results")?;
        let made = client.batches.iter().flat_map(|batch| &batch.judgments);
        require(made.eq(&client.heard_by_watcher(&bench)), "judgments were lost or repeated")?;
    }
    let is_correction = |d: &Delivery| matches!(d.message, ServerMessage::Correction { .. });
    require(!bench.mail.iter().any(is_correction), "an honest batch was corrected")
}

#[test]
fn drops_delays_and_duplicates_never_change_a_result() {
    for seed in 0..300 {
        assert_eq!(simulate(seed, |_| {}), Ok(()), "seed {seed}");
    }
}

#[test]
fn the_simulation_notices_lost_moves() {
    let lose_some = |batch: &mut Batch| batch.moves.retain(|_| !(30..40).contains(&batch.number));
    assert_eq!(simulate(0, lose_some), Err("a score differs from its replay's"));
}
