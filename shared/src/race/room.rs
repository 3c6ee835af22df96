//! A room's state, and what each event does to it.

use super::current_race::Race;
use super::limits::ABSENCE;
use super::phases::Stage;
use super::picks::Picks;
use super::racer_run::RacerRun;
use super::roster::{Roster, Seat};
use super::tally::WinCounts;
use super::{Delivery, Event, Finish, Recipient, Selection, Sightings};
use crate::protocol::limits::EMOTE_INTERVAL;
use crate::protocol::{
    Access, ApiError, Batch, CourseSummary, ErrorCode, MatchRules, MemberState, Player, RaceResult,
    RoomCode, RoomListing, RoomView, ServerMessage,
};
use crate::run::{Course, Judgment, Standing};
use crate::{PlayerId, Timestamp};

/// Up to eight players, the course that they race on, and their race.
#[derive(Clone, Debug)]
pub struct Room {
    pub(super) code: RoomCode,
    pub(super) access: Access,
    pub(super) selection: Selection,
    /// Takes the course's place when loading next begins.
    pub(super) next_course: Option<(CourseSummary, Course)>,
    pub(super) stage: Stage,
    pub(super) roster: Roster,
    pub(super) rules: MatchRules,
    pub(super) tally: WinCounts,
    pub(super) picks: Picks,
    /// The race under way, or else the last one.
    pub(super) race: Option<Race>,
    pub(super) finish: Option<Box<Finish>>,
    sightings: Option<Box<Sightings>>,
    watchers: u32,
    /// Whether a new view of the room must be sent to everyone now.
    pub(super) changed: bool,
    /// Whether one must be sent at the next tick. Changes in watchers and downloads wait for that, so
    /// that they cannot flood the racers.
    stale: bool,
}

impl Room {
    /// An empty private lobby, which waits a while for its host to connect.
    pub fn hosted(code: RoomCode, host: PlayerId, selection: Selection, now: Timestamp) -> Self {
        Self::new(code, Access::Private, Roster::hosted(host, now), selection)
    }

    /// A room for two players, each with their rating. It loads as soon as both have connected.
    pub fn matched(
        code: RoomCode,
        rivals: [(Player, i32); 2],
        selection: Selection,
        now: Timestamp,
    ) -> Self {
        let next_course = Some((selection.summary.clone(), selection.course.clone()));
        Self {
            next_course,
            ..Self::new(code, Access::QuickMatch, Roster::matched(rivals, now), selection)
        }
    }

    fn new(code: RoomCode, access: Access, roster: Roster, selection: Selection) -> Self {
        Self {
            code,
            access,
            selection,
            next_course: None,
            stage: Stage::LOBBY,
            roster,
            rules: MatchRules::default(),
            tally: WinCounts::default(),
            picks: Picks::new(),
            race: None,
            finish: None,
            sightings: None,
            watchers: 0,
            changed: false,
            stale: false,
        }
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
        // Before, so that no race loads on a course that is due to change; after, for one that has ended.
        self.settle_picks();
        self.move_on(now, out);
        self.settle_picks();
        if self.access == Access::Private {
            self.watchers = 0;
        }
        if std::mem::take(&mut self.changed) {
            self.stale = false;
            self.broadcast(&ServerMessage::Room(Box::new(self.view())), out);
        }
        result
    }

    /// The race that the last event ended, once.
    pub fn take_finish(&mut self) -> Option<Box<Finish>> {
        self.finish.take()
    }

    /// What the last event added to the record of who made which moves, once.
    pub fn take_sightings(&mut self) -> Option<Box<Sightings>> {
        self.sightings.take()
    }

    /// Whether everyone has gone. A closed room never opens again.
    pub fn is_closed(&self) -> bool {
        self.roster.is_deserted()
    }

    pub fn is_member(&self, player: PlayerId) -> bool {
        self.roster.find(player).is_some()
    }

    /// Whether this player is a member, or the host whom the room waits for.
    pub fn has_place(&self, player: PlayerId) -> bool {
        self.roster.has_place(player)
    }

    /// Whether it is open only because its host, who has been away a while, may come back.
    pub fn is_unattended(&self) -> bool {
        self.roster.host_away_until().is_some() && self.count(|seat| seat.bot.is_none()) == 0
    }

