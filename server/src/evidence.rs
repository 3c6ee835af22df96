//! What the server saw for itself of a run, and whether the run's moves agree with it.

use pulsegrid_shared::Timestamp;
use pulsegrid_shared::protocol::Unranked;
use pulsegrid_shared::protocol::limits::CHECKPOINT_WINDOW;
use pulsegrid_shared::run::{Checkpoint, Outcome};

use crate::app::App;
use crate::http::Result;
use crate::store::{StoredCheckpoint, StoredTicket};

pub(crate) struct Evidence {
    pub(crate) received_at: Timestamp,
    issued_at: Timestamp,
    /// When run time was zero: the start of the ticket's race, or with none, the ticket's issue.
    zero: Timestamp,

    was_seen: bool,
    checkpoints: Vec<StoredCheckpoint>,
}

/// Whether an earlier ticket had shown the player this secret course.
pub(crate) async fn was_seen(app: &App, ticket: &StoredTicket) -> Result<bool> {
    let first = app.store.first_ticket(ticket.leaderboard, ticket.player).await?;
    Ok(first.is_some_and(|first| first != ticket.id))
}

impl Evidence {
    pub(crate) async fn gather(
        app: &App,
        ticket: &StoredTicket,
        received_at: Timestamp,
    ) -> Result<Self> {
        let race_start = match ticket.race {
            Some(race) => app.rooms.ledger.start_of(&app.store, race).await?,
            None => None,
        };

        Ok(Self {
            received_at,
            issued_at: ticket.issued_at,
            zero: race_start.unwrap_or(ticket.issued_at),
            was_seen: was_seen(app, ticket).await?,
            checkpoints: app.store.checkpoints(ticket.id).await?,
        })
    }

    /// Why a run with this outcome cannot rank, if it cannot.
    pub(crate) fn objection(&self, outcome: &Outcome) -> Option<Unranked> {
        // A racer only estimates the start, so their time is counted from their earlier ticket.
        let earliest_start = self.zero.min(self.issued_at);
        if self.was_seen {
            Some(Unranked::NotFirst)
        } else if self.received_at.since(earliest_start) < outcome.time_needed {
            Some(Unranked::TooSoon)
        } else if !outcome.checkpoints.iter().all(|due| self.arrived_on_time(due)) {
            Some(Unranked::Late)
        } else {
            None
        }
    }

    fn arrived_on_time(&self, due: &Checkpoint) -> bool {
        self.checkpoints.iter().any(|sent| {
            sent.checkpoint == *due
                && sent.received_at.since(self.zero + due.at).abs() <= CHECKPOINT_WINDOW
        })
    }
}
