//! How everything is drawn: one canvas, one theme and a few widgets.

mod afterimage;
pub(crate) mod backdrop;
mod canvas;
pub(crate) mod chrome;
mod colors;
pub(crate) mod format;
mod glyph;
mod gpu;
#[cfg(not(target_arch = "wasm32"))]
pub(crate) mod icon;
mod lettering;
mod list;
mod mesh;
mod mood;
mod page;
mod particles;
mod picture;
mod spectrum;
pub(crate) mod symbols;
mod text;
pub(crate) mod theme;
mod viewport;

pub(crate) use afterimage::{Afterimage, Mark};
pub(crate) use canvas::{Canvas, Restraint};
pub(crate) use colors::Colors;
pub(crate) use gpu::Gpu;
pub(crate) use list::{List, Row};
pub(crate) use mood::Theme;
pub(crate) use page::Page;
pub(crate) use particles::Particles;
pub(crate) use picture::Picture;
pub(crate) use spectrum::Spectrum;
pub(crate) use text::Style;
pub(crate) use viewport::Viewport;
