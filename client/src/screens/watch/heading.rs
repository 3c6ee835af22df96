//! What is said above a replay: its title, its score, and why it is silent.

use macroquad::prelude::{Rect, Vec2, vec2};

use super::Watch;
use crate::ui::format::Number;
use crate::ui::symbols::Symbol;
use crate::ui::theme::{CYAN, GOLD, LARGE, MUTED, ORANGE, SMALL, WHITE};
use crate::ui::{Canvas, Style};

impl Watch {
    pub(super) fn draw_heading(&self, canvas: &mut Canvas, size: Vec2) {
        canvas.bar(Rect { h: 4.0, ..canvas.bounds() }, 0.0, self.playback.share(), CYAN);
        let score = Number(self.playback.judge.standing().score);
        canvas.lettering(score, vec2(size.x - 34.0, 46.0), Style::new(30.0, CYAN).right());
        canvas.symbol(Symbol::Chevron(Vec2::NEG_X), vec2(34.0, 48.0), Vec2::splat(10.0), MUTED);
        let room = (size.x - 360.0).min(if self.has_soundtrack() { 440.0 } else { 240.0 });
        canvas.text(&self.title, vec2(64.0, 36.0), Style::new(LARGE, WHITE).bold().within(room));
        let kind = if self.is_autoplay() { "AUTOPLAY" } else { "REPLAY" };
        canvas.text(kind, vec2(64.0, 62.0), Style::new(SMALL, GOLD).bold());
        if let Some(silence) = &self.silence {
            canvas.paragraph(
                silence,
                Rect::new(64.0, 74.0, room, 70.0),
                Style::new(SMALL, ORANGE).bold(),
            );
        }
    }
}
