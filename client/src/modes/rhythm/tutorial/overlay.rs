//! What the tutorial says over the field: the lesson, its controls, and what the song waits for.

use pulsegrid_shared::LaneCount;
use pulsegrid_shared::rhythm::{Hand, Lane, Note};

use super::lessons::{LESSONS, lane_among};
use crate::modes::rhythm::road::lane_colors;
use crate::modes::rhythm::shapes::Shape;
use crate::screens::Context;
use crate::ui::prelude::*;

const KEY: f32 = 44.0;
const KEY_GAP: f32 = 8.0;

/// It lies at the far end of the road, where it hides no note that is near.
fn panel(context: &Context) -> Rect {
    let page = &context.page;
    let top = match (context.settings().field.upscroll, page.is_tall) {
        (true, _) => page.size.y - 162.0,
        (false, true) => 116.0,
        (false, false) => 12.0,
    };
    Rect::new(page.size.x / 2.0 - 340.0, top, 680.0, 150.0)
}

/// `shown` fades a new lesson in.
pub(super) fn draw_lesson(
    canvas: &mut Canvas,
    index: usize,
    shown: f32,
    (count, held): (LaneCount, [bool; Lane::COUNT]),
    context: &Context,
) {
    let (area, lesson) = (panel(context), &LESSONS[index]);
    let at = |down: f32| vec2(area.center().x, area.y + down);
    canvas.panel(area);
    for step in 0..LESSONS.len() {
        let lamp = Rect::new(area.x + PADDING + 18.0 * step as f32, at(28.0).y, 13.0, 4.0);
        canvas.rect(lamp, if step <= index { CYAN } else { VIOLET.fade(0.4) });
    }
    canvas.faded(shown, |canvas| {
        canvas.lettering(lesson.title, at(31.0), Style::new(24.0, GOLD).centered());
        let style = Style::new(BODY, TEXT).centered().within(area.w - PADDING);
        canvas.text(lesson.text, at(69.0), style);
        let is_taught = |lane: &Lane| lesson.lanes.iter().any(|&it| lane_among(count, it) == *lane);
        draw_keys(canvas, count, count.iter().filter(is_taught), at(114.0), held, context);
    });
}

/// Says which controls the song is waiting for.
pub(super) fn draw_wait<'a>(
    canvas: &mut Canvas,
    count: LaneCount,
    notes: impl Iterator<Item = &'a Note>,
    context: &Context,
) {
    let notes: Vec<_> = notes.collect();
    let word = if notes.iter().any(|note| note.is_hold()) { "Hold" } else { "Press" };
    let top = if context.page.is_tall { 526.0 } else { 272.0 };
    let area = Rect::new(context.page.size.x / 2.0 - 130.0, top, 260.0, 128.0);
    let at = |down: f32| vec2(area.center().x, area.y + down);
    canvas.card(area, NIGHT.fade(0.94), GOLD);
    canvas.lettering(word, at(34.0), Style::new(24.0, GOLD).centered());
    draw_keys(
        canvas,
        count,
        notes.iter().map(|note| note.lane),
        at(88.0),
        [false; Lane::COUNT],
        context,
    );
}

/// The player's own controls for `lanes`, with a space between the hands. Each lights when held.
fn draw_keys(
    canvas: &mut Canvas,
    count: LaneCount,
    lanes: impl Iterator<Item = Lane> + Clone,
    center: Vec2,
    held: [bool; Lane::COUNT],
    context: &Context,
) {
    let has = |hand| lanes.clone().any(|lane| lane.hand(count) == hand);
    let apart = if has(Hand::Left) && has(Hand::Right) { KEY / 2.0 } else { 0.0 };
    let width = (KEY * 1.25 + KEY_GAP) * lanes.clone().count() as f32 - KEY_GAP + apart;
    for (place, lane) in lanes.enumerate() {
        let shift = if lane.hand(count) == Hand::Right { apart } else { 0.0 };
        let x = center.x - width / 2.0 + (KEY * 1.25 + KEY_GAP) * place as f32 + shift;
        let key = Rect::new(x, center.y - KEY / 2.0, KEY * 1.25, KEY);
        let color = lane_colors(count, canvas.colors.lanes)[lane.index()];
        let is_held = held[lane.index()];
        canvas.fill(&cut_corners(key, 7.0), NIGHT.mix(color, if is_held { 0.55 } else { 0.12 }));
        canvas.neon(&cut_corners(key, 7.0), 1.4, color);
        // A finger has no key, so it is shown the lane's note.
        if context.controls.is_touch {
            let note = Shape::new(
                context.settings().field.notes,
                (lane, count),
                key.center(),
                Vec2::splat(13.0),
            );
            note.fill(canvas, WHITE, color);
        } else {
            canvas.glyph(context.controls.lane(count, lane.index()), key.center(), 18.0, WHITE);
        }
    }
}
