//! The song screen over a real library, stepped a frame at a time with no window.

use std::path::Path;

use super::{Opening, Stack, View};
use crate::platform::input::{Event, Nav};
use crate::platform::{Moment, Storage};
use crate::screens::{Context, Fixture, flow};
use crate::services::profile::Profile;

/// For the library benchmark alone, which is a crate of its own. It may change at any time.
pub struct LibraryBench {
    context: Context,
    stack: Stack,
    view: View,
}

impl LibraryBench {
    /// As `pulsegrid --data-dir DATA MUSIC` starts, but with no server or sound.
    pub fn open(data: &Path, music: &Path) -> anyhow::Result<Self> {
        let storage = Storage::new(Some(data.into()))?;
        let mut context = Fixture::context(crate::modes::ALL, storage, Profile::default());
        let paths = vec![music.into()];
        let stack =
            Stack::new(Opening::with(|context| flow::add_songs(paths, context)), &mut context);
        Ok(Self { context, stack, view: View::new() })
    }

    /// Updates the screen after these keys, of which `↓`, `→` and `⌫` do what they look like.
    pub fn update(&mut self, keys: &str) {
        self.context.update(Moment::now());
        for key in keys.chars() {
            let event = match key {
                '↓' => Event::Nav(Nav::Down),
                '→' => Event::Nav(Nav::Right),
                '⌫' => Event::Nav(Nav::Erase),
                _ => Event::Text(key),
            };
            self.stack.handle(&event, &mut self.context);
        }
        self.stack.update(&mut self.context);
    }

    /// Makes the frame's triangles.
    pub fn draw(&mut self) {
        self.view.draw(&self.stack, &self.context, 1.0);
    }

    /// How many songs are listed.
    pub fn songs(&self) -> usize {
        self.context.library.contents().files
    }

    /// How many imported charts have been read and rated.
    pub fn charts(&self) -> usize {
        self.context.library.contents().entries.iter().map(|it| it.record.imported().len()).sum()
    }

    /// How many songs have been listened to.
    pub fn heard(&self) -> usize {
        let entries = self.context.library.contents().entries.iter();
        entries.filter(|entry| entry.path().and(entry.facts()).is_some()).count()
    }
}
