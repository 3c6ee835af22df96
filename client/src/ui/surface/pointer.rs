//! Working a surface with the mouse or a finger.

use macroquad::prelude::{Rect, Vec2};

use super::gesture::GestureEvent;
use super::{Grip, Response, Surface};
use crate::platform::Moment;
use crate::platform::input::Touch;
use crate::ui::{Focus, Input};

/// A scroll bar can be taken hold of in a strip this wide, to the right of its content.
const SCROLL_BAR_REACH: f32 = 20.0;

impl Surface {
    /// Lets a swipe whose finger has lifted go on scrolling. Called once a frame.
    pub(crate) fn coast(&mut self, now: Moment) -> Option<Response> {
        let (from, by) = self.gesture.coast(now)?;
        self.pull(from, by)
    }

    /// Forgets what the pointer was doing, as when another screen comes over this one.
    pub(crate) fn let_go(&mut self) {
        (self.gesture, self.grip, self.captor, self.hovered) = Default::default();
    }

    /// The frontmost item in view at a point, among those that are `wanted`.
    pub(super) fn item_at(&self, at: Vec2, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let is_in_view = |index| {
            let mut scrollers = self.outward(index).filter(|&outer| self.overflow(outer) > 0.0);
            self.area(index).contains(at) && scrollers.all(|outer| self.area(outer).contains(at))
        };
        (0..self.items.len()).rfind(|&index| wanted(index) && is_in_view(index))
    }

    /// The control at a point, and what a press gives it.
    fn control_at(&self, at: Vec2) -> Option<(usize, Input)> {
        let press = |index| self.control(index)?.press;
        self.item_at(at, |index| press(index).is_some())
            .and_then(|index| Some((index, press(index)?)))
    }

    /// The control that is to get the pointer as it is, if there is one.
    pub(super) fn pointer_taker(&self) -> Option<usize> {
        if let Some(id) = self.captor {
            return self.controls().find(|(_, control)| control.id == id).map(|(index, _)| index);
        }
        let (index, input) = self.control_at(self.pointer)?;
        let is_free = self.grip.is_none() && !self.gesture.is_down();
        (is_free && matches!(input, Input::Pointer(..))).then_some(index)
    }

    pub(super) fn pass_pointer(&mut self, index: usize, touch: Touch) -> Response {
        self.hovered = None;
        match touch {
            Touch::Press => self.captor = self.id(index),
            Touch::Release => self.captor = None,
            Touch::Move => {}
        }
        self.send(index, Input::Pointer(touch, self.pointer, self.area(index)))
    }

    /// The mouse, or a finger that presses at once.
    pub(super) fn point(&mut self, touch: Touch) -> Option<Response> {
        match (touch, self.grip) {
            (Touch::Move, Some(grip)) => self.drag(grip),
            (Touch::Move, None) => self.hover(),
            (Touch::Press, _) => self
                .grip_at(self.pointer)
                .and_then(|grip| self.drag(grip))
                .or_else(|| self.press(self.pointer)),
            (Touch::Release, _) => match self.grip.take()? {
                Grip::Control(index) if index < self.items.len() => {
                    Some(self.send(index, Input::Drop))
                }
                _ => Some(Response::default()),
            },
        }
    }

    pub(super) fn touch(&mut self, touch: Touch) -> Option<Response> {
        self.hovered = None;
        if touch != Touch::Move && self.grip.is_some() {
            self.gesture.handle(touch, self.pointer);
            return self.point(Touch::Release);
        }
        match self.gesture.handle(touch, self.pointer) {
            Some(GestureEvent::Tap(at)) => {
                let response =
                    self.grip_at(at).and_then(|grip| self.drag(grip)).or_else(|| self.press(at));
                self.grip = None;
                response
            }
            Some(GestureEvent::Swipe { from, by }) => {
                match self.grip.or_else(|| self.grip_at(from)) {
                    // A finger that goes down a list must not move a slider that it started on.
                    Some(grip)
                        if self.grip.is_some()
                            || matches!(grip, Grip::Control(_)) == (by.x != 0.0) =>
                    {
                        self.drag(grip)
                    }
                    _ => self.pull(from, by.y),
                }
            }
            None => Some(Response::default()),
        }
    }

