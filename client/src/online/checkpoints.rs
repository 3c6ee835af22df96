//! Getting a puzzle run's checkpoints to the server, and learning how many of its boards count.
//!
//! A run ranks up to its last checkpoint that arrived on time. So one that is on time makes every
//! board before it count, and only the server, which excuses its own downtime, knows which were.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Weak};

use pulsegrid_shared::run::Checkpoint;
use pulsegrid_shared::{Millis, TicketId};

use super::{Api, Failure};
use crate::platform::{Moment, task};

/// The wait between tries while a checkpoint can still be on time, and after that.
const TRY_AGAIN: (Millis, Millis) = (Millis(1000), Millis(3000));
/// A checkpoint that has been on its way for this long is worth telling the player about.
const OVERDUE: Millis = Millis(3000);
/// How often a finished run looks whether its last checkpoint has arrived.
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

/// What the server has answered. Each is a number of boards from the first, and only grows.
#[derive(Default)]
struct Replies {
    /// Up to the last whose checkpoint it has.
    delivered: AtomicU32,
    /// Up to the last that it had when it gave `counted`.
    judged: AtomicU32,
    counted: AtomicU32,
}

/// The checkpoints of one run.
#[derive(Clone)]
pub(super) struct Checkpoints {
    /// How late one may be and still be on time.
    window: Millis,
    /// When each was first sent.
    sent_at: Vec<Moment>,
    last: Option<Checkpoint>,
    replies: Arc<Replies>,
}

impl Checkpoints {
    pub(super) fn new(window: Millis) -> Self {
        Self { window, sent_at: Vec::new(), last: None, replies: Arc::default() }
    }

    /// Starts sending those of `reached` that are new since the last call.
    pub(super) fn send_new(&mut self, reached: &[Checkpoint], api: &Api, ticket: TicketId) {
        for &checkpoint in reached.iter().skip(self.sent_at.len()) {
            let (now, replies) = (Moment::now(), Arc::downgrade(&self.replies));
            self.sent_at.push(now);
            self.last = Some(checkpoint);
            task::detach(deliver(api.clone(), ticket, checkpoint, now + self.window, replies));
        }
    }

    /// The last checkpoint, which vouches for all the others, unless the server has it.
    pub(super) fn undelivered(&self) -> Option<Checkpoint> {
        let delivered = self.replies.delivered.load(Ordering::Acquire);
        self.last.filter(|last| u32::from(last.index) >= delivered)
    }

    /// Ends once the server has the last checkpoint, or that can no longer be on time.
    pub(super) async fn wait_for_last(&self) {
        let Some(&sent) = self.sent_at.last() else { return };
        while self.undelivered().is_some() && Moment::now() < sent + self.window {
            task::sleep(LOOK_AGAIN).await;
        }
    }

    pub(super) fn counting(&self, now: Moment) -> Counting {
        let Replies { delivered, judged, counted } = &*self.replies;
        // `judged` is written last and read first, so that it is never ahead of `counted`'s news.
        let [judged, counted, delivered] =
            [judged, counted, delivered].map(|boards| boards.load(Ordering::Acquire));
        let has_late = judged > counted;
        match self.sent_at.get(delivered as usize) {
            Some(&sent) if now >= sent + OVERDUE => {
                let settled = if has_late { counted } else { delivered };
                Counting::Unsent(self.sent_at.len() as u32 - settled)
            }
            _ if delivered > judged => Counting::Unconfirmed,
            _ if has_late => Counting::Late(judged - counted),
            _ => Counting::All,
        }
    }
}

/// Sends a checkpoint until it arrives, and then asks how many boards count. Once the run is over
/// it stops at `deadline`, and leaves the last checkpoint to the outbox.
async fn deliver(
    api: Api,
    ticket: TicketId,
    checkpoint: Checkpoint,
    deadline: Moment,
    replies: Weak<Replies>,
) {
    let (boards, mut has_arrived) = (u32::from(checkpoint.index) + 1, false);
    loop {
        let result = async {
            if !has_arrived {
                api.checkpoint(ticket, checkpoint).await?;
                has_arrived = true;
            }
            let Some(heard) = replies.upgrade() else { return Ok(()) };
            heard.delivered.fetch_max(boards, Ordering::Release);
            let counted = api.counted(ticket).await?.boards;
            heard.counted.fetch_max(counted, Ordering::Release);
            heard.judged.fetch_max(boards, Ordering::Release);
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
