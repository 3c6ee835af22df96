//! Goes through the outbox every so often, for as long as the game is open.

use pulsegrid_shared::Millis;

use super::outbox::{Outbox, RetryResult};
use crate::platform::Moment;
use crate::platform::task::Task;

/// The rest between two rounds.
const REST: Millis = Millis(15_000);

pub(super) struct Retrier {
    pub(super) outbox: Outbox,
    round: Option<Task<RetryResult>>,
    pub(super) due: Moment,
    was_posting: bool,
    /// As of the last round.
    pub(super) waiting: usize,
    pub(super) problems: Vec<String>,
}

impl Retrier {
    pub(super) fn new(outbox: Outbox) -> Self {
        let due = Moment(i64::MIN);
        Self { outbox, round: None, due, was_posting: false, waiting: 0, problems: Vec::new() }
    }

    /// Has the next round start as soon as it can.
    pub(super) fn hurry(&mut self) {
        self.due = Moment(i64::MIN);
    }

    /// A new problem is added to `notices`.
    pub(super) fn update(&mut self, now: Moment, notices: &mut Vec<String>) {
        let is_posting = self.outbox.is_posting();
        if std::mem::replace(&mut self.was_posting, is_posting) && !is_posting {
            self.hurry();
        }
        if self.round.is_none() && now >= self.due {
            (self.round, self.due) = (Some(Task::spawn(self.outbox.clone().drain())), now + REST);
        }
        let Some(round) = self.round.as_mut().and_then(Task::poll) else { return };
        notices.extend(round.problems.iter().filter(|new| !self.problems.contains(new)).cloned());
        (self.round, self.waiting, self.problems) = (None, round.still_waiting, round.problems);
    }
}
