//! How files come into the library from outside: dropped on the window, or named as arguments.

use std::path::PathBuf;

use super::open_replay;
use crate::screens::{Context, EntryPoint, Go, Screen};
use crate::services::profile::replays;

/// Adds files and folders to the library, and shows the first song among them.
pub(crate) fn add_songs(paths: Vec<PathBuf>, context: &Context) -> Box<dyn Screen> {
    replay_among(&paths).unwrap_or_else(|| {
        context.library.add(paths);
        context.open(EntryPoint::Library)
    })
}

/// Takes a drop and goes `onward`, unless that would take the player out of a run or a room.
pub(crate) fn take_drop(
    paths: Vec<PathBuf>,
    is_playing: bool,
    context: &mut Context,
    onward: impl FnOnce(&Context) -> Go,
) -> Go {
    let is_busy = is_playing || context.room.is_some();
    match replay_among(&paths) {
        Some(_) if is_busy => context.notify("a replay cannot be opened during a run or in a room"),
        Some(viewer) => return Go::Push(viewer),
        None => {
            context.library.add(paths);
            if !is_busy {
                return onward(context);
            }
            context.notify("adding that to your songs");
        }
    }
    Go::Stay
}

/// A replay that comes by itself is watched.
fn replay_among(paths: &[PathBuf]) -> Option<Box<dyn Screen>> {
    let [only] = paths else { return None };
    replays::is_replay(only).then(|| open_replay(only.clone()))
}
