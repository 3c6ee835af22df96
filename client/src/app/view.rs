//! Draws a whole frame: the world, the top screen on its way in, and the debug panel.

use std::ops::Range;

use macroquad::math::{Vec2, vec2};

use super::{Stack, debug};
use crate::platform::Moment;
use crate::screens::Context;
use crate::ui::backdrop::Backdrop;
use crate::ui::{Afterimage, Canvas, Colors, EffectLimits, Mark, Spectrum};

/// A screen arrives in this long, and the one before it has gone in the first part of that.
const ARRIVAL_SECONDS: f32 = 0.26;
const LEAVING_SHARE: f32 = 0.45;
/// How far each slides.
const SLIDE: f32 = 56.0;

/// All that drawing keeps from one frame to the next.
pub(super) struct View {
    pub(super) canvas: Canvas,
    backdrop: Backdrop,
    spectrum: Spectrum,
    /// Where the screen is in the last frame, and when that screen had come into view.
    screen: Option<(Range<Mark>, Moment)>,
    leaving: Afterimage,
}

impl View {
    pub(super) fn new() -> Self {
        Self {
            canvas: Canvas::new(),
            backdrop: Backdrop::new(),
            spectrum: Spectrum::new(),
            screen: None,
            leaving: Afterimage::new(),
        }
    }

    /// Fills the canvas with `density` pixels to each of the window's units.
    pub(super) fn draw(&mut self, stack: &Stack, context: &Context, density: f32) {
        let (Some(top), canvas, now) = (stack.top(), &mut self.canvas, context.now) else {
            return;
        };
        if let Some((drawn, _)) =
            self.screen.take().filter(|(_, since)| *since != stack.changed_at())
        {
            self.leaving.keep(canvas, drawn);
        }
        canvas.begin(context.page.window, density);
        canvas.controls = context.controls;
        let display = &context.settings().display;
        let (low_effects, reduced_flash, reduced_motion) =
            (display.low_effects, display.reduced_flash, display.reduced_motion);
        canvas.limits = EffectLimits { low_effects, reduced_flash, reduced_motion };
        canvas.colors = Colors::new(context.profile.theme, display.palette);
        let (pulse, seconds) = (context.music.pulse(now), now.seconds_since(canvas.now));
        (canvas.now, canvas.pulse) = (now, if reduced_flash { 0.0 } else { pulse });

        self.spectrum.update(seconds, reduced_flash, |samples| {
            (!reduced_motion).then(|| context.music.recent(now, samples))?
        });
        canvas.levels = self.spectrum.levels;
        self.backdrop.update(top.screen.scene(), seconds, canvas);
        self.backdrop.draw(canvas, &self.spectrum);

        let arrived = (now.seconds_since(stack.changed_at()) / ARRIVAL_SECONDS).clamp(0.0, 1.0);
        // A field stays where its horizon is.
        let slide =
            if reduced_motion || top.screen.is_playing() { 0.0 } else { SLIDE * stack.direction() };
        let gone = arrived / LEAVING_SHARE;
        canvas.shift = vec2(-slide * gone * gone, 0.0);
        canvas.faded(1.0 - gone, |canvas| self.leaving.draw(canvas));
        let (start, to_go) = (canvas.mark(), (1.0 - arrived).powi(3));
        canvas.shift = vec2(slide * to_go, 0.0);
        canvas.faded(1.0 - to_go, |canvas| top.draw(canvas, context));
        self.screen = Some((start..canvas.mark(), stack.changed_at()));
        canvas.shift = Vec2::ZERO;
        debug::draw(canvas, context);
    }
}
