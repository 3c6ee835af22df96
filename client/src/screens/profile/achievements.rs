//! Every achievement, with how far the player has come.

use macroquad::prelude::{Rect, vec2};

use super::statistics::figure;
use crate::profile::toast::medal;
use crate::profile::{ACHIEVEMENTS, Achievement, Career};
use crate::ui::theme::{BODY, MUTED, PADDING, SMALL, TEXT, WHITE};
use crate::ui::{Canvas, List, Style};

pub(super) const ROW: f32 = 60.0;

pub(super) fn draw(canvas: &mut Canvas, list: &List, career: &Career) {
    list.draw_each(canvas, |canvas, index, area| {
        let achievement = &ACHIEVEMENTS[index];
        List::plate(canvas, area, achievement.field.color(), index == list.selected());
        draw_row(canvas, area, achievement, career);
    });
}

pub(super) fn draw_row(
    canvas: &mut Canvas,
    area: Rect,
    achievement: &Achievement,
    career: &Career,
) {
    let (earned, color) = (achievement.is_earned(career), achievement.field.color());
    let (y, left, right) = (area.center().y, area.x + 78.0, area.right() - PADDING);
    let width = (area.w * 0.22).min(220.0);
    medal(canvas, vec2(area.x + 40.0, y), 20.0, achievement.field, earned);
    canvas.text(
        achievement.name,
        vec2(left, y - 10.0),
        Style::new(BODY, if earned { WHITE } else { TEXT }).bold(),
    );
    canvas.text(
        achievement.task,
        vec2(left, y + 13.0),
        Style::new(SMALL, MUTED).within(right - left - width - 10.0),
    );
    let (progress, goal) = (achievement.progress(career), achievement.goal);
    let (state, ink) = match earned {
        true => ("Earned".into(), color),
        false => (format!("{} / {}", figure(progress), figure(goal)), TEXT),
    };
    canvas.text(&state, vec2(right, y - 9.0), Style::new(SMALL, ink).bold().right());
    canvas.bar(
        Rect::new(right - width, y + 10.0, width, 5.0),
        0.0,
        progress as f32 / goal as f32,
        color,
    );
}
