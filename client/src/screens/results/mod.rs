//! After a run: its score and grade, how it went, what it earned, and what to do next.

mod buttons;
mod card;
mod details;
pub(super) mod fixtures;
#[cfg(test)]
mod tests;
mod verdict;

use std::sync::Arc;

use macroquad::prelude::Rect;
use pulsegrid_shared::TicketId;
use pulsegrid_shared::protocol::Pick;
use pulsegrid_shared::run::{Content, Outcome, Replay, Standing, Tally};

use super::daily::Fate;
use super::flow::{Offer, Ranking};
use super::tiles::Tiles;
use super::{Go, Screen};
use crate::game::{Context, LastRace};
use crate::platform::input::{Event, Nav};
use crate::platform::{self, Moment};
use crate::profile::{Deed, Kind, Run};
use crate::synth::Cue;
use crate::ui::theme::ORANGE;
use crate::ui::{Canvas, Page};
use crate::{puzzle, rhythm};
use buttons::Button;
use card::Card;
use details::Details;
use verdict::Status;

const PANEL_HEIGHT: f32 = 454.0;
const GAP: f32 = 16.0;
/// Menu buttons are lanes too, so they do nothing until the last presses of the run have died down.
const DEAF_SECONDS: f32 = 0.7;

pub(super) struct Finished {
    pub(super) replay: Replay,
    pub(super) outcome: Outcome,
    pub(super) standing: Standing,
    /// Whether the player ended it before the rules did.
    pub(super) given_up: bool,
}

struct Results {
    offer: Offer,
    replay: Arc<Replay>,
    outcome: Outcome,
    /// The boards on which it missed par.
    missed: Arc<[puzzle::Missed]>,
    /// The run's ticket, if it had one and so goes to the server.
    ticket: Option<TicketId>,
    fate: Fate,
    card: Card,
    card_area: Rect,
    details: Details,
    buttons: Vec<Button>,
    tiles: Tiles,
    /// When the reveal began. Coming back from a replay does not start it again.
    shown_at: Option<Moment>,
    /// The player's level, as the reveal has shown it so far.
    level: u64,
}

/// Records the run and sends it at once, whenever the screen itself comes to be shown.
pub(super) fn open(
    offer: Offer,
    ranking: Ranking,
    run: Finished,
    context: &mut Context,
) -> Box<dyn Screen> {
    Box::new(Results::new(offer, ranking, run, context))
}

impl Results {
    fn new(offer: Offer, ranking: Ranking, finished: Finished, context: &mut Context) -> Self {
        let Finished { replay, outcome, standing, given_up } = finished;
        let ticket = ranking.as_ref().ok().map(|entrant| entrant.ticket.id);
        let (fate, status) = match ranking {
            Ok(entrant) => {
                let run = entrant.submission(&replay.play, outcome.score);
                drop(context.connection.submit(entrant, run));
                (Fate::Waiting, Status::verifying())
            }
            Err(reason) => (Fate::Unranked, Status::new(&format!("unranked: {reason}"), ORANGE)),
        };
        let kind = match offer.pick {
            _ if offer.is_rehearsal => Kind::Practice,
            None | Some(Pick::PastDaily { .. }) => Kind::Practice,
            Some(Pick::Room { .. }) => Kind::Race,
            Some(Pick::Daily { .. } | Pick::DailyPuzzle) => Kind::Daily,
            Some(_) if offer.daily.is_some() => Kind::Daily,
            Some(_) => Kind::Solo,
        };
        if kind == Kind::Race {
            context.last_race =
                context.room.as_ref().map(|room| LastRace::of(&room.link, context.now));
        }
        // Any reader of JSON keeps 53 bits whole.
        let id = u64::from(platform::random() >> 11) << 32 | u64::from(platform::random());
        let names = [offer.title.clone(), offer.full_label().to_string()];
        let run = Run::new(id, offer.leaderboard, kind, names, &replay, &outcome);
        let (replay, profile) = (Arc::new(replay), context.profile_mut());
        let (best, before) = (profile.best(offer.leaderboard), profile.experience());
        profile.record_run(run.clone(), Arc::clone(&replay));
        let ghost = offer.ghost.as_ref().map(|ghost| (ghost.name.clone(), ghost.final_score()));
        if run.is_fair() && ghost.as_ref().is_some_and(|&(_, score)| run.score > score) {
            profile.record(Deed::GhostBeaten);
        }

        let boards = match replay.course.content() {
            Content::Rhythm(_) => 0,
            Content::Puzzle(set) => set.boards().len() as u32,
        };
        let (counts, ending) = match &run.tally {
            Tally::Rhythm(tally) => (rhythm::counts(tally), ""),
            Tally::Puzzle(tally) => (
                puzzle::counts(tally, boards),
                match (tally.completed == boards, given_up) {
                    (true, _) => "Every board done",
                    (_, false) => "Out of time",
                    (_, true) => "Ended early",
                },
            ),
        };
        let experience = [before, profile.experience()];
        let mut results = Self {
            details: Details::new(
                &replay,
                (kind == Kind::Race).then_some(standing),
                offer.pick.is_some(),
            ),
            card: Card { run, counts, best, experience, ghost, ending, status },
            card_area: Rect::default(),
            missed: puzzle::Missed::all_of(&replay).into(),
            offer,
            replay,
            outcome,
            ticket,
            fate,
            buttons: Vec::new(),
            tiles: Tiles::default(),
            shown_at: None,
            level: before.level(),
        };
        results.buttons = results.buttons(context);
        results
    }

