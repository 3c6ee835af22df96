//! The daily: both modes' courses and the player's results, beside a calendar of past days.

mod calendar;
mod cards;
mod fixtures;
mod local;
mod share;
mod spots;
#[cfg(all(test, feature = "embedded-server"))]
mod tests;

use macroquad::prelude::Rect;
use pulsegrid_shared::protocol::{Calendar, Daily, DailyResult, Date, Song};
use pulsegrid_shared::run::Mode;
use pulsegrid_shared::{Millis, SongId, compose};

use super::dialog::Dialog;
use super::fetch::Fetch;
use super::flow::{self, Offer, Purpose};
use super::focus::Focus;
use super::{Go, Screen, leaderboard};
use crate::game::Context;
use crate::online::{Failure, Obstacle, Sifted};
use crate::platform::input::{Event, Nav};
use crate::platform::task::Task;
use crate::platform::{self, IN_BROWSER, Moment, clipboard};
use crate::profile::Deed;
use crate::ui::{Canvas, Page};
pub(super) use fixtures::FIXTURES;
pub(super) use share::{Fate, share_text};
use spots::Spot;

/// Ranks move, and the game's clock stands still while the computer sleeps.
const REFRESH: Millis = Millis(60_000);
/// The least wait between two requests for a day that should have ended.
const ROLL_OVER: Millis = Millis(1000);

struct DailyScreen {
    /// The day that is shown, and when it ends. The player's own date and time are never used.
    day: Fetch<(Sifted<Daily>, Moment)>,
    refreshed_at: Moment,
    /// The first day of the month that is shown, once the server has said what day it is.
    month: Option<Date>,
    calendar: Fetch<Calendar>,
    /// Whether a request for the puzzle has had no reply, and the check that finds out.
    is_unanswered: bool,
    checking: Task<bool>,
    focus: Spot,
    page: Page,
}

pub(super) fn open() -> Box<dyn Screen> {
    Box::new(DailyScreen::new())
}

impl DailyScreen {
    fn new() -> Self {
        Self {
            day: Fetch::default(),
            refreshed_at: Moment::default(),
            month: None,
            calendar: Fetch::default(),
            is_unanswered: false,
            checking: Task::default(),
            focus: Spot::Play(Mode::Rhythm),
            page: Page::WIDE,
        }
    }

    fn daily(&self) -> Option<&Daily> {
        self.day.get().map(|(daily, _)| &daily.known)
    }

    fn spots(&self) -> Vec<(Spot, Rect)> {
        self.month.map_or(Vec::new(), |month| spots::all(&self.page, month, self.calendar.get()))
    }

    /// `None` is whichever day it is on the server.
    fn show_day(&mut self, date: Option<Date>, context: &Context) {
        self.refreshed_at = context.now;
        self.day = Fetch::new(context, move |api| async move {
            let daily = api.day(date).await?;
            let ends = Moment::now() + daily.known.remaining;
            Ok((daily, ends))
        });
    }

    fn show_month(&mut self, day: Date, context: &Context) {
        self.month = Some(day.first_of_month());
        self.calendar.replace(context, move |api| async move { api.calendar(day).await });
    }

    fn choose(&mut self, context: &mut Context) -> Go {
        let Some(month) = self.month else { return Go::Stay };
        match (self.focus, self.daily()) {
            (Spot::Earlier, _) => self.show_month(month.plus_days(-1), context),
            (Spot::Later, _) => {
                self.show_month(month.plus_days(month.days_in_month().into()), context)
            }
            (Spot::Day(date), _) => {
                let today = self.calendar.get().map(|calendar| calendar.today);
                self.show_day(Some(date).filter(|_| Some(date) != today), context);
                self.focus = Spot::Play(Mode::Rhythm);
            }
            (_, None) => {}
            (Spot::Play(mode), Some(daily)) if needs_update(daily, mode) => {
                return Go::Push(Dialog::failure("Cannot play this", &Failure::Newer.to_string()));
            }
            (Spot::Play(Mode::Rhythm), Some(daily)) => {
                return Go::Push(flow::daily(is_over(daily).then_some(daily.date)));
            }
            (Spot::Play(Mode::Puzzle), Some(daily)) => return Go::Push(play_puzzle(daily)),
            (Spot::Leaderboard(mode), Some(daily)) => {
                return open_leaderboard(daily, mode, context);
            }
            (Spot::Share, Some(daily)) => match share::of_day(daily, context) {
                Some(text) => {
                    clipboard::copy(&text);
                    context.notify("result copied");
                }
                None => context.notify("you have no ranked result on this day to share"),
            },
        }
        // The arrow is gone at either end of the calendar.
        let spots = self.spots();
        if spots.iter().all(|(spot, _)| *spot != self.focus) {
            self.focus = spots.last().map_or(self.focus, |&(spot, _)| spot);
        }
        Go::Stay
    }
}

