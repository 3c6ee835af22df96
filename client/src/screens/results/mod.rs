//! After a run: its score and grade, how it went, what it earned, and what to do next.

mod buttons;
mod card;
mod details;
pub(super) mod fixtures;
#[cfg(test)]
mod tests;
mod verdict;

use std::sync::Arc;

use card::Card;
use details::Tab;
use pulsegrid_shared::protocol::Pick;
use pulsegrid_shared::run::{Outcome, Replay, Standing};
use pulsegrid_shared::{Millis, TicketId};
use verdict::Status;

use super::daily::SubmissionStatus;
use super::flow::{PlayRequest, Ranking};
use super::leaderboard::LeaderboardPanel;
use super::{Context, Frame, GameMode, Go, ResultButton, Screen};
use crate::platform::audio::Cue;
use crate::platform::input::Event;
use crate::platform::{self, Moment};
use crate::ruleset::Summary;
use crate::services::last_race::LastRace;
use crate::services::library::ListsChange;
use crate::services::profile::{Kind, ProgressEvent, Run};
use crate::ui::prelude::*;

/// Menu buttons are lanes too, so they do nothing until the last presses of the run have died down.
const IGNORE_SECONDS: f32 = 0.7;

/// In a list that plays on, the results stay for this long if the player does nothing.
const PLAY_ON_SECONDS: f32 = 8.0;

/// A run that has just ended.
pub(crate) struct Finished {
    pub(crate) replay: Replay,
    pub(crate) outcome: Outcome,
    pub(crate) standing: Standing,
    /// Whether the player ended it before the rules did.
    pub(crate) given_up: bool,
}

struct Results {
    request: PlayRequest,
    replay: Arc<Replay>,
    outcome: Outcome,
    mode: &'static dyn GameMode,
    summary: Summary,
    mode_buttons: Vec<ResultButton>,
    /// The miss with the most others around it.
    worst_miss: Option<Millis>,
    /// The run's ticket, if it had one and so goes to the server.
    ticket: Option<TicketId>,
    fate: SubmissionStatus,
    card: Card,
    tabs: Vec<Tab>,
    /// Which of those is open.
    tab: usize,
    leaderboard: LeaderboardPanel,
    has_corrected: bool,
    /// When the reveal began. Coming back from a replay does not start it again.
    shown_at: Option<Moment>,
    /// Whether it will close by itself, for the next song.
    is_playing_on: bool,
    /// The player's level, as the reveal has shown it so far.
    level: u64,
}

/// Records the run and sends it at once, whenever the screen itself comes to be shown.
pub(crate) fn open(
    request: PlayRequest,
    ranking: Ranking,
    run: Finished,
    context: &mut Context,
) -> Box<dyn Screen> {
    Box::new(Results::new(request, ranking, run, context))
}

/// Of times in order, the first that has the most others within a few seconds.
fn worst(misses: &[Millis]) -> Option<Millis> {
    const NEAR: Millis = Millis(2000);
    let before = |time: Millis| misses.partition_point(|&miss| miss < time);
    misses.iter().rev().copied().max_by_key(|&miss| before(miss + NEAR) - before(miss - NEAR))
}