    /// Moves the content under `from` down with a finger.
    fn pull(&mut self, from: Vec2, by: f32) -> Option<Response> {
        let scroller = self.item_at(from, |index| self.overflow(index) > 0.0)?;
        Some(self.scroll_by(scroller, -by, false))
    }

    /// The slider or the scroll bar at a point.
    fn grip_at(&self, at: Vec2) -> Option<Grip> {
        if let Some((index, input)) = self.control_at(at) {
            return matches!(input, Input::Drag(_)).then_some(Grip::Control(index));
        }
        (0..self.items.len()).find_map(|index| {
            let (track, thumb) = self.scroll_bar(index)?;
            let reach = Rect { x: self.area(index).right(), w: SCROLL_BAR_REACH, ..track };
            let down = Some(at.y - thumb.y).filter(|down| (0.0..=thumb.h).contains(down));
            reach.contains(at).then_some(Grip::Thumb(index, down.unwrap_or(thumb.h / 2.0)))
        })
    }

    fn drag(&mut self, grip: Grip) -> Option<Response> {
        self.grip = Some(grip);
        match grip {
            Grip::Control(index) | Grip::Thumb(index, _) if index >= self.items.len() => None,
            Grip::Control(index) => {
                let area = self.area(index);
                self.focus_around(index);
                let share = ((self.pointer.x - area.x) / area.w).clamp(0.0, 1.0);
                Some(self.send(index, Input::Drag(share)))
            }
            Grip::Thumb(index, down) => {
                let (track, thumb) = self.scroll_bar(index)?;
                let share = (self.pointer.y - down - track.y) / (track.h - thumb.h).max(1.0);
                let by = share * self.overflow(index) - self.scroll_mut(index)?.offset;
                Some(self.scroll_by(index, by, false))
            }
        }
    }

    /// Gives the focus to the control that an item is, or is a part of. Says which, if it moved.
    fn focus_around(&mut self, index: usize) -> Option<usize> {
        let has_focus =
            |&outer: &usize| self.control(outer).is_some_and(|it| it.focus != Focus::Never);
        let owner = self.outward(index).find(has_focus)?;
        let control = self.control(owner).filter(|control| control.focus == Focus::ByAnything)?;
        let (id, is_new) = (Some(control.id), self.focus != Some(control.id));
        // What the pointer is on must not scroll away from under it.
        (self.focus, self.revealed) = (id, id);
        is_new.then_some(owner)
    }

    /// The list that an item is a row of, if that row is not the selected one; and whether the
    /// list takes two presses.
    fn other_row(&self, index: usize, input: Input) -> Option<(usize, usize, bool)> {
        let (Input::Choose(row), list) = (input, self.items[index].parent?) else { return None };
        let rows = self.control(list)?.rows.filter(|rows| rows.selected != row)?;
        Some((list, row, rows.takes_two_presses))
    }

    fn select_row(&mut self, list: usize, row: usize, input: Input) -> Option<Response> {
        self.scroll_mut(list)?.revealed = Some((row, None));
        Some(self.send(list, input))
    }

    fn hover(&mut self) -> Option<Response> {
        let found = self.control_at(self.pointer);
        // A row is lit by being selected, and not by the pointer.
        self.hovered =
            found.filter(|(_, input)| !matches!(input, Input::Choose(_))).map(|(index, _)| index);
        let (index, input) = found?;
        match self.other_row(index, input) {
            Some((.., true)) => None,
            Some((list, row, false)) => {
                self.focus_around(index);
                self.select_row(list, row, Input::Select(row))
            }
            None => self.focus_around(index).map(|owner| self.send(owner, Input::Focus)),
        }
    }

    fn press(&mut self, at: Vec2) -> Option<Response> {
        let (index, input) = self.control_at(at)?;
        self.focus_around(index);
        match self.other_row(index, input) {
            Some((list, row, true)) => self.select_row(list, row, Input::Select(row)),
            Some((list, row, false)) => self.select_row(list, row, input),
            None => Some(self.send(index, input)),
        }
    }
}
