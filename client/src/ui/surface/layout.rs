//! Finds each node's place with Taffy's flexbox, from the measured size of its text.

use macroquad::prelude::{Rect, Vec2, vec2};
use taffy::prelude::{AvailableSpace, NodeId, Position, Size, TaffyMaxContent, TaffyTree, length};

use super::{Item, Surface};
use crate::ui::lettering::lettering_width;
use crate::ui::node::{Face, Text};
use crate::ui::text::{self, LINE_SPACING};
use crate::ui::theme::GAP;
use crate::ui::{Canvas, Node};

/// A word that is wider than this, such as a link, is broken sooner than push its neighbours aside.
const WIDEST_WORD: f32 = 170.0;
/// Lettering's line is this many times the height of a capital.
const LETTERING_SPACING: f32 = 1.4;

/// A text, with the widths that it can be squeezed to and that it would like.
struct Measured<'a> {
    text: &'a Text,
    least: f32,
    most: f32,
}

impl Surface {
    /// `target` is the least height of a control.
    pub(super) fn lay_out(&mut self, root: Node, window: Vec2, scale: f32, target: f32) {
        let mut items = Vec::with_capacity(self.items.len());
        flatten(root, None, target, &mut items);
        let space = (window, scale, text::fonts_revision());
        let is_same = std::mem::replace(&mut self.laid_out_for, space) == space
            && items.len() == self.items.len()
            && items.iter().zip(&self.items).all(|(new, old)| has_same_size(new, old));
        if is_same {
            for (new, old) in items.iter_mut().zip(&self.items) {
                (new.area, new.content_height) = (old.area, old.content_height);
            }
        } else {
            place(&mut items);
            #[cfg(test)]
            {
                self.layouts += 1;
            }
        }
        for item in &mut items {
            if let Some(rows) = item.node.control.as_ref().and_then(|control| control.rows) {
                item.content_height = (rows.height + GAP) * rows.count as f32 - GAP;
            }
        }
        if items.len() != self.items.len() {
            self.hovered = None;
        }
        self.items = items;
    }
}

fn flatten(mut node: Node, parent: Option<usize>, target: f32, items: &mut Vec<Item>) {
    if node.control.as_ref().is_some_and(|control| control.press.is_some()) && !node.can_shrink {
        let own = node.style.min_size.height.resolve_to_option(0.0, |_, _| 0.0);
        node.style.min_size.height = length(own.unwrap_or(0.0).max(target));
    }
    // A child that is out of the flow is placed within its own parent.
    if node.style.position == Position::Static {
        node.style.position = Position::Relative;
    }
    let (children, index) = (std::mem::take(&mut node.children), items.len());
    items.push(Item { node, parent, end: 0, area: Rect::default(), content_height: 0.0 });
    children.into_iter().for_each(|child| flatten(child, Some(index), target, items));
    items[index].end = items.len();
}

fn has_same_size(one: &Item, other: &Item) -> bool {
    fn measure(item: &Item) -> Option<(&str, f32, bool, Face)> {
        let Text { text, style, face } = item.node.text.as_ref()?;
        Some((text, style.size, style.bold, *face))
    }
    one.end == other.end && one.node.style == other.node.style && measure(one) == measure(other)
}

fn place(items: &mut [Item]) {
    let places = compute(items).expect("every node is in the tree");
    for (index, (place, bottom_padding)) in places.iter().copied().enumerate() {
        let parent = items[index].parent;
        let corner = parent.map_or(Vec2::ZERO, |parent| items[parent].area.point());
        (items[index].area, items[index].content_height) = (place.offset(corner), bottom_padding);
        if let Some(parent) = parent {
            let reach = place.bottom() + places[parent].1;
            items[parent].content_height = items[parent].content_height.max(reach);
        }
    }
}

/// Each item's area within its parent, and the padding at its bottom.
fn compute(items: &[Item]) -> taffy::TaffyResult<Vec<(Rect, f32)>> {
    let mut tree = TaffyTree::with_capacity(items.len());
    tree.disable_rounding();
    let mut ids: Vec<NodeId> = Vec::with_capacity(items.len());
    for Item { node, parent, .. } in items {
        let id =
            tree.new_leaf_with_context(node.style.clone(), node.text.as_ref().map(Measured::new))?;
        parent.map(|parent| tree.add_child(ids[parent], id)).transpose()?;
        ids.push(id);
    }
    tree.compute_layout_with_measure(ids[0], Size::MAX_CONTENT, |inputs, _, text, style| {
        let text = text.and_then(|text| text.as_ref());
        let measure = |known, room| text.map_or(Size::ZERO, |text| text.size(known, room));
        taffy::compute_leaf_layout(inputs, style, |_, _| 0.0, measure)
    })?;
    let place = |&id| {
        let taffy::Layout { location, size, padding, .. } = *tree.layout(id)?;
        Ok((Rect::new(location.x, location.y, size.width, size.height), padding.bottom))
    };
    ids.iter().map(place).collect()
}

impl<'a> Measured<'a> {
    fn new(whole: &'a Text) -> Self {
        let Text { text, style, face } = whole;
        let (least, most) = match face {
            Face::Lettering => (0.0, lettering_width(text, *style)),
            Face::OneLine => (0.0, text::text_width(text, *style)),
            Face::Wrapping => {
                let lines = text.lines().map(|line| text::text_width(line, *style));
                (text::widest_word(text, *style).min(WIDEST_WORD), lines.fold(0.0, f32::max))
            }
        };
        // Rounding up keeps a line from breaking for a rounding error.
        let Vec2 { x: least, y: most } = vec2(least, most).ceil();
        Self { text: whole, least, most }
    }

    fn size(&self, known: Size<Option<f32>>, room: Size<AvailableSpace>) -> Size<f32> {
        let Text { text, style, face } = self.text;
        let width = known.width.unwrap_or(match room.width {
            AvailableSpace::Definite(room) => room.max(self.least).min(self.most),
            AvailableSpace::MinContent => self.least,
            AvailableSpace::MaxContent => self.most,
        });
        let height = match face {
            Face::Lettering => style.size * LETTERING_SPACING,
            Face::Wrapping if width < self.most || text.contains('\n') => {
                Canvas::paragraph_height(text, width, *style)
            }
            _ => style.size * LINE_SPACING,
        };
        Size { width, height }
    }
}
