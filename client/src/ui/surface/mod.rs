//! A screen's tree of nodes, laid out, with the focus and the scroll positions that last from one
//! tree to the next. Keys, pads, the pointer and fingers all work a screen through it.

#[cfg(test)]
mod audit;
mod builder;
mod gesture;
mod keys;
mod layout;
mod paint;
mod pointer;
mod scroll;
#[cfg(test)]
mod tests;

use std::any::Any;
use std::collections::HashMap;
use std::rc::Rc;

pub(crate) use builder::Ui;
use gesture::Gesture;
use macroquad::prelude::{Rect, Vec2, vec2};
use scroll::Scroll;

use super::control::Control;
use super::{Focus, Id, Input, Node, Page};
use crate::platform::Moment;
use crate::platform::audio::Cue;
use crate::platform::input::{Event, Touch};

/// The least width and height of anything that can be pressed, in pixels.
const TOUCH_TARGET: f32 = 44.0;

/// What a surface made of an event.
#[derive(Default)]
pub(crate) struct Response {
    /// The handler of the control that was worked, and what was done to it.
    pub(crate) input: Option<(Rc<dyn Any>, Input)>,
    pub(crate) cue: Option<Cue>,
}

/// A node in its place. Its children follow it in the surface's list.
struct Item {
    node: Node,
    parent: Option<usize>,
    /// One past the last item inside it.
    end: usize,
    /// Where it is when nothing has scrolled.
    area: Rect,
    /// The height of what is in it.
    content_height: f32,
}

/// What the pointer has hold of.
#[derive(Clone, Copy)]
enum Grip {
    Control(usize),
    /// The scroll bar of this item, this far down its thumb.
    Thumb(usize, f32),
}

/// The laid-out controls of one screen.
#[derive(Default)]
pub(crate) struct Surface {
    items: Vec<Item>,
    /// The window, the pixels in each unit, and the revision of the fonts that the layout is for.
    laid_out_for: (Vec2, f32, u32),
    /// The window's corner on the page, and the page's units for each of the surface's.
    page: (Vec2, f32),
    focus: Option<Id>,
    /// The focus that was last brought into view.
    revealed: Option<Id>,
    hovered: Option<usize>,
    /// Where the pointer was last seen.
    pointer: Vec2,
    grip: Option<Grip>,
    /// The control that takes the pointer, from a press on it until the release.
    captor: Option<Id>,
    gesture: Gesture,
    /// When a key last came, and how many came quickly before it.
    repeats: (Moment, u32),
    scrolls: HashMap<Id, Scroll>,
    now: Moment,
    /// How many times it has been laid out.
    #[cfg(test)]
    pub(crate) layouts: usize,
}

impl Surface {
    /// Takes the tree that `build` gives, and lays it out if its sizes may differ from the last
    /// one's. Over a field, its units are the page's. While `is_still`, scrolling jumps and does not glide.
    pub(crate) fn arrange(
        &mut self,
        page: &Page,
        is_over_field: bool,
        (now, is_still): (Moment, bool),
        build: &dyn Fn(&Ui) -> Node,
    ) {
        let page_scale = page.viewport().scale;
        let scale = if is_over_field { page_scale } else { page.menu_scale() };
        (self.now, self.page) = (now, (page.bounds().point(), scale / page_scale));
        // A tree depends on the focus and on which rows are in view, and those depend on the tree.
        for _ in 0..3 {
            let ui = Ui::new(self, page, scale);
            let (root, target) = (build(&ui).filling(ui.size), ui.target);
            self.lay_out(root, page.window, scale, target);
            let focus =
                self.focused().or_else(|| self.default_focus()).and_then(|index| self.id(index));
            let has_moved = std::mem::replace(&mut self.focus, focus) != focus;
            if !(self.settle_scrolls(is_still) | has_moved) {
                break;
            }
        }
    }

    /// Moves the focus, at the next arrangement if the control is not there yet.
    pub(crate) fn set_focus(&mut self, id: Id) {
        self.focus = Some(id);
    }

    /// Works the controls, unless the event is for none of them. A finger that `may_swipe` presses
    /// only as it lifts, since it may be about to scroll.
    pub(crate) fn handle(&mut self, event: &Event, may_swipe: bool) -> Option<Response> {
        // A key ends a drag, since it may put other controls in the place of the one that is held.
        if self.grip.is_some() && matches!(event, Event::Nav(_)) {
            return self.point(Touch::Release);
        }
        match *event {
            Event::Nav(nav) => self.navigate(nav),
            Event::Wheel(_) if self.pointer_taker().is_some() => None,
            Event::Wheel(notches) => self.turn_wheel(notches),
            Event::Pointer(touch, at) => {
                self.pointer = (at - self.page.0) / self.page.1;
                match self.pointer_taker() {
                    Some(index) => Some(self.pass_pointer(index, touch)),
                    None if may_swipe => self.touch(touch),
                    None => self.point(touch),
                }
            }
            _ => None,
        }
    }

    /// Where the control with this id is, in the window's pixels.
    #[cfg(target_family = "wasm")]
    pub(crate) fn window_area(&self, id: Id) -> Option<Rect> {
        let (index, _) = self.controls().find(|(_, control)| control.id == id)?;
        let (Rect { x, y, w, h }, scale) = (self.area(index), self.laid_out_for.1);
        Some(Rect::new(x * scale, y * scale, w * scale, h * scale))
    }

    fn control(&self, index: usize) -> Option<&Control> {
        self.items[index].node.control.as_deref()
    }

    fn id(&self, index: usize) -> Option<Id> {
        self.control(index).map(|control| control.id)
    }

    fn controls(&self) -> impl DoubleEndedIterator<Item = (usize, &Control)> + Clone {
        (0..self.items.len()).filter_map(|index| Some((index, self.control(index)?)))
    }

    fn focusable(&self) -> impl DoubleEndedIterator<Item = (usize, &Control)> + Clone {
        self.controls().filter(|(_, control)| control.focus != Focus::Never)
    }

    fn focused(&self) -> Option<usize> {
        self.focusable().find(|(_, control)| Some(control.id) == self.focus).map(|(index, _)| index)
    }

    fn default_focus(&self) -> Option<usize> {
        self.focusable().min_by_key(|(_, control)| !control.is_preferred).map(|(index, _)| index)
    }

    /// An item, and then those around it from the nearest.
    fn outward(&self, index: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(index), |&index| self.items[index].parent)
    }

    /// Where an item is on the screen.
    fn area(&self, index: usize) -> Rect {
        let scrolled: f32 = self.outward(index).skip(1).map(|outer| self.shown_offset(outer)).sum();
        self.items[index].area.offset(vec2(0.0, -scrolled))
    }

    /// Gives `input` to an item's handler.
    fn send(&self, index: usize, input: Input) -> Response {
        let handler = self.outward(index).find_map(|outer| self.control(outer)?.handler.clone());
        let cue = match input {
            Input::Press | Input::Choose(_) => Some(Cue::Confirm),
            Input::Focus | Input::Step(_) | Input::Select(_) => Some(Cue::Move),
            Input::Drag(_) | Input::Drop | Input::Pointer(..) => None,
        };
        let is_silent = self.control(index).is_some_and(|control| control.is_silent);
        Response { input: handler.map(|handler| (handler, input)), cue: cue.filter(|_| !is_silent) }
    }

    fn move_focus(&mut self, index: usize) -> Response {
        self.focus = self.id(index);
        self.send(index, Input::Focus)
    }
}
