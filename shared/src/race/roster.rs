//! Who is in a room, who hosts it, and who is kept out.

use super::limits::{ABSENCE, ARRIVAL, KICKS};
use crate::protocol::limits::ROOM_MEMBERS;
use crate::protocol::{ApiError, ErrorCode, League, Member, MemberState, Player};
use crate::{PlayerId, Timestamp};

/// A member's place.
#[derive(Clone, Debug)]
pub(super) struct Seat {
    pub(super) player: Player,
    /// When an absent member's place is given up; `None` while they are connected.
    pub(super) kept_until: Option<Timestamp>,
    pub(super) has_arrived: bool,
    pub(super) state: MemberState,
    pub(super) download: Option<u8>,
    pub(super) rating: Option<i32>,
    pub(super) emoted_at: Option<Timestamp>,
}

impl Seat {
    fn new(player: Player) -> Self {
        Self {
            player,
            kept_until: None,
            has_arrived: true,
            state: MemberState::Idle,
            download: None,
            rating: None,
            emoted_at: None,
        }
    }

    pub(super) fn is_connected(&self) -> bool {
        self.kept_until.is_none()
    }

    pub(super) fn is_ready(&self) -> bool {
        self.state == MemberState::Ready && self.is_connected()
    }

    pub(super) fn is_person(&self) -> bool {
        self.player.league == League::People
    }

    /// Whether they are in the race that is loading.
    pub(super) fn is_entered(&self) -> bool {
        matches!(self.state, MemberState::Loading | MemberState::Loaded)
    }
}

/// A room's members and host.
#[derive(Clone, Debug)]
pub(super) struct Roster {
    /// In the order that they joined.
    pub(super) seats: Vec<Seat>,
    /// A quick match has none, and takes no newcomers.
    pub(super) host: Option<PlayerId>,
    /// Until the room's creator first connects, how long they may still take to do so.
    host_due: Option<Timestamp>,
    kicked: Vec<PlayerId>,
}

impl Roster {
    pub(super) fn hosted(host: PlayerId, now: Timestamp) -> Self {
        let (host, host_due) = (Some(host), Some(now + ABSENCE));
        Self { seats: Vec::new(), host, host_due, kicked: Vec::new() }
    }

    /// Two players with their ratings, who are ready as soon as they arrive.
    pub(super) fn matched(rivals: [(Player, i32); 2], now: Timestamp) -> Self {
        let seats = rivals.map(|(player, rating)| Seat {
            kept_until: Some(now + ARRIVAL),
            has_arrived: false,
            state: MemberState::Ready,
            rating: Some(rating),
            ..Seat::new(player)
        });
        Self { seats: seats.into(), host: None, host_due: None, kicked: Vec::new() }
    }

    pub(super) fn is_deserted(&self) -> bool {
        self.seats.is_empty() && self.host_due.is_none()
    }

    pub(super) fn connected(&self) -> impl Iterator<Item = PlayerId> {
        self.seats.iter().filter(|seat| seat.is_connected()).map(|seat| seat.player.id)
    }

    pub(super) fn find(&self, player: PlayerId) -> Option<&Seat> {
        self.seats.iter().find(|seat| seat.player.id == player)
    }

    pub(super) fn seat(&mut self, player: PlayerId) -> Result<&mut Seat, ApiError> {
        let seat = self.seats.iter_mut().find(|seat| seat.player.id == player);
        seat.ok_or_else(|| ApiError::new(ErrorCode::Forbidden, "you are not in this room"))
    }

    /// Refuses unless this player has a place, or could take one.
    fn admits(&self, player: PlayerId) -> Result<(), ApiError> {
        let reserved = usize::from(self.host_due.is_some() && self.host != Some(player));
        if self.find(player).is_some() {
            Ok(())
        } else if self.kicked.contains(&player) {
            Err(kicked())
        } else if self.host.is_none() {
            Err(ApiError::new(ErrorCode::Forbidden, "you have no place in this quick match"))
        } else if self.seats.len() + reserved >= ROOM_MEMBERS {
            let message = format!("the room is full: it holds {ROOM_MEMBERS} players");
            Err(ApiError::new(ErrorCode::RoomFull, message))
        } else {
            Ok(())
        }
    }

    pub(super) fn connect(&mut self, player: Player) -> Result<(), ApiError> {
        self.admits(player.id)?;
        self.host_due.take_if(|_| self.host == Some(player.id));
        match self.seats.iter_mut().find(|seat| seat.player.id == player.id) {
            Some(seat) => (seat.player, seat.kept_until, seat.has_arrived) = (player, None, true),
            None => self.seats.push(Seat::new(player)),
        }
        Ok(())
    }

    pub(super) fn remove(&mut self, player: PlayerId) {
        self.seats.retain(|seat| seat.player.id != player);
        self.hand_over();
    }

    pub(super) fn kick(&mut self, player: PlayerId) -> Result<(), ApiError> {
        if self.kicked.len() == KICKS {
            let message = format!("a room keeps at most {KICKS} players out; open a private one");
            return Err(ApiError::new(ErrorCode::TooLarge, message));
        }
        self.kicked.push(player);
        self.remove(player);
        Ok(())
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
        let taking_part = self.seats.iter_mut().filter(|s| s.state != MemberState::Spectating);
        taking_part.for_each(|seat| seat.state = MemberState::Idle);
    }

    pub(super) fn members(&self) -> Vec<Member> {
        let member = |seat: &Seat| Member {
            player: seat.player.clone(),
            connected: seat.is_connected(),
            state: seat.state,
            download: seat.download,
            rating: seat.rating,
        };
        self.seats.iter().map(member).collect()
    }

    /// If the host has gone, the longest-standing member takes over. People come before bots, and
    /// then connected members before absent ones.
    fn hand_over(&mut self) {
        if self.host_due.is_none()
            && self.host.is_some_and(|host| self.find(host).is_none())
            && let Some(heir) =
                self.seats.iter().min_by_key(|s| (!s.is_person(), !s.is_connected()))
        {
            self.host = Some(heir.player.id);
        }
    }
}

pub(super) fn kicked() -> ApiError {
    ApiError::new(ErrorCode::Kicked, "the host has removed you from this room")
}
