//! Choosing a puzzle run: the ladder, the daily set, practice or the lessons.

use pulsegrid_shared::LeaderboardId;
use pulsegrid_shared::protocol::{Daily, League, ladder_leaderboard, ladder_leaderboard_of};
use pulsegrid_shared::puzzle::{Level, Timing, Version};
use pulsegrid_shared::run::Mode;

use super::{daily, requests};
use crate::platform::input::Nav;
use crate::platform::task::Task;
use crate::screens::leaderboard::{self, LeaderboardPanel};
use crate::screens::{Context, Fixture, Frame, Go, Handlers, Screen, flow, form};
use crate::services::online::Failure;
use crate::ui::prelude::*;

pub(super) const FIXTURES: &[Fixture] = &[
    Fixture::new("puzzles", sample),
    Fixture::new("puzzles-practice", sample).after(&[Nav::Up; 3]),
];

fn sample(context: &mut Context) -> Box<dyn Screen> {
    let mut screen = Selection::new(context);
    leaderboard::fixtures::fill(&mut screen.leaderboard, context);
    Box::new(screen)
}

/// What the text and the leaderboard beside the choices are about.
#[derive(Clone, Copy, PartialEq)]
enum Subject {
    Ladder,
    Daily,
    Practice,
    Lessons,
    /// The ladder before it had arrows.
    FirstLadder,
}

struct Selection {
    subject: Subject,
    level: Level,
    is_timed: bool,
    fetching: Task<Result<Daily, Failure>>,
    /// Finds whether the server has scores of [`Subject::FirstLadder`].
    finding: Task<bool>,
    has_first_ladder: bool,
    /// The daily set's date and leaderboard.
    daily: Option<(String, LeaderboardId)>,
    leaderboard: LeaderboardPanel,
}

pub(super) fn open(context: &Context) -> Box<dyn Screen> {
    Box::new(Selection::new(context))
}

impl Selection {
    fn new(context: &Context) -> Self {
        let (fetching, finding, has_first_ladder, daily) = Default::default();
        let (level, leaderboard) = (context.profile.modes.puzzle_level, LeaderboardPanel::new());
        Self {
            subject: Subject::Ladder,
            level,
            is_timed: true,
            fetching,
            finding,
            has_first_ladder,
            daily,
            leaderboard,
        }
    }

    fn leaderboard_id(&self) -> Option<LeaderboardId> {
        match self.subject {
            Subject::Daily => self.daily.as_ref().map(|&(_, id)| id),
            Subject::FirstLadder => Some(ladder_leaderboard_of(Version::First)),
            _ => Some(ladder_leaderboard()),
        }
    }

    fn load_leaderboard(&mut self, context: &Context) {
        match self.leaderboard_id() {
            Some(id) => self.leaderboard.load(id, context),
            None if context.connection.session().is_ok() => {
                self.leaderboard = LeaderboardPanel::new()
            }
            None => {}
        }
    }

    fn show(&mut self, subject: Subject, context: &Context) {
        let before = self.leaderboard_id();
        self.subject = subject;
        if self.leaderboard_id() != before {
            self.load_leaderboard(context);
        }
    }

    fn choose(&self) -> Box<dyn Screen> {
        let timing = if self.is_timed { Timing::Timed } else { Timing::Untimed };
        match self.subject {
            Subject::Ladder => flow::play(requests::ladder()),
            Subject::Daily => daily::confirm(),
            Subject::Practice => flow::play(requests::practice(self.level, timing, None)),
            Subject::Lessons => flow::play(requests::lessons()),
            Subject::FirstLadder => leaderboard::open(
                ladder_leaderboard_of(Version::First),
                "Puzzle · First ladder".into(),
            ),
        }
    }

    fn about(&self) -> (&'static str, &'static str) {
        match self.subject {
            Subject::Ladder => (
                "The ladder",
                "Draw each pattern before its time runs out, from level 1 to 30. Par, the fewest \
                 strokes that can draw it, earns more than speed. There is no pause.",
            ),
            Subject::Daily => (
                "Today's set",
                "Five boards, the same for everyone, and unseen until you start. Only your first \
                 attempt of the day is ranked.",
            ),
            Subject::Lessons => {
                ("How to play", "Strokes, par and arrows, on one small board each, with no clock.")
            }
            Subject::FirstLadder => (
                "The first ladder",
                "Its boards had no arrows, and its points do not compare with today's. Its scores and replays stay here.",
            ),
            Subject::Practice => (
                "Practice",
                "Climb from any level that you have reached, with hints and pause, and with or \
                 without the clock. Practice is unranked.",
            ),
        }
    }
}

impl Screen for Selection {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let choice = |subject, label, detail: &str, color| {
            item(label, detail, color).on_input(move |this: &mut Self, input, context| {
                this.show(subject, context);
                if input == Input::Press { Go::Push(this.choose()) } else { Go::Stay }
            })
        };
        let levels = (
            self.level.number() as usize - 1,
            context.profile.modes.puzzle_level.number() as usize,
        );
        let set_level = |index, this: &mut Self, context: &mut Context| {
            this.level = (index as u32 + 1).try_into().unwrap_or(Level::FIRST);
            this.show(Subject::Practice, context);
        };
        let date = self.daily.as_ref().map_or("One ranked attempt", |(date, _)| date);
        let first_ladder = choice(Subject::FirstLadder, "First ladder", "Closed", MUTED);
        let choices = col![
            choice(Subject::Ladder, "Ladder", "Ranked", GOLD),
            choice(Subject::Daily, "Daily set", date, GOLD),
            choice(Subject::Practice, "Practice", "Unranked", GREEN),
            form::choice(ui, "Practice from", format!("Level {}", self.level), levels, set_level),
            form::switch(ui, "Practice clock", self.is_timed, |is_on, this: &mut Self, context| {
                this.is_timed = is_on;
                this.show(Subject::Practice, context);
            }),
            choice(Subject::Lessons, "How to play", "One minute", GREEN),
            self.has_first_ladder.then_some(first_ladder),
        ];
        let (title, about) = self.about();
        let title = (!ui.is_short).then(|| text(title, TITLE, WHITE).bold());
        let about = panel(col![title, text(about, BODY, MUTED)].gap(4.0))
            .when(!ui.is_short, |it| it.min_height(168.0));
        let leaderboard = self
            .leaderboard
            .view(if ui.is_phone() { 5 } else { 12 }, |this: &mut Self| &mut this.leaderboard);
        let body = match ui.is_short {
            true => ui.panes(0.5, choices, col![about, leaderboard.grow()]),
            false => ui.panes(0.5, col![about, choices].gap(14.0), leaderboard),
        };
        Frame::new("Puzzle").around(body, ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        context.music.ensure_background();
        if let Ok(session) = context.connection.session() {
            let api = session.api.clone();
            self.fetching = Task::spawn(async move { api.daily().await });
            let (api, id) = (session.api.clone(), ladder_leaderboard_of(Version::First));
            self.finding = Task::spawn(async move {
                api.leaderboard(id, League::People).await.is_ok_and(|found| found.total > 0)
            });
        }
        self.load_leaderboard(context);
    }

    fn update(&mut self, context: &mut Context) -> Go {
        if let Some(Ok(daily)) = self.fetching.poll() {
            let set = daily.courses.iter().find(|course| course.mode == Mode::Puzzle);
            self.daily = set.map(|set| (daily.date.to_string(), set.leaderboard_id));
            if self.subject == Subject::Daily {
                self.load_leaderboard(context);
            }
        }
        self.has_first_ladder |= self.finding.poll() == Some(true);
        self.leaderboard.update(context);
        Go::Stay
    }
}
