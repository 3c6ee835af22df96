//! How a month of dailies looks.

use macroquad::prelude::{Rect, Vec2, vec2};
use pulsegrid_shared::protocol::Date;
use pulsegrid_shared::run::Mode;

use super::DailyScreen;
use super::spots::{self, Spot};
use crate::ui::chrome::{cut_corners, inset};
use crate::ui::symbols::{Symbol, ring};
use crate::ui::theme::{
    BODY, CYAN, DISABLED, GOLD, GREEN, LARGE, MUTED, PADDING, PINK, SMALL, TEXT, Tint, VIOLET,
    WHITE,
};
use crate::ui::{Canvas, List, Style};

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

pub(super) fn draw(canvas: &mut Canvas, screen: &DailyScreen, spots: &[(Spot, Rect)]) {
    let (Some(month), page) = (screen.month, &screen.page) else { return };
    let inner = inset(page.right, PADDING);
    canvas.panel(page.right);
    let title = format!("{} {}", month_name(month), month.year());
    canvas.text(
        title,
        vec2(inner.center().x, inner.y + 17.0),
        Style::new(LARGE, WHITE).bold().centered(),
    );
    for (weekday, name) in (0..).zip(WEEKDAYS) {
        let column = spots::column(page, weekday);
        canvas.text(
            name,
            vec2(column.center().x, column.y - 18.0),
            Style::new(SMALL, MUTED).centered(),
        );
    }
    for (arrow, toward) in [(Spot::Earlier, Vec2::NEG_X), (Spot::Later, Vec2::X)] {
        if let Some(&(_, area)) = spots.iter().find(|(spot, _)| *spot == arrow) {
            List::plate(canvas, area, CYAN, screen.focus == arrow);
            canvas.symbol(Symbol::Chevron(toward), area.center(), Vec2::splat(9.0), CYAN);
        }
    }
    for date in spots::days_of(month) {
        day(canvas, screen, date, spots.iter().any(|(spot, _)| *spot == Spot::Day(date)));
    }
    let mut at = vec2(inner.x + 6.0, inner.bottom() - 8.0);
    for (mode, name) in [(Mode::Rhythm, "Song ranked"), (Mode::Puzzle, "Puzzle ranked")] {
        mark(canvas, at, mode);
        at.x += canvas.text(name, at + vec2(14.0, 0.0), Style::new(SMALL, MUTED)) + 40.0;
    }
    canvas.text("Days are UTC", vec2(inner.right(), at.y), Style::new(SMALL, MUTED).right());
}

fn day(canvas: &mut Canvas, screen: &DailyScreen, date: Date, is_playable: bool) {
    let (area, calendar) = (spots::cell(&screen.page, date), screen.calendar.get());
    let found = calendar.and_then(|calendar| calendar.days.iter().find(|day| day.date == date));
    let results = found.map_or(&[][..], |day| &day.results);
    let is_ranked =
        |mode| results.iter().any(|result| result.mode == mode && result.entry.is_some());
    let (outline, is_played) =
        (cut_corners(area, 8.0), is_ranked(Mode::Rhythm) || is_ranked(Mode::Puzzle));
    if screen.focus == Spot::Day(date) {
        List::plate(canvas, area, CYAN, true);
    } else if is_playable {
        canvas.fill(&outline, VIOLET.fade(if is_played { 0.34 } else { 0.1 }));
    }
    if screen.daily().is_some_and(|daily| daily.date == date) {
        canvas.stroke(&outline, 1.8, WHITE);
    }
    let ink = match is_playable {
        true if calendar.is_some_and(|calendar| calendar.today == date) => GOLD,
        true => TEXT,
        false => DISABLED.fade(0.7),
    };
    canvas.text(
        date.day(),
        area.center() - vec2(0.0, 7.0),
        Style::new(BODY, ink).bold().centered(),
    );
    for (mode, side) in [(Mode::Rhythm, -8.0), (Mode::Puzzle, 8.0)] {
        if is_ranked(mode) {
            mark(canvas, area.center() + vec2(side, 15.0), mode);
        }
    }
}

/// The modes differ in shape as well as in colour.
fn mark(canvas: &mut Canvas, center: Vec2, mode: Mode) {
    match mode {
        Mode::Rhythm => canvas.fill(&ring::<13>(center, Vec2::splat(4.5), 0.0), PINK),
        Mode::Puzzle => canvas.fill(&ring::<5>(center, Vec2::splat(5.5), 0.0), GREEN),
    }
}
