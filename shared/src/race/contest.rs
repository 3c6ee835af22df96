//! One race: its racers, their order, and how long it waits for them.

use super::limits::{COUNTDOWN, FINISH_GRACE};
use super::roster::Roster;
use super::runner::Runner;
use crate::protocol::{League, Player, RaceResult, Racer, RacerStatus};
use crate::run::Course;
use crate::{PlayerId, RaceId, Timestamp};

#[derive(Clone, Debug)]
pub(super) struct Contest {
    pub(super) starts_at: Timestamp,
    pub(super) runners: Box<[Runner]>,
    /// Set once its result is stored.
    pub(super) id: Option<RaceId>,
    deadline: Timestamp,
    /// Whether anyone ended their run themselves, by finishing it or by giving it up.
    is_decided: bool,
}

impl Contest {
    pub(super) fn new(
        players: impl Iterator<Item = Player>,
        course: &Course,
        now: Timestamp,
    ) -> Self {
        let starts_at = now + COUNTDOWN;
        Self {
            starts_at,
            runners: players.map(|player| Runner::new(player, course, now)).collect(),
            id: None,
            deadline: starts_at + course.content().longest_run() + FINISH_GRACE,
            is_decided: false,
        }
    }

    pub(super) fn runner(&self, player: PlayerId) -> Option<&Runner> {
        self.runners.iter().find(|runner| runner.player.id == player)
    }

    pub(super) fn runner_mut(&mut self, player: PlayerId) -> Option<&mut Runner> {
        self.runners.iter_mut().find(|runner| runner.player.id == player)
    }

    pub(super) fn playing(&self) -> usize {
        self.runners.iter().filter(|runner| runner.is_playing()).count()
    }

    /// Notes that a racer's own doing has ended their run.
    pub(super) fn decide(&mut self) {
        self.is_decided = true;
    }

    /// Says whether the player was still racing.
    pub(super) fn give_up(&mut self, player: PlayerId, now: Timestamp) -> bool {
        let Some(runner) = self.runner_mut(player).filter(|runner| runner.is_playing()) else {
            return false;
        };
        runner.retire();
        runner.active_at = now;
        self.decide();
        true
    }

    /// Stops waiting once time is up, or once those who finished have waited their share for racers
    /// who are all long gone. Until somebody finishes, no absence ends anyone's race.
    pub(super) fn expire(&mut self, roster: &Roster, now: Timestamp) {
        let finished = self.runners.iter().filter(|runner| runner.status == RacerStatus::Finished);
        let last_finish = finished.map(|runner| runner.active_at).max();
        let is_gone = |runner: &Runner| {
            let kept_until = roster.find(runner.player.id).and_then(|seat| seat.kept_until);
            kept_until.is_some_and(|until| now >= until)
        };
        if now >= self.deadline
            || last_finish.is_some_and(|at| now >= at + FINISH_GRACE)
                && self.runners.iter().filter(|runner| runner.is_playing()).all(is_gone)
        {
            self.runners.iter_mut().for_each(Runner::retire);
        }
    }

    /// If all merely fell silent, the fault is likelier the server's line than theirs.
    pub(super) fn can_be_rated(&self) -> bool {
        self.is_decided && self.runners.iter().all(|runner| runner.player.league == League::People)
    }

    pub(super) fn record(&mut self, result: &RaceResult) {
        self.id = Some(result.id);
        for placing in &result.places {
            if let Some(runner) = self.runner_mut(placing.player.id) {
                runner.rating = placing.rating;
            }
        }
    }

    /// Best first.
    pub(super) fn racers(&self) -> Vec<Racer> {
        let racer = |runner: &Runner| {
            let ahead = self.runners.iter().filter(|other| other.merit() > runner.merit());
            runner.view(ahead.count() as u8 + 1)
        };
        let mut racers: Vec<_> = self.runners.iter().map(racer).collect();
        racers.sort_by_key(|racer| racer.place);
        racers
    }
}
