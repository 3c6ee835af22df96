//! How one day looks: its clock and streak, its song, its puzzle, and the buttons under them.

use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::protocol::{Daily, DailyResult};
use pulsegrid_shared::run::Mode;

use super::calendar::month_name;
use super::spots::{self, Spot};
use super::{DailyScreen, is_over, needs_update, results, share};
use crate::game::Context;
use crate::online::Sifted;
use crate::platform::IN_BROWSER;
use crate::ui::chrome::inset;
use crate::ui::theme::{
    BODY, CYAN, DIFFICULTIES, DISABLED, GOLD, GREEN, LARGE, MUTED, ORANGE, PADDING, PINK, SMALL,
    TEXT, Tint, WHITE,
};
use crate::ui::{Canvas, List, Row, Style, format};

/// The clock turns orange with this long to go.
const LAST_CALL: Millis = Millis(60 * 60 * 1000);

pub(super) fn draw(
    canvas: &mut Canvas,
    screen: &DailyScreen,
    spots: &[(Spot, Rect)],
    context: &Context,
) {
    let area = spots::banner(&screen.page);
    let Some((Sifted { known: daily, .. }, ends)) = screen.day.get() else {
        let area = Rect { h: 220.0, ..area };
        canvas.panel(area);
        let own = " The server inside it has a daily too: switch to it under Online.";
        let said = match screen.day.problem().filter(|_| !context.connection.is_starting()) {
            None => "Fetching the daily…".into(),
            Some(problem) => {
                format!("{problem}\n\nThe game keeps trying.{}", if IN_BROWSER { "" } else { own })
            }
        };
        canvas.paragraph(&said, inset(area, PADDING), Style::new(BODY, MUTED));
        return;
    };
    banner(canvas, area, daily, ends.since(context.now));
    for &(spot, area) in spots {
        let is_focused = spot == screen.focus;
        let has_result = daily.results.iter().any(|result| result.entry.is_some());
        let button = match spot {
            Spot::Play(mode) if needs_update(daily, mode) => {
                List::plate(canvas, area, ORANGE, is_focused);
                let name = if mode == Mode::Rhythm { "Song" } else { "Puzzle" };
                heading(canvas, inset(area, PADDING), name, "From a newer version");
                let style = Style::new(LARGE, ORANGE).bold().centered();
                canvas.text("Update needed", area.center(), style);
                continue;
            }
            Spot::Play(mode) => {
                let is_song = mode == Mode::Rhythm;
                List::plate(canvas, area, if is_song { PINK } else { GREEN }, is_focused);
                match is_song {
                    true => song(canvas, inset(area, PADDING), daily),
                    false => puzzle(canvas, inset(area, PADDING), daily, screen.is_unanswered),
                }
                continue;
            }
            Spot::Leaderboard(Mode::Rhythm) => Row::new("Song ranks"),
            Spot::Leaderboard(Mode::Puzzle) => Row::new("Puzzle ranks"),
            Spot::Share => {
                Row { color: if has_result { GOLD } else { DISABLED }, ..Row::new("Copy result") }
            }
            Spot::Earlier | Spot::Later | Spot::Day(_) => continue,
        };
        List::draw_row(canvas, area, button, is_focused);
    }
}

fn banner(canvas: &mut Canvas, area: Rect, daily: &Daily, left: Millis) {
    canvas.panel(area);
    let (inner, date) = (inset(area, PADDING), daily.date);
    let (top, base) = (area.y + 28.0, area.y + 67.0);
    canvas.caption(
        &format!("{} {} {}", date.day(), month_name(date), date.year()),
        vec2(inner.x, top),
    );
    if is_over(daily) {
        let style = Style::new(LARGE, ORANGE).bold();
        canvas.text("Over: playable unranked", vec2(inner.x, base), style);
    } else {
        let color = if left < LAST_CALL { ORANGE } else { CYAN };
        let width =
            canvas.lettering(format::length(left), vec2(inner.x, base), Style::new(32.0, color));
        canvas.text("left", vec2(inner.x + width + 16.0, base + 9.0), Style::new(BODY, MUTED));
    }
    let Some(streak) = daily.streak else { return };
    let remark = match (streak.current, streak.played_today) {
        (0, _) => "Play today to start a streak".into(),
        (_, false) => "Play today to keep your streak".into(),
        (_, true) => format!("Streak · longest {}", streak.longest),
    };
    canvas.text(remark, vec2(inner.right(), top), Style::new(SMALL, MUTED).right());
    let unit = if streak.current == 1 { "day" } else { "days" };
    let width = canvas.text(unit, vec2(inner.right(), base + 9.0), Style::new(BODY, MUTED).right());
    let count = Style::new(32.0, if streak.played_today { GOLD } else { MUTED }).right();
    canvas.lettering(streak.current, vec2(inner.right() - width - 14.0, base), count);
}

