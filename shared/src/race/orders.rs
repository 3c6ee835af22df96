//! What only a room's host may do.

use super::phases::Stage;
use super::room::is_racing;
use super::roster::{Seat, kicked};
use super::tally::WinCounts;
use super::{Delivery, Room};
use crate::PlayerId;
use crate::protocol::limits::FIRST_TO;
use crate::protocol::{Access, ApiError, ErrorCode, MatchRules, Order, ServerMessage};

impl Room {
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
                if !self.makes_a_race(Seat::is_ready) {
                    let message = "a race needs two players who are ready, and not only bots";
                    return Err(ApiError::new(ErrorCode::WrongPhase, message));
                }
                self.stage = Stage::Lobby { last_call: None, is_hurried: true };
            }
            Order::List { listed: true }
                if self.selection.is_personal || self.picks.has_personal() =>
            {
                let message = "a room that plays a member's own file stays private";
                return Err(ApiError::new(ErrorCode::Forbidden, message));
            }
            Order::List { listed: true } if self.access == Access::Private => {
                // Its racers agreed to a private race, so strangers see neither that nor the last.
                self.require_lobby()?;
                (self.access, self.race, self.tally) = (Access::Open, None, WinCounts::default());
            }
            Order::List { listed } => {
                self.access = if listed { Access::Open } else { Access::Private };
            }
            Order::HandOver { to } => {
                if !self.other(player, to)?.is_person() {
                    return Err(ApiError::new(ErrorCode::Forbidden, "a bot cannot be host"));
                }
                self.roster.host = Some(to);
            }
            Order::AddBot { strength } => self.add_bot(strength)?,
            Order::Rules(rules) => self.set_rules(player, rules)?,
            Order::PassPick => {
                self.require_lobby()?;
                if !self.rules.pick_passes {
                    let message = "the pick does not pass round in this room";
                    return Err(ApiError::new(ErrorCode::WrongPhase, message));
                }
                self.pass_pick();
            }
            Order::ResetTally => {
                self.require_lobby()?;
                self.tally = WinCounts::default();
            }
            Order::Kick { player: unwanted } => {
                let is_connected = self.other(player, unwanted)?.has_socket();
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

    /// A new goal starts a new tally, unless it only makes the match longer.
    fn set_rules(&mut self, host: PlayerId, rules: MatchRules) -> Result<(), ApiError> {
        self.require_lobby()?;
        if rules.first_to.is_some_and(|wins| !FIRST_TO.contains(&wins)) {
            let message = format!("a match is to {} to {} wins", FIRST_TO.start(), FIRST_TO.end());
            return Err(ApiError::new(ErrorCode::Malformed, message));
        }
        let before = std::mem::replace(&mut self.rules, rules);
        match (before.first_to, rules.first_to) {
            (old, new) if old == new => {}
            (Some(old), new) if new.is_none_or(|new| new > old) => self.tally.winner = None,
            _ => self.tally = WinCounts::default(),
        }
        if rules.pick_passes && !before.pick_passes {
            self.begin_turns(host);
        }
        if rules != before {
            self.enter(Stage::LOBBY);
        }
        Ok(())
    }

    pub(super) fn require_host(&self, player: PlayerId) -> Result<(), ApiError> {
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
