//! Getting a puzzle run's checkpoints to the server, and learning how many of its boards count.
//!
//! A run ranks up to its last checkpoint that arrived on time, provided that all before it have
//! arrived, however late. Only the server, which excuses its own downtime, knows which were on time.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use pulsegrid_shared::run::Checkpoint;
use pulsegrid_shared::{Millis, TicketId};

use super::{Api, Failure};
use crate::platform::{Moment, task};

/// The wait between tries while a checkpoint can still be on time, and after that.
const TRY_AGAIN: (Millis, Millis) = (Millis(1000), Millis(3000));
/// A checkpoint that has been on its way for this long is worth telling the player about.
const OVERDUE: Millis = Millis(3000);
/// How often a finished run looks whether its checkpoints have arrived.
const LOOK_AGAIN: Millis = Millis(20);

/// Whether the boards that a run has completed count so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Counting {
    /// As far as is known, all do.
    All,
    /// The server has not been reached with the last this many.
    Unsent(u32),
    /// The server has the last of them, and has yet to say whether it counts.
    Unconfirmed,
    /// The last this many came too late.
    Late(u32),
}

/// What the server has answered.
#[derive(Default)]
struct Replies {
    /// The indices of the checkpoints that it has.
    arrived: BTreeSet<u16>,
    /// How many boards count, and how many had been delivered when it was asked that.
    counted: u32,
    judged: u32,
}

impl Replies {
    /// How many boards from the first have all had their checkpoints arrive.
    fn delivered(&self) -> u32 {
        self.arrived.iter().zip(0..).take_while(|&(&index, expected)| index == expected).count()
            as u32
    }
}

fn lock(replies: &Mutex<Replies>) -> MutexGuard<'_, Replies> {
    replies.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The checkpoints of one run.
#[derive(Clone)]
pub(super) struct Checkpoints {
    /// How late one may be and still be on time.
    window: Millis,
    /// Each so far, and when it was first sent.
    sent: Vec<(Checkpoint, Moment)>,
    replies: Arc<Mutex<Replies>>,
}

impl Checkpoints {
    pub(super) fn new(window: Millis) -> Self {
        Self { window, sent: Vec::new(), replies: Arc::default() }
    }

    /// Starts sending those of `reached` that are new since the last call.
    pub(super) fn send_new(&mut self, reached: &[Checkpoint], api: &Api, ticket: TicketId) {
        for &checkpoint in reached.iter().skip(self.sent.len()) {
            let (now, replies) = (Moment::now(), Arc::downgrade(&self.replies));
            self.sent.push((checkpoint, now));
            task::detach(deliver(api.clone(), ticket, checkpoint, now + self.window, replies));
        }
    }

    /// Those that the server does not have yet, oldest first.
    pub(super) fn undelivered(&self) -> Vec<Checkpoint> {
        let (replies, sent) = (lock(&self.replies), self.sent.iter().map(|&(sent, _)| sent));
        sent.filter(|sent| !replies.arrived.contains(&sent.index)).collect()
    }

    /// Ends once the server has them all, or none can be on time any more.
    pub(super) async fn wait_for_all(&self) {
        let Some(&(_, last_sent)) = self.sent.last() else { return };
        while !self.undelivered().is_empty() && Moment::now() < last_sent + self.window {
            task::sleep(LOOK_AGAIN).await;
        }
    }

    pub(super) fn counting(&self, now: Moment) -> Counting {
        let replies = lock(&self.replies);
        let (delivered, Replies { counted, judged, .. }) = (replies.delivered(), &*replies);
        let late = judged.saturating_sub(*counted);
        match self.sent.get(delivered as usize) {
            Some(&(_, sent)) if now >= sent + OVERDUE => {
                Counting::Unsent(self.sent.len() as u32 - delivered + late)
            }
            _ if delivered > *judged => Counting::Unconfirmed,
            _ if late > 0 => Counting::Late(late),
            _ => Counting::All,
        }
    }
}

/// Sends a checkpoint until it arrives, and then asks how many boards count. Once the run is over
/// it stops at `deadline`, and leaves the checkpoint to the outbox.
async fn deliver(
    api: Api,
    ticket: TicketId,
    checkpoint: Checkpoint,
    deadline: Moment,
    replies: Weak<Mutex<Replies>>,
) {
    let mut has_arrived = false;
    loop {
        let result = async {
            if !has_arrived {
                api.checkpoint(ticket, checkpoint).await?;
                has_arrived = true;
            }
            let Some(heard) = replies.upgrade() else { return Ok(()) };
            lock(&heard).arrived.insert(checkpoint.index);
            let delivered = lock(&heard).delivered();
            let counted = api.counted(ticket).await?.boards;
            // Replies may overtake each other, and both figures only grow.
            let mut heard = lock(&heard);
            (heard.counted, heard.judged) =
                (heard.counted.max(counted), heard.judged.max(delivered));
            Ok(())
        }
        .await;
        let is_in_time = Moment::now() + TRY_AGAIN.0 < deadline;
        if !result.is_err_and(|failure: Failure| failure.keeps_run())
            || !is_in_time && replies.strong_count() == 0
        {
            return;
        }
        task::sleep(if is_in_time { TRY_AGAIN.0 } else { TRY_AGAIN.1 }).await;
    }
}
