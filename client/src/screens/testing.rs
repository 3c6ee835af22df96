//! What tests of single screens share.

use std::time::{Duration, Instant};

use crate::game::Context;
use crate::platform::{Moment, Storage};
use crate::profile::Profile;

/// A context with no sound and no server, whose profile is saved in the folder.
pub(super) fn offline() -> (Context, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let storage = Storage::new(Some(folder.path().into())).unwrap();
    let profile = Profile::load(&storage).unwrap();
    (Context::unplugged(storage, profile), folder)
}

/// Runs frames until `frame` says that it is done.
pub(super) fn until(context: &mut Context, mut frame: impl FnMut(&mut Context) -> bool) {
    let start = Instant::now();
    while !frame(context) {
        assert!(start.elapsed() < Duration::from_secs(120), "the game never got there");
        std::thread::sleep(Duration::from_millis(2));
        context.update(Moment::now());
    }
}
