//! One race: its racers, their order, and how long it waits for them.

use super::limits::{COUNTDOWN, FINISH_GRACE};
use super::racer_run::RacerRun;
use super::roster::Roster;
use crate::protocol::{CourseSummary, League, RaceResult, Racer, RacerStatus};
use crate::{PlayerId, RaceId, Timestamp};

/// A race that is under way or has just ended.
#[derive(Clone, Debug)]
pub(super) struct Race {
    /// The room's course. A racer may have played another chart of it.
    pub(super) course: CourseSummary,
    pub(super) starts_at: Timestamp,
    pub(super) runs: Box<[RacerRun]>,
    /// Set once its result is stored.
    pub(super) id: Option<RaceId>,
    deadline: Timestamp,
    /// Whether any racer finished or gave up, as opposed to timing out.
    is_decided: bool,
}

impl Race {
    pub(super) fn new(runs: Box<[RacerRun]>, course: CourseSummary, now: Timestamp) -> Self {
        let starts_at = now + COUNTDOWN;
        let longest = runs.iter().map(|run| run.longest).max().unwrap_or_default();
        Self {
            course,
            starts_at,
            runs,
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

    /// Whether anyone but the room's bots is still playing.
    pub(super) fn is_on(&self) -> bool {
        self.runs.iter().any(|run| run.is_playing() && !run.is_bot())
    }

    /// Plays the bots' remaining moves at once, so that nobody waits for them.
    pub(super) fn finish_bots(&mut self, now: Timestamp) {
        let end = self.deadline.since(self.starts_at);
        for run in self.runs.iter_mut().filter(|run| run.is_playing()) {
            run.play_plan(end, now, |_| {});
            run.retire();
        }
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
                && self.runs.iter().filter(|run| run.is_playing() && !run.is_bot()).all(is_gone)
        {
            self.runs.iter_mut().filter(|run| !run.is_bot()).for_each(RacerRun::retire);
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
