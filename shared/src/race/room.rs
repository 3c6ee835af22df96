//! A room's phases: lobby, loading, race, and the lobby again.

use std::cmp::Reverse;

use super::limits::{ABSENCE, COUNTDOWN, FEWEST_RACERS, FINISH_GRACE, LOADING};
use super::roster::Roster;
use super::runner::Runner;
use super::{Delivery, Event};
use crate::protocol::{
    ApiError, Batch, CourseSummary, ErrorCode, Phase, RoomCode, RoomView, ServerMessage,
};
use crate::run::Course;
use crate::{PlayerId, Timestamp};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Stage {
    Lobby,
    Loading { deadline: Timestamp },
    Racing { starts_at: Timestamp, deadline: Timestamp },
}

/// Up to eight players, the course that they race on, and their race.
#[derive(Clone, Debug)]
pub struct Room {
    code: RoomCode,
    summary: CourseSummary,
    course: Course,
    /// Takes the course's place when loading next begins.
    dealt: Option<(CourseSummary, Course)>,
    stage: Stage,
    roster: Roster,
    /// Of the race under way, or else of the last one.
    runners: Vec<Runner>,
    /// Whether members are owed a new view of the room.
    changed: bool,
}

impl Room {
    /// An empty lobby, which waits a while for its host to connect.
    pub fn new(
        code: RoomCode,
        host: PlayerId,
        summary: CourseSummary,
        course: Course,
        now: Timestamp,
    ) -> Self {
        let roster = Roster::new(host, now);
        let (stage, runners) = (Stage::Lobby, Vec::new());
        Self { code, summary, course, dealt: None, stage, roster, runners, changed: false }
    }

    /// Adds the messages that follow from `event` to `out`, in the order to send them.
    ///
    /// An error is for the player who caused the event. `out` is to be sent even then.
    pub fn handle(
        &mut self,
        event: Event,
        now: Timestamp,
        out: &mut Vec<Delivery>,
    ) -> Result<(), ApiError> {
        if self.is_closed() {
            return Err(ApiError::new(ErrorCode::NotFound, "the room has closed"));
        }
        let result = self.apply(event, now, out);
        self.move_on(now, out);
        if std::mem::take(&mut self.changed) {
            self.broadcast(&ServerMessage::Room(Box::new(self.view())), out);
        }
        result
    }

    /// Whether everyone has gone. A closed room never opens again.
    pub fn is_closed(&self) -> bool {
        self.roster.is_deserted()
    }

    pub fn is_member(&self, player: PlayerId) -> bool {
        self.roster.seats.iter().any(|seat| seat.player.id == player)
    }

    pub fn summary(&self) -> &CourseSummary {
        &self.summary
    }

    pub fn course(&self) -> &Course {
        &self.course
    }

    /// Whether a course from [`Event::Dealt`] is waiting for its race.
    pub fn holds_dealt_course(&self) -> bool {
        self.dealt.is_some()
    }

    pub fn phase(&self) -> Phase {
        match self.stage {
            Stage::Lobby => Phase::Lobby,
            Stage::Loading { .. } => Phase::Loading,
            Stage::Racing { starts_at, .. } => Phase::Racing { starts_at },
        }
    }

    /// Refuses unless this player may choose the course now.
    pub fn may_pick(&self, player: PlayerId) -> Result<(), ApiError> {
        if player != self.roster.host() {
            return Err(ApiError::new(ErrorCode::Forbidden, "only the host picks the course"));
        }
        self.require_lobby()
    }

    fn view(&self) -> RoomView {
        let mut racers: Vec<_> = self.runners.iter().map(Runner::view).collect();
        racers.sort_by_key(|racer| Reverse(racer.standing.score));
        RoomView {
            code: self.code,
            host: self.roster.host(),
            course: self.summary.clone(),
            phase: self.phase(),
            members: self.roster.members(),
            racers,
        }
    }

    fn apply(
        &mut self,
        event: Event,
        now: Timestamp,
        out: &mut Vec<Delivery>,
    ) -> Result<(), ApiError> {
        let loading = matches!(self.stage, Stage::Loading { .. });
        match event {
            Event::Connected(player) => {
                let you = player.id;
                self.roster.connect(player)?;
                let acked = if loading { 0 } else { self.acked(you) };
                out.push(Delivery { to: you, message: ServerMessage::Welcome { you, acked } });
                self.changed = true;
            }
            Event::Disconnected(player) => {
                self.roster.seat(player)?.kept_until.get_or_insert(now + ABSENCE);
                self.changed = true;
            }
            // A repeat of the message that began the loading.
            Event::Ready(_, true) if loading => {}
            Event::Ready(player, ready) => {
                self.require_lobby()?;
                self.set_ready(player, ready)?;
            }
            Event::Loaded(player) if loading => self.set_ready(player, true)?,
            // Too late, and the room has already said what it did without them.
            Event::Loaded(_) => {}
            Event::Batch(player, batch) => self.take_batch(player, &batch, now, out)?,
            Event::Left(player) => {
                self.roster.seat(player)?;
                self.roster.remove(player);
                let own = self.runners.iter_mut().filter(|runner| runner.player.id == player);
                own.for_each(Runner::retire);
                self.changed = true;
            }
            Event::Picked(player, summary, course) => {
                self.may_pick(player)?;
                (self.summary, self.course, self.dealt) = (*summary, course, None);
                self.enter(Stage::Lobby);
            }
            Event::Dealt(summary, course) => self.dealt = Some((*summary, course)),
            Event::Tick => {
                let is_racing =
                    |player| (self.runners.iter()).any(|r| r.player.id == player && r.is_playing());
                self.changed |= self.roster.expire(now, is_racing);
            }
        }
        Ok(())
    }

