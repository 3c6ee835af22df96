//! `pulsegrid` and `pulsegrid play`: the commands that open a window.

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;

use super::modes::PlayArgs;
use super::{Common, usage_error};
use crate::app::{self, Opening};
use crate::platform::http::Address;
use crate::platform::{files, window};
use crate::screens::flow;
use crate::services::online::{Link, Servers, Target, TypedRoom};
use crate::services::profile::{Profile, replays};

#[derive(Args)]
pub(super) struct WindowArgs {
    /// Open the game's own server to friends, on port 7878
    #[arg(long, conflicts_with = "server")]
    host: bool,
    /// Go straight into this room, given by its code or an invite
    #[arg(long, value_name = "CODE")]
    room: Option<TypedRoom>,
    /// Audio files, packs of charts and folders to add to the library; or a link to a room, the daily, a chart or a replay
    #[arg(value_name = "FILE_OR_FOLDER | LINK", conflicts_with = "room")]
    given: Vec<PathBuf>,
}

pub(super) fn open_menu(window: WindowArgs, common: &Common) -> anyhow::Result<()> {
    let link = match &window.given[..] {
        [only] if !only.exists() => match only.to_string_lossy().parse::<Link>() {
            Err(problem) if only.to_string_lossy().contains("://") => usage_error(&problem),
            parsed => parsed.ok(),
        },
        _ => None,
    };
    if let Some(Link { address, to }) = link {
        if common.server.is_some() {
            usage_error("a link names its own server; leave out --server");
        }
        return open_on(Some(address), to.into(), &window, common);
    }
    let opening = match window.room.clone() {
        Some(room) => Opening::with(|context| flow::join(room, context)),
        None if window.given.is_empty() => Opening::Menu,
        None => {
            let paths = window.given.iter().map(|path| find(path)).collect::<Result<_, _>>()?;
            Opening::with(|context| flow::add_songs(paths, context))
        }
    };
    open(opening, &window, common)
}

/// A bare word that names nothing is more likely a mistyped command than a path.
fn find(path: &Path) -> anyhow::Result<PathBuf> {
    let is_word = path.to_str().is_some_and(|text| text.chars().all(char::is_alphabetic));
    match files::resolve(path) {
        Err(_) if is_word => {
            usage_error(&format!("'{}' is no command, file or folder", path.display()))
        }
        found => found.with_context(|| format!("cannot add {}", path.display())),
    }
}

pub(super) fn open_song(args: PlayArgs, window: WindowArgs, common: &Common) -> anyhow::Result<()> {
    if !window.given.is_empty() {
        usage_error("the song comes after the word play");
    }
    if window.room.is_some() {
        usage_error("a room has its own song; leave out --room or play");
    }
    open(args.opening(), &window, common)
}

pub(super) fn open_replay(path: &Path, window: WindowArgs, common: &Common) -> anyhow::Result<()> {
    let (replay, _) = replays::read(path)?;
    open(Opening::with(|_| flow::watch_replay(replay)), &window, common)
}

fn open(opening: Opening, window: &WindowArgs, common: &Common) -> anyhow::Result<()> {
    open_on(common.server.clone(), opening, window, common)
}

fn open_on(
    server: Option<Address>,
    opening: Opening,
    window: &WindowArgs,
    common: &Common,
) -> anyhow::Result<()> {
    window::check_display()?;
    let storage = common.storage()?;
    let profile = Profile::load(&storage)?;
    let target = match server {
        Some(address) => Target::Remote(address),
        None if window.host => Target::Embedded,
        // The game names a file that cannot be read once it is open.
        None => Servers::load(&storage).unwrap_or_default().home,
    };
    window::open(app::run(opening, target, window.host, storage, profile));
    Ok(())
}