    /// Whether a place is held for this player, who has never yet connected.
    pub fn awaits(&self, player: PlayerId) -> bool {
        self.roster.find(player).is_some_and(|seat| !seat.has_arrived)
    }

    pub fn access(&self) -> Access {
        self.access
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// Whether somebody is ready for a race that cannot load without an [`Event::NextCourse`].
    pub fn needs_course(&self) -> bool {
        let is_ready = |seat: &Seat| seat.state == MemberState::Ready && seat.bot.is_none();
        let is_wanted = self.roster.seats.iter().any(is_ready);
        is_wanted && self.selection.recipe.is_some() && self.next_course.is_none()
    }

    pub fn view(&self) -> RoomView {
        let race = self.race.as_ref();
        let is_shown = |id| self.is_member(id) || race.is_some_and(|race| race.run(id).is_some());
        let raced = race.map(|race| &race.course).filter(|it| it.id != self.selection.summary.id);
        RoomView {
            code: self.code,
            access: self.access,
            host: self.roster.host,
            course: self.selection.summary.clone(),
            fresh: self.selection.recipe.is_some(),
            phase: self.phase(),
            last_call: self.stage.last_call(),
            members: self.roster.members(),
            watchers: self.watchers,
            racers: race.map(Race::racers).unwrap_or_default(),
            result: race.and_then(|race| race.id),
            raced: raced.cloned(),
            rules: self.rules,
            tally: self.tally.of(is_shown),
            winner: self.tally.winner.clone(),
            turn: self.turn(),
            queue: self.queued_courses(),
            host_away_until: self.roster.host_away_until(),
        }
    }

    /// Its row in the list of rooms, if it has one: a quick match does only while it is raced.
    pub fn listing(&self) -> Option<RoomListing> {
        let is_listed = match self.access {
            Access::Private => false,
            Access::Open => self.roster.connected().next().is_some(),
            Access::QuickMatch => self.stage == Stage::Racing,
        };
        is_listed.then(|| {
            let mut players: Vec<_> = self.roster.seats.iter().map(|s| s.player.clone()).collect();
            players.sort_by_key(|player| Some(player.id) != self.roster.host);
            let (course, phase) = (self.selection.summary.clone(), self.phase());
            RoomListing { code: self.code, access: self.access, course, phase, players }
        })
    }

    fn apply(
        &mut self,
        event: Event,
        now: Timestamp,
        out: &mut Vec<Delivery>,
    ) -> Result<(), ApiError> {
        match event {
            Event::Batch(player, batch) => self.take_batch(player, &batch, now, out)?,
            Event::Connected(player) => {
                let you = player.id;
                self.roster.connect(player)?;
                out.push(Delivery::to(you, ServerMessage::Welcome { you, acked: self.acked(you) }));
                self.changed = true;
            }
            Event::Disconnected(player) => {
                self.roster.seat(player)?.kept_until.get_or_insert(now + ABSENCE);
                self.changed = true;
            }
            Event::Ready(player, ready) => self.set_ready(player, ready)?,
            Event::Spectate(player, spectating) => self.set_spectating(player, spectating)?,
            Event::Loaded(player) => self.set_loaded(player)?,
            Event::Download(player, percent) => {
                self.roster.seat(player)?.download = percent.map(|percent| percent.min(100));
                self.stale = true;
            }
            Event::Emote(player, emote) => {
                let seat = self.roster.seat(player)?;
                if seat.emoted_at.is_none_or(|last| now.since(last) >= EMOTE_INTERVAL) {
                    seat.emoted_at = Some(now);
                    self.broadcast(&ServerMessage::Emote { player, emote }, out);
                }
            }
            Event::Order(player, order) => self.apply_order(player, order, out)?,
            Event::Picked(player, selection) => self.pick(player, *selection)?,
            Event::Queued(player, selection) => self.queue(player, *selection)?,
            Event::Unqueued(player, id) => self.unqueue(player, id)?,
            Event::ChoseChart(player, choice) => self.choose_chart(player, choice)?,
            Event::Charted(player, made) => self.take_chart(player, *made)?,
            Event::GaveUp(player) => self.give_up(player, now)?,
            Event::Left(player) => {
                self.give_up(player, now)?;
                self.roster.remove(player);
                self.changed = true;
            }
            Event::NextCourse(summary, course) if self.selection.recipe.is_some() => {
                self.next_course.get_or_insert((*summary, course));
            }
            Event::NextCourse(..) => {}
            Event::Watched(watchers) => (self.watchers, self.stale) = (watchers, true),
            Event::Recorded(result) => self.record(&result),
            Event::Tick => {
                self.play_bots(now, out);
                let race = self.race.as_mut().filter(|_| self.stage == Stage::Racing);
                race.into_iter().for_each(|race| race.expire(&self.roster, now));
                let is_racing = |player| is_racing(self.race.as_ref(), player);
                self.changed |= self.roster.expire(now, is_racing) | self.stale;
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
        let outside = || ApiError::new(ErrorCode::WrongPhase, "you are not in a race");
        let race = self.race.as_mut().ok_or_else(outside)?;
        let (starts_at, race_time) = (race.starts_at, now.since(race.starts_at));
        let run = race.run_mut(player).ok_or_else(outside)?;
        if !run.is_playing() || batch.number <= run.acked {
            return Ok(());
        }
        run.check(batch, race_time)?;
        if run.is_overdue(batch, race_time) {
            // Sending it again could only make it later.
            run.retire();
            self.changed = true;
            let message = "your moves reached the room too late, so you are out of this race";
            return Err(ApiError::new(ErrorCode::TimedOut, message));
        }
        run.active_at = now;
        // A refused move ends the racer's run: part of the batch is judged already, and cannot be undone.
        let judged = run.judge(batch, race_time).inspect_err(|_| run.retire());
        self.sightings = run.take_sightings(starts_at).map(Box::new);
        let standing = run.standing();
        if !run.is_playing() {
            race.decide();
            self.changed = true;
        }
        let judgments = judged.map_err(|error| ApiError::new(ErrorCode::BadMoves, error))?;
        if judgments != batch.judgments || standing.score != batch.score {
            let number = batch.number;
            out.push(Delivery::to(player, ServerMessage::Correction { number, standing }));
        }
        self.relay(player, &judgments, standing, out);
        Ok(())
    }

    /// Tells everyone else what a racer has just earned.
    pub(super) fn relay(
        &self,
        player: PlayerId,
        judgments: &[Judgment],
        standing: Standing,
        out: &mut Vec<Delivery>,
    ) {
        out.extend(self.audience().filter(|&to| to != Recipient::Member(player)).map(|to| {
            let acked = if let Recipient::Member(member) = to { self.acked(member) } else { 0 };
            let judgments = judgments.to_vec();
            Delivery { to, message: ServerMessage::Progress { player, judgments, standing, acked } }
        }));
    }

    /// The next race may have begun by now, and then only the members' ratings change.
    fn record(&mut self, result: &RaceResult) {
        if let Some(race) = self.race.as_mut().filter(|c| c.starts_at == result.started_at) {
            race.record(result);
        }
        for placing in &result.places {
            if let (Ok(seat), Some(change)) = (self.roster.seat(placing.player.id), placing.rating)
            {
                seat.rating = Some(change.after);
            }
        }
        self.changed = true;
    }

    fn acked(&self, player: PlayerId) -> u32 {
        let race = self.race.as_ref().filter(|_| self.stage == Stage::Racing);
        race.and_then(|race| race.run(player)).map_or(0, |own| own.acked)
    }

    fn audience(&self) -> impl Iterator<Item = Recipient> {
        let watchers = (self.watchers > 0).then_some(Recipient::Watchers);
        self.roster.connected().map(Recipient::Member).chain(watchers)
    }

    pub(super) fn broadcast(&self, message: &ServerMessage, out: &mut Vec<Delivery>) {
        out.extend(self.audience().map(|to| Delivery { to, message: message.clone() }));
    }
}

pub(super) fn is_racing(race: Option<&Race>, player: PlayerId) -> bool {
    race.and_then(|race| race.run(player)).is_some_and(RacerRun::is_playing)
}
