//! After a run: its score, the server's verdict, and the leaderboard or the race's order.

use macroquad::prelude::{Color, Rect, vec2};
use pulsegrid_shared::protocol::{Pick, Verdict};
use pulsegrid_shared::puzzle::Level;
use pulsegrid_shared::run::{Content, Course, Outcome, Replay, Standing, Tally};

use super::flow::{self, Offer, Purpose, Ranking};
use super::leaderboard::LeaderboardPanel;
use super::{Go, Screen, standings};
use crate::game::Context;
use crate::online::Failure;
use crate::platform::input::{Event, Nav};
use crate::platform::task::{self, Task};
use crate::platform::{self, Moment};
use crate::synth::Cue;
use crate::ui::chrome::inset;
use crate::ui::theme::{
    BODY, CYAN, GOLD, GREEN, LEFT_COLUMN, MUTED, ORANGE, PADDING, RIGHT_COLUMN,
};
use crate::ui::{Canvas, List, Row, Style, format};
use crate::{puzzle, rhythm};

const SCORE_PANEL: Rect = Rect { h: 454.0, ..LEFT_COLUMN };
/// The score counts up for this long. Menu buttons are lanes too, so until then they do nothing.
const REVEAL_SECONDS: f32 = 0.7;

pub(super) struct Finished {
    pub(super) replay: Replay,
    pub(super) outcome: Outcome,
    pub(super) standing: Standing,
    /// Whether the player ended it before the rules did.
    pub(super) given_up: bool,
}

struct Results {
    offer: Offer,
    course: Course,
    /// Each button's label, and the run that it starts. The others go back.
    onward: Vec<(&'static str, Option<Offer>)>,
    outcome: Outcome,
    given_up: bool,
    /// The player's last standing, if this was a race.
    raced: Option<Standing>,
    sending: Task<Result<Verdict, Failure>>,
    saving: Task<std::io::Result<()>>,
    status: (String, Color),
    standings: Rect,
    leaderboard: LeaderboardPanel,
    buttons: List,
    shown_at: Moment,
}

/// Saves the replay and sends the run at once, whenever the screen itself comes to be shown.
pub(super) fn open(
    offer: Offer,
    ranking: Ranking,
    run: Finished,
    context: &mut Context,
) -> Box<dyn Screen> {
    let Finished { replay, outcome, standing, given_up } = run;
    let (sending, status) = match ranking {
        Ok(entrant) => {
            let run = entrant.submission(&replay.play, outcome.score);
            (context.connection.submit(entrant, run), ("Verifying with the server…".into(), MUTED))
        }
        Err(reason) => {
            (Task::default(), (format::sentence(&format!("unranked: {reason}")), ORANGE))
        }
    };
    let name = format!(
        "replays/{}-{}-{:04x}.json",
        replay.course.id(),
        outcome.score,
        platform::random() as u16
    );
    let (storage, course) = (context.storage.clone(), replay.course.clone());
    let saving = Task::spawn(task::blocking(move || storage.write(&name, &replay.to_bytes())));

    let raced = matches!(offer.pick, Some(Pick::Room { .. })).then_some(standing);
    let racers =
        context.room.as_ref().and_then(|room| room.link.view()).map_or(0, |view| view.racers.len());
    let column = RIGHT_COLUMN;
    let standings = Rect { h: (62.0 * racers as f32).min(300.0), ..column };
    let taken = if raced.is_some() { standings.h + 10.0 } else { 0.0 };
    let buttons = Rect { y: LEFT_COLUMN.bottom() - 50.0, h: 50.0, ..SCORE_PANEL };
    let onward = onward(&offer, &course, &outcome);
    Box::new(Results {
        buttons: List::buttons(buttons, onward.len()),
        onward,
        offer,
        course,
        outcome,
        given_up,
        raced,
        sending,
        saving,
        status,
        standings,
        leaderboard: LeaderboardPanel::new(Rect {
            y: column.y + taken,
            h: column.h - taken,
            ..column
        }),

        shown_at: context.now,
    })
}

fn onward(offer: &Offer, course: &Course, outcome: &Outcome) -> Vec<(&'static str, Option<Offer>)> {
    if matches!(offer.pick, Some(Pick::Room { .. })) {
        return vec![("Back to the room", None)];
    }
    let mut buttons = vec![("Continue", None), ("Play again", Some(offer.clone()))];
    if let (Content::Puzzle(set), Tally::Puzzle(tally)) = (course.content(), &outcome.tally)
        && tally.completed as usize == set.boards().len()
        && let Some(next) = tally.highest_level.and_then(Level::next)
        && next > Level::LAST_RANKED
    {
        buttons.push(("Climb on", Some(Offer::practice(next, set.timing(), None))));
    }
    buttons
}

fn describe(answer: &Result<Verdict, Failure>) -> (String, Color) {
    let verdict = match answer {
        Ok(verdict) => verdict,
        Err(failure) if failure.is_passing() => {
            return (
                "The server is out of reach. This run is saved, and will be sent when it is back."
                    .into(),
                ORANGE,
            );
        }
        Err(failure) => return (format!("The server refused this run: {failure}."), ORANGE),
    };
    let verified = match verdict.corrected {
        true => format!("The server judged it as {}", format::number(verdict.score)),
        false => "Verified".into(),
    };
    match (verdict.unranked, &verdict.entry) {
        (Some(reason), _) => (format!("Unranked: {reason}."), ORANGE),
        (None, _) if verdict.score == 0 => (format!("{verified}, with no points yet."), MUTED),
        (None, Some(best)) if verdict.personal_best => {
            (format!("{verified}. A new personal best, at rank {}!", best.rank), GOLD)
        }
        (None, Some(best)) => {
            let score = format::number(best.score);
            (format!("{verified}. Your best is still {score}, at rank {}.", best.rank), GREEN)
        }
        (None, None) => (format!("{verified}."), GREEN),
    }
}

impl Results {
    fn revealed(&self, now: Moment) -> f32 {
        (now.seconds_since(self.shown_at) / REVEAL_SECONDS).min(1.0)
    }
}

impl Screen for Results {
    fn shown(&mut self, context: &mut Context) {
        self.shown_at = context.now;
        context.audio().cue(Cue::Fanfare);
        self.leaderboard.load(self.offer.leaderboard, context);
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        if self.revealed(context.now) < 1.0 {
            return Go::Stay;
        }
        self.leaderboard.handle(event, context);
        let Some(index) = self.buttons.handle(event, context.audio()) else { return Go::Stay };
        self.onward[index]
            .1
            .clone()
            .map_or(Go::Back, |offer| Go::Replace(flow::take(offer, Purpose::Solo)))
    }

