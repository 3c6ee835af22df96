//! The rules of a match, checked from outside a simulated room.

use std::collections::BTreeMap;

use super::simulation::{Verdict, require};
use super::*;
use crate::race::Finish;

/// Keeps a tally of its own from a room's results, and follows whose turn it is.
#[derive(Default)]
pub(super) struct Referee {
    wins: BTreeMap<PlayerId, u32>,
    winner: Option<PlayerId>,
    pub(super) matches_won: u32,
    pub(super) turns_passed: u32,
}

impl Referee {
    /// Judges one event, by the room's view on each side of it and the race that it ended.
    pub(super) fn check(
        &mut self,
        before: &RoomView,
        after: &RoomView,
        finish: Option<&Finish>,
    ) -> Verdict<()> {
        let has_begun =
            before.phase == Phase::Loading && matches!(after.phase, Phase::Racing { .. });
        if has_begun && self.winner.take().is_some() {
            self.wins.clear();
        }
        let is_there = |id| after.member(id).is_some() || after.racer(id).is_some();
        if let Some(finish) = finish {
            self.count(finish, after.rules.first_to, is_there);
            self.check_turn(before, after)?;
        }
        let shown = after.tally.iter().map(|line| (line.player, line.wins));
        let counted =
            self.wins.iter().filter(|(id, _)| is_there(**id)).map(|(&id, &wins)| (id, wins));
        require(counted.eq(shown.collect::<BTreeMap<_, _>>()), "the tally differs from a recount")?;
        require(
            after.winner.as_ref().map(|it| it.id) == self.winner,
            "the wrong player won the match",
        )?;

        let is_bot = |id| after.member(id).is_some_and(|it| it.player.league == League::Bots);
        require(!after.host.is_some_and(is_bot), "a bot is host")?;
        let has_people = after.members.iter().any(|member| !is_bot(member.player.id));
        let is_due = after.rules.pick_passes && after.phase == Phase::Lobby && has_people;
        let picker = after.turn.map(|turn| turn.player);
        let can_pick = picker.is_some_and(|id| after.member(id).is_some() && !is_bot(id));
        require(!is_due || can_pick, "nobody has the pick")?;
        let is_waiting = after.turn.is_some_and(|turn| !turn.has_picked);
        let has_queued = after.queue.iter().any(|queued| Some(queued.player) == picker);
        require(!(is_due && is_waiting && has_queued), "a queued course missed its turn")
    }

    fn count(
        &mut self,
        finish: &Finish,
        first_to: Option<u8>,
        is_there: impl Fn(PlayerId) -> bool,
    ) {
        let finishers = finish.racers.iter().filter(|racer| racer.status == RacerStatus::Finished);
        let best =
            finishers.clone().map(|racer| racer.standing.score).max().filter(|&best| best > 0);
        let winners: Vec<_> =
            finishers.filter(|it| Some(it.standing.score) == best).map(|it| it.player.id).collect();
        winners.iter().for_each(|&id| *self.wins.entry(id).or_default() += 1);
        self.winner = winners.into_iter().find(|id| {
            let mut rivals =
                self.wins.iter().filter(|(other, _)| *other != id && is_there(**other));
            first_to.is_some_and(|goal| self.wins[id] >= goal.into())
                && rivals.all(|(_, &wins)| wins < self.wins[id])
        });
        self.matches_won += u32::from(self.winner.is_some());
    }

    /// After a race the pick is with the next person round who is connected.
    fn check_turn(&mut self, before: &RoomView, after: &RoomView) -> Verdict<()> {
        let last = before.turn.map(|turn| turn.player);
        let Some(index) = after.members.iter().position(|it| Some(it.player.id) == last) else {
            return Ok(());
        };
        let (first, rest) = after.members.split_at(index + 1);
        let next =
            rest.iter().chain(first).find(|it| it.connected && it.player.league == League::People);
        self.turns_passed += 1;
        let picker = after.turn.map(|turn| turn.player);
        require(next.is_none_or(|next| Some(next.player.id) == picker), "the pick went out of turn")
    }
}
