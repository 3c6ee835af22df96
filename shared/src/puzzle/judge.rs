//! Takes a run through its boards, turning moves and the passing of time into judgments.

use std::sync::Arc;

use super::pace::Pace;
use super::{Action, Attempt, Board, BoardSet, Hint, Judgment, NodeId, Tally, Timing, Version};
use crate::Millis;
use crate::run::{MoveError, Standing};

/// From one board's completion until the next appears: time for the completion to play out.
pub const PAUSE: Millis = Millis(1600);

/// No hand draws a whole pattern at 40 edges a second. This is counted from when the board appears,
/// so no burst, dropped frame or late stamp can fall foul of it.
const LEAST_MS_PER_EDGE: i32 = 25;

/// The state of one run of a set of boards. Drive it through [`crate::run::Judge`].
#[derive(Clone, Debug)]
pub struct Judge {
    set: Arc<BoardSet>,
    version: Version,
    index: usize,
    attempt: Attempt,
    is_over: bool,
    last_completion: Millis,
    score: u32,
    combo: u32,
    tally: Tally,
    pace: Pace,
}

impl Judge {
    pub(crate) fn new(set: Arc<BoardSet>, version: Version) -> Self {
        Self {
            attempt: open(&set, version, 0, Millis::ZERO, None),
            set,
            version,
            index: 0,
            is_over: false,
            last_completion: Millis::ZERO,
            score: 0,
            combo: 0,
            tally: Tally::default(),
            pace: Pace::default(),
        }
    }

    pub fn set(&self) -> &BoardSet {
        &self.set
    }

    /// Whether its rules let a board be restarted.
    pub fn may_restart(&self) -> bool {
        self.version != Version::First
    }

    /// The board to show. A completed one stays until the next appears.
    pub fn board(&self) -> &Board {
        &self.set.boards()[self.index]
    }

    /// The place of that board in the set, from 0.
    pub fn index(&self) -> usize {
        self.index
    }

    /// What has been drawn on that board.
    pub fn attempt(&self) -> &Attempt {
        &self.attempt
    }

