//! Judges a live run and writes down exactly what was judged.

use super::{Action, Aid, Checkpoint, Course, Judge, Judgment, Move, Outcome, Play, Rate, Replay};
use crate::Millis;

/// Room for eight minutes of the densest chart is made at the start, so that a press allocates nothing.
const RESERVED_MOVES: usize = 16_384;

/// A run in progress. Whatever it is fed, its replay verifies to the score that it showed.
#[derive(Clone, Debug)]
pub struct Recorder {
    course: Course,
    judge: Judge,
    play: Play,
}

impl Recorder {
    pub fn new(course: Course, rate: Rate) -> Self {
        let play = Play { rate, moves: Vec::with_capacity(RESERVED_MOVES), ..Play::default() };
        Self { judge: Judge::new(&course, rate), course, play }
    }

    /// Judges and records an action. One stamped before time that is already judged counts from
    /// that time instead; one that the rules refuse, or that comes after the end, is left out.
    pub fn act(&mut self, at: Millis, action: Action, mut report: impl FnMut(Judgment)) {
        self.judge.advance(at, &mut report);
        let next = Move { at: self.judge.reached(), action };
        if !self.judge.is_over() && self.judge.apply(next, report).is_ok() {
            self.play.moves.push(next);
        }
    }

    pub fn advance(&mut self, now: Millis, report: impl FnMut(Judgment)) {
        self.judge.advance(now, report);
    }

    pub fn note_aid(&mut self, aid: Aid) {
        self.play.aids.insert(aid);
    }

    pub fn course(&self) -> &Course {
        &self.course
    }

    pub fn judge(&self) -> &Judge {
        &self.judge
    }

    /// One for each stage ended so far. A ranked run sends each as soon as it appears.
    pub fn checkpoints(&self) -> &[Checkpoint] {
        self.judge.checkpoints()
    }

    /// What has been recorded so far.
    pub fn play(&self) -> &Play {
        &self.play
    }

    /// Lets the rest of the course pass with no more moves.
    pub fn finish(&mut self, report: impl FnMut(Judgment)) -> (Replay, Outcome) {
        let outcome = self.judge.finish(report);
        (Replay { course: self.course.clone(), play: self.play.clone() }, outcome)
    }
}
