//! What is said over every screen: notices, and the state of the sound and the server.

use macroquad::prelude::{Rect, vec2};

use super::Context;
use crate::online::Target;
use crate::ui::chrome::cut_corners;
use crate::ui::theme::{BODY, GOLD, GREEN, MUTED, ORANGE, PADDING, PANEL, SMALL, TEXT, Tint};
use crate::ui::{Canvas, Style};

pub(super) fn draw(canvas: &mut Canvas, context: &Context, playing: bool) {
    let bounds = canvas.bounds();
    let mut at = vec2(bounds.right() - PADDING, bounds.bottom() - 32.0);
    let mut line = |canvas: &mut Canvas, text: &str, color| {
        let width = canvas.text(text, at, Style::new(SMALL, MUTED).right().within(420.0));
        canvas.rect(Rect::new(at.x - width - 16.0, at.y - 3.5, 7.0, 7.0), color);
        at.y -= 22.0;
    };
    if !playing {
        let connection = &context.connection;
        match (connection.session(), connection.target()) {
            _ if connection.is_starting() => line(canvas, "Connecting…", GOLD),
            (Err(_), _) => line(canvas, "Offline: runs are unranked", ORANGE),
            (Ok(session), Target::Remote(address)) => {
                line(canvas, &format!("{} on {address}", session.player.name), GREEN);
            }
            (Ok(session), Target::Embedded) => {
                let place =
                    if connection.hosting.is_open() { "hosting" } else { "on this computer" };
                line(canvas, &format!("{}, {place}", session.player.name), GREEN);
            }
        }
    }
    if context.audio().is_silent() {
        line(canvas, "No sound device", ORANGE);
    }
    crate::profile::toast::draw(canvas, context.profile(), context.now);
    if let Some(notice) = context.notice() {
        let style = Style::new(BODY, TEXT).centered().within(bounds.w - 6.0 * PADDING);
        let width = canvas.text_width(notice, style).min(bounds.w - 6.0 * PADDING) + 2.0 * PADDING;
        let area = Rect::new(bounds.center().x - width / 2.0, bounds.y + 8.0, width, 38.0);
        canvas.fill(&cut_corners(area, 8.0), PANEL.fade(0.96));
        canvas.neon(&cut_corners(area, 8.0), 1.2, GOLD);
        canvas.text(notice, area.center(), style);
    }
}
