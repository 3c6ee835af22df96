//! The tree that a screen describes itself with: boxes in rows and columns, which hold text,
//! pictures and controls. A [`super::Surface`] lays it out, draws it and operates it.

use std::any::Any;

use macroquad::prelude::{Color, Rect, Vec2};
use taffy::prelude::{
    AlignItems, AlignSelf, FlexDirection, FlexWrap, JustifyContent, Size, length,
};
use taffy::{Overflow, Position};

use super::control::{Control, Id};
use super::theme::GAP;
use super::{Canvas, Style};

/// A row of nodes, centred on one line. Each argument is a node, an option of one, or several.
macro_rules! row {
    ($($nodes:expr),* $(,)?) => { $crate::ui::Node::row()$(.with($nodes))* };
}
/// A column of nodes, each as wide as the column.
macro_rules! col {
    ($($nodes:expr),* $(,)?) => { $crate::ui::Node::column()$(.with($nodes))* };
}
pub(crate) use col;
pub(crate) use row;

/// How a node's text is set.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Face {
    Wrapping,
    OneLine,
    Lettering,
}

/// The text of a node.
pub(super) struct Text {
    pub(super) text: String,
    pub(super) style: Style,
    pub(super) face: Face,
}

/// Draws in a node's area. It is told whether the node is lit.
pub(super) type Painter = Box<dyn Fn(&mut Canvas, Rect, bool)>;

/// What is drawn under a node's text and children.
#[derive(Default)]
pub(super) enum Look {
    #[default]
    None,
    Painted(Painter),
    /// Handed to whoever draws the surface, who has state that the tree does not.
    Deferred(Box<dyn Any>),
}

/// One box of a screen.
#[derive(Default)]
pub(crate) struct Node {
    pub(super) style: taffy::Style,
    pub(super) text: Option<Text>,
    pub(super) look: Look,
    pub(super) control: Option<Box<Control>>,
    /// Names its scroll position, if it scrolls.
    pub(super) scroll: Option<Id>,
    /// Whether it can be shorter than its content, because something in it scrolls.
    pub(super) can_shrink: bool,
    /// Whether it is lit even without the focus.
    pub(super) is_lit: bool,
    pub(super) transparency: f32,
    pub(super) children: Vec<Node>,
}

impl IntoIterator for Node {
    type Item = Self;
    type IntoIter = std::iter::Once<Self>;

    fn into_iter(self) -> Self::IntoIter {
        std::iter::once(self)
    }
}

impl Node {
    pub(crate) fn row() -> Self {
        Self::default().gap(GAP).styled(|style| style.align_items = AlignItems::CENTER)
    }

    pub(crate) fn column() -> Self {
        Self::default().gap(GAP).styled(|style| style.flex_direction = FlexDirection::Column)
    }

    pub(super) fn of_text(text: String, style: Style, face: Face) -> Self {
        Self { text: Some(Text { text, style, face }), ..Self::default() }
    }

    /// Adds children.
    pub(crate) fn with(mut self, nodes: impl IntoIterator<Item = Self>) -> Self {
        nodes.into_iter().for_each(|node| self.adopt(node));
        self
    }

    fn adopt(&mut self, mut child: Self) {
        if self.style.flex_direction == FlexDirection::Column && !child.can_shrink {
            child.style.flex_shrink = 0.0;
        }
        if child.can_shrink {
            (self.can_shrink, self.style.min_size.height) = (true, length(0.0));
            child.style.align_self = child.style.align_self.or(Some(AlignSelf::STRETCH));
        }
        self.children.push(child);
    }

    fn styled(mut self, change: impl FnOnce(&mut taffy::Style)) -> Self {
        change(&mut self.style);
        self
    }

    fn restyled(mut self, change: impl FnOnce(Style) -> Style) -> Self {
        if let Some(Text { style, .. }) = &mut self.text {
            *style = change(*style);
        }
        self
    }

    /// Applies `change` only if `condition` holds.
    pub(crate) fn when(self, condition: bool, change: impl FnOnce(Self) -> Self) -> Self {
        if condition { change(self) } else { self }
    }

    /// The space between its children.
    pub(crate) fn gap(self, gap: f32) -> Self {
        self.styled(|style| style.gap = length(gap))
    }

    /// The space inside its sides, and inside its top and bottom.
    pub(crate) fn pad(self, x: f32, y: f32) -> Self {
        let [left, right, top, bottom] = [x, x, y, y].map(length);
        self.styled(|style| style.padding = taffy::Rect { left, right, top, bottom })
    }

    pub(crate) fn width(self, width: f32) -> Self {
        self.min_width(width).styled(|style| style.size.width = length(width))
    }

    pub(crate) fn min_width(self, width: f32) -> Self {
        self.styled(|style| style.min_size.width = length(width))
    }

    /// As wide as its parent up to this, and in the middle of it.
    pub(crate) fn max_width(self, width: f32) -> Self {
        self.styled(|style| {
            (style.size.width, style.max_size.width) =
                (taffy::prelude::percent(1.0), length(width));
            style.align_self = Some(AlignSelf::CENTER);
        })
    }

    /// The height that it has unless it grows.
    pub(crate) fn height(self, height: f32) -> Self {
        self.styled(|style| style.size.height = length(height))
    }

