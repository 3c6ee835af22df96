//! Named screens and states, made from sample data, for `pulsegrid screenshot` and for tests.

use std::sync::{Arc, LazyLock};

use pulsegrid_shared::ComposedId;
use pulsegrid_shared::compose::ALBUM;

use super::{Context, Modes, Screen};
use crate::platform::audio::Audio;
use crate::platform::input::Nav;
use crate::platform::{Storage, task};
use crate::services::online::Target;
use crate::services::online::fixtures::fake_sign_in;
use crate::services::profile::Profile;
use crate::services::song::{self, Song};

/// The fixtures of the shared screens. Each mode lists its own.
const SHARED: &[&[Fixture]] = &[
    super::dialog::FIXTURES,
    super::text_entry::FIXTURES,
    super::menu::FIXTURES,
    super::settings::FIXTURES,
    super::profile::fixtures::FIXTURES,
    super::results::fixtures::FIXTURES,
    super::watch::fixtures::FIXTURES,
    super::daily::FIXTURES,
    super::events::FIXTURES,
    super::skill::FIXTURES,
    super::leaderboard::fixtures::FIXTURES,
    super::online::FIXTURES,
    super::races::fixtures::FIXTURES,
    super::waiting::FIXTURES,
];

/// One screen in one state.
pub(crate) struct Fixture {
    pub(crate) name: &'static str,
    /// Gets an offline context with an empty data folder, which it may change. Its screen is drawn
    /// at `context.now`, and is neither shown nor updated.
    pub(crate) build: fn(&mut Context) -> Box<dyn Screen>,
    /// What is pressed on the screen before it is drawn.
    pub(crate) presses: &'static [Nav],
}

impl Fixture {
    pub(crate) const fn new(
        name: &'static str,
        build: fn(&mut Context) -> Box<dyn Screen>,
    ) -> Self {
        Self { name, build, presses: &[] }
    }

    pub(crate) const fn after(self, presses: &'static [Nav]) -> Self {
        Self { presses, ..self }
    }

    pub(crate) fn all(modes: Modes) -> impl Iterator<Item = &'static Self> {
        SHARED.iter().chain(modes.iter().flat_map(|mode| mode.fixtures())).copied().flatten()
    }

    /// A context with no sound device, and a server that seems to be there and never answers.
    pub(crate) fn context(modes: Modes, storage: Storage, profile: Profile) -> Context {
        let mut context = Context::new(modes, Audio::default(), Target::Embedded, storage, profile);
        fake_sign_in(&mut context.connection, Target::Embedded, None);
        context
    }

    /// The title track, which is composed once for all fixtures.
    pub(crate) fn song() -> Arc<Song> {
        static SONG: LazyLock<Arc<Song>> = LazyLock::new(|| {
            task::block_on(song::composed(ComposedId::full(ALBUM[0]))).expect("the album composes")
        });
        Arc::clone(&SONG)
    }
}