    fn seconds_shown(&self, now: Moment) -> f32 {
        self.shown_at.map_or(0.0, |at| now.seconds_since(at))
    }

    /// Shows what the server has said about the run, if there is anything new.
    fn hear(&mut self, context: &mut Context) {
        let Some(answer) = self.ticket.and_then(|ticket| context.take_verdict(ticket)) else {
            return;
        };
        self.card.status = Status::of(&answer, self.offer.daily.is_some());
        tracing::info!("scored {}: {}", self.card.run.score, self.card.status.text);
        self.fate = match answer {
            Ok(verdict) => Fate::Judged(verdict.into()),
            Err(failure) if failure.keeps_run() => Fate::Waiting,
            Err(_) => Fate::Unranked,
        };
        self.details.leaderboard.load(self.offer.leaderboard, context);
    }
}

impl Screen for Results {
    fn arrange(&mut self, page: &Page) {
        let (content, count) = (page.content(), self.buttons.len());
        self.card_area = Rect { h: PANEL_HEIGHT, ..page.left };
        let top = if page.is_tall { self.card_area.bottom() + GAP } else { page.right.y };
        self.details.place(Rect { y: top, h: PANEL_HEIGHT, ..page.right });
        let y = top + PANEL_HEIGHT + GAP;
        let columns = if page.is_tall { count.div_ceil(2) } else { count };
        self.tiles.place(Rect { y, h: content.bottom() - y, ..content }, count, columns);
    }

    fn shown(&mut self, context: &mut Context) {
        if self.shown_at.is_none() {
            self.shown_at = Some(context.now);
            context.audio().cue(Cue::Fanfare);
        }
        self.hear(context);
        self.details.leaderboard.load(self.offer.leaderboard, context);
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        if self.seconds_shown(context.now) < DEAF_SECONDS {
            return Go::Stay;
        }
        if self.details.opens_leaderboard(event) {
            return self.press(Button::Leaderboard, context);
        }
        self.details.handle(event, context);
        let chosen = self.tiles.handle(event, context.audio());
        chosen.map_or(Go::Stay, |index| self.press(self.buttons[index], context))
    }

    fn back(&mut self, context: &mut Context) -> Go {
        if self.seconds_shown(context.now) < DEAF_SECONDS { Go::Stay } else { Go::Back }
    }

    fn update(&mut self, context: &mut Context) -> Go {
        self.hear(context);
        if self.buttons.contains(&Button::Rematch) && !buttons::has_room(context) {
            (self.buttons, self.tiles) = (self.buttons(context), Tiles::default());
            self.arrange(&context.page);
        }
        let level = self.card.experience_shown(self.seconds_shown(context.now)).level();
        if level > std::mem::replace(&mut self.level, level) {
            context.audio().cue(Cue::Go);
        }
        self.details.leaderboard.update(context);
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let seconds = self.seconds_shown(context.now);
        canvas.heading("Results", &self.card.run.name());
        self.card.draw(canvas, self.card_area, seconds);
        self.details.draw(canvas, card::eased(card::COUNTING, seconds), context);
        self.tiles.draw(canvas, |index| self.buttons[index].label());
        let hints = [(Nav::Confirm, "Choose"), (Nav::Switch, "Next tab"), (Nav::Back, "Back")];
        canvas.hints(&hints);
    }
}
