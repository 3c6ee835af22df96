//! What only a room's host may do.

use super::limits::FEWEST_RACERS;
use super::phases::Stage;
use super::room::is_racing;
use super::roster::{Seat, kicked};
use super::{Delivery, Room, Selection};
use crate::PlayerId;
use crate::protocol::{Access, ApiError, ErrorCode, Order, ServerMessage};

impl Room {
    /// Refuses unless this player may choose the course now.
    pub fn may_pick(&self, player: PlayerId) -> Result<(), ApiError> {
        self.require_host(player)?;
        self.require_lobby()
    }

    pub(super) fn pick(&mut self, player: PlayerId, selection: Selection) -> Result<(), ApiError> {
        self.may_pick(player)?;
        if selection.is_personal {
            self.access = Access::Private;
        }
        // The last race is not a result of this course, and may have been a private one.
        (self.selection, self.next_course, self.race) = (selection, None, None);
        self.enter(Stage::LOBBY);
        Ok(())
    }

    pub(super) fn apply_order(
        &mut self,
        player: PlayerId,
        order: Order,
        out: &mut Vec<Delivery>,
    ) -> Result<(), ApiError> {
        self.require_host(player)?;
        match order {
            Order::Start => {
                self.require_lobby()?;
                if self.count(Seat::is_ready) < FEWEST_RACERS {
                    let message = "a race needs two players who are ready";
                    return Err(ApiError::new(ErrorCode::WrongPhase, message));
                }
                self.stage = Stage::Lobby { last_call: None, is_hurried: true };
            }
            Order::List { listed: true } if self.selection.is_personal => {
                let message = "a room that plays your own file stays private";
                return Err(ApiError::new(ErrorCode::Forbidden, message));
            }
            Order::List { listed: true } if self.access == Access::Private => {
                // Its racers agreed to a private race, so strangers see neither that nor the last.
                self.require_lobby()?;
                (self.access, self.race) = (Access::Open, None);
            }
            Order::List { listed } => {
                self.access = if listed { Access::Open } else { Access::Private };
            }
            Order::HandOver { to } => self.roster.host = Some(self.other(player, to)?.player.id),
            Order::Kick { player: unwanted } => {
                let is_connected = self.other(player, unwanted)?.is_connected();
                // Otherwise a host who is losing could remove the leader.
                if is_racing(self.race.as_ref(), unwanted) {
                    let message = "a racer cannot be removed until their race is over";
                    return Err(ApiError::new(ErrorCode::WrongPhase, message));
                }
                self.roster.kick(unwanted)?;
                let goodbye = Delivery::to(unwanted, ServerMessage::Error(kicked()));
                out.extend(is_connected.then_some(goodbye));
            }
        }
        self.changed = true;
        Ok(())
    }

    fn require_host(&self, player: PlayerId) -> Result<(), ApiError> {
        if self.roster.host != Some(player) {
            return Err(ApiError::new(ErrorCode::Forbidden, "only the room's host can do that"));
        }
        Ok(())
    }

    fn other(&self, host: PlayerId, player: PlayerId) -> Result<&Seat, ApiError> {
        let seat = self.roster.find(player).filter(|_| player != host);
        seat.ok_or_else(|| ApiError::new(ErrorCode::NotFound, "no other member has that id"))
    }
}
