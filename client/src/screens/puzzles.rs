//! Choosing a puzzle run: the ladder, the daily set, practice or the lessons.

use macroquad::prelude::{Rect, Vec2, vec2};
use pulsegrid_shared::LeaderboardId;
use pulsegrid_shared::protocol::{Daily, League, ladder_leaderboard, ladder_leaderboard_of};
use pulsegrid_shared::puzzle::{Level, Timing, Version};
use pulsegrid_shared::run::Mode;

use super::flow::{self, Offer, Purpose};
use super::leaderboard::{self, LeaderboardPanel};
use super::{Fixture, Go, Screen};
use crate::game::Context;
use crate::online::Failure;
use crate::platform::input::{Event, Nav};
use crate::platform::task::Task;
use crate::puzzle::LESSONS;
use crate::synth::Cue;
use crate::ui::chrome::inset;
use crate::ui::symbols::Symbol;
use crate::ui::theme::{BODY, CYAN, GOLD, GREEN, MUTED, PADDING, TITLE, WHITE};
use crate::ui::{Canvas, List, Page, Row, Style};

pub(super) const FIXTURES: &[Fixture] = &[
    Fixture::new("puzzles", |context| posed(Item::Ladder, context)),
    Fixture::new("puzzles-practice", |context| posed(Item::Level, context)),
];

const ABOUT_HEIGHT: f32 = 168.0;
const ROW_HEIGHT: f32 = 49.0;

/// Where a setting's value is shown, from its row's right end, and how far to each side its arrows are.
const STEPPER_INSET: f32 = 82.0;
const ARROW_OFFSET: f32 = 50.0;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Item {
    Ladder,
    Daily,
    Practice,
    Level,
    Clock,
    Lessons,
    /// The leaderboard of the ladder before it had arrows, on a server that has one.
    FirstLadder,
}

const ITEMS: [Item; 7] = [
    Item::Ladder,
    Item::Daily,
    Item::Practice,
    Item::Level,
    Item::Clock,
    Item::Lessons,
    Item::FirstLadder,
];

struct Puzzles {
    list: List,
    level: Level,
    timing: Timing,
    fetching: Task<Result<Daily, Failure>>,
    /// Finds whether the server has [`Item::FirstLadder`].
    finding: Task<bool>,
    /// The daily set's date and leaderboard.
    daily: Option<(String, LeaderboardId)>,
    leaderboard: LeaderboardPanel,
}

pub(super) fn open(first: Item, context: &Context) -> Box<dyn Screen> {
    starting_at(first, context)
}

fn posed(first: Item, context: &Context) -> Box<dyn Screen> {
    let mut screen = starting_at(first, context);
    screen.leaderboard.pose(context);
    screen
}

fn starting_at(first: Item, context: &Context) -> Box<Puzzles> {
    let mut list = List::column(context.page.left, ROW_HEIGHT, ITEMS.len() - 1);
    list.select(first as usize);
    Box::new(Puzzles {
        list,
        level: context.profile().puzzle_level,
        timing: Timing::Timed,
        fetching: Task::default(),
        finding: Task::default(),
        daily: None,
        leaderboard: LeaderboardPanel::new(context.page.right),
    })
}

impl Puzzles {
    fn item(&self) -> Item {
        ITEMS[self.list.selected()]
    }

    fn load_leaderboard(&mut self, context: &Context) {
        match (self.item(), &self.daily) {
            (Item::Daily, Some((_, id))) => self.leaderboard.load(*id, context),
            (Item::Daily, None) if context.connection.session().is_ok() => {
                self.leaderboard = LeaderboardPanel::new(context.page.right);
            }
            (Item::FirstLadder, _) => {
                self.leaderboard.load(ladder_leaderboard_of(Version::First), context)
            }
            _ => self.leaderboard.load(ladder_leaderboard(), context),
        }
    }

    /// Steps a setting, going round at the ends.
    fn adjust(&mut self, forward: bool, context: &Context) {
        if self.item() == Item::Clock {
            self.timing =
                if self.timing == Timing::Timed { Timing::Untimed } else { Timing::Timed };
        } else {
            let reached = context.profile().puzzle_level;
            self.level = match forward {
                true => self.level.next().filter(|next| *next <= reached).unwrap_or(Level::FIRST),
                false => (self.level.number() - 1).try_into().unwrap_or(reached),
            };
        }
    }

    fn about(&self) -> (&'static str, &'static str) {
        match self.item() {
            Item::Ladder => (
                "The ladder",
                "Draw each pattern before its time runs out, from level 1 to 30. Par, the fewest \
                 strokes that can draw it, earns more than speed. There is no pause.",
            ),
            Item::Daily => (
                "Today's set",
                "Five boards, the same for everyone, and unseen until you start. Only your first \
                 attempt of the day is ranked.",
            ),
            Item::Lessons => {
                ("How to play", "Strokes, par and arrows, on one small board each, with no clock.")
            }
            Item::FirstLadder => (
                "The first ladder",
                "Its boards had no arrows, and its points do not compare with today's. Its scores and replays stay here.",
            ),
            _ => (
                "Practice",
                "Climb from any level that you have reached, with hints and pause, and with or \
                 without the clock. Practice is unranked.",
            ),
        }
    }
}