    /// The edge that finishes the board in the fewest strokes from here and why, while it is in play.
    pub fn hint(&self) -> Option<Hint> {
        self.attempt.hint(self.board()).filter(|_| !self.is_over)
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    pub(crate) fn standing(&self) -> Standing {
        let edges = |boards: &[Board]| boards.iter().map(|b| b.edges().len()).sum::<usize>();
        let made = edges(&self.set.boards()[..self.index]) + self.attempt.pattern_edges_made();
        let progress = (1000 * made / edges(self.set.boards())) as u16;
        Standing { score: self.score, combo: self.combo, progress }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.is_over
    }

    /// Whether the completed boards were drawn faster than a hand can.
    pub(crate) fn is_inhuman(&self) -> bool {
        self.pace.is_inhuman()
    }

    /// Only completed boards score, and a player may give up at any time after the last of them.
    pub(crate) fn time_needed(&self) -> Millis {
        self.last_completion
    }

    /// Brings on the next board and the deadline. Both are timed from moves, never from `now`, so
    /// the result does not depend on how time was divided between calls.
    pub(crate) fn advance(&mut self, now: Millis, report: &mut impl FnMut(Judgment)) {
        if self.is_over {
            return;
        }
        if let Some(completed) = self.attempt.completed_at() {
            if now < completed + PAUSE {
                return;
            }
            self.index += 1;
            self.attempt = open(
                &self.set,
                self.version,
                self.index,
                completed + PAUSE,
                Some(&mut self.attempt),
            );
        }
        self.tally.timed_out = self.attempt.deadline().is_some_and(|deadline| deadline < now);
        // An untimed run is given up by advancing to `Millis::MAX`.
        self.is_over = self.tally.timed_out || now == Millis::MAX;
        if self.is_over {
            self.attempt.end();
        }
        if self.tally.timed_out {
            report(Judgment::TimeOut { board: self.index as u8, level: self.board().level() });
        }
    }

    /// The caller has advanced the judge to `at`. An error leaves the state as it was.
    pub(crate) fn apply(
        &mut self,
        at: Millis,
        action: Action,
        report: &mut impl FnMut(Judgment),
    ) -> Result<(), MoveError> {
        if self.is_over || at < self.attempt.appeared() || self.attempt.completed_at().is_some() {
            return Ok(());
        }
        match action {
            Action::Begin(node) | Action::Extend(node)
                if node.index() >= self.board().nodes().len() =>
            {
                return Err(MoveError::UnknownNode { at, node: node.0 });
            }
            Action::Begin(node) => self.attempt.begin(node),
            Action::Extend(node) => self.extend(at, node, report)?,
            Action::End => self.attempt.end(),
            Action::Undo => self.undo(report),
            Action::Restart if !self.may_restart() => return Err(MoveError::NoRestart { at }),
            Action::Restart => self.restart(at, report),
        }
        Ok(())
    }

    fn extend(
        &mut self,
        at: Millis,
        to: NodeId,
        report: &mut impl FnMut(Judgment),
    ) -> Result<(), MoveError> {
        let board = &self.set.boards()[self.index];
        let from = self.attempt.head().ok_or(MoveError::NoStroke { at })?;
        let completes = self.attempt.lacks_only(from, to);
        let least_time = Millis(LEAST_MS_PER_EDGE * board.edges().len() as i32);
        if completes && at - self.attempt.appeared() < least_time {
            return Err(MoveError::TooFast { at });
        }
        let judgment = self.attempt.extend(board, at, from, to);
        self.combo = if matches!(judgment, Judgment::Connect { .. }) { self.combo + 1 } else { 0 };
        self.tally.max_combo = self.tally.max_combo.max(self.combo);
        self.tally.extras += u32::from(matches!(judgment, Judgment::Extra { .. }));
        self.tally.refusals += u32::from(matches!(judgment, Judgment::Refuse { .. }));
        report(judgment);
        if completes {
            self.complete(at, report);
        }
        Ok(())
    }

    fn undo(&mut self, report: &mut impl FnMut(Judgment)) {
        let Some(undone) = self.attempt.undo() else { return };
        // Otherwise one edge, drawn again and again, would build a combo.
        self.combo = self.combo.saturating_sub(1);
        if undone.loses_par {
            (self.combo, self.tally.costly_undos) = (0, self.tally.costly_undos + 1);
        }
        self.tally.undos += 1;
        report(Judgment::Undo { from: undone.from, to: undone.to, is_mistake: undone.loses_par });
    }

    fn restart(&mut self, at: Millis, report: &mut impl FnMut(Judgment)) {
        self.combo = self.combo.saturating_sub(self.attempt.made().len() as u32);
        if self.attempt.restart(&self.set.boards()[self.index], at) {
            self.tally.restarts += 1;
            report(Judgment::Restart { board: self.index as u8 });
        }
    }

    fn complete(&mut self, at: Millis, report: &mut impl FnMut(Judgment)) {
        let board = &self.set.boards()[self.index];
        let points = self.attempt.complete(board, at);
        self.score += points.total();
        self.last_completion = at;
        self.pace.count(&self.attempt, at);
        self.is_over = self.index + 1 == self.set.boards().len();
        self.tally.completed += 1;
        self.tally.highest_level = Some(board.level());
        self.tally.at_par += u32::from(points.par > 0);
        if points.par == 0 && self.version != Version::First {
            self.tally.over_par |= 1_u32.unbounded_shl(self.index as u32);
        }
        self.tally.clean += u32::from(points.clean > 0);
        report(Judgment::Complete { board: self.index as u8, level: board.level(), points });
    }
}

fn open(
    set: &BoardSet,
    version: Version,
    index: usize,
    at: Millis,
    before: Option<&mut Attempt>,
) -> Attempt {
    let board = &set.boards()[index];
    Attempt::new(
        board,
        version,
        at,
        (set.timing() == Timing::Timed).then(|| at + board.time_limit()),
        before,
    )
}
