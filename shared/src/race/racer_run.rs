//! One racer's run, as the room judges it from their batches.

use super::Sightings;
use super::bots::Plan;
use super::limits::{CLOCK_ALLOWANCE, FEWEST_SIGHTINGS};
use super::roster::Seat;
use crate::copying::Sighting;
use crate::protocol::limits::{BATCH_ITEMS, RACE_WINDOW};
use crate::protocol::{
    ApiError, Batch, ErrorCode, League, OwnChart, Player, Racer, RacerStatus, RatingChange,
};
use crate::run::{Course, Judge, Judgment, Move, MoveError, Rate, Standing};
use crate::{Millis, Timestamp};

/// One racer's judge, and how far their batches have come.
#[derive(Clone, Debug)]
pub(super) struct RacerRun {
    pub(super) player: Player,
    pub(super) status: RacerStatus,
    /// The number of the last batch judged.
    pub(super) acked: u32,
    /// When the room last took a batch from them, or they gave up.
    pub(super) active_at: Timestamp,
    pub(super) rating: Option<RatingChange>,
    /// The most real time that their course can take.
    pub(super) longest: Millis,
    chart: Option<OwnChart>,
    /// Set for a bot that the room runs, which sends no batches.
    plan: Option<Plan>,
    judge: Judge,
    /// Turns the race's clock, which is real time, into the run time that moves are in.
    rate: Rate,
    /// A person's successes that the caller has not taken to store yet, and how many it has taken.
    sightings: Vec<Sighting>,
    handed_on: usize,
}

impl RacerRun {
    /// `course` is the one that they play: `chart`, if they have one of their own.
    pub(super) fn new(
        seat: &Seat,
        course: &Course,
        chart: Option<OwnChart>,
        now: Timestamp,
    ) -> Self {
        let rate = course.modifiers().rate();
        Self {
            player: seat.player.clone(),
            status: RacerStatus::Playing,
            acked: 0,
            active_at: now,
            rating: None,
            longest: rate.to_real_time(course.longest_run()),
            chart,
            plan: seat.bot.map(|strength| Plan::new(seat.player.id, strength, course, now)),
            judge: Judge::new(course, Rate::NORMAL),
            rate,
            sightings: Vec::new(),
            handed_on: 0,
        }
    }

    pub(super) fn is_playing(&self) -> bool {
        self.status == RacerStatus::Playing
    }

    pub(super) fn is_bot(&self) -> bool {
        self.plan.is_some()
    }

    /// Makes a bot's moves up to `race_time`.
    pub(super) fn play_plan(
        &mut self,
        race_time: Millis,
        now: Timestamp,
        report: impl FnMut(Judgment),
    ) {
        let Some(plan) = &mut self.plan else { return };
        self.active_at = now;
        match plan.play(&mut self.judge, self.rate.to_run_time(race_time), report) {
            Ok(()) if self.judge.is_over() => self.status = RacerStatus::Finished,
            Ok(()) => {}
            Err(_) => self.retire(),
        }
    }

    pub(super) fn standing(&self) -> Standing {
        self.judge.standing()
    }

    /// Greater is better. Leaving loses to any score, and of those who left the last to go wins.
    pub(super) fn rank_key(&self) -> (bool, i64) {
        match self.status {
            RacerStatus::Left => (false, self.active_at.0),
            _ => (true, self.standing().score.into()),
        }
    }

    pub(super) fn view(&self, place: u8) -> Racer {
        let (player, standing) = (self.player.clone(), self.standing());
        Racer {
            player,
            standing,
            status: self.status,
            place,
            rating: self.rating,
            chart: self.chart,
        }
    }

    /// Ends an unfinished run where it stands.
    pub(super) fn retire(&mut self) {
        if self.is_playing() {
            self.status = RacerStatus::Left;
        }
    }

    /// Refuses what can be refused before any move is judged, so that the racer may send it again.
    pub(super) fn check(&self, batch: &Batch, race_time: Millis) -> Result<(), ApiError> {
        let (number, expected) = (batch.number, self.acked + 1);
        if number != expected {
            let message = format!("batch {number} came before batch {expected}");
            return Err(ApiError::new(ErrorCode::BadMoves, message));
        }
        if batch.moves.len().max(batch.judgments.len()) > BATCH_ITEMS {
            let message = format!("a batch has at most {BATCH_ITEMS} moves and as many judgments");
            return Err(ApiError::new(ErrorCode::TooLarge, message));
        }
        let mut reached = self.judge.reached();
        for next in &batch.moves {
            if next.at < reached {
                let error = MoveError::Backwards { at: next.at, reached };
                return Err(ApiError::new(ErrorCode::BadMoves, error));
            }
            reached = next.at;
        }
        // Every time past the end of the run means the same as the end.
        let latest = self.rate.to_run_time(race_time + CLOCK_ALLOWANCE);
        if reached.max(batch.until) > latest && !self.would_end_by(latest, batch) {
            let message = format!("batch {number} is ahead of the race's clock");
            return Err(ApiError::new(ErrorCode::TooFast, message));
        }
        Ok(())
    }

    /// Whether a batch comes so long after its moves that they could have been worked out at leisure.
    /// That gains nothing in a song, whose notes are no secret.
    pub(super) fn is_overdue(&self, batch: &Batch, race_time: Millis) -> bool {
        let is_late = |first: &Move| self.rate.to_real_time(first.at) + RACE_WINDOW < race_time;
        self.judge.state().mode().has_secret_course() && batch.moves.first().is_some_and(is_late)
    }

    /// Whether the run is over by `time`. Its moves can decide that, so they are tried on a copy of the judge.
    fn would_end_by(&self, time: Millis, batch: &Batch) -> bool {
        let mut judge = self.judge.clone();
        let mut in_time = batch.moves.iter().take_while(|next| next.at <= time);
        let is_sound = in_time.all(|&next| judge.apply(next, |_| {}).is_ok());
        judge.advance(time, |_| {});
        is_sound && judge.is_over()
    }

    /// Judges a checked batch. After an error the judge is part of the way through it.
    pub(super) fn judge(
        &mut self,
        batch: &Batch,
        race_time: Millis,
    ) -> Result<Vec<Judgment>, MoveError> {
        let mut judgments = Vec::with_capacity(batch.judgments.len());
        let is_person = self.player.league == League::People;
        for &next in &batch.moves {
            self.judge.apply(next, |judgment| {
                if is_person && judgment.is_success() {
                    self.sightings.push(Sighting { at: next.at, seen_at: race_time });
                }
                judgments.push(judgment);
            })?;
        }
        self.judge.advance(batch.until, |judgment| judgments.push(judgment));
        self.acked = batch.number;
        if self.judge.is_over() {
            let is_inhuman = is_person && self.judge.state().is_inhuman();
            self.status = if is_inhuman { RacerStatus::Left } else { RacerStatus::Finished };
        }
        Ok(judgments)
    }

    /// The successes since the last time, once they are half as many as all before. So a long run
    /// takes a dozen writes, and two thirds of it are on record whenever the room is lost.
    pub(super) fn take_sightings(&mut self, starts_at: Timestamp) -> Option<Sightings> {
        if self.sightings.len() < FEWEST_SIGHTINGS.max(self.handed_on / 2) {
            return None;
        }
        let (player, first) = (self.player.id, self.handed_on as u32);
        self.handed_on += self.sightings.len();
        Some(Sightings { player, starts_at, first, successes: std::mem::take(&mut self.sightings) })
    }
}
