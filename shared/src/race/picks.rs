//! Who picks a room's course, and the queue of courses for later races.

use super::phases::Stage;
use super::roster::Seat;
use super::{Room, Selection};
use crate::PlayerId;
use crate::protocol::limits::QUEUED_COURSES;
use crate::protocol::{Access, ApiError, ErrorCode, MemberState, QueuedCourse, Turn};

/// A room's queue, and how far the pick has gone round.
#[derive(Clone, Debug)]
pub(super) struct Picks {
    /// In the order that they were added.
    queue: Vec<Queued>,
    added: u32,
    /// The number of the seat whose turn it is, where the pick passes. That seat may have gone.
    turn: u32,
    /// Whether the room's course was picked for the next race, and is not just the last race's.
    has_picked: bool,
}

#[derive(Clone, Debug)]
struct Queued {
    id: u32,
    player: PlayerId,
    selection: Selection,
}

impl Picks {
    pub(super) fn new() -> Self {
        Self { queue: Vec::new(), added: 0, turn: 0, has_picked: true }
    }

    pub(super) fn has_personal(&self) -> bool {
        self.queue.iter().any(|queued| queued.selection.is_personal)
    }

    fn count_of(&self, player: PlayerId) -> usize {
        self.queue.iter().filter(|queued| queued.player == player).count()
    }

    /// Orders the seats from the next one round to that whose turn it is.
    fn distance(&self, seat: &Seat) -> u32 {
        seat.number.wrapping_sub(self.turn).wrapping_sub(1)
    }
}

impl Room {
    /// Refuses unless this player may choose the course now.
    pub fn may_pick(&self, player: PlayerId) -> Result<(), ApiError> {
        if !self.rules.pick_passes {
            self.require_host(player)?;
        } else if self.turn().is_none_or(|turn| turn.player != player) {
            return Err(ApiError::new(ErrorCode::Forbidden, "it is not your turn to pick"));
        }
        self.require_lobby()
    }

    /// Refuses unless this player may add a course to the queue now.
    pub fn may_queue(&self, player: PlayerId) -> Result<(), ApiError> {
        if !self.rules.pick_passes {
            self.require_host(player)?;
        } else if !self.roster.find(player).is_some_and(Seat::is_person) {
            let message = "only the people in a room can add to its queue";
            return Err(ApiError::new(ErrorCode::Forbidden, message));
        }
        if self.picks.count_of(player) >= QUEUED_COURSES {
            let message = format!("you already have {QUEUED_COURSES} courses in the queue");
            return Err(ApiError::new(ErrorCode::TooLarge, message));
        }
        Ok(())
    }

    pub(super) fn pick(&mut self, player: PlayerId, selection: Selection) -> Result<(), ApiError> {
        self.may_pick(player)?;
        self.keep_private(&selection);
        // The last race is not a result of this course, and may have been a private one.
        self.race = None;
        self.select(selection);
        Ok(())
    }

    pub(super) fn queue(&mut self, player: PlayerId, selection: Selection) -> Result<(), ApiError> {
        self.may_queue(player)?;
        self.keep_private(&selection);
        self.picks.added += 1;
        self.picks.queue.push(Queued { id: self.picks.added, player, selection });
        self.changed = true;
        Ok(())
    }

    /// A course that has already left the queue is no error: its race may just have come.
    pub(super) fn unqueue(&mut self, player: PlayerId, id: u32) -> Result<(), ApiError> {
        if let Some(index) = self.picks.queue.iter().position(|queued| queued.id == id) {
            if self.picks.queue[index].player != player {
                self.require_host(player)?;
            }
            self.picks.queue.remove(index);
            self.changed = true;
        }
        Ok(())
    }

    /// The pick starts its round with the host, who chose the course that the room has.
    pub(super) fn begin_turns(&mut self, host: PlayerId) {
        self.picks.turn = self.roster.find(host).map_or(0, |seat| seat.number);
    }

    /// Passes over those who are disconnected, or who sit out with nothing queued, if it can.
    pub(super) fn pass_pick(&mut self) {
        let is_out = |seat: &Seat| {
            seat.state == MemberState::Spectating && self.picks.count_of(seat.player.id) == 0
        };
        let people = self.roster.seats.iter().filter(|seat| seat.is_person());
        let next = people
            .min_by_key(|seat| (!seat.is_connected(), is_out(seat), self.picks.distance(seat)));
        self.picks.turn = next.map_or(self.picks.turn, |seat| seat.number);
        self.picks.has_picked = false;
    }

    /// Drops the courses of those who have gone. In the lobby it also moves the turn on from one who
    /// has gone, and takes the next course from the queue if the room needs one.
    pub(super) fn settle_picks(&mut self) {
        self.picks.queue.retain(|queued| self.roster.has_place(queued.player));
        if !matches!(self.stage, Stage::Lobby { .. }) {
            return;
        }
        if self.rules.pick_passes && self.turn().is_none() && self.count(Seat::is_person) > 0 {
            self.pass_pick();
            self.changed = true;
        }
        let picker = self.turn().map(|turn| turn.player);
        let is_due = |queued: &Queued| !self.rules.pick_passes || Some(queued.player) == picker;
        if !self.picks.has_picked
            && let Some(index) = self.picks.queue.iter().position(is_due)
        {
            let Queued { selection, .. } = self.picks.queue.remove(index);
            self.select(selection);
        }
    }

    pub(super) fn turn(&self) -> Option<Turn> {
        let seats = self.rules.pick_passes.then_some(&self.roster.seats)?;
        let seat = seats.iter().find(|seat| seat.number == self.picks.turn && seat.is_person())?;
        Some(Turn { player: seat.player.id, has_picked: self.picks.has_picked })
    }

    /// In the order that they will be played.
    pub(super) fn queued_courses(&self) -> Vec<QueuedCourse> {
        let mut queue: Vec<_> = self.picks.queue.iter().collect();
        if self.rules.pick_passes {
            queue.sort_by_key(|own| {
                let is_earlier = |other: &&Queued| other.player == own.player && other.id < own.id;
                let round = self.picks.queue.iter().filter(is_earlier).count();
                let seat = self.roster.find(own.player);
                (round, seat.map_or(u32::MAX, |seat| self.picks.distance(seat)))
            });
        }
        let view = |Queued { id, player, selection }: &Queued| QueuedCourse {
            id: *id,
            player: *player,
            course: selection.summary.clone(),
            fresh: selection.recipe.is_some(),
        };
        queue.into_iter().map(view).collect()
    }

    fn keep_private(&mut self, selection: &Selection) {
        if selection.is_personal {
            self.access = Access::Private;
        }
    }

    fn select(&mut self, selection: Selection) {
        (self.selection, self.next_course, self.picks.has_picked) = (selection, None, true);
        self.enter(Stage::LOBBY);
    }
}
