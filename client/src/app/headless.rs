//! Runs a fixture with no window, sound device, server or lasting data.

use anyhow::Context as _;
use macroquad::math::Vec2;
use pulsegrid_shared::Millis;

use super::{Stack, View};
use crate::modes;
use crate::platform::input::Event;
use crate::platform::{Moment, Storage, task};
use crate::screens::{Context, Fixture, Screen};
use crate::services::profile::Profile;
use crate::ui::{Page, Picture};

/// Every transition is over in this long.
const SETTLED: Millis = Millis(1000);

/// One screen, drawn in memory.
pub(crate) struct Headless {
    pub(super) context: Context,
    pub(super) stack: Stack,
    pub(super) view: View,
    _folder: tempfile::TempDir,
}

impl Headless {
    pub(crate) fn of(fixture: &Fixture, window: Vec2) -> anyhow::Result<Self> {
        let mut headless = Self::open(window, fixture.build)?;
        let Self { stack, context, .. } = &mut headless;
        // Nothing is left halfway through a scroll.
        context.settings_mut().display.reduced_motion ^= !fixture.presses.is_empty();
        fixture.presses.iter().for_each(|&nav| stack.handle(&Event::Nav(nav), context));
        stack.arrange(context);
        context.settings_mut().display.reduced_motion ^= !fixture.presses.is_empty();
        Ok(headless)
    }

    pub(super) fn open(
        window: Vec2,
        build: impl FnOnce(&mut Context) -> Box<dyn Screen>,
    ) -> anyhow::Result<Self> {
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let storage = Storage::new(Some(folder.path().into()))?;
        let mut profile = Profile::default();
        profile.name = "Pilot 1984".parse().map_err(anyhow::Error::msg)?;
        let mut context = Fixture::context(modes::ALL, storage, profile);
        (context.page, context.now) = (Page::of(window), Moment::now() + SETTLED);
        let (start, screen) = (context.now, build(&mut context));
        // A fixture that has moved the clock keeps its moment, however long it took to build.
        if context.now == start {
            context.now = Moment::now() + SETTLED;
        }
        let stack = Stack::of(screen, context.now - SETTLED);
        Ok(Self { context, stack, view: View::new(), _folder: folder })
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
        self.stack.arrange(&self.context);
        self.view.draw(&self.stack, &self.context, 1.0);
    }

    /// Draws, once the system's fonts have been searched for what the frame needs.
    pub(super) fn draw_with_fonts(&mut self) {
        self.draw();
        while self.view.canvas.awaits_glyphs() {
            task::block_on(task::sleep(Millis(5)));
            self.draw();
        }
        // The widths of what was found last are known only now.
        self.draw();
    }

    pub(crate) fn picture(&mut self) -> Picture {
        self.draw_with_fonts();
        Picture::of(&self.view.canvas)
    }
}
