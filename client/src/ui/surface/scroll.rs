//! Scroll positions: keeping the selection in view, gliding there, and the scroll bar's geometry.

use macroquad::prelude::Rect;

use super::{Response, Surface};
use crate::platform::Moment;
use crate::ui::theme::GAP;
use crate::ui::{Id, Input, Rows};

/// Content comes to rest this long after it scrolls.
const GLIDE_SECONDS: f32 = 0.16;
const SHORTEST_THUMB: f32 = 32.0;
/// A smaller change of height, as when a notice comes up, leaves a list where it is.
const RESIZE: f32 = 64.0;

/// How far one node has scrolled.
#[derive(Clone, Copy, Default)]
pub(super) struct Scroll {
    pub(super) offset: f32,
    /// How far from its place the content was when it last scrolled, and when that was.
    glide: (f32, Moment),
    /// The height in view.
    height: f32,
    /// For a list: the row that was last brought into view, and what that row held.
    pub(super) revealed: Option<(usize, Option<Id>)>,
}

impl Scroll {
    fn shown(&self, now: Moment) -> f32 {
        let (lag, since) = self.glide;
        self.offset + lag * (1.0 - now.seconds_since(since) / GLIDE_SECONDS).clamp(0.0, 1.0).powi(3)
    }

    /// The top and the bottom of all the content that is in view, now or once it is at rest.
    pub(super) fn span(&self, now: Moment) -> (f32, f32) {
        let shown = self.shown(now);
        (shown.min(self.offset), shown.max(self.offset) + self.height)
    }

    fn glide_to(&mut self, offset: f32, now: Moment) {
        if offset != self.offset {
            self.glide = ((self.shown(now) - offset).clamp(-self.height, self.height), now);
            self.offset = offset;
        }
    }

    /// The nearest offset at which the content from `top` to `bottom` is in view.
    fn showing(&self, top: f32, bottom: f32) -> f32 {
        self.offset.max(bottom - self.height).min(top)
    }

    /// Brings the selected row into view if it is another one, with some rows to either side.
    fn follow(&mut self, rows: Rows, most: f32, now: Moment) {
        let step = rows.height + GAP;
        let (top, spare) = (step * rows.selected as f32, (self.height - rows.height).max(0.0));
        match self.revealed.replace((rows.selected, rows.anchor)) {
            None => self.offset = top - spare / 2.0,
            Some((row, anchor))
                if row == rows.selected && (anchor.is_none() || anchor == rows.anchor) => {}
            Some((row, anchor)) if anchor.is_some() && anchor == rows.anchor => {
                self.offset += top - step * row as f32
            }
            Some(_) => {
                let margin = (2.0 * step).min(spare / 2.0);
                let offset =
                    self.showing(top - margin, top + rows.height + margin).clamp(0.0, most);
                self.glide_to(offset, now);
            }
        }
    }
}

impl Surface {
    pub(super) fn shown_offset(&self, index: usize) -> f32 {
        let scroll = self.items[index].node.scroll.and_then(|id| self.scrolls.get(&id));
        scroll.map_or(0.0, |scroll| scroll.shown(self.now))
    }

    /// How far an item can scroll.
    pub(super) fn overflow(&self, index: usize) -> f32 {
        let item = &self.items[index];
        let hidden = item.content_height - item.area.h;
        if item.node.scroll.is_some() && hidden > 0.5 { hidden } else { 0.0 }
    }

    pub(super) fn scroll_mut(&mut self, index: usize) -> Option<&mut Scroll> {
        Some(self.scrolls.entry(self.items[index].node.scroll?).or_default())
    }

    /// The nearest item around this one, or itself, that has something to scroll.
    pub(super) fn scroller(&self, index: usize) -> Option<usize> {
        self.outward(index).find(|&outer| self.overflow(outer) > 0.0)
    }

    /// Brings a new focus or selection into view. Says whether a list now needs other rows.
    pub(super) fn settle_scrolls(&mut self, is_still: bool) -> bool {
        let (now, mut needs_rows) = (self.now, false);
        for index in 0..self.items.len() {
            let (most, height) = (self.overflow(index), self.items[index].area.h);
            let rows =
                self.control(index).and_then(|control| control.rows).filter(|rows| rows.count > 0);
            let Some(scroll) = self.scroll_mut(index) else { continue };
            let before = scroll.span(now);
            // A list that is refilled or resized brings its selection into view afresh.
            let is_resized =
                (std::mem::replace(&mut scroll.height, height) - height).abs() > RESIZE;
            scroll.revealed.take_if(|_| is_resized || rows.is_none());
            rows.into_iter().for_each(|rows| scroll.follow(rows, most, now));
            scroll.offset = scroll.offset.clamp(0.0, most);
            // Rows that it is only about to glide to can wait for the next frame.
            let top = if is_still { scroll.offset } else { scroll.shown(now) };
            needs_rows |= rows.is_some() && (top < before.0 - 0.5 || top + height > before.1 + 0.5);
        }
        let is_new = std::mem::replace(&mut self.revealed, self.focus) != self.focus;
        if let Some(index) = self.focused().filter(|_| is_new)
            && let Some(outer) = self.items[index].parent.and_then(|parent| self.scroller(parent))
        {
            let (area, most) = (self.items[index].area, self.overflow(outer));
            let top = area.y - self.items[outer].area.y;
            if let Some(scroll) = self.scroll_mut(outer) {
                let margin = ((scroll.height - area.h) / 2.0).clamp(0.0, 48.0);
                let offset = scroll.showing(top - margin, top + area.h + margin).clamp(0.0, most);
                scroll.glide_to(offset, now);
            }
        }
        self.scrolls.values_mut().filter(|_| is_still).for_each(|scroll| scroll.glide.0 = 0.0);
        needs_rows
    }

    /// Scrolls an item by some units. A list's selection is pulled along, to stay in view.
    pub(super) fn scroll_by(&mut self, index: usize, by: f32, glides: bool) -> Response {
        let (most, now) = (self.overflow(index), self.now);
        let rows = self.control(index).and_then(|control| control.rows);
        let Some(scroll) = self.scroll_mut(index) else { return Response::default() };
        scroll.glide_to((scroll.offset + by).clamp(0.0, most), now);
        scroll.glide.0 *= f32::from(glides);
        let Some(rows) = rows else { return Response::default() };
        let step = rows.height + GAP;
        let first = (scroll.offset / step - 0.01).ceil() as usize;
        let last = ((scroll.offset + scroll.height - rows.height) / step + 0.01) as usize;
        let selected = rows.selected.min(last).max(first).min(rows.count - 1);
        if selected == rows.selected {
            return Response::default();
        }
        scroll.revealed = Some((selected, None));
        Response { cue: None, ..self.send(index, Input::Select(selected)) }
    }

    /// The scroll bar's track and its thumb, if the item has something to scroll.
    pub(super) fn scroll_bar(&self, index: usize) -> Option<(Rect, Rect)> {
        let most = Some(self.overflow(index)).filter(|&most| most > 0.0)?;
        let area = self.area(index);
        let track = Rect { x: area.right() + 5.0, w: 5.0, ..area };
        let height = (area.h * area.h / (area.h + most)).max(SHORTEST_THUMB);
        let down = (track.h - height) * self.shown_offset(index) / most;
        Some((track, Rect { y: track.y + down, h: height, ..track }))
    }
}
