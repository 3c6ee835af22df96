//! A month of dailies, each of which can be opened.

use pulsegrid_shared::protocol::{Calendar, Date};

use super::DailyScreen;
use crate::screens::{Context, Handlers};
use crate::ui::prelude::*;

const GAP: f32 = 4.0;
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const WEEKDAYS: [&str; 7] = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];

pub(super) fn month_name(date: Date) -> &'static str {
    MONTHS[usize::from(date.month()) - 1]
}

/// `month` is its first day.
pub(super) fn days_of(month: Date) -> impl Iterator<Item = Date> {
    (0..month.days_in_month()).map(move |day| month.plus_days(day.into()))
}

impl DailyScreen {
    pub(super) fn calendar_panel(&self, ui: &Ui, context: &Context) -> Node {
        let (Some(month), Some(calendar)) = (self.month, self.calendar.get()) else {
            return col![];
        };
        // An arrow with nowhere to go stays, so that the focus does not fall onto a card.
        let arrow = |leads_on: bool, toward: Vec2, day: Date| {
            let color = if leads_on { CYAN } else { DISABLED };
            let arrow = row![chevron(toward, color).grow()].size(ui.target + 10.0, ui.target);
            arrow.plate(color).id(toward.x as i32).on(move |screen: &mut Self, context| {
                screen.show_month(if leads_on { day } else { month }, context)
            })
        };
        let name = text(format!("{} {}", month_name(month), month.year()), LARGE, WHITE).bold();
        let next = month.plus_days(month.days_in_month().into());
        let heading = row![
            arrow(month > calendar.first_day, Vec2::NEG_X, month.plus_days(-1)),
            name.centered().share(1.0),
            arrow(next <= calendar.today, Vec2::X, next)
        ];
        let weekdays = WEEKDAYS.map(|name| text(name, SMALL, MUTED).centered().share(1.0));
        let days = (0..month.weekday())
            .map(|_| spacer())
            .chain(days_of(month).map(|date| self.day(date, calendar, context)));
        let weeks = usize::from(month.weekday() + month.days_in_month()).div_ceil(7);
        let days = days.chain(std::iter::repeat_with(spacer)).take(7 * weeks);
        let key = context.modes.iter().map(|mode| {
            let name = format!("{} ranked", mode.mode().daily_name());
            row![icon(mode.icon(), 5.5), text(name, SMALL, MUTED)]
        });
        let key = row![key, text("Days are UTC", SMALL, MUTED)].spread().wrap();
        panel(col![heading, row![weekdays].gap(GAP), grid(7, GAP, days).grow(), key])
    }

    fn day(&self, date: Date, calendar: &Calendar, context: &Context) -> Node {
        if !(calendar.first_day..=calendar.today).contains(&date) {
            return col![text(date.day(), BODY, DISABLED.fade(0.7)).bold()]
                .centered()
                .min_height(44.0);
        }
        let results =
            calendar.days.iter().filter(|day| day.date == date).flat_map(|day| &day.results);
        let is_ranked =
            |mode| results.clone().any(|result| result.mode == mode && result.entry.is_some());
        let ranked = context.modes.iter().filter(|mode| is_ranked(mode.mode()));
        let marks: Vec<_> = ranked.map(|mode| icon(mode.icon(), 5.5)).collect();
        let (is_played, is_shown) =
            (!marks.is_empty(), self.daily().is_some_and(|daily| daily.date == date));
        let number =
            text(date.day(), BODY, if date == calendar.today { GOLD } else { TEXT }).bold();
        let ground = VIOLET.fade(if is_played { 0.34 } else { 0.1 });
        let cell = col![number, row![marks].gap(GAP).height(11.0)].gap(0.0).centered();
        let cell = cell.painted_lit(move |canvas, area, is_lit| {
            match is_lit {
                true => canvas.plate(area, CYAN, true),
                false => canvas.fill(&cut_corners(area, 8.0), ground),
            }
            if is_shown {
                canvas.stroke(&cut_corners(area, 8.0), 1.8, WHITE);
            }
        });
        cell.id(date)
            .hint("Show this day")
            .on(move |screen: &mut Self, context| screen.choose_day(date, context))
    }
}
