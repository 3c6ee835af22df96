//! One race: its racers, their order, and how long it waits for them.

use super::limits::{COUNTDOWN, FINISH_GRACE};
use super::racer_run::RacerRun;
use super::roster::Roster;
use crate::protocol::{League, Player, RaceResult, Racer, RacerStatus};
use crate::run::Course;
use crate::{PlayerId, RaceId, Timestamp};

/// A race that is under way or has just ended.
#[derive(Clone, Debug)]
pub(super) struct Race {
    pub(super) starts_at: Timestamp,
    pub(super) runs: Box<[RacerRun]>,
    /// Set once its result is stored.
    pub(super) id: Option<RaceId>,
    deadline: Timestamp,
    /// Whether any racer finished or gave up, as opposed to timing out.
    is_decided: bool,
}

impl Race {
    pub(super) fn new(
        players: impl Iterator<Item = Player>,
        course: &Course,
        now: Timestamp,
    ) -> Self {
        let starts_at = now + COUNTDOWN;
        let longest = course.modifiers().rate().to_real_time(course.longest_run());
        Self {
            starts_at,
            runs: players.map(|player| RacerRun::new(player, course, now)).collect(),
            id: None,
            deadline: starts_at + longest + FINISH_GRACE,
            is_decided: false,
        }
    }

    pub(super) fn run(&self, player: PlayerId) -> Option<&RacerRun> {
        self.runs.iter().find(|run| run.player.id == player)
    }

    pub(super) fn run_mut(&mut self, player: PlayerId) -> Option<&mut RacerRun> {
        self.runs.iter_mut().find(|run| run.player.id == player)
    }

    pub(super) fn playing(&self) -> usize {
        self.runs.iter().filter(|run| run.is_playing()).count()
    }

    /// Notes that a racer has finished or given up.
    pub(super) fn decide(&mut self) {
        self.is_decided = true;
    }

    /// Says whether the player was still racing.
    pub(super) fn give_up(&mut self, player: PlayerId, now: Timestamp) -> bool {
        let Some(run) = self.run_mut(player).filter(|run| run.is_playing()) else {
            return false;
        };
        run.retire();
        run.active_at = now;
        self.decide();
        true
    }

    /// Ends the race at its deadline. It ends sooner if somebody finished a while ago and everyone
    /// still playing has long been disconnected. Until somebody finishes, a disconnection ends nothing.
    pub(super) fn expire(&mut self, roster: &Roster, now: Timestamp) {
        let finished = self.runs.iter().filter(|run| run.status == RacerStatus::Finished);
        let last_finish = finished.map(|run| run.active_at).max();
        let is_gone = |run: &RacerRun| {
            let kept_until = roster.find(run.player.id).and_then(|seat| seat.kept_until);
            kept_until.is_some_and(|until| now >= until)
        };
        if now >= self.deadline
            || last_finish.is_some_and(|at| now >= at + FINISH_GRACE)
                && self.runs.iter().filter(|run| run.is_playing()).all(is_gone)
        {
            self.runs.iter_mut().for_each(RacerRun::retire);
        }
    }

    /// A race in which everyone timed out is not rated: the server's connection is the likely cause.
    pub(super) fn can_be_rated(&self) -> bool {
        self.is_decided && self.runs.iter().all(|run| run.player.league == League::People)
    }

    pub(super) fn record(&mut self, result: &RaceResult) {
        self.id = Some(result.id);
        for placing in &result.places {
            if let Some(run) = self.run_mut(placing.player.id) {
                run.rating = placing.rating;
            }
        }
    }

    /// Best first.
    pub(super) fn racers(&self) -> Vec<Racer> {
        let racer = |run: &RacerRun| {
            let ahead = self.runs.iter().filter(|other| other.rank_key() > run.rank_key());
            run.view(ahead.count() as u8 + 1)
        };
        let mut racers: Vec<_> = self.runs.iter().map(racer).collect();
        racers.sort_by_key(|racer| racer.place);
        racers
    }
}