fn list_area(page: &Page) -> Rect {
    let top = page.left.y + ABOUT_HEIGHT + 16.0;
    Rect { y: top, h: page.left.bottom() - top, ..page.left }
}

impl Screen for Puzzles {
    fn arrange(&mut self, page: &Page) {
        self.list.place(list_area(page));
        self.leaderboard.place(page.right);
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

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        self.leaderboard.handle(event, context);
        let before = self.item();
        match self.list.handle(event, context.audio()).map(|index| ITEMS[index]) {
            Some(Item::Ladder) => return Go::Push(flow::take(Offer::ladder(), Purpose::Solo)),
            Some(Item::Daily) => return Go::Push(flow::daily_puzzle::confirm()),
            Some(Item::Practice) => {
                return Go::Push(flow::take(
                    Offer::practice(self.level, self.timing, None),
                    Purpose::Solo,
                ));
            }
            Some(Item::Lessons) => {
                let offer = Offer::unranked(LESSONS.clone().into(), "How to play".into());
                return Go::Push(flow::take(offer, Purpose::Solo));
            }
            Some(Item::FirstLadder) => {
                let id = ladder_leaderboard_of(Version::First);
                return Go::Push(leaderboard::open(id, "Puzzle · First ladder".into()));
            }
            Some(Item::Level | Item::Clock) => {
                let on_left_arrow = matches!(event, Event::Pointer(_, at) if (at.x - context.page.left.right() + STEPPER_INSET + ARROW_OFFSET).abs() < ARROW_OFFSET);
                self.adjust(!on_left_arrow, context);
            }
            None => {}
        }
        let has_own_leaderboard = |item| matches!(item, Item::Daily | Item::FirstLadder);
        if self.item() != before && [before, self.item()].into_iter().any(has_own_leaderboard) {
            self.load_leaderboard(context);
        }
        if let Event::Nav(nav @ (Nav::Left | Nav::Right)) = *event
            && matches!(self.item(), Item::Practice | Item::Level | Item::Clock)
        {
            context.audio().cue(Cue::Move);
            self.adjust(nav == Nav::Right, context);
        }
        Go::Stay
    }

    fn update(&mut self, context: &mut Context) -> Go {
        if let Some(Ok(daily)) = self.fetching.poll() {
            let set = daily.courses.iter().find(|course| course.mode == Mode::Puzzle);
            self.daily = set.map(|set| (daily.date.to_string(), set.leaderboard_id));
            if self.item() == Item::Daily {
                self.load_leaderboard(context);
            }
        }
        if self.finding.poll() == Some(true) {
            self.list.set_length(ITEMS.len());
            self.list.place_rows(list_area(&context.page), ROW_HEIGHT - 8.0);
        }
        self.leaderboard.update(context);
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        canvas.heading("Puzzle", "");
        let about = Rect { h: ABOUT_HEIGHT, ..context.page.left };
        canvas.panel(about);
        let ((title, text), inner) = (self.about(), inset(about, PADDING));
        canvas.text(title, vec2(inner.x, about.y + 38.0), Style::new(TITLE, WHITE).bold());
        canvas.paragraph(text, inner.offset(vec2(0.0, 48.0)), Style::new(BODY, MUTED));

        let date = self.daily.as_ref().map_or("One ranked attempt", |(date, _)| date);
        self.list.draw(canvas, |index| match ITEMS[index] {
            Item::Ladder => Row { label: "Ladder", detail: "Ranked", color: GOLD },
            Item::Daily => Row { label: "Daily set", detail: date, color: GOLD },
            Item::Practice => Row { label: "Practice", detail: "Unranked", color: GREEN },
            Item::Level => Row { label: "Practice from level", detail: " ", color: CYAN },
            Item::Clock => Row { label: "Practice clock", detail: " ", color: CYAN },
            Item::Lessons => Row { label: "How to play", detail: "One minute", color: GREEN },
            Item::FirstLadder => Row { label: "First ladder", detail: "Closed", color: MUTED },
        });
        let clock = if self.timing == Timing::Timed { "On" } else { "Off" };
        let settings = self.list.rows().skip_while(|&(index, _)| index < Item::Level as usize);
        for ((_, row), value) in settings.zip([&self.level.to_string(), clock]) {
            let at = vec2(row.right() - STEPPER_INSET, row.center().y);
            canvas.text(value, at, Style::new(BODY, WHITE).bold().centered());
            for side in [Vec2::NEG_X, Vec2::X] {
                canvas.symbol(
                    Symbol::Chevron(side),
                    at + side * ARROW_OFFSET,
                    Vec2::splat(9.0),
                    CYAN,
                );
            }
        }
        self.leaderboard.draw(canvas);
        let hints =
            [(Nav::Confirm, "Choose"), (Nav::Switch, "People or bots"), (Nav::Back, "Back")];
        canvas.hints(&hints);
    }
}
