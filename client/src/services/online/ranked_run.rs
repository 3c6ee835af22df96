//! A ranked run's dealings with the server, from its ticket to its submission.

use pulsegrid_shared::protocol::limits::{CHECKPOINT_WINDOW, RACE_WINDOW};
use pulsegrid_shared::protocol::{Submission, Ticket};
use pulsegrid_shared::run::{Play, Recorder};

use super::checkpoints::Checkpoints;
use super::{Counting, Session};
use crate::platform::Moment;

/// A run that has a ticket.
#[derive(Clone)]
pub(crate) struct RankedRun {
    pub(crate) session: Session,
    pub(crate) ticket: Ticket,
    pub(super) checkpoints: Checkpoints,
}

impl RankedRun {
    pub(crate) fn new(session: Session, ticket: Ticket) -> Self {
        Self { session, ticket, checkpoints: Checkpoints::new(CHECKPOINT_WINDOW) }
    }

    pub(crate) fn in_race(session: Session, ticket: Ticket) -> Self {
        Self { session, ticket, checkpoints: Checkpoints::new(RACE_WINDOW) }
    }

    /// Sends off any checkpoints that the run has reached since the last call.
    pub(crate) fn send_checkpoints(&mut self, run: &Recorder) {
        self.checkpoints.send_new(run.checkpoints(), &self.session.api, self.ticket.id);
    }

    /// Ends once the server has the checkpoints that can still count, which the run must not overtake.
    pub(crate) async fn deliver_checkpoints(&self) {
        self.checkpoints.wait_for_all().await;
    }

    /// Whether the boards that are done count so far.
    pub(crate) fn counting(&self, now: Moment) -> Counting {
        self.checkpoints.counting(now)
    }

    pub(crate) fn submission(&self, play: &Play, claimed_score: u32) -> Submission {
        let Ticket { id, summary, .. } = &self.ticket;
        Submission { ticket: *id, course_id: summary.id, claimed_score, play: play.clone() }
    }
}