fn song(canvas: &mut Canvas, area: Rect, daily: &Daily) {
    let at = |down: f32| vec2(area.x, area.y + down);
    let rule = if is_over(daily) { "Unranked" } else { "Your best run counts" };
    heading(canvas, area, "Song", rule);
    if let Some(song) = daily.courses.iter().find_map(|course| course.song.as_ref()) {
        let facts = format::song_facts("", song.milli_bpm, song.duration);
        let used =
            canvas.text(facts, vec2(area.right(), at(40.0).y), Style::new(SMALL, MUTED).right());
        canvas.text(
            &song.title,
            at(38.0),
            Style::new(LARGE, WHITE).bold().within(area.w - used - PADDING),
        );
    }
    let step = (area.w + 10.0) / DIFFICULTIES.len() as f32;
    for result in results(daily, Mode::Rhythm) {
        let Some(difficulty) = result.difficulty else { continue };
        let at = |down: f32| at(down) + vec2(step * difficulty.index() as f32, 0.0);
        let color = DIFFICULTIES[difficulty.index()];
        let share = result.entry.as_ref().map_or(0.0, |entry| entry.score as f32 / 1e6);
        canvas.text(difficulty.name(), at(76.0), Style::new(SMALL, color).bold());
        canvas.bar(Rect::new(at(0.0).x, at(90.0).y, step - 10.0, 3.0), 0.0, share, color);
        let small = Style::new(SMALL, MUTED).within(step - 10.0);
        let Some(entry) = &result.entry else {
            canvas.text(
                attempts(result),
                at(110.0),
                Style::new(SMALL, MUTED.fade(0.7)).within(step - 10.0),
            );
            continue;
        };
        canvas.text(format::number(entry.score), at(110.0), Style::new(BODY, TEXT).bold());
        canvas.text(
            share::standing(entry, result.total),
            at(135.0),
            Style::new(SMALL, GOLD).within(step - 10.0),
        );
        canvas.text(attempts(result), at(156.0), small);
    }
}

fn puzzle(canvas: &mut Canvas, area: Rect, daily: &Daily, is_unanswered: bool) {
    let at = |down: f32| vec2(area.x, area.y + down);
    let Some(result) = results(daily, Mode::Puzzle).next() else { return };
    let is_open =
        !is_over(daily) && (result.attempts == 0 || is_unanswered && result.entry.is_none());
    heading(
        canvas,
        area,
        "Puzzle",
        if is_open { "Your first attempt counts" } else { "Unranked from now on" },
    );
    let title = Style::new(LARGE, WHITE).bold().within(area.w);
    let players = format!("{} on the leaderboard", format::number(result.total));
    let facts = match &result.entry {
        Some(entry) => {
            let width = canvas.text(format::number(entry.score), at(44.0), title);
            let standing = share::standing(entry, result.total);
            canvas.text(
                standing,
                at(45.0) + vec2(width + 16.0, 0.0),
                Style::new(BODY, GOLD).bold(),
            );
            format!("Rank {} · {players} · {}", format::number(entry.rank), attempts(result))
        }
        None => {
            let said = if result.attempts == 0 {
                "Five boards, unseen until you start"
            } else if is_open {
                "Its clock is running: play now"
            } else {
                "No ranked score"
            };
            canvas.text(said, at(44.0), title);
            format!("{} · {players}", attempts(result))
        }
    };
    canvas.text(facts, at(80.0), Style::new(SMALL, MUTED).within(area.w));
}

fn heading(canvas: &mut Canvas, area: Rect, name: &str, rule: &str) {
    canvas.caption(name, vec2(area.x, area.y + 6.0));
    canvas.text(rule, vec2(area.right(), area.y + 6.0), Style::new(SMALL, MUTED).right());
}

fn attempts(result: &DailyResult) -> String {
    match result.attempts {
        0 => "Not played".into(),
        1 => "1 attempt".into(),
        count => format!("{count} attempts"),
    }
}
