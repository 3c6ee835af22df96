//! Draws a surface. It allocates nothing.

use std::any::Any;

use macroquad::prelude::{Rect, vec2};

use super::{Grip, Surface};
use crate::ui::node::{Face, Look, Text};
use crate::ui::shapes::cut_corners;
use crate::ui::theme::{CYAN, MUTED, TEXT, Tint, VIOLET, WHITE};
use crate::ui::{Canvas, Style};

/// How far a lit plate's glow may reach past an end of scrolling content.
const GLOW: f32 = 7.0;

/// Draws a node that left that to its screen.
type Deferred<'a> = &'a dyn Fn(&dyn Any, &mut Canvas, Rect);

impl Surface {
    pub(crate) fn draw(&self, canvas: &mut Canvas, deferred: Deferred) {
        if !self.items.is_empty() {
            let (scale, focused) = (self.laid_out_for.1, self.focused());
            canvas
                .scaled(scale, |canvas| self.draw_item(0, (0.0, false), focused, canvas, deferred));
        }
    }

    /// `outer` is how far the items around it have scrolled, and whether one of them is lit.
    fn draw_item(
        &self,
        index: usize,
        outer: (f32, bool),
        focused: Option<usize>,
        canvas: &mut Canvas,
        deferred: Deferred,
    ) {
        let (item, node) = (&self.items[index], &self.items[index].node);
        let is_list = self.control(index).is_some_and(|control| control.rows.is_some());
        let is_lit = node.is_lit || !is_list && [focused, self.hovered].contains(&Some(index));
        let area = item.area.offset(vec2(0.0, -outer.0));
        canvas.faded(1.0 - node.transparency, |canvas| {
            match &node.look {
                Look::None => {}
                Look::Painted(paint) => {
                    paint(canvas, area, is_lit || outer.1 && item.end == index + 1)
                }
                Look::Deferred(painter) => deferred(&**painter, canvas, area),
            }
            if let Some(text) = &node.text {
                draw_text(canvas, text, area, is_lit || outer.1);
            }
            let (scrolled, most) = (self.shown_offset(index), self.overflow(index));
            let children = |canvas: &mut Canvas| {
                let mut child = index + 1;
                while child < item.end {
                    let top = self.items[child].area.y - item.area.y - scrolled;
                    if most == 0.0 || top < area.h && top + self.items[child].area.h > 0.0 {
                        let around = (outer.0 + scrolled, is_lit || outer.1);
                        self.draw_item(child, around, focused, canvas, deferred);
                    }
                    child = self.items[child].end;
                }
            };
            let Some((track, thumb)) = self.scroll_bar(index) else { return children(canvas) };
            let [above, below] = [scrolled, most - scrolled].map(|hidden| (GLOW - hidden).max(0.0));
            canvas.between(area.y - above, area.bottom() + below, children);
            let is_held = matches!(self.grip, Some(Grip::Thumb(held, _)) if held == index);
            canvas.rect(Rect { x: track.center().x - 1.0, w: 2.0, ..track }, VIOLET.fade(0.45));
            canvas.fill(&cut_corners(thumb, 2.0), if is_held { WHITE } else { CYAN });
        });
    }
}

fn draw_text(canvas: &mut Canvas, Text { text, style, face }: &Text, area: Rect, is_lit: bool) {
    let color = match style.color {
        TEXT if is_lit => WHITE,
        MUTED if is_lit => TEXT,
        color => color,
    };
    let (style, at) =
        (Style { color, ..*style }, vec2(area.x + area.w * style.anchor, area.center().y));
    match face {
        Face::Wrapping => canvas.paragraph(text, area, style),
        Face::OneLine => _ = canvas.text(text, at, style.cut_at(area.w)),
        Face::Lettering => _ = canvas.lettering(text, at, style.within(area.w)),
    }
}