fn is_over(daily: &Daily) -> bool {
    daily.remaining <= Millis::ZERO
}

/// Whether the day's course of this mode is one that only a newer version can play.
fn needs_update(daily: &Daily, mode: Mode) -> bool {
    let can_get =
        |song: &Song| matches!(song.id, SongId::Composed(id) if id.version <= compose::VERSION);
    !daily
        .courses
        .iter()
        .any(|course| course.mode == mode && course.song.as_ref().is_none_or(can_get))
}

fn results(daily: &Daily, mode: Mode) -> impl Iterator<Item = &DailyResult> {
    daily.results.iter().filter(move |result| result.mode == mode)
}

fn play_puzzle(daily: &Daily) -> Box<dyn Screen> {
    if is_over(daily) {
        flow::take(Offer::past_daily_puzzle(daily.date), Purpose::Solo)
    } else if results(daily, Mode::Puzzle).any(|result| result.attempts > 0) {
        flow::daily_puzzle::again()
    } else {
        flow::daily_puzzle::confirm()
    }
}

/// Of the song's five, that of the difficulty that was played last.
fn open_leaderboard(daily: &Daily, mode: Mode, context: &Context) -> Go {
    let usual = context.profile().difficulty;
    let found = results(daily, mode).find(|result| result.difficulty.is_none_or(|it| it == usual));
    found.map_or(Go::Stay, |result| {
        let name = result.difficulty.map_or("Puzzle", |difficulty| difficulty.name());
        Go::Push(leaderboard::open(result.leaderboard_id, format!("Daily {} · {name}", daily.date)))
    })
}

impl Screen for DailyScreen {
    fn shown(&mut self, context: &mut Context) {
        context.music.ensure_background();
        if let Ok(session) = context.connection.session() {
            self.checking = Task::spawn(session.clone().has_unanswered_request());
        }
        match self.month {
            Some(_) => self.day.refresh(context),
            None => self.show_day(None, context),
        }
    }

    fn arrange(&mut self, page: &Page) {
        self.page = *page;
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        // The choices come and go with the server's answers, so they are placed for each event.
        let mut focus = Focus::on(self.focus);
        focus.place(self.spots());
        let chosen = focus.handle(event, context.audio());
        self.focus = focus.selected;
        chosen.map_or(Go::Stay, |_| self.choose(context))
    }

    fn update(&mut self, context: &mut Context) -> Go {
        self.is_unanswered = self.checking.poll().unwrap_or(self.is_unanswered);
        let is_offline = matches!(context.connection.obstacle(), Some(Obstacle::Offline(_)));
        if IN_BROWSER && is_offline && self.month.is_none() {
            return Go::Replace(local::open(Date::of(platform::calendar::now())));
        }
        let has_ended = self
            .day
            .get()
            .is_some_and(|(daily, ends)| !is_over(&daily.known) && context.now >= *ends);
        let due = self.refreshed_at + if has_ended { ROLL_OVER } else { REFRESH };
        if context.now >= due && !self.day.is_under_way() {
            self.refreshed_at = context.now;
            self.day.refresh(context);
        }
        if self.day.update(context)
            && let Some(&Daily { date, streak, .. }) = self.daily()
        {
            if let Some(streak) = streak.filter(|streak| streak.current > 0) {
                context.record(Deed::DailyStreak(streak.current));
            }
            let is_new_day = self.calendar.get().is_none_or(|calendar| calendar.today < date);
            self.show_month(self.month.filter(|_| !is_new_day).unwrap_or(date), context);
        }
        self.calendar.update(context);
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let aside = match self.day.get() {
            Some((Sifted { newer: 1.., .. }, _)) => "Update needed for some of this day",
            Some((Sifted { known, .. }, _)) if known.local => "Local: the same on every computer",
            _ => "",
        };
        canvas.heading("Daily", aside);
        let spots = self.spots();
        cards::draw(canvas, self, &spots, context);
        calendar::draw(canvas, self, &spots);
        let action = match self.focus {
            Spot::Play(_) => "Play",
            Spot::Day(_) => "Show this day",
            _ => "Choose",
        };
        let hints = [(Nav::Confirm, action), (Nav::Back, "Back")];
        canvas.hints(&hints[usize::from(self.daily().is_none())..]);
    }
}
