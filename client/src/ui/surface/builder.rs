//! What a screen may ask while it builds its tree, and the widgets that need the answers.

use std::hash::Hash;

use macroquad::prelude::{Rect, Vec2};
use taffy::prelude::{auto, length, percent};

use super::{Surface, TOUCH_TARGET};
use crate::ui::control::Control;
use crate::ui::theme::GAP;
use crate::ui::{Focus, Id, Input, Node, Page, Rows, col, row};

/// A window with fewer units than this along its shorter side is a phone's.
const PHONE_SIDE: f32 = 640.0;
/// The space between two panes.
const PANE_GAP: f32 = 20.0;

/// The window's shape, the focus and the scroll positions.
pub(crate) struct Ui<'a> {
    /// The whole window.
    pub(crate) size: Vec2,
    /// The least width and height of a control.
    pub(crate) target: f32,
    pub(crate) is_tall: bool,
    /// Whether it is a phone held sideways.
    pub(crate) is_short: bool,
    surface: &'a Surface,
}

impl<'a> Ui<'a> {
    pub(super) fn new(surface: &'a Surface, page: &Page, scale: f32) -> Self {
        let (size, target) = (page.window / scale, (TOUCH_TARGET / scale.min(1.0)).ceil());
        Self { size, target, is_tall: page.is_tall, is_short: size.y < PHONE_SIDE, surface }
    }

    pub(crate) fn is_phone(&self) -> bool {
        self.size.min_element() < PHONE_SIDE
    }

    pub(crate) fn is_focused(&self, name: impl Hash) -> bool {
        self.surface.focus == Some(Id::of(name))
    }

    pub(in crate::ui) fn has_focus(&self, control: &Control) -> bool {
        control.focus != Focus::Never && self.surface.focus == Some(control.id)
    }

    /// Puts a child of the root on an area of the field's page.
    pub(crate) fn on_page(&self, area: Rect, node: Node) -> Node {
        node.at(area.offset(-self.surface.page.0))
    }

    /// Two columns side by side, of which the first takes `share` of the width. In a tall window
    /// one is above the other. Whatever does not fit scrolls.
    pub(crate) fn panes(&self, share: f32, first: Node, second: Node) -> Node {
        if self.is_tall {
            let [first, second] = [first, second].map(|pane| {
                let can_shrink = pane.can_shrink;
                pane.when(can_shrink, Node::grow)
            });
            return col![first, second].gap(PANE_GAP - 6.0).or_scrolls("panes").grow();
        }
        let pane = |pane: Node, name, share| pane.or_scrolls(name).share(share).min_width(0.0);
        row![pane(first, "first pane", share), pane(second, "second pane", 1.0 - share)]
            .gap(PANE_GAP)
            .grow()
    }

    /// A list that gives [`Input::Select`] and [`Input::Choose`]. `build` makes one row.
    pub(crate) fn list(&self, name: &str, mut rows: Rows, build: &dyn Fn(usize) -> Node) -> Node {
        rows.height = rows.height.max(self.target);
        let step = rows.height + GAP;
        let scroll = self.surface.scrolls.get(&Id::of(name));
        let (top, bottom) =
            scroll.map_or((0.0, self.size.y), |scroll| scroll.span(self.surface.now));
        let in_view = (top / step) as usize..rows.count.min((bottom / step) as usize + 1);
        let place = |index| {
            let mut row = build(index).sends(Input::Choose(index));
            row.is_lit |= index == rows.selected && self.is_focused(name);
            row = row.at(Rect::new(0.0, step * index as f32, 0.0, rows.height));
            row.style.size.width = percent(1.0);
            row
        };
        let mut list = col![in_view.map(place)].scrolls(name).id(name).without_press();
        // It is as tall as its rows, unless its parent has less room.
        let whole = (step * rows.count as f32 - GAP).clamp(0.0, self.size.y);
        (list.style.size.height, list.style.flex_basis) = (length(whole), auto());
        list.controlled(|control| control.rows = Some(rows))
    }
}
