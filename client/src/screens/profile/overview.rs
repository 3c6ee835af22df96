//! The player at a glance: their level, their latest runs, and the nearest goals.

use std::cmp::Reverse;
use std::f32::consts::FRAC_PI_2;

use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::statistics::figure;
use super::{achievements, runs};
use crate::game::Context;
use crate::profile::{ACHIEVEMENTS, Achievement, Career, Experience, Record, theme_levels};
use crate::ui::chrome::inset;
use crate::ui::symbols::ring;
use crate::ui::theme::{BODY, CYAN, GOLD, MUTED, PADDING, PINK, SMALL, TEXT, TITLE, Tint, WHITE};
use crate::ui::{Canvas, Style};

const GAP: f32 = 16.0;

/// A level, its bar, and a note in its colour at the right.
pub(in crate::screens) fn draw_level(
    canvas: &mut Canvas,
    area: Rect,
    experience: Experience,
    (note, color): (&str, Color),
) {
    let ((earned, needed), y) = (experience.within_level(), area.y + 10.0);
    let used = canvas.text(
        format_args!("Level {}", experience.level()),
        vec2(area.x, y),
        Style::new(BODY, TEXT).bold(),
    );
    let progress = format!("{} / {} XP", figure(earned), figure(needed));
    canvas.text(&progress, vec2(area.x + used + 12.0, y + 1.0), Style::new(SMALL, MUTED));
    canvas.text(note, vec2(area.right(), y), Style::new(BODY - 2.0, color).bold().right());
    canvas.bar(
        Rect { y: area.bottom() - 7.0, h: 7.0, ..area },
        0.0,
        earned as f32 / needed as f32,
        PINK,
    );
}

pub(super) fn draw(canvas: &mut Canvas, area: Rect, latest: &[Record], context: &Context) {
    let is_tall = context.page.is_tall;
    let top = Rect { h: if is_tall { 270.0 } else { 176.0 }, ..area };
    draw_player(canvas, top, context);
    let rest = Rect { y: top.bottom() + GAP, h: area.h - top.h - GAP, ..area };
    let step = if is_tall { vec2(0.0, rest.h + GAP) } else { vec2(rest.w + GAP, 0.0) } / 2.0;
    let first = Rect { w: rest.w - step.x, h: rest.h - step.y, ..rest };

    let rows = section(
        canvas,
        first,
        "Latest runs",
        latest.is_empty().then_some("Nothing yet. Play a song or a puzzle."),
    );
    rows.zip(latest).for_each(|(row, record)| runs::draw_run(canvas, row, record));

    let career = context.profile().career();
    let open = within_reach(career);
    let rows = section(
        canvas,
        first.offset(step),
        "Within reach",
        open.is_empty().then_some("You have earned them all."),
    );
    rows.zip(open).for_each(|(row, goal)| achievements::draw_row(canvas, row, goal, career));
}

/// The achievements still to earn, nearest first. Among equals the fields take turns.
fn within_reach(career: &Career) -> Vec<&'static Achievement> {
    let open = ACHIEVEMENTS.iter().filter(|goal| !goal.is_earned(career));
    let mut turns = [0; 4];
    let mut keyed: Vec<_> = open
        .map(|goal| {
            turns[goal.field as usize] += 1;
            ((Reverse(100 * goal.progress(career) / goal.goal), turns[goal.field as usize]), goal)
        })
        .collect();
    keyed.sort_by_key(|&(key, _)| key);
    keyed.into_iter().map(|(_, goal)| goal).collect()
}

/// Draws a captioned panel, and gives the rows that fit in it.
fn section(
    canvas: &mut Canvas,
    area: Rect,
    caption: &str,
    instead: Option<&str>,
) -> impl Iterator<Item = Rect> + use<> {
    canvas.panel(area);
    canvas.caption(caption, area.point() + vec2(PADDING, 26.0));
    if let Some(instead) = instead {
        canvas.text(instead, area.center(), Style::new(BODY, MUTED).centered());
    }
    let height = runs::ROW - 4.0;
    (0..((area.h - 48.0) / height) as usize).map(move |row| Rect {
        y: area.y + 44.0 + height * row as f32,
        h: height,
        ..area
    })
}

fn draw_player(canvas: &mut Canvas, area: Rect, context: &Context) {
    let (profile, inner, is_tall) =
        (context.profile(), inset(area, PADDING + 4.0), context.page.is_tall);
    let (experience, career) = (profile.experience(), profile.career());
    canvas.panel(area);
    let center = inner.point() + Vec2::splat(62.0);
    let badge = ring::<7>(center, Vec2::splat(62.0), FRAC_PI_2);
    canvas.fill(&badge, PINK.fade(0.14));
    canvas.neon(&badge, 3.0, PINK);
    let level = experience.level();
    canvas.lettering(level, center, Style::new(38.0, PINK).centered().within(76.0));

    let x = inner.x + 148.0;
    let text = Rect { x, w: if is_tall { inner.right() - x } else { 430.0 }, ..inner };
    let name = context.connection.session().map_or(&profile.name, |session| &session.player.name);
    canvas.text(
        name.as_str(),
        vec2(x, inner.y + 18.0),
        Style::new(TITLE, WHITE).bold().within(text.w),
    );
    draw_level(canvas, Rect { y: inner.y + 52.0, h: 36.0, ..text }, experience, ("", TEXT));
    let next = match theme_levels().find(|&(_, unlocks)| unlocks > level) {
        Some((theme, unlocks)) => format!("Level {unlocks} unlocks the {} theme", theme.name()),
        None => "Every theme is unlocked".into(),
    };
    canvas.text(&next, vec2(x, inner.y + 112.0), Style::new(SMALL, GOLD));

    let minutes = career.played_ms / 60_000;
    let figures = [
        (figure(career.rhythm.runs + career.puzzle.runs), "Runs"),
        (format!("{}:{:02}", minutes / 60, minutes % 60), "Hours played"),
        (format!("{}/{}", profile.achievements_earned(), ACHIEVEMENTS.len()), "Achievements"),
    ];
    let row = match is_tall {
        true => Rect { y: inner.y + 172.0, ..inner },
        false => {
            Rect::new(text.right() + 30.0, inner.y + 50.0, inner.right() - text.right() - 30.0, 0.0)
        }
    };
    for (index, (value, label)) in figures.into_iter().enumerate() {
        let at = vec2(row.x + row.w * (index as f32 + 0.5) / 3.0, row.y);
        canvas.lettering(&value, at, Style::new(24.0, CYAN).centered().within(row.w / 3.0 - GAP));
        canvas.text(label, at + vec2(0.0, 36.0), Style::new(SMALL, MUTED).centered());
    }
}
