//! Runs a fixture with no window, sound device, server or lasting data.

use anyhow::Context as _;
use macroquad::math::Vec2;
use pulsegrid_shared::Millis;

use super::{Context, Stack, View};
use crate::platform::{Moment, Storage, task};
use crate::profile::Profile;
use crate::screens::Screen;
use crate::ui::{Page, Picture};

/// Every transition is over in this long.
const SETTLED: Millis = Millis(1000);

pub(crate) struct Studio {
    pub(super) context: Context,
    pub(super) stack: Stack,
    pub(super) view: View,
    window: Vec2,
    _folder: tempfile::TempDir,
}

impl Studio {
    pub(crate) fn open(
        window: Vec2,
        build: impl FnOnce(&mut Context) -> Box<dyn Screen>,
    ) -> anyhow::Result<Self> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let storage = Storage::new(Some(folder.path().into()))?;
        let mut profile = Profile::default();
        profile.name = "Pilot 1984".parse().map_err(anyhow::Error::msg)?;
        let mut context = Context::unplugged(storage, profile);
        (context.page, context.now) = (Page::of(window), Moment::now() + SETTLED);
        let (start, mut screen) = (context.now, build(&mut context));
        screen.arrange(&context.page);
        // A fixture that has moved the clock keeps its moment, however long it took to build.
        if context.now == start {
            context.now = Moment::now() + SETTLED;
        }
        let stack = Stack::of(screen, context.now - SETTLED, &context);
        Ok(Self { context, stack, view: View::new(), window, _folder: folder })
    }

    /// Lets what the fixture changed be saved, so that later frames have nothing to do for it.
    #[cfg(any(feature = "bench", test))]
    pub(super) fn finish_saving(&mut self) {
        self.context.update(self.context.now);
        while self.context.is_saving() {
            task::block_on(task::sleep(Millis(5)));
            self.context.update(self.context.now);
        }
    }

    pub(crate) fn draw(&mut self) {
        self.view.draw(&self.stack, &self.context, self.window, 1.0);
    }

    /// The present frame, once the system's fonts have been searched for what it needs.
    pub(crate) fn picture(&mut self) -> Picture {
        self.draw();
        while self.view.canvas.awaits_glyphs() {
            task::block_on(task::sleep(Millis(5)));
            self.draw();
        }
        Picture::of(&self.view.canvas)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use macroquad::math::Rect;

    use super::*;
    use crate::screens::Fixture;

    #[test]
    fn every_fixture_has_its_own_name_and_keeps_its_text_on_both_pages() {
        let (mut names, mut faults) = (HashSet::new(), Vec::new());
        for Fixture { name, build } in Fixture::all() {
            assert!(names.insert(name), "two fixtures are called {name}");
            for size in [Page::WIDE.size, Page::TALL.size] {
                let mut studio = Studio::open(size, build).unwrap();
                studio.draw();
                let page = Rect::new(0.0, 0.0, size.x, size.y);
                let outside = studio.view.canvas.text_corners().find(|&at| !page.contains(at));
                faults.extend(outside.map(|at| format!("{name} at {size} has text at {at}")));
            }
        }
        assert!(faults.is_empty(), "{faults:#?}");
    }
}