    fn take_batch(
        &mut self,
        player: PlayerId,
        batch: &Batch,
        now: Timestamp,
        out: &mut Vec<Delivery>,
    ) -> Result<(), ApiError> {
        let Some(runner) = self.runners.iter_mut().find(|runner| runner.player.id == player) else {
            return Err(ApiError::new(ErrorCode::WrongPhase, "you are not in a race"));
        };
        let Stage::Racing { starts_at, .. } = self.stage else { return Ok(()) };
        if !runner.is_playing() || batch.number <= runner.acked {
            return Ok(());
        }
        runner.check(batch, now.since(starts_at))?;
        // Half a batch cannot be taken back, and no real run has a move that its judge refuses.
        let judged = runner.judge(batch).inspect_err(|_| runner.retire());
        self.changed |= !runner.is_playing();
        let judgments = judged.map_err(|error| ApiError::new(ErrorCode::BadMoves, error))?;
        let standing = runner.standing();
        if judgments != batch.judgments || standing.score != batch.score {
            let message = ServerMessage::Correction { number: batch.number, standing };
            out.push(Delivery { to: player, message });
        }
        out.extend(self.roster.connected().filter(|&to| to != player).map(|to| {
            let (judgments, acked) = (judgments.clone(), self.acked(to));
            Delivery { to, message: ServerMessage::Progress { player, judgments, standing, acked } }
        }));
        Ok(())
    }

    /// Enters the next phase if this one has nothing left to wait for.
    fn move_on(&mut self, now: Timestamp, out: &mut Vec<Delivery>) {
        let seats = &mut self.roster.seats;
        match self.stage {
            Stage::Lobby => {
                if seats.len() >= FEWEST_RACERS
                    && seats.iter().all(|seat| seat.ready && seat.is_connected())
                {
                    seats.iter_mut().for_each(|seat| seat.awaited = true);
                    if let Some(dealt) = self.dealt.take() {
                        (self.summary, self.course) = dealt;
                    }
                    self.enter(Stage::Loading { deadline: now + LOADING });
                }
            }
            Stage::Loading { deadline } => {
                if seats.len() < FEWEST_RACERS
                    || now >= deadline
                    || seats.iter().all(|seat| seat.ready || !seat.awaited)
                {
                    self.end_loading(now, out);
                }
            }
            Stage::Racing { deadline, .. } => {
                if now >= deadline || !self.runners.iter().any(Runner::is_playing) {
                    self.runners.iter_mut().for_each(Runner::retire);
                    self.enter(Stage::Lobby);
                }
            }
        }
    }

    fn end_loading(&mut self, now: Timestamp, out: &mut Vec<Delivery>) {
        let seats = &self.roster.seats;
        let loaded = || seats.iter().filter(|seat| seat.ready);
        let timed_out = |message| ServerMessage::Error(ApiError::new(ErrorCode::TimedOut, message));
        if loaded().count() < FEWEST_RACERS {
            self.broadcast(&timed_out("the race is off: fewer than two players loaded it"), out);
            return self.enter(Stage::Lobby);
        }
        let stuck = seats.iter().filter(|seat| seat.awaited && !seat.ready && seat.is_connected());
        out.extend(stuck.map(|seat| Delivery {
            to: seat.player.id,
            message: timed_out("loading took too long, so this race starts without you"),
        }));
        self.runners =
            loaded().map(|seat| Runner::new(seat.player.clone(), &self.course)).collect();
        let starts_at = now + COUNTDOWN;
        let deadline = starts_at + self.course.content().longest_run() + FINISH_GRACE;
        self.enter(Stage::Racing { starts_at, deadline });
    }

    fn enter(&mut self, stage: Stage) {
        self.stage = stage;
        self.roster.clear_ready();
        self.changed = true;
    }

    fn set_ready(&mut self, player: PlayerId, ready: bool) -> Result<(), ApiError> {
        let seat = self.roster.seat(player)?;
        self.changed |= std::mem::replace(&mut seat.ready, ready) != ready;
        Ok(())
    }

    fn require_lobby(&self) -> Result<(), ApiError> {
        match self.stage {
            Stage::Lobby => Ok(()),
            _ => Err(ApiError::new(ErrorCode::WrongPhase, "a race is under way")),
        }
    }

    fn acked(&self, player: PlayerId) -> u32 {
        self.runners.iter().find(|runner| runner.player.id == player).map_or(0, |own| own.acked)
    }

    fn broadcast(&self, message: &ServerMessage, out: &mut Vec<Delivery>) {
        out.extend(self.roster.connected().map(|to| Delivery { to, message: message.clone() }));
    }
}
