//! A room's phases: lobby, loading, race, and the lobby again.

use super::current_race::Race;
use super::limits::{FEWEST_RACERS, LAST_CALL, LOADING};
use super::racer_run::RacerRun;
use super::roster::Seat;
use super::tally::WinCounts;
use super::{Delivery, Finish, Room};
use crate::protocol::MemberState::{Idle, Loaded, Loading, Ready, Spectating};
use crate::protocol::{Access, ApiError, ErrorCode, MemberState, Phase, ServerMessage};
use crate::{PlayerId, Timestamp};

/// A room's phase, with what it is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    /// `is_hurried` once the host has said to start with those who are ready.
    Lobby {
        last_call: Option<Timestamp>,
        is_hurried: bool,
    },
    Loading {
        deadline: Timestamp,
    },
    Racing,
}

impl Stage {
    pub(super) const LOBBY: Self = Self::Lobby { last_call: None, is_hurried: false };

    pub(super) fn last_call(self) -> Option<Timestamp> {
        if let Self::Lobby { last_call, .. } = self { last_call } else { None }
    }
}

impl Room {
    pub fn phase(&self) -> Phase {
        match (self.stage, &self.race) {
            (Stage::Racing, Some(race)) => Phase::Racing { starts_at: race.starts_at },
            (Stage::Loading { .. }, _) => Phase::Loading,
            _ => Phase::Lobby,
        }
    }

    pub(super) fn require_lobby(&self) -> Result<(), ApiError> {
        match self.stage {
            Stage::Lobby { .. } => Ok(()),
            _ => Err(ApiError::new(ErrorCode::WrongPhase, "a race is under way")),
        }
    }

    pub(super) fn set_ready(&mut self, player: PlayerId, ready: bool) -> Result<(), ApiError> {
        // A repeat of the message that began the loading.
        if ready && self.roster.seat(player)?.is_entered() {
            return Ok(());
        }
        self.require_lobby()?;
        self.change_state(player, |state| match (ready, state) {
            (true, _) => Ready,
            (false, Spectating) => Spectating,
            (false, _) => Idle,
        })
    }

    pub(super) fn set_spectating(&mut self, player: PlayerId, out: bool) -> Result<(), ApiError> {
        self.change_state(player, |state| match (out, state) {
            (true, _) => Spectating,
            (false, Spectating) => Idle,
            (false, other) => other,
        })
    }

    /// If loading is over, this changes nothing, and the player has already been told why.
    pub(super) fn set_loaded(&mut self, player: PlayerId) -> Result<(), ApiError> {
        let lacks_chart = |seat: &Seat| seat.state == Loading && self.own_chart(seat).is_none();
        if self.choice_of(player).is_some() && self.roster.find(player).is_some_and(lacks_chart) {
            let message = "get a ticket for your own chart before you say that you have loaded";
            return Err(ApiError::new(ErrorCode::WrongPhase, message));
        }
        self.change_state(player, |state| if state == Loading { Loaded } else { state })
    }

    /// Takes a member out of the race that is loading or under way, if they are in it.
    pub(super) fn give_up(&mut self, player: PlayerId, now: Timestamp) -> Result<(), ApiError> {
        self.change_state(player, |was| if matches!(was, Loading | Loaded) { Idle } else { was })?;
        self.changed |= self.race.as_mut().is_some_and(|race| race.give_up(player, now));
        Ok(())
    }

    fn change_state(
        &mut self,
        player: PlayerId,
        change: impl FnOnce(MemberState) -> MemberState,
    ) -> Result<(), ApiError> {
        let seat = self.roster.seat(player)?;
        let before = seat.state;
        seat.state = change(before);
        self.changed |= seat.state != before;
        Ok(())
    }

    /// Enters the next phase if this one has nothing left to wait for.
    pub(super) fn move_on(&mut self, now: Timestamp, out: &mut Vec<Delivery>) {
        match (self.stage, &self.race) {
            (Stage::Lobby { last_call, is_hurried }, _) => {
                self.check_ready(last_call, is_hurried, now)
            }
            (Stage::Loading { deadline }, _) => {
                if !self.makes_a_race(Seat::is_entered) {
                    self.call_off("the race is off: too few players are left in it", out);
                } else if now >= deadline || self.count(|seat| seat.state == Loading) == 0 {
                    self.end_loading(now, out);
                }
            }
            (_, Some(race))
                if now < race.starts_at && (race.playing() < FEWEST_RACERS || !race.is_on()) =>
            {
                self.race = None;
                self.call_off("the race is off: too few players are left in it", out);
            }
            (_, Some(race)) if !race.is_on() => self.end_race(now),
            (Stage::Racing, _) => {}
        }
    }

