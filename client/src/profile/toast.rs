//! The card that slides in to announce an achievement or a theme, and the marks that stand for them.

use std::collections::VecDeque;
use std::f32::consts::FRAC_PI_2;

use macroquad::prelude::{Color, Rect, Vec2, vec2};
use pulsegrid_shared::Millis;

use super::{Achievement, Field, Grade, Profile};
use crate::game::Context;
use crate::platform::Moment;
use crate::synth::Cue;
use crate::ui::chrome::cut_corners;
use crate::ui::symbols::ring;
use crate::ui::theme::{
    BLUE, BODY, CYAN, DISABLED, GOLD, GREEN, MUTED, ORANGE, PANEL, PINK, SMALL, Tint, WHITE,
};
use crate::ui::{Canvas, Style, Theme};

const LIFE: Millis = Millis(3600);
const SLIDE_SECONDS: f32 = 0.25;
const SIZE: Vec2 = vec2(420.0, 84.0);

#[derive(Clone, Copy)]
pub(super) enum Toast {
    Achievement(&'static Achievement),
    Theme(Theme),
}

/// They are shown one at a time.
#[derive(Default)]
pub(super) struct Toasts {
    pub(super) waiting: VecDeque<Toast>,
    shown: Option<(Toast, Moment)>,
}

impl Toasts {
    pub(super) fn add(&mut self, toast: Toast) {
        self.waiting.push_back(toast);
    }
}

/// Brings on the next toast when one is due. They wait for a run to end, so as not to hide it.
pub(crate) fn update(context: &mut Context, playing: bool) {
    let (now, toasts) = (context.now, &mut context.profile_mut().toasts);
    if playing || toasts.shown.is_none_or(|(_, since)| now > since + LIFE) {
        toasts.shown = toasts.waiting.pop_front_if(|_| !playing).map(|toast| (toast, now));
        if toasts.shown.is_some() {
            context.audio().cue(Cue::Complete);
        }
    }
}

impl Grade {
    pub(crate) fn color(self) -> Color {
        [ORANGE, BLUE, CYAN, GREEN, GOLD, GOLD][self as usize]
    }
}

impl Field {
    pub(crate) fn color(self) -> Color {
        [CYAN, PINK, GREEN, GOLD][self as usize]
    }
}

/// A six-sided medal, with a shape of its own for each field. It is dark until it is earned.
pub(crate) fn medal(canvas: &mut Canvas, center: Vec2, radius: f32, field: Field, earned: bool) {
    let color = if earned { field.color() } else { DISABLED };
    let (rim, inner) =
        (ring::<7>(center, Vec2::splat(radius), FRAC_PI_2), Vec2::splat(radius * 0.46));
    canvas.fill(&rim, color.fade(0.18));
    if earned {
        canvas.neon(&rim, 2.0, color);
    } else {
        canvas.stroke(&rim, 1.5, color);
    }
    let shape: &[Vec2] = match field {
        Field::Rhythm => &ring::<4>(center, inner, 0.0),
        Field::Puzzle => &ring::<5>(center, inner, 0.0),
        Field::Online => &ring::<17>(center, inner, 0.0),
        Field::General => &ring::<6>(center, inner, -FRAC_PI_2),
    };
    if earned {
        canvas.fill(shape, color);
    }
    canvas.stroke(shape, 1.5, color);
}

pub(crate) fn draw(canvas: &mut Canvas, profile: &Profile, now: Moment) {
    let Some((toast, since)) = profile.toasts.shown else { return };
    let (field, caption, name, detail) = match toast {
        Toast::Achievement(earned) => (earned.field, "ACHIEVEMENT", earned.name, earned.task),
        Toast::Theme(theme) => (Field::General, "NEW THEME", theme.name(), "Choose it in Profile"),
    };
    let nearest_end = now.seconds_since(since).min((since + LIFE).seconds_since(now));
    let out = (1.0 - nearest_end / SLIDE_SECONDS).clamp(0.0, 1.0).powi(2);
    let (bounds, opacity) = (canvas.bounds(), canvas.opacity);
    // The tall page has no room beside its heading, so there it covers the hints.
    let y = if canvas.page.is_tall { bounds.bottom() - SIZE.y - 6.0 } else { bounds.y + 38.0 };
    let card = Rect::new(bounds.right() - SIZE.x - 24.0, y - 16.0 * out, SIZE.x, SIZE.y);
    canvas.opacity = 1.0 - out;
    canvas.fill(&cut_corners(card, 12.0), PANEL);
    canvas.neon(&cut_corners(card, 12.0), 1.5, field.color());
    medal(canvas, card.point() + vec2(44.0, card.h / 2.0), 26.0, field, true);
    let at = |y| card.point() + vec2(86.0, y);
    canvas.text(caption, at(18.0), Style::new(SMALL - 2.0, field.color()).bold());
    canvas.text(name, at(41.0), Style::new(BODY, WHITE).bold());
    canvas.text(detail, at(65.0), Style::new(SMALL, MUTED).within(card.w - 100.0));
    canvas.opacity = opacity;
}
