//! A ranked run's dealings with the server, from its ticket to its submission.

use futures_util::future::join_all;
use pulsegrid_shared::Millis;
use pulsegrid_shared::protocol::limits::{CHECKPOINT_WINDOW, RACE_WINDOW};
use pulsegrid_shared::protocol::{Submission, Ticket};
use pulsegrid_shared::run::{Checkpoint, Play, Recorder};

use super::Session;
use crate::platform::{Moment, task};

const TRY_AGAIN: Millis = Millis(1000);

#[derive(Clone)]
pub(crate) struct Entrant {
    pub(crate) session: Session,
    pub(crate) ticket: Ticket,
    /// How late a checkpoint may be and still count.
    window: Millis,
    /// The checkpoints that have been sent off, each with the end of its window.
    vouched: Vec<(Checkpoint, Moment)>,
}

impl Entrant {
    pub(crate) fn new(session: Session, ticket: Ticket) -> Self {
        Self { session, ticket, window: CHECKPOINT_WINDOW, vouched: Vec::new() }
    }

    pub(crate) fn in_race(session: Session, ticket: Ticket) -> Self {
        Self { window: RACE_WINDOW, ..Self::new(session, ticket) }
    }

    /// Sends off any checkpoints that the run has reached since the last call.
    pub(crate) fn vouch_for(&mut self, run: &Recorder) {
        for &checkpoint in run.checkpoints().iter().skip(self.vouched.len()) {
            let deadline = Moment::now() + self.window;
            self.vouched.push((checkpoint, deadline));
            task::detach(self.deliver(checkpoint, deadline));
        }
    }

    /// Ends once the server has those that can still count, which the run must not overtake.
    pub(crate) async fn deliver_checkpoints(&self) {
        let now = Moment::now();
        let open = self.vouched.iter().filter(|&&(_, deadline)| now < deadline);
        let deliveries: Vec<_> = open.map(|&(due, deadline)| self.deliver(due, deadline)).collect();
        join_all(deliveries).await;
    }

    /// The verdict tells the player if it never arrived.
    fn deliver(
        &self,
        checkpoint: Checkpoint,
        deadline: Moment,
    ) -> impl Future<Output = ()> + use<> {
        let (api, ticket) = (self.session.api.clone(), self.ticket.id);
        async move {
            while api
                .checkpoint(ticket, checkpoint)
                .await
                .is_err_and(|failure| failure.is_passing())
                && Moment::now() + TRY_AGAIN < deadline
            {
                task::sleep(TRY_AGAIN).await;
            }
        }
    }

    pub(crate) fn submission(&self, play: &Play, claimed_score: u32) -> Submission {
        let Ticket { id, summary, .. } = &self.ticket;
        Submission { ticket: *id, course_id: summary.id, claimed_score, play: play.clone() }
    }
}
