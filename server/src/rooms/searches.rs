//! Who is looking for a quick match, and who suits whom.
//!
//! A search is one row of plain data that its player renews by asking again. Nothing holds a
//! connection or a timer for it.

use std::sync::Weak;

use pulsegrid_shared::protocol::{ErrorCode, Player, Queue, RoomCode, Search};
use pulsegrid_shared::{PlayerId, Timestamp};

use super::limits::{ANYONE_AFTER, BOT_AFTER, REACH_POINTS, SEARCH_SILENCE, SEARCHES};
use super::live::LiveRoom;
use crate::http::{Refusal, Result};

#[derive(Default)]
pub(super) struct Searches(Vec<Seeker>);

#[derive(Clone)]
pub(super) struct Seeker {
    pub(super) player: Player,
    pub(super) rating: i32,
    pub(super) found: Option<(RoomCode, Weak<LiveRoom>)>,
    queue: Queue,
    since: Timestamp,
    renewed_at: Timestamp,
}

impl Seeker {
    fn reach(&self, now: Timestamp) -> Option<u32> {
        let waited = now.since(self.since);
        let seconds = waited.0.max(0) as u32 / 1000;
        (waited < ANYONE_AFTER).then_some(REACH_POINTS.0 + REACH_POINTS.1 * seconds)
    }

    /// Whether `other` is waiting too, in the same mode and league.
    fn is_beside(&self, other: &Self) -> bool {
        other.found.is_none()
            && other.player.id != self.player.id
            && (other.player.league, other.queue.mode) == (self.player.league, self.queue.mode)
    }

    /// A search is over once its player has entered the room, or can no longer do so.
    fn is_spent(&self) -> bool {
        let id = self.player.id;
        let is_awaited = |room: &LiveRoom| room.read(|room| room.awaits(id));
        self.found.as_ref().is_some_and(|(_, room)| !room.upgrade().is_some_and(|r| is_awaited(&r)))
    }
}

impl Searches {
    /// Begins a search, or keeps one going. A change of queue begins anew.
    pub(super) fn renew(
        &mut self,
        player: &Player,
        queue: Queue,
        rating: i32,
        now: Timestamp,
    ) -> Result<()> {
        self.0.retain(|seeker| {
            let is_own = seeker.player.id == player.id;
            let has_moved = seeker.found.is_none() && seeker.queue != queue;
            now.since(seeker.renewed_at) < SEARCH_SILENCE
                && !(is_own && (has_moved || seeker.is_spent()))
        });
        if let Some(own) = self.0.iter_mut().find(|seeker| seeker.player.id == player.id) {
            (own.rating, own.renewed_at) = (rating, now);
        } else if self.0.len() < SEARCHES {
            let player = player.clone();
            self.0.push(Seeker { player, rating, found: None, queue, since: now, renewed_at: now });
        } else {
            return Err(Refusal::new(ErrorCode::Busy, "too many players are searching"));
        }
        Ok(())
    }

    /// This player and the nearest rival whom both would accept; of equals, the longest waiting.
    pub(super) fn pair(
        &self,
        player: PlayerId,
        queue: Queue,
        now: Timestamp,
    ) -> Option<[Seeker; 2]> {
        let own = self.get(player).filter(|own| own.found.is_none() && own.queue == queue)?;
        let gap = |other: &Seeker| own.rating.abs_diff(other.rating);
        let suits = |other: &&Seeker| {
            let in_reach = |seeker: &Seeker| seeker.reach(now).is_none_or(|r| gap(other) <= r);
            own.is_beside(other) && other.queue == queue && in_reach(own) && in_reach(other)
        };
        let rival = self.0.iter().filter(suits).min_by_key(|other| gap(other))?;
        Some([rival.clone(), own.clone()])
    }

    pub(super) fn settle(&mut self, players: [PlayerId; 2], code: RoomCode, room: &Weak<LiveRoom>) {
        for seeker in self.0.iter_mut().filter(|seeker| players.contains(&seeker.player.id)) {
            seeker.found = Some((code, room.clone()));
        }
    }

    pub(super) fn end(&mut self, player: PlayerId) -> Option<Seeker> {
        let index = self.0.iter().position(|seeker| seeker.player.id == player)?;
        Some(self.0.remove(index)).filter(|seeker| !seeker.is_spent())
    }

    pub(super) fn report(&self, player: PlayerId, now: Timestamp) -> Option<Search> {
        let own = self.get(player)?;
        let mut waiting = [0; 5];
        for other in self.0.iter().filter(|other| own.is_beside(other)) {
            waiting[other.queue.difficulty.index()] += 1;
        }
        let (waited, is_alone) = (now.since(own.since), waiting[own.queue.difficulty.index()] == 0);
        Some(Search {
            room: own.found.as_ref().map(|&(code, _)| super::address(code)),
            waited,
            rating: own.rating,
            reach: own.reach(now),
            waiting,
            bot_offered: own.found.is_none() && is_alone && waited >= BOT_AFTER,
        })
    }

    fn get(&self, player: PlayerId) -> Option<&Seeker> {
        self.0.iter().find(|seeker| seeker.player.id == player)
    }
}
