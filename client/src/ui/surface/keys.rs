//! Working a surface with keys, a pad or the wheel.

use macroquad::prelude::{Rect, Vec2, vec2};
use pulsegrid_shared::Millis;

use super::{Response, Surface};
use crate::platform::input::Nav;
use crate::ui::{Ends, Input};

/// How far a notch of the wheel, or a key with no control to go to, scrolls.
const SCROLL_STEP: f32 = 70.0;
/// Presses this close together are a held key, which hurries after this many.
const ACCELERATION: (Millis, u32) = (Millis(120), 12);

impl Surface {
    pub(super) fn navigate(&mut self, nav: Nav) -> Option<Response> {
        let (focused, stride) = (self.focused(), self.stride());
        let bound = |index: usize, only_global: bool| {
            let mut keys = self.control(index)?.keys.iter();
            let key = keys.find(|key| key.nav == nav && (key.is_global || !only_global))?;
            let input =
                if let Input::Step(by) = key.input { Input::Step(by * stride) } else { key.input };
            Some(self.send(index, input))
        };
        let own = focused.and_then(|index| bound(index, false));
        if let Some(response) =
            own.or_else(|| self.controls().find_map(|(index, _)| bound(index, true)))
        {
            return Some(response);
        }
        let rows = focused.and_then(|index| self.control(index)?.rows);
        let direction = match nav {
            Nav::Confirm => {
                let chosen =
                    rows.filter(|rows| rows.count > 0).map(|rows| Input::Choose(rows.selected));
                return Some(self.send(focused?, chosen.or(self.control(focused?)?.press)?));
            }
            Nav::Left => Vec2::NEG_X,
            Nav::Right => Vec2::X,
            Nav::Up => Vec2::NEG_Y,
            Nav::Down => Vec2::Y,
            Nav::Back | Nav::Switch | Nav::Erase => return None,
        };
        match rows.filter(|_| direction.x == 0.0) {
            Some(rows) => self.step_rows(focused?, direction.y as i32, rows.ends),
            None => self.step_focus(direction, Ends::Wrap),
        }
    }

    /// How far a step goes: further once its key has been held a while.
    fn stride(&mut self) -> i32 {
        let (last, count) = self.repeats;
        self.repeats = (self.now, if self.now < last + ACCELERATION.0 { count + 1 } else { 0 });
        if self.repeats.1 > ACCELERATION.1 { 5 } else { 1 }
    }

    /// The wheel works what is under the pointer, or else what has the focus. It never wraps.
    pub(super) fn turn_wheel(&mut self, notches: i32) -> Option<Response> {
        let is_list =
            |&index: &usize| self.control(index).is_some_and(|control| control.rows.is_some());
        let pointed = self.item_at(self.pointer, |_| true);
        let list = pointed.and_then(|index| self.outward(index).find(is_list));
        match (list, pointed.and_then(|index| self.scroller(index))) {
            (None, Some(scroller)) => {
                Some(self.scroll_by(scroller, SCROLL_STEP * notches as f32, true))
            }
            _ => match list.or_else(|| (0..self.items.len()).find(is_list)) {
                Some(list) => self.step_rows(list, notches, Ends::Stop),
                None => self.step_focus(vec2(0.0, notches as f32), Ends::Stop),
            },
        }
    }

    fn step_rows(&self, list: usize, by: i32, ends: Ends) -> Option<Response> {
        let rows = self.control(list)?.rows.filter(|rows| rows.count > 0)?;
        let next = match ends {
            Ends::Wrap => Input::Step(by).pick(rows.selected, rows.count),
            Ends::Stop => rows.selected.saturating_add_signed(by as isize).min(rows.count - 1),
        };
        (next != rows.selected).then(|| self.send(list, Input::Select(next)))
    }

    fn step_focus(&mut self, direction: Vec2, ends: Ends) -> Option<Response> {
        let next = self.focused().and_then(|from| self.neighbour(from, direction, ends));
        if let Some(next) = next.filter(|&next| Some(next) != self.focused()) {
            return Some(self.move_focus(next));
        }
        // Text that has no controls among it is scrolled instead.
        let scroller = (0..self.items.len())
            .find(|&index| self.overflow(index) > 0.0 && direction.x == 0.0)?;
        Some(self.scroll_by(scroller, SCROLL_STEP * direction.y, true))
    }

    /// The control that an arrow leads to. Up and down go round to the other end. Left and right go
    /// on from the end of a row to the start of the next row that has several controls.
    pub(super) fn neighbour(&self, from: usize, direction: Vec2, ends: Ends) -> Option<usize> {
        let area = self.area(from);
        let found = self.nearest(from, area, direction).map(|(index, _)| index);
        if found.is_some() || ends == Ends::Stop {
            return found;
        }
        if direction.x == 0.0 {
            // This is far beyond the opposite end of the longest content.
            let outside = area.offset(direction * -100_000.0);
            return self.nearest(from, outside, direction).map(|(index, _)| index);
        }
        let is_in_row = |&index: &usize| {
            let sides =
                [Vec2::NEG_X, Vec2::X].map(|side| self.nearest(index, self.area(index), side));
            sides.into_iter().flatten().any(|(_, is_in_line)| is_in_line)
        };
        let order: Vec<_> = self.focusable().map(|(index, _)| index).filter(is_in_row).collect();
        let place = order.iter().position(|&index| index == from)?;
        Some(order[Input::Step(direction.x as i32).pick(place, order.len())])
    }

    /// The nearest control that is wholly on that side of `area`, and whether it is in line with it.
    /// One in line is preferred, and then one that scrolls together with `from`.
    fn nearest(&self, from: usize, area: Rect, direction: Vec2) -> Option<(usize, bool)> {
        let scroller = |index: usize| self.scroller(self.items[index].parent?);
        let rank = |index: usize| {
            let to = self.area(index);
            let offset = to.center() - area.center();
            let clear = offset.abs() - (to.size() + area.size()) / 2.0;
            let (along, aside) = (clear.dot(direction.abs()), clear.dot(direction.perp().abs()));
            // Of several in line at one distance, it is the first of those that overlap most.
            let overlap = (-aside).min(to.size().min(area.size()).dot(direction.perp().abs()));
            let distance = (along + 4.0 * aside.max(0.0)).round() as i32;
            let key = (
                aside >= 0.0,
                scroller(index) != scroller(from),
                distance,
                -(overlap / 4.0).round() as i32,
            );
            (offset.dot(direction) > 0.0 && along > -1.0).then_some((key, index))
        };
        let (key, index) = self.focusable().filter_map(|(index, _)| rank(index)).min()?;
        Some((index, !key.0))
    }
}
