//! What the server saw for itself of a run, and whether the run's moves agree with it.
//!
//! Times here are on the steady clock.

use pulsegrid_shared::protocol::Unranked;
use pulsegrid_shared::protocol::limits::{CHECKPOINT_WINDOW, RACE_WINDOW};
use pulsegrid_shared::run::{Checkpoint, Outcome};
use pulsegrid_shared::{Millis, TicketId, Timestamp};

use super::Tickets;
use crate::clock::Moment;
use crate::http::Result;
use crate::store::{FoundTicket, Outage, StoredCheckpoint, StoredTicket};

/// What the server knows of when one ticket's run was played.
pub(crate) struct Evidence {
    /// When run time was zero: the start of the ticket's race, or with none, the ticket's issue.
    zero: Timestamp,
    /// How far from its time a checkpoint may arrive.
    window: Millis,
    /// How much more the time of day has moved than the steady clock, which stops while its machine sleeps.
    time_asleep: Millis,
    most_time_taken: Millis,
    unranked_from_start: Option<Unranked>,
    checkpoints: Vec<StoredCheckpoint>,
    /// Those that ended after the run can have begun.
    outages: Vec<Outage>,
}

/// Why no run of the ticket can rank: its pick, or an earlier ticket that showed a secret course.
pub(crate) fn unranked_from_start(
    ticket: &StoredTicket,
    first: Option<TicketId>,
) -> Option<Unranked> {
    let was_seen = first.is_some_and(|first| first != ticket.id);
    ticket.unranked.or(was_seen.then_some(Unranked::NotFirst))
}

impl Evidence {
    /// Gathers the evidence for a run with this outcome, or with none for a run that is still under way.
    pub(crate) async fn gather(
        tickets: &Tickets,
        FoundTicket { ticket, first, .. }: &FoundTicket,
        outcome: Option<&Outcome>,
        now: Moment,
    ) -> Result<Self> {
        let race_start = match ticket.race {
            Some(race) => tickets.rooms.unsaved_races.start_of(&tickets.store, race).await?,
            None => None,
        };
        let zero = race_start.unwrap_or(ticket.issued.steady);
        // A racer only estimates the start, so their time is counted from their earlier ticket.
        let earliest_start = zero.min(ticket.issued.steady);
        let time_asleep =
            Timestamp(now.lead()).since(Timestamp(ticket.issued.lead())).max(Millis::ZERO);
        let mut evidence = Self {
            zero,
            window: if race_start.is_some() { RACE_WINDOW } else { CHECKPOINT_WINDOW },
            time_asleep,
            most_time_taken: now.steady.since(earliest_start) + time_asleep,
            unranked_from_start: unranked_from_start(ticket, *first),
            checkpoints: Vec::new(),
            outages: Vec::new(),
        };
        let due = outcome.map(|outcome| &outcome.checkpoints[..]);
        if due.is_none_or(|due| !due.is_empty()) {
            evidence.checkpoints = checkpoints(tickets, ticket.id, due.unwrap_or_default()).await?;
        }
        // Outages are looked up only if the run would otherwise fail.
        let is_doubtful = |outcome: &Outcome| {
            evidence.is_too_soon(outcome)
                || evidence.boards_on_time(&outcome.checkpoints) < outcome.checkpoints.len()
        };
        if outcome.is_none_or(is_doubtful) {
            evidence.outages = tickets.uptime.outages_since(earliest_start).await?;
        }
        Ok(evidence)
    }

    /// Why a run with this outcome cannot rank, if it cannot. Its late boards have been cut off,
    /// unless all were late.
    pub(crate) fn objection(&self, outcome: &Outcome) -> Option<Unranked> {
        let due = &outcome.checkpoints;
        if self.unranked_from_start.is_some() {
            self.unranked_from_start
        } else if outcome.score == 0 && !outcome.tally.mode().ranks_zero_score() {
            Some(Unranked::NoPoints)
        } else if self.is_too_soon(outcome) {
            Some(Unranked::TooSoon)
        } else {
            (self.boards_on_time(due) < due.len()).then_some(Unranked::Late)
        }
    }

    /// How many of a run's boards count: up to the last that is on time, with none missing before it.
    ///
    /// Late ones before that count too, so that a short break in the line does not end a long run. A
    /// cheat could then move seconds between those boards, but not save any, and a ticket already
    /// lets them work on its boards in any order.
    pub(crate) fn boards_on_time(&self, due: &[Checkpoint]) -> usize {
        let lateness = due.iter().map_while(|due| self.is_late(due));
        (1..).zip(lateness).filter(|&(_, is_late)| !is_late).last().map_or(0, |(count, _)| count)
    }

    /// The same, going by the checkpoints that have arrived.
    pub(crate) fn boards_so_far(&self) -> u32 {
        let arrived = (0..).map_while(|index| Some(self.received(index)?.checkpoint));
        self.boards_on_time(&arrived.collect::<Vec<_>>()) as u32
    }

    /// How long a run that seems too soon must wait, if that may be the server's fault. Only the time
    /// of day can measure an outage, and it may have been set back meanwhile.
    pub(crate) fn wait(&self, outcome: &Outcome) -> Option<Millis> {
        let is_in_doubt = self.is_too_soon(outcome) && !self.outages.is_empty();
        is_in_doubt.then(|| outcome.time_needed - self.most_time_taken)
    }

    fn is_too_soon(&self, outcome: &Outcome) -> bool {
        self.most_time_taken < outcome.time_needed
    }

    fn received(&self, index: u16) -> Option<&StoredCheckpoint> {
        self.checkpoints.iter().find(|sent| sent.checkpoint.index == index)
    }

    /// `None` if the checkpoint is missing with no excuse, or differs from the one that arrived.
    fn is_late(&self, due: &Checkpoint) -> Option<bool> {
        let (due_at, sent) = (self.zero + due.at, self.received(due.index));
        if sent.is_some_and(|sent| sent.checkpoint != *due) {
            return None;
        }
        let outages = self.outages.iter().filter(|outage| outage.began_at <= due_at + self.window);
        if outages.clone().any(|outage| outage.ended_at >= due_at) {
            return Some(false);
        }
        // An earlier outage may have been measured too long, if the clock was set forward during it.
        let downtime =
            outages.fold(Millis::ZERO, |sum, outage| sum + outage.length_after(self.zero));
        let allowed = Millis::ZERO - self.window - self.time_asleep..=self.window + downtime;
        Some(!allowed.contains(&sent?.received_at.since(due_at)))
    }
}

/// A ticket's stored checkpoints, and after them any of `due` that have arrived but are not stored.
async fn checkpoints(
    tickets: &Tickets,
    ticket: TicketId,
    due: &[Checkpoint],
) -> Result<Vec<StoredCheckpoint>> {
    // Memory is read first, as a checkpoint leaves it only once it is stored.
    let remembered = |&checkpoint: &Checkpoint| {
        Some(StoredCheckpoint {
            checkpoint,
            received_at: tickets.pending.first(ticket, checkpoint)?,
        })
    };
    let unstored: Vec<_> = due.iter().filter_map(remembered).collect();
    let mut checkpoints = tickets.store.checkpoints(ticket).await?;
    for own in unstored {
        match checkpoints.iter_mut().find(|stored| stored.checkpoint == own.checkpoint) {
            // Another node may have stored a later try.
            Some(stored) => stored.received_at = stored.received_at.min(own.received_at),
            None => checkpoints.push(own),
        }
    }
    Ok(checkpoints)
}
