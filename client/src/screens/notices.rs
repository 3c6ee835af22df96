//! How notices and newly earned rewards look.

use std::f32::consts::FRAC_PI_2;

use super::Context;
use crate::services::profile::{GENERAL, Reward};
use crate::ui::prelude::*;

const TYPE: f32 = BODY - 2.0;
/// With less width than this left beside the hints, the strip goes under them.
const NARROWEST: f32 = 300.0;
const FADE_SECONDS: f32 = 0.25;

/// The notices and the reward in view on a menu, if there are any.
pub(crate) fn strip(context: &Context) -> Option<Node> {
    let notice =
        |words| row![text(words, TYPE, TEXT)].pad(14.0, 3.0).min_height(36.0).card(PANEL, GOLD);
    let reward = context
        .notices
        .reward(context.now)
        .map(|(reward, seconds)| reward_card(reward).faded(seconds / FADE_SECONDS));
    let cards: Vec<_> = context.notices.shown(false).map(notice).chain(reward).collect();
    (!cards.is_empty()).then(|| row![cards].wrap().right().share(1.0).min_width(NARROWEST))
}

fn reward_card(reward: Reward) -> Node {
    let (icon, kind, name, detail) = match reward {
        Reward::Achievement(earned) => (earned.icon, "ACHIEVEMENT", earned.name, earned.task),
        Reward::Theme(theme) => (GENERAL, "NEW THEME", theme.name(), "Choose it in Profile"),
    };
    let title = row![text(name, TYPE, WHITE).bold(), text(kind, TINY, icon.color).bold()].wrap();
    row![medal(icon, true), col![title, text(detail, SMALL, MUTED)].gap(0.0)]
        .gap(12.0)
        .pad(14.0, 4.0)
        .card(PANEL, icon.color)
}

/// A six-sided medal around an icon. It is dark until it is earned.
pub(super) fn medal(icon: Icon, is_earned: bool) -> Node {
    let paint = move |canvas: &mut Canvas, area: Rect| {
        let color = if is_earned { icon.color } else { DISABLED };
        let rim = ring::<7>(area.center(), Vec2::splat(20.0), FRAC_PI_2);
        let shape = icon.outline(area.center(), 9.0);
        canvas.fill(&rim, color.fade(0.18));
        if is_earned {
            canvas.neon(&rim, 2.0, color);
            canvas.fill(&shape, color);
        } else {
            canvas.stroke(&rim, 1.5, color);
        }
        canvas.stroke(&shape, 1.5, color);
    };
    picture(paint).size(40.0, 40.0)
}

/// Draws the notices down from the top of `area`, during a run. It allocates nothing.
pub(crate) fn draw_over_field(canvas: &mut Canvas, mut area: Rect, context: &Context) {
    let style = Style::new(TYPE, TEXT).centered();
    for notice in context.notices.shown(true) {
        area.h = Canvas::paragraph_height(notice, inset(area, GAP).w, style) + 2.0 * GAP;
        canvas.card(area, PANEL, GOLD);
        canvas.paragraph(notice, inset(area, GAP), style);
        area.y = area.bottom() + GAP;
    }
}
