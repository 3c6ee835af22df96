//! A ranked run's dealings with the server, from its ticket to its submission.

use pulsegrid_shared::protocol::{Submission, Ticket};
use pulsegrid_shared::run::{Checkpoint, Play, Recorder};

use super::{Session, persist};
use crate::platform::task;

/// More tries than this would come too late to count.
const CHECKPOINT_TRIES: usize = 8;

#[derive(Clone)]
pub(crate) struct Entrant {
    pub(crate) session: Session,
    pub(crate) ticket: Ticket,
    /// The latest checkpoint that has been sent off.
    vouched: Option<Checkpoint>,
}

impl Entrant {
    pub(crate) fn new(session: Session, ticket: Ticket) -> Self {
        Self { session, ticket, vouched: None }
    }

    /// Sends off any checkpoints that the run has reached since the last call.
    pub(crate) fn vouch_for(&mut self, run: &Recorder) {
        let sent = self.vouched.map_or(0, |last| usize::from(last.index) + 1);
        for &checkpoint in run.checkpoints().iter().skip(sent) {
            self.vouched = Some(checkpoint);
            task::detach(self.deliver_checkpoint());
        }
    }

    /// Ends once the server has the latest checkpoint, which must not be overtaken by the run.
    pub(crate) fn deliver_checkpoint(&self) -> impl Future<Output = ()> + use<> {
        let (api, ticket, checkpoint) = (self.session.api.clone(), self.ticket.id, self.vouched);
        async move {
            if let Some(checkpoint) = checkpoint {
                // The verdict tells the player if one never arrived.
                persist(CHECKPOINT_TRIES, || api.checkpoint(ticket, checkpoint)).await.ok();
            }
        }
    }

    pub(crate) fn submission(&self, play: &Play, claimed_score: u32) -> Submission {
        let Ticket { id, summary, .. } = &self.ticket;
        Submission { ticket: *id, course_id: summary.id, claimed_score, play: play.clone() }
    }
}
