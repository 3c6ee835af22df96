//! Where the daily's choices are.

use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::protocol::{Calendar, Date};
use pulsegrid_shared::run::Mode;

use crate::ui::Page;
use crate::ui::chrome::inset;
use crate::ui::theme::PADDING;

const GAP: f32 = 12.0;
/// The heights of the left column's parts, from the top.
const BANNER: f32 = 104.0;
const SONG: f32 = 204.0;
const PUZZLE: f32 = 130.0;
/// Above a month's days, for its name and the weekdays; and below them, for the key.
const AROUND_DAYS: (f32, f32) = (84.0, 34.0);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Spot {
    Play(Mode),
    Leaderboard(Mode),
    Share,
    Earlier,
    Later,
    Day(Date),
}

pub(super) fn banner(page: &Page) -> Rect {
    Rect { h: BANNER, ..page.left }
}

/// The place of a day in its month's grid, whether or not it can be played.
pub(super) fn cell(page: &Page, day: Date) -> Rect {
    let slot = day.first_of_month().weekday() + day.day() - 1;
    let corner = column(page, slot % 7);
    Rect { y: corner.y + (corner.h + 6.0) * f32::from(slot / 7), ..corner }
}

/// The first of the six places for a weekday.
pub(super) fn column(page: &Page, weekday: u8) -> Rect {
    let inner = inset(page.right, PADDING);
    let step = vec2((inner.w + 6.0) / 7.0, (inner.h - AROUND_DAYS.0 - AROUND_DAYS.1 + 6.0) / 6.0);
    Rect::new(
        inner.x + step.x * f32::from(weekday),
        inner.y + AROUND_DAYS.0,
        step.x - 6.0,
        step.y - 6.0,
    )
}

/// Every choice there is while `month` is shown.
pub(super) fn all(page: &Page, month: Date, calendar: Option<&Calendar>) -> Vec<(Spot, Rect)> {
    let below = |above: Rect, height: f32| Rect { y: above.bottom() + GAP, h: height, ..above };
    let song = below(banner(page), SONG);
    let puzzle = below(song, PUZZLE);
    let row = below(puzzle, page.left.bottom() - puzzle.bottom() - GAP);
    let step = (row.w + GAP) / 3.0;
    let buttons = [Spot::Leaderboard(Mode::Rhythm), Spot::Leaderboard(Mode::Puzzle), Spot::Share];
    let mut spots = vec![(Spot::Play(Mode::Rhythm), song), (Spot::Play(Mode::Puzzle), puzzle)];
    spots.extend((0u8..).zip(buttons).map(|(index, spot)| {
        (spot, Rect { x: row.x + step * f32::from(index), w: step - GAP, ..row })
    }));
    let Some(calendar) = calendar else { return spots };
    let arrow =
        |weekday| Rect { y: page.right.y + PADDING - 4.0, h: 42.0, ..column(page, weekday) };
    if month > calendar.first_day {
        spots.push((Spot::Earlier, arrow(0)));
    }
    if month < calendar.today.first_of_month() {
        spots.push((Spot::Later, arrow(6)));
    }
    let days = days_of(month).filter(|day| (calendar.first_day..=calendar.today).contains(day));
    spots.extend(days.map(|day| (Spot::Day(day), cell(page, day))));
    spots
}

/// `month` is its first day.
pub(super) fn days_of(month: Date) -> impl Iterator<Item = Date> {
    (0..month.days_in_month()).map(move |day| month.plus_days(day.into()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::screens::focus::Focus;
    use crate::ui::symbols::DIRECTIONS;

    #[test]
    fn arrows_reach_every_choice_in_any_month_on_both_pages() {
        let first_day: Date = "2031-01-20".parse().unwrap();
        for (page, days) in [Page::WIDE, Page::TALL]
            .into_iter()
            .flat_map(|page| (0..120).map(move |days| (page, days)))
        {
            let calendar =
                Calendar { first_day, today: first_day.plus_days(days), days: Vec::new() };
            for month in [first_day, calendar.today].map(Date::first_of_month) {
                let spots = all(&page, month, Some(&calendar));
                let mut reached = vec![spots[0].0];
                for index in 0..spots.len() {
                    let from =
                        *reached.get(index).unwrap_or_else(|| panic!("{month}: {reached:?}"));
                    let mut focus = Focus::on(from);
                    focus.place(spots.iter().copied());
                    for next in DIRECTIONS.into_iter().filter_map(|to| focus.toward(to)) {
                        if !reached.contains(&next) {
                            reached.push(next);
                        }
                    }
                }
            }
        }
    }
}
