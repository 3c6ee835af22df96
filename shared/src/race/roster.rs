//! Who is in a room, and who hosts it.

use super::limits::ABSENCE;
use crate::protocol::limits::ROOM_MEMBERS;
use crate::protocol::{ApiError, ErrorCode, Member, Player};
use crate::{PlayerId, Timestamp};

/// A member's place.
#[derive(Clone, Debug)]
pub(super) struct Seat {
    pub(super) player: Player,
    /// When an absent member's place is given up; `None` while they are connected.
    pub(super) kept_until: Option<Timestamp>,
    /// In the lobby, ready; while loading, loaded.
    pub(super) ready: bool,
    /// Whether loading waits for them. It does not for those who join after the ready check.
    pub(super) awaited: bool,
}

impl Seat {
    pub(super) fn is_connected(&self) -> bool {
        self.kept_until.is_none()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Roster {
    /// In the order that they joined.
    pub(super) seats: Vec<Seat>,
    host: PlayerId,
    /// Until the room's creator first connects, how long they may still take to do so.
    host_due: Option<Timestamp>,
}

impl Roster {
    pub(super) fn new(host: PlayerId, now: Timestamp) -> Self {
        Self { seats: Vec::new(), host, host_due: Some(now + ABSENCE) }
    }

    pub(super) fn host(&self) -> PlayerId {
        self.host
    }

    pub(super) fn is_deserted(&self) -> bool {
        self.seats.is_empty() && self.host_due.is_none()
    }

    pub(super) fn connected(&self) -> impl Iterator<Item = PlayerId> {
        self.seats.iter().filter(|seat| seat.is_connected()).map(|seat| seat.player.id)
    }

    pub(super) fn seat(&mut self, player: PlayerId) -> Result<&mut Seat, ApiError> {
        let seat = self.seats.iter_mut().find(|seat| seat.player.id == player);
        seat.ok_or_else(|| ApiError::new(ErrorCode::Forbidden, "you are not in this room"))
    }

    pub(super) fn connect(&mut self, player: Player) -> Result<(), ApiError> {
        if let Some(seat) = self.seats.iter_mut().find(|seat| seat.player.id == player.id) {
            seat.player = player;
            seat.kept_until = None;
            return Ok(());
        }
        if player.id == self.host {
            self.host_due = None;
        }
        let reserved = usize::from(self.host_due.is_some());
        if self.seats.len() + reserved >= ROOM_MEMBERS {
            let message = format!("the room is full: it holds {ROOM_MEMBERS} players");
            return Err(ApiError::new(ErrorCode::RoomFull, message));
        }
        self.seats.push(Seat { player, kept_until: None, ready: false, awaited: false });
        Ok(())
    }

    pub(super) fn remove(&mut self, player: PlayerId) {
        self.seats.retain(|seat| seat.player.id != player);
        self.hand_over();
    }

    /// Gives up the places of those absent for too long, and says whether anything changed.
    pub(super) fn expire(&mut self, now: Timestamp, is_racing: impl Fn(PlayerId) -> bool) -> bool {
        let before = (self.seats.len(), self.host);
        self.host_due.take_if(|due| *due <= now);
        self.seats.retain(|seat| {
            seat.kept_until.is_none_or(|until| now < until || is_racing(seat.player.id))
        });
        self.hand_over();
        before != (self.seats.len(), self.host)
    }

    pub(super) fn clear_ready(&mut self) {
        self.seats.iter_mut().for_each(|seat| seat.ready = false);
    }

    pub(super) fn members(&self) -> Vec<Member> {
        let member = |seat: &Seat| Member {
            player: seat.player.clone(),
            connected: seat.is_connected(),
            ready: seat.ready,
        };
        self.seats.iter().map(member).collect()
    }

    /// If the host has gone, the longest-standing member takes over, a connected one by choice.
    fn hand_over(&mut self) {
        if self.host_due.is_none()
            && self.seats.iter().all(|seat| seat.player.id != self.host)
            && let Some(heir) = self.seats.iter().min_by_key(|seat| !seat.is_connected())
        {
            self.host = heir.player.id;
        }
    }
}
