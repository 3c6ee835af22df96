//! The colour themes, and the levels that unlock them.

use std::f32::consts::PI;

use crate::screens::Handlers;
use crate::services::profile::{Profile, theme_levels};
use crate::ui::Theme;
use crate::ui::prelude::*;

pub(super) fn view(profile: &Profile) -> Node {
    let rows = theme_levels().map(|(theme, level)| {
        let is_unlocked = profile.experience().level() >= level;
        let (state, color, ink) = match is_unlocked {
            true if theme == profile.theme => ("In use".into(), GOLD, TEXT),
            true => ("Unlocked".into(), MUTED, TEXT),
            false => (format!("Unlocks at level {level}"), MUTED, DISABLED),
        };
        let swatch =
            picture(move |canvas, area| draw_swatch(canvas, theme, area)).size(140.0, 41.0);
        let line = row![
            swatch,
            text(theme.name(), BODY, ink).bold(),
            text(state, SMALL, color).bold().right().share(1.0)
        ];
        line.gap(PADDING).pad(14.0, 5.0).plate(CYAN).hint("Use").does(move |context| {
            match is_unlocked {
                true => context.profile.theme = theme,
                false => context.notify(&format!("{} unlocks at level {level}", theme.name())),
            }
        })
    });
    col![rows].scrolls("themes")
}

/// The theme's world in small: its sky, its sun and its grid.
fn draw_swatch(canvas: &mut Canvas, theme: Theme, area: Rect) {
    // The theme in use would otherwise swap these colours for its own.
    let (in_use, theme) = (std::mem::take(&mut canvas.colors), theme.colors());
    let horizon = vec2(area.center().x, area.y + area.h * 0.6);
    canvas.rect(area, theme.night);
    canvas.shade_down(Rect { h: horizon.y - area.y, ..area }, theme.night, theme.dusk);
    let sun: [_; 13] = std::array::from_fn(|point| {
        let spoke = Vec2::from_angle(-PI * point as f32 / 12.0);
        (horizon + spoke * area.h * 0.5, theme.sun[1].mix(theme.sun[0], -spoke.y))
    });
    canvas.blend(&sun);
    for line in -4..=4 {
        let across = area.w * line as f32 / 8.0;
        let ends = [horizon + vec2(across * 0.4, 0.0), vec2(horizon.x + across, area.bottom())];
        canvas.stroke(&ends, 1.0, theme.grid);
    }
    for (depth, color) in [(0.0, theme.haze), (0.3, theme.grid), (1.0, theme.accent)] {
        let y = horizon.y + (area.bottom() - horizon.y) * depth;
        canvas.stroke(&[vec2(area.x, y), vec2(area.right(), y)], 1.0, color);
    }
    canvas.colors = in_use;
}
