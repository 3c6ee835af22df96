//! The vocabulary of views and fields: geometry, the theme, the canvas and the widgets.

pub(crate) use macroquad::prelude::{Color, Rect, Vec2, vec2};

pub(crate) use super::shapes::{cut_corners, inset};
pub(crate) use super::symbols::{Icon, Symbol, ring};
pub(crate) use super::theme::*;
pub(crate) use super::widgets::*;
pub(crate) use super::{Canvas, Focus, Id, Input, Node, Page, Rows, Style, Ui, col, row};
