//! What is said over every screen: notices, and the state of the sound and the server.

use macroquad::prelude::{Rect, vec2};

use super::Context;
use crate::online::Target;
use crate::platform::IN_BROWSER;
use crate::ui::chrome::cut_corners;
use crate::ui::theme::{BODY, GOLD, GREEN, MUTED, ORANGE, PADDING, PANEL, SMALL, TEXT};
use crate::ui::{Canvas, Style};

const NOTICE_GAP: f32 = 8.0;

pub(super) fn draw(canvas: &mut Canvas, context: &Context, playing: bool) {
    let bounds = canvas.bounds();
    // A menu has hints along the bottom, and a run has its score at the top.
    let y = if playing { bounds.bottom() - 16.0 } else { bounds.y + 22.0 };
    let mut at = vec2(context.page.content().right(), y);
    let mut line = |canvas: &mut Canvas, text: &str, color| {
        let width = canvas.text(text, at, Style::new(SMALL, MUTED).right().within(440.0));
        canvas.rect(Rect::new(at.x - width - 16.0, at.y - 3.5, 7.0, 7.0), color);
        at.x -= width + 40.0;
    };
    if !playing {
        let connection = &context.connection;
        match (connection.session(), connection.target()) {
            _ if connection.is_starting() => line(canvas, "Connecting…", GOLD),
            (Err(_), _) => {
                let state = connection.obstacle().map_or("Offline", |obstacle| obstacle.label());
                line(canvas, &format!("{state}: new runs are unranked"), ORANGE);
            }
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
        line(
            canvas,
            if IN_BROWSER { "Tap or press a key for sound" } else { "No sound device" },
            ORANGE,
        );
    }
    crate::profile::toast::draw(canvas, context.profile(), context.now);
    // In a run they keep under the title and the score.
    let mut top = if playing { 116.0 } else { 14.0 };
    for notice in context.notices.shown(playing) {
        top += draw_notice(canvas, notice, top) + NOTICE_GAP;
    }
}

/// Gives its height.
fn draw_notice(canvas: &mut Canvas, notice: &str, top: f32) -> f32 {
    let (bounds, style) = (canvas.bounds(), Style::new(BODY, TEXT).centered());
    let width = (canvas.text_width(notice, style) + 1.0).min(bounds.w - 4.0 * PADDING);
    let text = Rect::new(bounds.center().x - width / 2.0, bounds.y + top, width, 5.0 * BODY);
    let height = canvas.unseen(|canvas| canvas.paragraph(notice, text, style));
    let area = Rect::new(text.x - PADDING, text.y - 6.0, width + 2.0 * PADDING, height + 12.0);
    canvas.fill(&cut_corners(area, 8.0), PANEL);
    canvas.neon(&cut_corners(area, 8.0), 1.2, GOLD);
    canvas.paragraph(notice, text, style);
    area.h
}
