//! One day: its clock and streak, a card for each mode, and the buttons under them.

use pulsegrid_shared::protocol::{Daily, DailyResult, Song};
use pulsegrid_shared::run::Mode;
use pulsegrid_shared::{Millis, SongId, compose, words};

use super::calendar::month_name;
use super::{DailyScreen, is_over, results, share};
use crate::platform::{IN_BROWSER, clipboard};
use crate::screens::dialog::Dialog;
use crate::screens::{Context, DailyCard, GameMode, Go, Handlers, leaderboard};
use crate::services::online::Failure;
use crate::ui::prelude::*;

/// The clock turns orange with this long to go.
const WARNING_TIME: Millis = Millis(60 * 60 * 1000);

impl DailyScreen {
    pub(super) fn cards(&self, context: &Context) -> Node {
        let Some((daily, ends)) = self.day.get() else {
            let own = " The server inside it has a daily too: switch to it under Online.";
            return col![message(
                match self.day.problem().filter(|_| !context.connection.is_starting()) {
                    None => "Fetching the daily…".into(),
                    Some(problem) => format!(
                        "{problem}\n\nThe game keeps trying.{}",
                        if IN_BROWSER { "" } else { own }
                    ),
                }
            )];
        };
        let daily = &daily.known;
        let cards = context.modes.iter().map(|&mode| self.card(mode, daily).grow());
        let leaderboards = context.modes.iter().map(|mode| {
            let mode = mode.mode();
            button(format!("{} leaderboard", mode.daily_name()), CYAN).on(
                move |screen: &mut Self, context| {
                    screen.daily().map_or(Go::Stay, |daily| open_leaderboard(daily, mode, context))
                },
            )
        });
        let has_result = daily.results.iter().any(|result| result.entry.is_some());
        let copy =
            button("Copy result", if has_result { GOLD } else { DISABLED }).on(Self::copy_result);
        let buttons = row![leaderboards.chain(copy).map(Node::grow)].stretch();
        col![banner(daily, ends.since(context.now)), cards, buttons].gap(10.0)
    }

    fn card(&self, mode: &'static dyn GameMode, daily: &Daily) -> Node {
        let is_too_new = needs_update(daily, mode.mode());
        let DailyCard { rule, content } = match is_too_new {
            true => DailyCard {
                rule: "From a newer version",
                content: text("Update needed", LARGE, ORANGE).bold(),
            },
            false => mode.daily_card(daily, self.is_unanswered),
        };
        let heading = row![caption(mode.mode().daily_name()), text(rule, SMALL, MUTED)].spread();
        let card = col![heading, content].gap(4.0).pad(PADDING, 12.0).midway();
        let card = card
            .plate(if is_too_new { ORANGE } else { mode.icon().color })
            .id(mode.mode())
            .hint("Play");
        card.on(move |screen: &mut Self, _| match screen.daily() {
            _ if is_too_new => {
                Go::Push(Dialog::failure("Cannot play this", &Failure::Newer.to_string()))
            }
            daily => daily.map_or(Go::Stay, |daily| Go::Push(mode.play_daily(daily))),
        })
    }

    fn copy_result(&mut self, context: &mut Context) {
        match self.daily().and_then(|daily| share::of_day(daily, context)) {
            Some(text) => {
                clipboard::copy(&text);
                context.notify("result copied");
            }
            None => context.notify("you have no ranked result on this day to share"),
        }
    }
}

fn banner(daily: &Daily, left: Millis) -> Node {
    let figure = |value: String, color, unit| {
        row![lettering(value, 32.0, color), text(unit, BODY, MUTED)].gap(14.0)
    };
    let clock = match is_over(daily) {
        true => text("Over: playable unranked", LARGE, ORANGE).bold(),
        false => {
            figure(words::length(left), if left < WARNING_TIME { ORANGE } else { CYAN }, "left")
        }
    };
    let remark = daily.streak.map(|streak| match (streak.current, streak.played_today) {
        (0, _) => "Play today to start a streak".into(),
        (_, false) => "Play today to keep your streak".into(),
        (_, true) => format!("Streak · longest {}", streak.longest),
    });
    let streak = daily.streak.map(|streak| {
        let unit = if streak.current == 1 { "day" } else { "days" };
        figure(streak.current.to_string(), if streak.played_today { GOLD } else { MUTED }, unit)
    });
    let date =
        caption(&format!("{} {} {}", daily.date.day(), month_name(daily.date), daily.date.year()));
    let top = row![date, spacer(), remark.map(|remark| text(remark, SMALL, MUTED).right())];
    panel(col![top, row![clock, spacer(), streak].min_height(45.0)].gap(4.0))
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

/// Of a mode's several, that of the difficulty that was played last.
fn open_leaderboard(daily: &Daily, mode: Mode, context: &Context) -> Go {
    let found = results(daily, mode)
        .find(|result| result.difficulty.is_none_or(|it| it == context.profile.difficulty));
    found.map_or(Go::Stay, |result| {
        let name = share::course_name(mode, result.difficulty);
        Go::Push(leaderboard::open(result.leaderboard_id, format!("Daily {} · {name}", daily.date)))
    })
}

pub(crate) fn attempts(result: &DailyResult) -> String {
    if result.attempts == 0 {
        "Not played".into()
    } else {
        words::count(result.attempts, "attempt")
    }
}
