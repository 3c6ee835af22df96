//! The column of songs, which glides to keep the selected one in its middle.

use macroquad::prelude::{Color, Rect, Vec2, vec2};
use pulsegrid_shared::rhythm::Difficulty;

use super::cover::Cover;
use crate::game::Context;
use crate::library::{Entry, Mark, Order, View};
use crate::ui::chrome::cut_corners;
use crate::ui::theme::{
    BODY, CYAN, DIFFICULTIES, DISABLED, GOLD, GREEN, MUTED, NIGHT, RED, SMALL, TEXT, Tint, VIOLET,
    WHITE,
};
use crate::ui::{Canvas, List, Style, format};

/// Above the rows is a line that says where in the list they are.
const HEADER: f32 = 28.0;
const ROW: f32 = 58.0;
const STEP: f32 = 64.0;
/// The selected row stands out by this much.
const INDENT: f32 = 22.0;
/// The scroll bar, with the room around it that a pointer can catch it by.
const RAIL: f32 = 22.0;
/// How far the selected row's glow reaches past it.
const GLOW: f32 = 7.0;
/// The glide covers two thirds of its way in this long.
const GLIDE_SECONDS: f32 = 0.06;

#[derive(Default)]
pub(super) struct Carousel {
    area: Rect,
    /// The row that is in the middle, or on its way there.
    position: f32,
    /// The part of a row that a finger has pulled it by.
    pulled: f32,
}

impl Carousel {
    pub(super) fn place(&mut self, area: Rect) {
        self.area = area;
    }

    fn body(&self) -> Rect {
        Rect::new(self.area.x, self.area.y + HEADER, self.area.w - RAIL, self.area.h - HEADER)
    }

    pub(super) fn rail(&self) -> Rect {
        Rect { x: self.body().right(), w: RAIL * 2.0, ..self.body() }
    }

    fn visible(&self) -> usize {
        (((self.body().h + STEP - ROW) / STEP) as usize).max(1)
    }

    /// Keeps the picture still when the list changes and the selected song is `by` rows further on.
    pub(super) fn shift(&mut self, by: f32) {
        self.position += by;
    }

    /// How many rows further on the selection is, after a finger has gone down `by`.
    pub(super) fn pull(&mut self, by: f32) -> isize {
        self.pulled -= by / STEP;
        let rows = self.pulled.round();
        self.pulled -= rows;
        rows as isize
    }

    pub(super) fn glide(&mut self, view: &View, seconds: f32) {
        let (target, reach) = (view.selected() as f32, self.visible() as f32);
        let left = (self.position - target).clamp(-reach, reach) * (-seconds / GLIDE_SECONDS).exp();
        self.position = target + if left.abs() < 0.004 { 0.0 } else { left };
    }

    /// Each row that can be seen, its place, and how far it has faded in at the ends.
    pub(super) fn rows(&self, length: usize) -> impl Iterator<Item = (usize, Rect, f32)> + Clone {
        let (body, visible, position) = (self.body(), self.visible(), self.position);
        let last_top = length.saturating_sub(visible) as f32;
        let top = (position - ((visible - 1) / 2) as f32).clamp(0.0, last_top);
        (top as usize..length.min(top.ceil() as usize + visible)).map(move |row| {
            let down = row as f32 - top;
            let inside = down.clamp(0.0, (visible - 1) as f32);
            let (outside, indent) =
                (down - inside, INDENT * (row as f32 - position).abs().min(1.0));
            let y = body.y + STEP * down;
            (row, Rect::new(body.x + indent, y, body.w - indent, ROW), 1.0 - outside.abs())
        })
    }

    pub(super) fn row_at(&self, at: Vec2, length: usize) -> Option<usize> {
        self.rows(length)
            .find(|(_, area, shown)| *shown > 0.5 && area.contains(at))
            .map(|row| row.0)
    }

    /// The row that the scroll bar stands for at this height.
    pub(super) fn row_on_rail(&self, y: f32, length: usize) -> usize {
        ((y - self.rail().y) / self.rail().h * length as f32) as usize
    }

