//! What the tutorial says over the field: the lesson, its controls, and what the song waits for.

use macroquad::prelude::{Rect, Vec2, vec2};
use pulsegrid_shared::rhythm::{Hand, Lane, Note};

use super::lessons::LESSONS;
use crate::game::Context;
use crate::rhythm;
use crate::ui::chrome::cut_corners;
use crate::ui::theme::{BODY, CYAN, GOLD, NIGHT, PADDING, TEXT, Tint, VIOLET, WHITE};
use crate::ui::{Canvas, Page, Style};

const KEY: f32 = 44.0;
const KEY_GAP: f32 = 8.0;

/// It ends above the horizon, so that it hides no note.
fn panel(page: &Page) -> Rect {
    Rect { y: if page.is_tall { 116.0 } else { 12.0 }, ..page.centered(680.0, 150.0) }
}

/// `shown` fades a new lesson in.
pub(super) fn draw_lesson(
    canvas: &mut Canvas,
    index: usize,
    shown: f32,
    held: [bool; Lane::COUNT],
    context: &Context,
) {
    let (area, lesson) = (panel(&context.page), &LESSONS[index]);
    let at = |down: f32| vec2(area.center().x, area.y + down);
    canvas.panel(area);
    for step in 0..LESSONS.len() {
        let lamp = Rect::new(area.x + PADDING + 18.0 * step as f32, at(28.0).y, 13.0, 4.0);
        canvas.rect(lamp, if step <= index { CYAN } else { VIOLET.fade(0.4) });
    }
    canvas.faded(shown, |canvas| {
        canvas.lettering(lesson.title, at(31.0), Style::new(24.0, GOLD).centered());
        canvas.text(
            lesson.text,
            at(69.0),
            Style::new(BODY, TEXT).centered().within(area.w - PADDING),
        );
        let lanes = lesson.lanes.iter().map(|&lane| Lane::ALL[lane]);
        draw_keys(canvas, lanes, at(114.0), held, context);
    });
}

/// Says which controls the song is waiting for.
pub(super) fn draw_wait<'a>(
    canvas: &mut Canvas,
    notes: impl Iterator<Item = &'a Note>,
    context: &Context,
) {
    let notes: Vec<_> = notes.collect();
    let word = if notes.iter().any(|note| note.is_hold()) { "Hold" } else { "Press" };
    let lesson = panel(&context.page);
    let area = Rect {
        y: lesson.bottom() + if context.page.is_tall { 260.0 } else { 110.0 },
        ..context.page.centered(260.0, 128.0)
    };
    let at = |down: f32| vec2(area.center().x, area.y + down);
    canvas.fill(&cut_corners(area, 14.0), NIGHT.fade(0.94));
    canvas.neon(&cut_corners(area, 14.0), 1.6, GOLD);
    canvas.lettering(word, at(34.0), Style::new(24.0, GOLD).centered());
    draw_keys(canvas, notes.iter().map(|note| note.lane), at(88.0), [false; Lane::COUNT], context);
}

/// The player's own controls for `lanes`, with a space between the hands. Each lights when held.
fn draw_keys(
    canvas: &mut Canvas,
    lanes: impl Iterator<Item = Lane> + Clone,
    center: Vec2,
    held: [bool; Lane::COUNT],
    context: &Context,
) {
    let has = |hand| lanes.clone().any(|lane| lane.hand() == hand);
    let apart = if has(Hand::Left) && has(Hand::Right) { KEY / 2.0 } else { 0.0 };
    let width = (KEY * 1.25 + KEY_GAP) * lanes.clone().count() as f32 - KEY_GAP + apart;
    for (place, lane) in lanes.enumerate() {
        let shift = if lane.hand() == Hand::Right { apart } else { 0.0 };
        let x = center.x - width / 2.0 + (KEY * 1.25 + KEY_GAP) * place as f32 + shift;
        let (key, color) = (
            Rect::new(x, center.y - KEY / 2.0, KEY * 1.25, KEY),
            canvas.colors.lanes[lane.index()],
        );
        let is_held = held[lane.index()];
        canvas.fill(&cut_corners(key, 7.0), NIGHT.mix(color, if is_held { 0.55 } else { 0.12 }));
        canvas.neon(&cut_corners(key, 7.0), 1.4, color);
        canvas.glyph(rhythm::lane_name(lane, &context.controls), key.center(), 18.0, WHITE);
    }
}
