//! Named screens and states, made from sample data, for `pulsegrid screenshot` and for tests.

use std::sync::{Arc, LazyLock};

use pulsegrid_shared::ComposedId;
use pulsegrid_shared::compose::ALBUM;

use super::Screen;
use crate::game::Context;
use crate::platform::input::Event;
use crate::platform::task;
use crate::song::{self, Song};

/// Each module's fixtures.
const MODULES: &[&[Fixture]] = &[
    super::dialog::FIXTURES,
    // The menus.
    super::entry::FIXTURES,
    super::menu::FIXTURES,
    super::settings::FIXTURES,
    super::settings::calibrate::FIXTURES,
    super::settings::capture::FIXTURES,
    super::settings::input_test::FIXTURES,
    super::settings::welcome::FIXTURES,
    // Choosing a course.
    super::songs::FIXTURES,
    super::difficulty::FIXTURES,
    super::practice::FIXTURES,
    super::puzzles::FIXTURES,
    // Playing.
    super::tutorial::FIXTURES,
    super::play::fixtures::FIXTURES,
    // After a run.
    super::profile::fixtures::FIXTURES,
    super::results::fixtures::FIXTURES,
    super::solutions::FIXTURES,
    super::watch::fixtures::FIXTURES,
    // Online.
    super::daily::FIXTURES,
    super::leaderboard::FIXTURES,
    super::online::FIXTURES,
    // Races.
    super::races::fixtures::FIXTURES,
    super::waiting::FIXTURES,
];

pub(crate) struct Fixture {
    pub(crate) name: &'static str,
    /// Gets an offline context with an empty data folder, which it may change. Its screen is
    /// arranged and drawn at `context.now`, and is neither shown nor updated.
    pub(crate) build: fn(&mut Context) -> Box<dyn Screen>,
}

impl Fixture {
    pub(crate) const fn new(
        name: &'static str,
        build: fn(&mut Context) -> Box<dyn Screen>,
    ) -> Self {
        Self { name, build }
    }

    pub(crate) fn all() -> impl Iterator<Item = &'static Self> {
        MODULES.iter().copied().flatten()
    }

    pub(crate) fn named(name: &str) -> Option<&'static Self> {
        Self::all().find(|fixture| fixture.name == name)
    }

    /// The title track, which is composed once for all fixtures.
    pub(crate) fn song() -> Arc<Song> {
        static SONG: LazyLock<Arc<Song>> = LazyLock::new(|| {
            task::block_on(song::composed(ComposedId::full(ALBUM[0]))).expect("the album composes")
        });
        Arc::clone(&SONG)
    }

    /// `screen` after a player has done these things on it.
    pub(crate) fn after(
        mut screen: Box<dyn Screen>,
        events: impl IntoIterator<Item = Event>,
        context: &mut Context,
    ) -> Box<dyn Screen> {
        screen.arrange(&context.page);
        for event in events {
            screen.handle(&event, context);
        }
        screen
    }
}
