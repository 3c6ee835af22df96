//! `pulsegrid` and `pulsegrid play`: the commands that open a window.

use std::path::Path;

use clap::Args;
use pulsegrid_shared::Seed;
use pulsegrid_shared::puzzle::Level;
use pulsegrid_shared::rhythm::Difficulty;

use super::song::SongArgs;
use super::{Common, usage_error};
use crate::game::{self, Opening};
use crate::online::{Invite, Servers, Target, TypedRoom};
use crate::platform::window;
use crate::profile::{Profile, replays};

#[derive(Args)]
pub(super) struct WindowArgs {
    /// Open the game's own server to friends, on port 7878
    #[arg(long, conflicts_with = "server")]
    host: bool,
    /// Go straight into this room, given by its code or an invite
    #[arg(long, value_name = "CODE")]
    room: Option<TypedRoom>,
    /// An invite link, to go straight into its room
    #[arg(conflicts_with_all = ["room", "server"])]
    invite: Option<Invite>,
}

#[derive(Args)]
pub(super) struct PlayArgs {
    #[command(flatten)]
    song: SongArgs,
    /// Practise the puzzle from this level, instead of playing a song
    #[arg(long, value_name = "L", group = "song", conflicts_with = "difficulty")]
    level: Option<Level>,
    /// From 0, the easiest, to 4 [default: the one played last]
    #[arg(long, value_name = "D")]
    difficulty: Option<Difficulty>,
    /// Picks the lanes, or the boards; 0 is a song's standard chart
    #[arg(long, value_name = "S", default_value = "0")]
    seed: Seed,
}

pub(super) fn open_menu(window: WindowArgs, common: &Common) -> anyhow::Result<()> {
    let room = window.room.clone().or(window.invite.clone().map(TypedRoom::from));
    open(room.map_or(Opening::Menu, Opening::Room), &window, common)
}

pub(super) fn open_song(args: PlayArgs, window: WindowArgs, common: &Common) -> anyhow::Result<()> {
    if window.room.is_some() || window.invite.is_some() {
        usage_error("a room has its own song; leave out --room or play");
    }
    let PlayArgs { song, level, difficulty, seed } = args;
    let opening = match level {
        Some(level) => Opening::Practice { level, seed },
        None => Opening::Song { source: song.required(), difficulty, seed },
    };
    open(opening, &window, common)
}

pub(super) fn open_replay(path: &Path, window: WindowArgs, common: &Common) -> anyhow::Result<()> {
    open(Opening::Replay(replays::read(path)?.0), &window, common)
}

fn open(opening: Opening, window: &WindowArgs, common: &Common) -> anyhow::Result<()> {
    window::check_display()?;
    let storage = common.storage()?;
    let profile = Profile::load(&storage)?;
    let target = match &common.server {
        Some(address) => Target::Remote(address.clone()),
        None if window.host => Target::Embedded,
        // The game names a file that cannot be read once it is open.
        None => Servers::load(&storage).unwrap_or_default().home,
    };
    window::open(game::run(opening, target, window.host, storage, profile));
    Ok(())
}
