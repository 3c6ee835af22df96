//! The readouts and buttons around a board.

use std::fmt;

use pulsegrid_shared::Millis;
use pulsegrid_shared::puzzle::Judge;

use super::layout::Layout;
use crate::platform::input::Command;
use crate::ui::cap_width;
use crate::ui::prelude::*;

/// The clock warns for this long.
pub(super) const WARNING: Millis = Millis(10_000);

/// The time left on the board in play, if it is timed. It stops when the board is complete.
pub(super) fn time_left(state: &Judge, time: Millis) -> Option<Millis> {
    let attempt = state.attempt();
    let time = attempt.completed_at().unwrap_or(time).max(attempt.appeared());
    attempt.deadline().map(|deadline| (deadline - time).max(Millis::ZERO))
}

/// `title` takes the place of the level.
pub(super) fn draw(
    canvas: &mut Canvas,
    layout: &Layout,
    state: &Judge,
    title: Option<&str>,
    time: Millis,
) {
    let (board, attempt) = (state.board(), state.attempt());
    let title = fmt::from_fn(|out| match title {
        Some(title) => out.write_str(title),
        None => write!(out, "Level {}", board.level()),
    });
    canvas.lettering(title, layout.level, Style::new(26.0, PINK));
    let (place, of) = (state.index() + 1, state.set().boards().len());
    let below = layout.level + vec2(0.0, 33.0);
    canvas.text(format_args!("Board {place} of {of}"), below, Style::new(SMALL, MUTED));
    if let Some(left) = time_left(state, time) {
        let urgent = left <= WARNING;
        let beat = if urgent && !canvas.limits.reduced_motion {
            (left.0 % 1000) as f32 / 1000.0
        } else {
            0.0
        };
        let color =
            if urgent { canvas.colors.ink(RED).mix(WHITE, 0.3 * beat * beat) } else { GOLD };
        let text = format_args!("{}.{}", left.0 / 1000, left.0 % 1000 / 100);
        canvas.lettering(text, layout.clock, Style::new(36.0 + 6.0 * beat * beat, color).right());
        let track =
            Rect::new(layout.board.x + 20.0, layout.board.y + 7.0, layout.board.w - 40.0, 3.0);
        canvas.bar(track, 0.0, left.0 as f32 / board.time_limit().0 as f32, color);
    }
    let (strokes, mistakes) = (attempt.strokes(), attempt.mistakes());
    let has_par = attempt.is_par_in_reach();
    if !has_par && attempt.completed_at().is_none() {
        canvas.neon(&cut_corners(layout.board, 16.0), 2.0, ORANGE);
    }
    let par = fmt::from_fn(|out| match has_par {
        true => write!(out, "par {}", board.par()),
        false => out.write_str("par lost"),
    });
    let counters = [
        ("Strokes", format_args!("{strokes} / {par}"), if has_par { GREEN } else { ORANGE }),
        ("Mistakes", format_args!("{mistakes}"), if mistakes > 0 { RED } else { GREEN }),
    ];
    for (area, (name, value, color)) in layout.counters.into_iter().zip(counters) {
        canvas.panel(area);
        let y = area.center().y;
        canvas.text(name, vec2(area.x + 16.0, y), Style::new(BODY, MUTED));
        let size = if color == ORANGE { BODY + 1.0 } else { LARGE };
        canvas.text(value, vec2(area.right() - 16.0, y), Style::new(size, color).bold().right());
    }
}

/// A button for the pointer, which also names the control that does the same.
pub(super) fn draw_button(
    canvas: &mut Canvas,
    area: Rect,
    label: &str,
    command: Command,
    (color, is_lit): (Color, bool),
) {
    canvas.plate(area, color, is_lit);
    if canvas.controls.is_touch {
        canvas.text(label, area.center(), Style::new(TITLE, TEXT).bold().centered());
        return;
    }
    let y = area.center().y;
    canvas.text(label, vec2(area.x + PADDING, y), Style::new(BODY, TEXT).bold());
    let glyph = canvas.controls.command(command);
    canvas.cap(glyph, vec2(area.right() - 16.0 - cap_width(glyph), y));
}

/// A few words at the foot of `area`, over the controls for steering if those are wanted.
pub(super) fn draw_help(canvas: &mut Canvas, area: Rect, lesson: &str, with_controls: bool) {
    const ROW: f32 = 32.0;
    let size = if canvas.page.is_tall && !with_controls { LARGE } else { SMALL + 1.0 };
    let (inner, style) = (inset(area, 14.0), Style::new(size, TEXT));
    let rows: &[(&[Command], &str)] = if with_controls {
        &[(&Command::MOVES, "Move"), (&[Command::Draw], "Hold to draw")]
    } else {
        &[]
    };
    let words = Canvas::paragraph_height(lesson, inner.w, style);
    let spare = inner.h - words - ROW * rows.len() as f32;
    let top = if canvas.page.is_tall { 0.0 } else { spare };
    canvas.panel(Rect { y: area.y + top, h: area.h - spare, ..area });
    canvas.paragraph(lesson, inner.offset(vec2(0.0, top)), style);
    for (row, (commands, action)) in rows.iter().enumerate() {
        let mut at = inner.point() + vec2(0.0, top + words + ROW * (row as f32 + 0.6));
        for &command in *commands {
            at.x += canvas.cap(canvas.controls.command(command), at) + 5.0;
        }
        canvas.text(action, at + vec2(5.0, 0.0), style.within(inner.right() - at.x));
    }
}
