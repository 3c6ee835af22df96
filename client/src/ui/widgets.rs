//! The nodes that screens are built from.

use std::fmt::Display;
use std::rc::Rc;

use macroquad::prelude::{Color, Rect, Vec2, vec2};

use super::glyph::{CAP_HEIGHT, cap_width};
use super::node::Face;
use super::symbols::{Icon, Symbol};
use super::theme::{
    BODY, CYAN, DISABLED, GAP, LARGE, MUTED, PADDING, PANEL, SMALL, TEXT, Tint, VIOLET, WHITE,
};
use super::{Canvas, Cover, Focus, Image, Input, Node, Style, col, row};
use crate::platform::input::{Glyph, Nav};

/// Text that wraps where it must.
pub(crate) fn text(text: impl Display, size: f32, color: Color) -> Node {
    Node::of_text(text.to_string(), Style::new(size, color), Face::Wrapping)
}

/// A line in the display face, whose capitals are `size` tall unless that would not fit.
pub(crate) fn lettering(text: impl Display, size: f32, color: Color) -> Node {
    Node::of_text(text.to_string(), Style::new(size, color), Face::Lettering)
}

/// A small heading inside a panel.
pub(crate) fn caption(name: &str) -> Node {
    text(name.to_uppercase(), SMALL, MUTED).bold()
}

/// A picture, which needs to be given a size.
pub(crate) fn picture(paint: impl Fn(&mut Canvas, Rect) + 'static) -> Node {
    Node::default().painted(paint)
}

/// Empty room that pushes its neighbours apart.
pub(crate) fn spacer() -> Node {
    Node::default().grow()
}

pub(crate) fn divider() -> Node {
    picture(|canvas, area| canvas.rect(area, VIOLET.fade(0.25))).height(1.0)
}

/// Puts a row or a column on a panel.
pub(crate) fn panel(content: Node) -> Node {
    content.pad(PADDING, PADDING - 4.0).painted(|canvas, area| canvas.panel(area))
}

/// A panel that has only some words to show.
pub(crate) fn message(words: impl Display) -> Node {
    panel(col![text(words, BODY, MUTED).centered()]).min_height(110.0).midway()
}

/// A bar that is filled up to `share`.
pub(crate) fn bar(share: f32, height: f32, color: Color) -> Node {
    picture(move |canvas, area| canvas.bar(area, 0.0, share, color)).height(height)
}

/// A bar for work of unknown length, which has taken `seconds` so far.
pub(crate) fn busy_bar(seconds: f32) -> Node {
    let sweep = seconds.fract() * 1.3;
    picture(move |canvas, area| canvas.bar(area, sweep - 0.3, sweep, CYAN)).height(4.0)
}

pub(crate) fn icon(icon: Icon, radius: f32) -> Node {
    picture(move |canvas, area| canvas.fill(&icon.outline(area.center(), radius), icon.color))
        .size(2.0 * radius, 2.0 * radius)
}

/// A round lamp.
pub(crate) fn dot(radius: f32, color: Color) -> Node {
    icon(Icon { color, corners: 12 }, radius)
}

/// An arrowhead, which brightens while its control is lit.
pub(crate) fn chevron(toward: Vec2, color: Color) -> Node {
    Node::default().painted_lit(move |canvas, area, is_lit| {
        let color = if is_lit { CYAN } else { color };
        canvas.symbol(Symbol::Chevron(toward), area.center(), Vec2::splat(9.0), color);
    })
}

/// A key cap.
pub(crate) fn cap(glyph: Glyph) -> Node {
    picture(move |canvas, area| _ = canvas.cap(glyph, vec2(area.x, area.center().y)))
        .size(cap_width(glyph), CAP_HEIGHT)
}

/// A song's own art, or else the picture for its title, standing still.
pub(crate) fn cover(title: &str, art: Option<Rc<Image>>) -> Node {
    let cover = Cover::of(title);
    picture(move |canvas, area| match &art {
        Some(art) => canvas.image(art, area),
        None => cover.draw(canvas, area, 0.5, 0.0),
    })
}

fn label_color(color: Color) -> Color {
    if color == DISABLED { DISABLED } else { TEXT }
}

/// A plate with a label in its middle. In `DISABLED` it looks as if it cannot be chosen.
pub(crate) fn button(label: impl Display, color: Color) -> Node {
    row![text(label, BODY, label_color(color)).bold().centered()]
        .centered()
        .pad(GAP + 2.0, 4.0)
        .plate(color)
}

/// A plate with a label at its left, and smaller text at its right.
pub(crate) fn item(label: impl Display, detail: impl Display, color: Color) -> Node {
    let label = text(label, LARGE - 2.0, label_color(color)).bold().one_line();
    row![label, text(detail, SMALL, MUTED).right().share(1.0)]
        .gap(PADDING)
        .pad(PADDING, 4.0)
        .plate(color)
}

/// A name at the left, and its value at the right.
pub(crate) fn fact(name: impl Display, value: impl Display) -> Node {
    row![text(name, SMALL + 1.0, MUTED), text(value, BODY, TEXT).bold().right().share(1.0)]
        .gap(PADDING)
}

/// A row of tabs. A press on one gives it [`Input::Select`].
pub(crate) fn tabs<'a>(names: impl IntoIterator<Item = &'a str>, open: usize) -> Node {
    let tab = |(index, name): (usize, &str)| {
        let is_open = index == open;
        let label = text(name, SMALL + 1.0, if is_open { WHITE } else { MUTED }).bold();
        row![label]
            .centered()
            .pad(PADDING - 4.0, 0.0)
            // A finger's width, where menus are at their smallest.
            .min_width(60.0)
            .grow()
            .sends(Input::Select(index))
            .painted(move |canvas, area| {
                let line = [vec2(area.x, area.bottom()), vec2(area.right(), area.bottom())];
                let theme = canvas.colors.theme;
                let foot = theme.panel.mix(theme.accent, 0.22 * f32::from(is_open));
                canvas.shade_down(area, PANEL.fade(0.9), foot.fade(0.95));
                match is_open {
                    true => canvas.neon(&line, 2.0, CYAN),
                    false => canvas.stroke(&line, 1.0, VIOLET.fade(0.6)),
                }
            })
    };
    row![names.into_iter().enumerate().map(tab)].gap(0.0).wrap().focus(Focus::Never).without_press()
}

impl Input {
    /// The one of `count` choices that it leads to from `current`. Steps go round at the ends.
    pub(crate) fn pick(self, current: usize, count: usize) -> usize {
        let step = |by: i32| (current as i32 + by.signum()).rem_euclid(count as i32) as usize;
        match self {
            Self::Select(index) | Self::Choose(index) => index,
            Self::Step(by) => step(by),
            Self::Press => step(1),
            _ => current,
        }
    }
}

/// A key that does something, with nothing to see but its hint.
pub(crate) fn shortcut(nav: Nav, hint: &'static str) -> Node {
    let unseen = Node::default().at(Rect::default());
    unseen.focus(Focus::Never).without_press().shortcut(nav, Input::Press, hint)
}

/// Rows of `columns` cells of one width.
pub(crate) fn grid(columns: usize, gap: f32, cells: impl IntoIterator<Item = Node>) -> Node {
    let mut cells = cells.into_iter().peekable();
    let rows = std::iter::from_fn(|| {
        cells.peek()?;
        let cells = cells.by_ref().take(columns).map(|cell| cell.share(1.0));
        Some(row![cells].gap(gap).stretch().grow())
    });
    col![rows].gap(gap)
}
