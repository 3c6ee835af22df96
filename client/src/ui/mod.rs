//! How everything is drawn, laid out and operated: a canvas, a theme, text, and trees of widgets.

mod afterimage;
pub(crate) mod backdrop;
mod canvas;
mod colors;
mod control;
mod cover;
mod glyph;
mod gpu;
mod images;
mod lettering;
mod mesh;
mod node;
mod page;
mod particles;
mod picture;
pub(crate) mod prelude;
pub(crate) mod shapes;
mod spectrum;
mod surface;
pub(crate) mod symbols;
mod text;
pub(crate) mod theme;
mod theme_colors;
#[cfg(test)]
pub(crate) mod transcript;
mod viewport;
mod widgets;

pub(crate) use afterimage::{Afterimage, Mark};
pub(crate) use canvas::{Canvas, EffectLimits};
pub(crate) use colors::{Colors, Palette};
pub(crate) use control::{Ends, Focus, Id, Input, Rows};
pub(crate) use cover::Cover;
pub(crate) use glyph::cap_width;
pub(crate) use gpu::Gpu;
pub(crate) use images::{IMAGE_SIZES, Image};
pub(crate) use node::{Node, col, row};
pub(crate) use page::Page;
pub(crate) use particles::Particles;
pub(crate) use picture::Picture;
pub(crate) use spectrum::Spectrum;
pub(crate) use surface::{Response, Surface, Ui};
pub(crate) use text::{Style, text_width};
pub(crate) use theme_colors::Theme;
use viewport::Viewport;
pub(crate) use widgets::*;
