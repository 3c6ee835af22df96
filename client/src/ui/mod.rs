//! How everything is drawn: one canvas, one theme and a few widgets.

pub(crate) mod backdrop;
mod canvas;
pub(crate) mod chrome;
pub(crate) mod format;
mod lettering;
mod list;
mod mood;
mod page;
mod particles;
pub(crate) mod symbols;
mod text;
pub(crate) mod theme;
mod viewport;

pub(crate) use canvas::Canvas;
pub(crate) use list::{List, Row};
pub(crate) use mood::Theme;
pub(crate) use page::Page;
pub(crate) use particles::Particles;
pub(crate) use text::Style;
pub(crate) use viewport::Viewport;