    fn back(&mut self, context: &mut Context) -> Go {
        if self.revealed(context.now) < 1.0 { Go::Stay } else { Go::Back }
    }

    fn update(&mut self, context: &mut Context) -> Go {
        let is_this_run = |verdict: &mut Verdict| {
            (verdict.leaderboard_id, verdict.score) == (self.offer.leaderboard, self.outcome.score)
        };
        let late = context.late_verdict.take_if(is_this_run).map(Ok);
        if let Some(answer) = self.sending.poll().or(late) {
            self.status = describe(&answer);
            tracing::info!("scored {}: {}", self.outcome.score, self.status.0);
            if let Err(failure) = &answer {
                context.connection.report(failure, context.now);
            }
            self.leaderboard.load(self.offer.leaderboard, context);
        }
        if let Some(Err(error)) = self.saving.poll() {
            context.notify(&format!("the replay could not be saved: {error}"));
        }
        self.leaderboard.update(context);
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        canvas.heading("Results", &format!("{} · {}", self.offer.title, self.offer.label));
        canvas.panel(SCORE_PANEL);
        let (inner, score) = (inset(SCORE_PANEL, PADDING + 6.0), self.outcome.score);
        let counted = (score as f32 * (1.0 - (1.0 - self.revealed(context.now)).powi(3))) as u32;
        let at = vec2(inner.center().x, inner.y + 44.0);
        canvas.lettering(&format::number(counted), at, Style::new(58.0, CYAN).centered());
        let summary = Rect { y: inner.y + 124.0, h: 200.0, ..inner };
        match (self.course.content(), &self.outcome.tally) {
            (_, Tally::Rhythm(tally)) => rhythm::draw_summary(canvas, summary, score, tally),
            (Content::Puzzle(set), Tally::Puzzle(tally)) => puzzle::draw_summary(
                canvas,
                summary,
                set.boards().len() as u32,
                tally,
                self.given_up,
            ),
            (Content::Rhythm(_), Tally::Puzzle(_)) => {}
        }
        let status = Rect { y: inner.bottom() - 48.0, h: 60.0, ..inner };
        canvas.paragraph(&self.status.0, status, Style::new(BODY, self.status.1).bold().centered());

        if let (Some(room), Some(_)) = (&context.room, self.raced) {
            standings::draw(canvas, self.standings, room, self.raced, context.now);
        }
        self.leaderboard.draw(canvas);

        self.buttons.draw(canvas, |index| Row::new(self.onward[index].0));
        canvas.hints(
            context.controls.device,
            &[(Nav::Confirm, "Choose"), (Nav::Switch, "People or bots")],
        );
    }
}