    pub(crate) fn min_height(self, height: f32) -> Self {
        self.styled(|style| style.min_size.height = length(height))
    }

    pub(crate) fn size(self, width: f32, height: f32) -> Self {
        self.width(width).height(height)
    }

    /// Takes a part of its parent's spare room, on top of what it needs.
    pub(crate) fn grow(self) -> Self {
        self.styled(|style| style.flex_grow = 1.0)
    }

    /// Takes a part of all its parent's room, in proportion to `weight`.
    pub(crate) fn share(self, weight: f32) -> Self {
        self.styled(|style| (style.flex_grow, style.flex_basis) = (weight, length(0.0)))
    }

    /// Keeps the width that it needs, so that its neighbours give way.
    pub(crate) fn rigid(self) -> Self {
        self.styled(|style| style.flex_shrink = 0.0)
    }

    /// Goes on to another line when its children do not fit on one.
    pub(crate) fn wrap(self) -> Self {
        self.styled(|style| style.flex_wrap = FlexWrap::Wrap)
    }

    /// Makes a row's children all as tall as it is.
    pub(crate) fn stretch(self) -> Self {
        self.styled(|style| style.align_items = AlignItems::STRETCH)
    }

    /// Puts the spare room between its children.
    pub(crate) fn spread(self) -> Self {
        self.styled(|style| style.justify_content = JustifyContent::SPACE_BETWEEN)
    }

    /// Puts its children halfway along it.
    pub(crate) fn midway(self) -> Self {
        self.styled(|style| style.justify_content = JustifyContent::SAFE_CENTER)
    }

    /// Centres its text, or its children both ways.
    pub(crate) fn centered(self) -> Self {
        self.restyled(Style::centered)
            .midway()
            .styled(|style| style.align_items = AlignItems::CENTER)
    }

    /// Puts its text, or a row's children, at its right.
    pub(crate) fn right(self) -> Self {
        self.restyled(Style::right).styled(|style| style.justify_content = JustifyContent::FLEX_END)
    }

    pub(crate) fn bold(self) -> Self {
        self.restyled(Style::bold)
    }

    /// Keeps a name or a title on one line, with an ellipsis if it is too long.
    pub(crate) fn one_line(mut self) -> Self {
        self.text.iter_mut().for_each(|text| text.face = Face::OneLine);
        self
    }

    /// Takes it out of the flow, to lie on `area` of its parent.
    pub(crate) fn at(self, area: Rect) -> Self {
        self.styled(|style| {
            (style.position, style.inset.left, style.inset.top) =
                (Position::Absolute, length(area.x), length(area.y));
            style.size = Size { width: length(area.w), height: length(area.h) };
        })
    }

    /// Lets a column scroll when it has less height than its children need. `name` tells it from
    /// the screen's others.
    pub(crate) fn scrolls(mut self, name: impl std::hash::Hash) -> Self {
        self.children.iter_mut().for_each(|child| child.style.flex_shrink = 0.0);
        (self.scroll, self.can_shrink, self.style.overflow.y) =
            (Some(Id::of(name)), true, Overflow::Hidden);
        self.min_height(0.0)
    }

    /// Puts it in a column that scrolls, unless a part of it already does.
    pub(crate) fn or_scrolls(self, name: &str) -> Self {
        if self.can_shrink { self } else { col![self.grow()].scrolls(name) }
    }

    pub(crate) fn lit(self, is_lit: bool) -> Self {
        Self { is_lit, ..self }
    }

    pub(crate) fn faded(self, opacity: f32) -> Self {
        Self { transparency: 1.0 - opacity, ..self }
    }

    /// Draws under its text and children.
    pub(crate) fn painted(self, paint: impl Fn(&mut Canvas, Rect) + 'static) -> Self {
        self.painted_lit(move |canvas, area, _| paint(canvas, area))
    }

    /// The same, for a painter that needs to know whether the node is lit.
    pub(crate) fn painted_lit(self, paint: impl Fn(&mut Canvas, Rect, bool) + 'static) -> Self {
        Self { look: Look::Painted(Box::new(paint)), ..self }
    }

    /// Leaves its drawing to the caller of [`super::Surface::draw`], who is given `painter`.
    pub(crate) fn deferred(self, painter: Box<dyn Any>) -> Self {
        Self { look: Look::Deferred(painter), ..self }
    }

    /// Stands it on a plate, which glows in `color` while it is lit.
    pub(crate) fn plate(self, color: Color) -> Self {
        self.painted_lit(move |canvas, area, is_lit| canvas.plate(area, color, is_lit))
    }

    /// Gives it a dark ground and a thin rim.
    pub(crate) fn card(self, ground: Color, rim: Color) -> Self {
        self.painted(move |canvas, area| canvas.card(area, ground, rim))
    }

    /// The first text in it.
    pub(super) fn label(&self) -> Option<&str> {
        self.text
            .as_ref()
            .map(|text| &*text.text)
            .or_else(|| self.children.iter().find_map(Self::label))
    }

    /// Fills a window of this size.
    pub(super) fn filling(self, window: Vec2) -> Self {
        self.styled(|style| style.size = Size { width: length(window.x), height: length(window.y) })
    }
}