    fn end_race(&mut self, now: Timestamp) {
        let Some(race) = &mut self.race else { return };
        race.finish_bots(now);
        let racers = race.racers();
        self.tally.count(&racers, self.rules.first_to, |id| self.roster.find(id).is_some());
        self.finish = Some(Box::new(Finish {
            access: self.access,
            course: race.course.clone(),
            started_at: race.starts_at,
            ended_at: now,
            racers,
            is_rated: self.access == Access::QuickMatch && race.can_be_rated(),
        }));
        self.pass_pick();
        self.enter(Stage::LOBBY);
    }

    fn check_ready(&mut self, before: Option<Timestamp>, is_hurried: bool, now: Timestamp) {
        let ready = self.count(Seat::is_ready);
        // Bots are always ready, so they do not count towards starting without a person.
        let people = self.count(|seat| seat.is_person() && seat.state != Spectating);
        let eager = self.count(|seat| seat.is_person() && seat.is_ready());
        let is_whole = ready == self.count(|seat| seat.state != Spectating);
        let is_called = eager >= FEWEST_RACERS && 2 * eager > people && !is_whole;
        let last_call = is_called.then(|| before.unwrap_or(now + LAST_CALL));
        let are_enough = self.makes_a_race(Seat::is_ready);
        let is_hurried = is_hurried && are_enough;
        self.stage = Stage::Lobby { last_call, is_hurried };
        self.changed |= last_call != before;

        let is_due = is_whole || is_hurried || last_call.is_some_and(|call| now >= call);
        if is_due && are_enough && !self.needs_course() {
            if let Some(next_course) = self.next_course.take() {
                (self.selection.summary, self.selection.course) = next_course;
            }
            for seat in self.roster.seats.iter_mut().filter(|seat| seat.state == Ready) {
                seat.state = match seat.bot {
                    Some(_) => Loaded,
                    None if seat.is_connected() => Loading,
                    None => Idle,
                };
            }
            (self.stage, self.changed) = (Stage::Loading { deadline: now + LOADING }, true);
        }
    }

    fn end_loading(&mut self, now: Timestamp, out: &mut Vec<Delivery>) {
        if !self.makes_a_race(|seat| seat.state == Loaded) {
            return self.call_off("the race is off: fewer than two players loaded it", out);
        }
        let seats = &self.roster.seats;
        let stuck = seats.iter().filter(|seat| seat.state == Loading && seat.is_connected());
        let late = "loading took too long, so this race starts without you";
        out.extend(stuck.map(|seat| Delivery::to(seat.player.id, timed_out(late))));
        let run = |seat| match self.own_chart(seat) {
            Some(own) => RacerRun::new(seat, &own.course, Some(own.chart), now),
            None => RacerRun::new(seat, &self.selection.course, None, now),
        };
        let runs = seats.iter().filter(|seat| seat.state == Loaded).map(run).collect();
        self.race = Some(Race::new(runs, self.selection.summary.clone(), now));
        if self.tally.winner.is_some() {
            self.tally = WinCounts::default();
        }
        self.enter(Stage::Racing);
    }

    fn call_off(&mut self, reason: &str, out: &mut Vec<Delivery>) {
        self.broadcast(&timed_out(reason), out);
        self.enter(Stage::LOBBY);
    }

    pub(super) fn enter(&mut self, stage: Stage) {
        self.stage = stage;
        self.roster.clear_ready();
        self.changed = true;
    }

    /// Whether these members are enough for a race. The room's bots do not race by themselves.
    pub(super) fn makes_a_race(&self, is_in: impl Fn(&Seat) -> bool) -> bool {
        self.count(&is_in) >= FEWEST_RACERS
            && self.count(|seat| is_in(seat) && seat.bot.is_none()) > 0
    }

    pub(super) fn count(&self, wanted: impl Fn(&Seat) -> bool) -> usize {
        self.roster.seats.iter().filter(|seat| wanted(seat)).count()
    }
}

fn timed_out(message: &str) -> ServerMessage {
    ServerMessage::Error(ApiError::new(ErrorCode::TimedOut, message))
}
