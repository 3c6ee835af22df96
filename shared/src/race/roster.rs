//! Who is in a room, who hosts it, and who is kept out.

use super::MemberChart;
use super::limits::{ABSENCE, ARRIVAL, KICKS};
use crate::protocol::limits::{HOST_ABSENCE, ROOM_MEMBERS};
use crate::protocol::{
    ApiError, BotStrength, ChartChoice, ErrorCode, League, Member, MemberState, Player,
};
use crate::{PlayerId, Timestamp};

/// A member's place.
#[derive(Clone, Debug)]
pub(super) struct Seat {
    pub(super) player: Player,
    /// Counts the seats that the room has ever given out.
    pub(super) number: u32,
    /// When an absent member's place is given up; `None` while they are connected.
    pub(super) kept_until: Option<Timestamp>,
    pub(super) has_arrived: bool,
    pub(super) state: MemberState,
    pub(super) download: Option<u8>,
    pub(super) rating: Option<i32>,
    pub(super) emoted_at: Option<Timestamp>,
    pub(super) choice: Option<ChartChoice>,
    /// The last chart that was made for them.
    pub(super) chart: Option<Box<MemberChart>>,
    /// Set for a bot that the room runs. It counts as connected, and is always ready.
    pub(super) bot: Option<BotStrength>,
}

impl Seat {
    fn new(player: Player, number: u32) -> Self {
        Self {
            player,
            number,
            kept_until: None,
            has_arrived: true,
            state: MemberState::Idle,
            download: None,
            rating: None,
            emoted_at: None,
            choice: None,
            chart: None,
            bot: None,
        }
    }

    pub(super) fn is_connected(&self) -> bool {
        self.kept_until.is_none()
    }

