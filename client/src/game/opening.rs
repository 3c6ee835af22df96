//! What the game shows first: the menu, or whatever the command line or a link named.

use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::puzzle::Level;
use pulsegrid_shared::rhythm::Difficulty;
use pulsegrid_shared::run::Replay;
use pulsegrid_shared::{RunId, Seed, ShareCode};

use super::Context;
use crate::online::{Destination, TypedRoom};
use crate::screens::{self, Screen};
use crate::song::Source;

pub(crate) enum Opening {
    Menu,
    /// The song screen, with these files and folders added to the library.
    Library(Vec<std::path::PathBuf>),
    Song {
        source: Source,
        difficulty: Option<Difficulty>,
        seed: Seed,
        beat: Option<BeatFix>,
    },
    Practice {
        level: Level,
        seed: Seed,
    },
    Room(TypedRoom),
    Replay(Replay),
    Daily,
    Code(ShareCode),
    /// The replay of a run on the server.
    Run(RunId),
    /// The menu, under a message that says what is wrong with a page's link.
    #[cfg(any(test, target_arch = "wasm32"))]
    BrokenLink(String),
}

impl Opening {
    /// From the query of the page that the game is on.
    #[cfg(any(test, target_arch = "wasm32"))]
    pub(crate) fn from_query(query: &str) -> Result<Self, String> {
        Destination::from_query(query).map(Self::from)
    }

    /// The screen to put over the menu.
    pub(super) fn screen(self, context: &mut Context) -> Option<Box<dyn Screen>> {
        Some(match self {
            Self::Menu => return None,
            Self::Library(paths) => screens::add_songs(paths, context),
            Self::Practice { level, seed } => screens::practise(level, seed),
            Self::Room(room) => screens::join(room, context),
            Self::Replay(replay) => screens::watch_replay(replay),
            Self::Song { source, difficulty, seed, beat } => {
                let difficulty = difficulty.unwrap_or(context.profile().difficulty);
                screens::play_song(source, difficulty, seed, beat)
            }
            Self::Daily => screens::visit(Destination::Daily)?,
            Self::Code(code) => screens::offer_shared(code),
            Self::Run(id) => screens::visit(Destination::Run(id))?,
            #[cfg(any(test, target_arch = "wasm32"))]
            Self::BrokenLink(cause) => screens::broken_link(&cause),
        })
    }
}

impl From<Destination> for Opening {
    fn from(destination: Destination) -> Self {
        match destination {
            Destination::Menu => Self::Menu,
            Destination::Room(code) => Self::Room(TypedRoom { server: None, code }),
            Destination::Daily => Self::Daily,
            Destination::Code(code) => Self::Code(code),
            Destination::Run(id) => Self::Run(id),
        }
    }
}
