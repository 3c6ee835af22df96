//! What the server saw for itself of a run, and whether the run's moves agree with it.

use pulsegrid_shared::protocol::Unranked;
use pulsegrid_shared::protocol::limits::{CHECKPOINT_WINDOW, RACE_WINDOW};
use pulsegrid_shared::run::{Checkpoint, Outcome, Tally};
use pulsegrid_shared::{Millis, TicketId, Timestamp};

use crate::app::App;
use crate::http::Result;
use crate::store::{FoundTicket, StoredCheckpoint, StoredTicket};

pub(crate) struct Evidence {
    received_at: Timestamp,
    issued_at: Timestamp,
    /// When run time was zero: the start of the ticket's race, or with none, the ticket's issue.
    zero: Timestamp,
    /// How far from its time a checkpoint may arrive.
    window: Millis,
    foregone: Option<Unranked>,
    checkpoints: Vec<StoredCheckpoint>,
}

/// Why no run of the ticket can rank: its pick, or an earlier ticket that showed a secret course.
pub(crate) fn foregone(ticket: &StoredTicket, first: Option<TicketId>) -> Option<Unranked> {
    let was_seen = first.is_some_and(|first| first != ticket.id);
    ticket.unranked.or(was_seen.then_some(Unranked::NotFirst))
}

impl Evidence {
    /// All that bears on a run with this outcome.
    pub(crate) async fn gather(
        app: &App,
        FoundTicket { ticket, first, .. }: &FoundTicket,
        outcome: &Outcome,
        received_at: Timestamp,
    ) -> Result<Self> {
        // Memory is read first, as a checkpoint leaves it only once it is stored.
        let remembered = |&checkpoint: &Checkpoint| {
            let received_at = app.arrivals.first(ticket.id, checkpoint)?;
            Some(StoredCheckpoint { checkpoint, received_at })
        };
        let mut unstored: Vec<_> = outcome.checkpoints.iter().filter_map(remembered).collect();
        let mut checkpoints = match outcome.checkpoints[..] {
            [] => Vec::new(),
            _ => app.store.checkpoints(ticket.id).await?,
        };
        // One that is stored stands against any other with its index.
        unstored.retain(|StoredCheckpoint { checkpoint: own, .. }| {
            checkpoints
                .iter()
                .all(|stored| stored.checkpoint.index != own.index || stored.checkpoint == *own)
        });
        checkpoints.append(&mut unstored);
        let race_start = match ticket.race {
            Some(race) => app.rooms.ledger.start_of(&app.store, race).await?,
            None => None,
        };

        Ok(Self {
            received_at,
            issued_at: ticket.issued_at,
            zero: race_start.unwrap_or(ticket.issued_at),
            window: if race_start.is_some() { RACE_WINDOW } else { CHECKPOINT_WINDOW },
            foregone: foregone(ticket, *first),
            checkpoints,
        })
    }

    /// Why a run with this outcome cannot rank, if it cannot.
    pub(crate) fn objection(&self, outcome: &Outcome) -> Option<Unranked> {
        // A racer only estimates the start, so their time is counted from their earlier ticket.
        let earliest_start = self.zero.min(self.issued_at);
        if self.foregone.is_some() {
            self.foregone
        } else if matches!(outcome.tally, Tally::Puzzle(_)) && outcome.score == 0 {
            Some(Unranked::NoPoints)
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
                && sent.received_at.since(self.zero + due.at).abs() <= self.window
        })
    }
}