impl Results {
    fn new(
        request: PlayRequest,
        ranking: Ranking,
        finished: Finished,
        context: &mut Context,
    ) -> Self {
        let Finished { replay, outcome, standing, given_up } = finished;
        let ticket = ranking.as_ref().ok().map(|ranked| ranked.ticket.id);
        let (fate, status) = match ranking {
            Ok(ranked) => {
                let run = ranked.submission(&replay.play, outcome.score);
                drop(context.connection.submit(ranked, run));
                (SubmissionStatus::Waiting, Status::verifying())
            }
            Err(reason) => {
                (SubmissionStatus::Unranked, Status::new(&format!("unranked: {reason}"), ORANGE))
            }
        };
        let kind = match request.pick {
            _ if request.counts_as_practice => Kind::Practice,
            None | Some(Pick::PastDaily { .. }) => Kind::Practice,
            Some(Pick::Room { .. }) => Kind::Race,
            Some(pick) if pick.is_todays_daily() || request.daily.is_some() => Kind::Daily,
            Some(_) => Kind::Solo,
        };
        if kind == Kind::Race {
            context.last_race =
                context.room.as_ref().map(|room| LastRace::of(&room.link, context.now));
        }
        // Any reader of JSON keeps 53 bits whole.
        let id = u64::from(platform::random() >> 11) << 32 | u64::from(platform::random());
        let names = [request.title.clone(), request.full_label().to_string()];
        let run = Run::new(id, request.leaderboard, kind, names, &replay, &outcome);
        if let Some(song) = &request.song {
            context.library.change_lists(ListsChange::Played(song.id));
        }
        let (replay, profile) = (Arc::new(replay), &mut context.profile);
        let (best, before) = (profile.best(request.leaderboard), profile.experience());
        profile.record_run(run.clone(), Arc::clone(&replay));
        if matches!(request.pick, Some(Pick::Event { practice: false, .. })) && run.is_fair() {
            profile.record(ProgressEvent::EventAttempt);
        }
        let ghost = request.ghost.as_ref().map(|ghost| (ghost.name.clone(), ghost.final_score()));
        if run.is_fair() && ghost.as_ref().is_some_and(|&(_, score)| run.score > score) {
            profile.record(ProgressEvent::GhostBeaten);
        }

        let (experience, mode) =
            ([before, profile.experience()], context.mode(replay.course.mode()));
        let race = (kind == Kind::Race).then_some(Tab::Race(standing));
        let tabs = [race, Some(Tab::Summary), request.pick.map(|_| Tab::Leaderboard)];
        let clean_mark = mode.clean_mark(&run.tally);
        let card = Card { clean_mark, run, best, experience, ghost, status };
        Self {
            mode,
            summary: mode.summary(&replay, &outcome, given_up),
            mode_buttons: mode.result_buttons(&replay, &outcome, race.is_some()),
            worst_miss: worst(&mode.misses(&replay)),
            card,
            tabs: tabs.into_iter().flatten().collect(),
            tab: 0,
            leaderboard: LeaderboardPanel::new(),
            has_corrected: false,
            is_playing_on: request.plays_on && !given_up,
            request,
            replay,
            outcome,
            ticket,
            fate,
            shown_at: None,
            level: before.level(),
        }
    }

    fn seconds_shown(&self, now: Moment) -> f32 {
        self.shown_at.map_or(0.0, |at| now.seconds_since(at))
    }

    fn seconds_to_next_song(&self, now: Moment) -> Option<u32> {
        self.is_playing_on.then(|| (PLAY_ON_SECONDS - self.seconds_shown(now)).ceil() as u32)
    }

    /// Shows what the server has said about the run, if there is anything new.
    fn show_verdict(&mut self, context: &mut Context) {
        let Some(answer) =
            self.ticket.and_then(|ticket| context.verdicts.take(ticket, &mut context.notices))
        else {
            return;
        };
        self.card.status = Status::of(&answer, self.request.daily.is_some());
        tracing::info!("scored {}: {}", self.card.run.score, self.card.status.text);
        self.fate = match answer {
            Ok(verdict) => SubmissionStatus::Judged(verdict.into()),
            Err(failure) if failure.keeps_run() => SubmissionStatus::Waiting,
            Err(_) => SubmissionStatus::Unranked,
        };
        self.leaderboard.load(self.request.leaderboard, context);
    }
}

impl Screen for Results {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let seconds = self.seconds_shown(context.now);
        let (card, details) = (
            self.card.view(&self.summary, seconds),
            self.details(card::eased(card::COUNTING, seconds), context),
        );
        // Above each other they are taller than a phone, so both scroll together.
        let panes = if ui.is_tall {
            col![card, details.grow()].scrolls("both").grow()
        } else {
            ui.panes(0.55, card, details)
        };
        let body = col![panes, self.buttons(ui, context)].gap(12.0);
        Frame::new("Results").aside(self.card.run.name()).around(body, ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        self.is_playing_on &= self.shown_at.is_none();
        if self.shown_at.is_none() {
            self.shown_at = Some(context.now);
            context.audio().cue(Cue::Fanfare);
        }
        self.show_verdict(context);
        self.leaderboard.load(self.request.leaderboard, context);
    }

    fn accepts_input(&self, context: &Context) -> bool {
        self.seconds_shown(context.now) >= IGNORE_SECONDS
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        let is_press = matches!(event, Event::Control(_) | Event::Wheel(_) | Event::Finger { .. });
        self.is_playing_on &= !(is_press && self.accepts_input(context));
        Go::Stay
    }

    fn back(&mut self, context: &mut Context) -> Go {
        if self.accepts_input(context) { Go::Back } else { Go::Stay }
    }

    fn update(&mut self, context: &mut Context) -> Go {
        self.show_verdict(context);
        let level = self.card.experience_shown(self.seconds_shown(context.now)).level();
        if level > std::mem::replace(&mut self.level, level) {
            context.audio().cue(Cue::Go);
        }
        self.leaderboard.update(context);
        if self.seconds_to_next_song(context.now) == Some(0) { Go::Back } else { Go::Stay }
    }
}
