//! The strip that works a replay: play or pause, the timeline, the speed, and export.

use macroquad::prelude::{Rect, Vec2, vec2};
use pulsegrid_shared::run::Rate;

use super::playback::{Playback, SLOTS};
use crate::game::Context;
use crate::platform::input::Nav;
use crate::ui::chrome::cut_corners;
use crate::ui::format::Length;
use crate::ui::symbols::{Symbol, ring};
use crate::ui::theme::{CYAN, MUTED, PANEL, RED, SMALL, TEXT, Tint, VIOLET, WHITE};
use crate::ui::{Canvas, Page, Style};

const HEIGHT: f32 = 48.0;
/// The room for a time at each end of the timeline.
const TIME_WIDTH: f32 = 62.0;

pub(super) struct Transport {
    strip: Rect,
    pub(super) pause: Rect,
    pub(super) timeline: Rect,
    pub(super) speed: Rect,
    pub(super) export: Rect,
}

impl Transport {
    pub(super) fn on(page: &Page) -> Self {
        // On the wide page only the very bottom is clear of the receptors.
        let below = if page.is_tall { 58.0 } else { 6.0 };
        let strip = Rect { y: page.size.y - HEIGHT - below, h: HEIGHT, ..page.content() };
        let pause = Rect { w: 52.0, ..strip };
        let export = Rect { x: strip.right() - 88.0, w: 88.0, ..strip };
        let speed = Rect { x: export.x - 72.0, w: 72.0, ..strip };
        let x = pause.right() + TIME_WIDTH;
        Self {
            strip,
            pause,
            timeline: Rect { x, w: speed.x - TIME_WIDTH - x, ..strip },
            speed,
            export,
        }
    }

    /// How far along the timeline `at` is, from 0 to 1.
    pub(super) fn share_at(&self, at: Vec2) -> f32 {
        ((at.x - self.timeline.x) / self.timeline.w).clamp(0.0, 1.0)
    }

    pub(super) fn draw(
        &self,
        canvas: &mut Canvas,
        playback: &Playback,
        rate: Rate,
        is_playing: bool,
    ) {
        canvas.fill(&cut_corners(self.strip, 10.0), PANEL);
        canvas.stroke(&cut_corners(self.strip, 10.0), 1.2, VIOLET.fade(0.7));
        let (middle, y) = (self.pause.center() + vec2(4.0, 0.0), self.strip.center().y);
        if is_playing {
            for x in [-7.0, 3.0] {
                canvas.rect(Rect::new(middle.x + x, y - 9.0, 4.0, 18.0), CYAN);
            }
        } else {
            canvas.symbol(Symbol::Wedge(Vec2::X), middle, Vec2::splat(10.0), CYAN);
        }

        let track = Rect { y: y - 2.0, h: 4.0, ..self.timeline };
        canvas.bar(track, 0.0, playback.share(), CYAN);
        for slot in (0..SLOTS).filter(|&slot| playback.mistakes[slot]) {
            let x = track.x + track.w * slot as f32 / SLOTS as f32;
            canvas.rect(Rect::new(x, y - 14.0, 2.0, 8.0), RED);
        }
        let knob = vec2(track.x + track.w * playback.share(), y);
        canvas.halo(knob, Vec2::splat(18.0), CYAN.light(0.6));
        canvas.fill(&ring::<13>(knob, Vec2::splat(6.0), 0.0), WHITE);

        let style = Style::new(SMALL, TEXT).bold().centered();
        let [left, right] = [track.x - TIME_WIDTH / 2.0 - 2.0, track.right() + TIME_WIDTH / 2.0];
        canvas.text(Length(playback.time), vec2(left, y), style);
        canvas.text(Length(playback.end), vec2(right, y), Style::new(SMALL, MUTED).centered());
        canvas.text(format_args!("{}%", rate.percent()), self.speed.center(), style);
        canvas.text("Export", self.export.center(), style);
        for button in [self.speed, self.export] {
            canvas.rect(Rect::new(button.x, y - 13.0, 1.0, 26.0), VIOLET.fade(0.6));
        }
    }
}

/// Along the bottom of the tall page, and up the side of the wide one, where the strip is not.
pub(super) fn draw_hints(canvas: &mut Canvas, is_playing: bool, context: &Context) {
    if context.controls.is_touch {
        return;
    }
    let hints = [
        (Nav::Confirm, if is_playing { "Pause" } else { "Play" }),
        (Nav::Right, "Seek"),
        (Nav::Up, "Speed"),
        (Nav::Switch, "Export"),
        (Nav::Back, "Back"),
    ];
    if context.page.is_tall {
        return canvas.hints(&hints);
    }
    let area = Rect::new(20.0, context.page.size.y - 300.0, 156.0, 176.0);
    canvas.fill(&cut_corners(area, 10.0), PANEL.fade(0.85));
    for (row, (nav, action)) in hints.into_iter().enumerate() {
        let at = area.point() + vec2(14.0, 24.0 + 32.0 * row as f32);
        let used = canvas.cap(context.controls.nav(nav), at).max(56.0);
        canvas.text(action, at + vec2(used + 12.0, 0.0), Style::new(SMALL, TEXT));
    }
}