    pub(super) fn has_socket(&self) -> bool {
        self.is_connected() && self.bot.is_none()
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

/// A host who has no seat: they have not come yet, or they lost it by being disconnected.
#[derive(Clone, Copy, Debug, PartialEq)]
struct AwaitedHost {
    player: PlayerId,
    until: Timestamp,
    /// Until then nobody stands in for them.
    due: Option<Timestamp>,
}

/// A room's members and host.
#[derive(Clone, Debug)]
pub(super) struct Roster {
    /// In the order that they joined.
    pub(super) seats: Vec<Seat>,
    /// A quick match has none, and nor has a room that its people have left to bots.
    pub(super) host: Option<PlayerId>,
    /// The room stays open for them and keeps them a place, and they are host again when they come.
    awaited: Option<AwaitedHost>,
    /// A quick match takes no newcomers.
    is_matched: bool,
    seats_given: u32,
    kicked: Vec<PlayerId>,
}

impl Roster {
    pub(super) fn hosted(host: PlayerId, now: Timestamp) -> Self {
        let (until, due) = (now + HOST_ABSENCE, Some(now + ABSENCE));
        Self {
            seats: Vec::new(),
            host: Some(host),
            awaited: Some(AwaitedHost { player: host, until, due }),
            is_matched: false,
            seats_given: 0,
            kicked: Vec::new(),
        }
    }

    /// Two players with their ratings, who are ready as soon as they arrive.
    pub(super) fn matched(rivals: [(Player, i32); 2], now: Timestamp) -> Self {
        let seat = |((player, rating), number)| Seat {
            kept_until: Some(now + ARRIVAL),
            has_arrived: false,
            state: MemberState::Ready,
            rating: Some(rating),
            ..Seat::new(player, number)
        };
        Self {
            seats: rivals.into_iter().zip(0..).map(seat).collect(),
            host: None,
            awaited: None,
            is_matched: true,
            seats_given: 2,
            kicked: Vec::new(),
        }
    }

    pub(super) fn is_deserted(&self) -> bool {
        self.awaited.is_none() && self.seats.iter().all(|seat| seat.bot.is_some())
    }

    /// Those who can be sent messages.
    pub(super) fn connected(&self) -> impl Iterator<Item = PlayerId> {
        self.seats.iter().filter(|seat| seat.has_socket()).map(|seat| seat.player.id)
    }

    pub(super) fn has_place(&self, player: PlayerId) -> bool {
        self.find(player).is_some() || self.awaited.is_some_and(|host| host.player == player)
    }

    pub(super) fn host_away_until(&self) -> Option<Timestamp> {
        self.awaited.filter(|host| host.due.is_none()).map(|host| host.until)
    }

    /// The number that the next seat will get.
    pub(super) fn next_number(&self) -> u32 {
        self.seats_given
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
        if self.has_place(player) {
            Ok(())
        } else if self.kicked.contains(&player) {
            Err(kicked())
        } else if self.is_matched {
            Err(ApiError::new(ErrorCode::Forbidden, "you have no place in this quick match"))
        } else if self.seats.len() + usize::from(self.awaited.is_some()) >= ROOM_MEMBERS {
            let message = format!("the room is full: it holds {ROOM_MEMBERS} players");
            Err(ApiError::new(ErrorCode::RoomFull, message))
        } else {
            Ok(())
        }
    }

    pub(super) fn connect(&mut self, player: Player) -> Result<(), ApiError> {
        self.admits(player.id)?;
        if self.awaited.take_if(|host| host.player == player.id).is_some() {
            self.host = Some(player.id);
        }
        match self.seats.iter_mut().find(|seat| seat.player.id == player.id) {
            Some(seat) => (seat.player, seat.kept_until, seat.has_arrived) = (player, None, true),
            None => self.add(Seat::new(player, self.seats_given)),
        }
        self.hand_over();
        Ok(())
    }

    pub(super) fn add_bot(&mut self, bot: Player, strength: BotStrength) -> Result<(), ApiError> {
        self.admits(bot.id)?;
        let seat = Seat::new(bot, self.seats_given);
        self.add(Seat { bot: Some(strength), state: MemberState::Ready, ..seat });
        Ok(())
    }

    fn add(&mut self, seat: Seat) {
        self.seats.push(seat);
        self.seats_given = self.seats_given.wrapping_add(1);
    }

    pub(super) fn remove(&mut self, player: PlayerId) {
        self.seats.retain(|seat| seat.player.id != player);
        self.hand_over();
    }

    pub(super) fn kick(&mut self, player: PlayerId) -> Result<(), ApiError> {
        if self.seat(player)?.bot.is_none() {
            if self.kicked.len() == KICKS {
                let message =
                    format!("a room keeps at most {KICKS} players out; open a private one");
                return Err(ApiError::new(ErrorCode::TooLarge, message));
            }
            self.kicked.push(player);
        }
        self.remove(player);
        Ok(())
    }

    /// Gives up the places of those absent for too long, and says whether anything changed.
    pub(super) fn expire(&mut self, now: Timestamp, is_racing: impl Fn(PlayerId) -> bool) -> bool {
        let before = (self.seats.len(), self.host, self.awaited);
        let is_gone = |seat: &mut Seat| {
            seat.kept_until.is_some_and(|until| now >= until) && !is_racing(seat.player.id)
        };
        for seat in self.seats.extract_if(.., is_gone) {
            if let Some(kept_until) = seat.kept_until
                && self.host == Some(seat.player.id)
                && seat.is_person()
            {
                let (player, until) = (seat.player.id, kept_until + (HOST_ABSENCE - ABSENCE));
                self.awaited.get_or_insert(AwaitedHost { player, until, due: None });
            }
        }
        self.awaited.take_if(|host| host.until <= now);
        if let Some(host) = &mut self.awaited {
            host.due.take_if(|due| *due <= now);
        }
        self.hand_over();
        before != (self.seats.len(), self.host, self.awaited)
    }

    pub(super) fn clear_ready(&mut self) {
        for seat in self.seats.iter_mut().filter(|seat| seat.state != MemberState::Spectating) {
            seat.state = if seat.bot.is_some() { MemberState::Ready } else { MemberState::Idle };
        }
    }

    pub(super) fn members(&self) -> Vec<Member> {
        let member = |seat: &Seat| Member {
            player: seat.player.clone(),
            connected: seat.is_connected(),
            state: seat.state,
            download: seat.download,
            rating: seat.rating,
            chart: seat.choice,
            bot: seat.bot,
        };
        self.seats.iter().map(member).collect()
    }

    /// If the host has gone, the longest-standing person takes over, and a connected one before an
    /// absent one. A bot never does.
    fn hand_over(&mut self) {
        let is_hosted = self.host.is_some_and(|host| self.find(host).is_some())
            || self.awaited.is_some_and(|host| host.due.is_some());
        if !is_hosted && !self.is_matched {
            let people = self.seats.iter().filter(|seat| seat.is_person());
            let heir = people.min_by_key(|seat| !seat.is_connected()).map(|seat| seat.player.id);
            self.host = heir.or(self.awaited.map(|host| host.player));
        }
    }
}

pub(super) fn kicked() -> ApiError {
    ApiError::new(ErrorCode::Kicked, "the host has removed you from this room")
}