    pub(super) fn draw(
        &self,
        canvas: &mut Canvas,
        view: &View,
        is_focused: bool,
        context: &Context,
    ) {
        let Some(current) = view.current() else { return };
        let (body, y) = (self.body(), self.area.y + 9.0);
        let [place, of] = [view.selected() + 1, view.len()].map(|n| format::number(n as u32));
        let style = Style::new(SMALL, TEXT).right();
        let used = canvas.text(format!("{place} of {of}"), vec2(body.right(), y), style);
        let style = Style::new(SMALL, CYAN).bold().within(body.w - used - 2.0 * INDENT);
        canvas.text(view.order().group(current), vec2(body.x + INDENT, y), style);

        let bottom = body.y + STEP * self.visible() as f32 - (STEP - ROW);
        canvas.between(body.y - GLOW, bottom + GLOW, |canvas| {
            for (row, area, shown) in self.rows(view.len()) {
                let (Some(entry), selected) = (view.row(row), row == view.selected()) else {
                    continue;
                };
                canvas.faded(shown, |canvas| {
                    draw_row(canvas, area, entry, is_focused && selected, context)
                });
            }
        });
        if view.len() > self.visible() {
            let track = Rect { x: self.area.right() - 5.0, w: 5.0, h: bottom - body.y, ..body };
            let thumb = (track.h * self.visible() as f32 / view.len() as f32).max(ROW / 2.0);
            let travel = (self.position / (view.len() - 1) as f32).clamp(0.0, 1.0);
            canvas.rect(track, NIGHT.mix(VIOLET, 0.35));
            canvas.rect(Rect { y: track.y + (track.h - thumb) * travel, h: thumb, ..track }, CYAN);
        }
    }
}

fn draw_row(canvas: &mut Canvas, area: Rect, entry: &Entry, selected: bool, context: &Context) {
    let trouble = entry.trouble();
    List::plate(canvas, area, if trouble.is_some() { RED } else { CYAN }, selected);
    let picture = Rect::new(area.x + 12.0, area.y + 7.0, 68.0, area.h - 14.0);
    Cover::of(&entry.title).draw(canvas, picture, 0.5, 0.0);
    if trouble.is_some() {
        canvas.rect(picture, NIGHT.fade(0.7));
    }
    let (upper, lower) = (area.y + 19.0, area.y + 41.0);
    let (left, right) = (picture.right() + 14.0, area.right() - 18.0);

    let mut edge = right;
    if let Some((word, _)) = trouble {
        edge -= draw_tag(canvas, word, vec2(edge, upper), RED);
    } else {
        edge -= draw_bests(canvas, entry, vec2(edge, upper), context);
        edge -= match entry.record.mark {
            Some(Mark::New) => draw_tag(canvas, "New", vec2(edge, upper), GREEN),
            Some(Mark::Changed) => draw_tag(canvas, "Changed", vec2(edge, upper), GOLD),
            Some(Mark::MovedFrom(_)) => draw_tag(canvas, "Moved", vec2(edge, upper), GOLD),
            None => 0.0,
        };
    }
    let ink = match (selected, trouble) {
        (true, _) => WHITE,
        (false, None) => TEXT,
        (false, Some(_)) => MUTED,
    };
    canvas.text(&entry.title, vec2(left, upper), Style::new(BODY, ink).bold().within(edge - left));

    let facts = entry.facts().map(|facts| format::song_facts("", facts.milli_bpm, facts.duration));
    let style = Style::new(SMALL, if selected { TEXT } else { MUTED });
    let used = canvas.text(facts.unwrap_or_default(), vec2(right, lower), style.right());
    let below = match trouble {
        Some((_, reason)) => &format::sentence(reason),
        None if entry.byline().is_empty() => &Order::Folder.group(entry),
        None => entry.byline(),
    };
    canvas.text(below, vec2(left, lower), style.within(right - left - used - 14.0));
}

/// Draws a word in a frame that ends at `end`, and gives the room that it takes.
fn draw_tag(canvas: &mut Canvas, word: &str, end: Vec2, color: Color) -> f32 {
    let style = Style::new(13.0, color).bold().centered();
    let width = canvas.text_width(word, style) + 16.0;
    let frame = Rect::new(end.x - width, end.y - 10.0, width, 20.0);
    canvas.fill(&cut_corners(frame, 4.0), color.fade(0.16));
    canvas.stroke(&cut_corners(frame, 4.0), 1.0, color.fade(0.7));
    canvas.text(word, frame.center(), style);
    width + 10.0
}

/// A lamp for each difficulty, lit once it has been played, and the grade of the hardest of those.
fn draw_bests(canvas: &mut Canvas, entry: &Entry, end: Vec2, context: &Context) -> f32 {
    let best = |difficulty| context.profile().song_best(entry.record.song?, difficulty);
    let mut x = end.x;
    for difficulty in Difficulty::ALL.into_iter().rev() {
        let color =
            best(difficulty).map_or(DISABLED.fade(0.4), |_| DIFFICULTIES[difficulty.index()]);
        let height = 6.0 + 2.0 * difficulty.index() as f32;
        canvas.rect(Rect::new(x - 5.0, end.y + 7.0 - height, 5.0, height), color);
        x -= 8.0;
    }
    if let Some(best) = Difficulty::ALL.into_iter().rev().find_map(best) {
        let style = Style::new(14.0, best.grade.color()).right();
        x -= canvas.lettering(best.grade.name(), vec2(x - 8.0, end.y), style) + 10.0;
    }
    end.x - x + 10.0
}
