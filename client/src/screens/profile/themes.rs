//! The colour themes, and the levels that unlock them.

use std::f32::consts::PI;

use macroquad::prelude::{Rect, Vec2, vec2};

use crate::game::Context;
use crate::profile::{Profile, theme_levels};
use crate::ui::theme::{BODY, CYAN, DISABLED, GOLD, MUTED, PADDING, SMALL, TEXT, Tint};
use crate::ui::{Canvas, List, Style, Theme};

pub(super) const ROW: f32 = 51.0;

pub(super) fn choose(index: usize, context: &mut Context) {
    let Some((theme, level)) = theme_levels().nth(index) else { return };
    if context.profile().experience().level() >= level {
        context.profile_mut().theme = theme;
    } else {
        context.notify(&format!("{} unlocks at level {level}", theme.name()));
    }
}

pub(super) fn draw(canvas: &mut Canvas, list: &List, profile: &Profile) {
    let reached = profile.experience().level();
    list.draw_each(canvas, |canvas, index, area| {
        let Some((theme, level)) = theme_levels().nth(index) else { return };
        let (state, color, ink) = match reached >= level {
            true if theme == profile.theme => ("In use".into(), GOLD, TEXT),
            true => ("Unlocked".into(), MUTED, TEXT),
            false => (format!("Unlocks at level {level}"), MUTED, DISABLED),
        };
        let y = area.center().y;
        List::plate(canvas, area, CYAN, index == list.selected());
        draw_swatch(canvas, theme, Rect::new(area.x + 14.0, area.y + 5.0, 150.0, area.h - 10.0));
        canvas.text(theme.name(), vec2(area.x + 186.0, y), Style::new(BODY, ink).bold());
        canvas.text(
            &state,
            vec2(area.right() - PADDING, y),
            Style::new(SMALL, color).bold().right(),
        );
    });
}

/// The theme's world in small: its sky, its sun and its grid.
fn draw_swatch(canvas: &mut Canvas, theme: Theme, area: Rect) {
    // The theme in use would otherwise swap these colours for its own.
    let (in_use, mood) = (std::mem::take(&mut canvas.colors), theme.mood());
    let horizon = vec2(area.center().x, area.y + area.h * 0.6);
    canvas.rect(area, mood.night);
    canvas.shade_down(Rect { h: horizon.y - area.y, ..area }, mood.night, mood.dusk);
    let sun: [_; 13] = std::array::from_fn(|point| {
        let spoke = Vec2::from_angle(-PI * point as f32 / 12.0);
        (horizon + spoke * area.h * 0.5, mood.sun[1].mix(mood.sun[0], -spoke.y))
    });
    canvas.blend(&sun);
    for line in -4..=4 {
        let across = area.w * line as f32 / 8.0;
        let ends = [horizon + vec2(across * 0.4, 0.0), vec2(horizon.x + across, area.bottom())];
        canvas.stroke(&ends, 1.0, mood.grid);
    }
    for (depth, color) in [(0.0, mood.haze), (0.3, mood.grid), (1.0, mood.accent)] {
        let y = horizon.y + (area.bottom() - horizon.y) * depth;
        canvas.stroke(&[vec2(area.x, y), vec2(area.right(), y)], 1.0, color);
    }
    canvas.colors = in_use;
}
