//! Writing to the songs folder so that a kill leaves nothing behind for long.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use crate::private_files;

/// In the name of a file that is not whole yet, and of no other.
pub(super) const UNFINISHED: &str = "#";

/// Makes the folder, keeps other users out of it, and clears it of unfinished files.
pub(super) fn open(folder: &Path) -> io::Result<()> {
    private_files::create_folder(folder)?;
    private_files::restrict(folder)?;
    for entry in fs::read_dir(folder)? {
        private_files::restrict(&entry?.path())?;
    }
    remove_unfinished(folder)
}

/// Copies a file into the folder, where it appears whole or not at all.
pub(super) fn put(folder: &Path, name: &str, mut source: File) -> io::Result<()> {
    let prefix = format!("{name}{UNFINISHED}");
    let mut part = tempfile::Builder::new().prefix(&prefix).tempfile_in(folder)?;
    // The lock goes with this process, so it shows that the file still has a writer. Some network
    // folders have no locks.
    drop(part.as_file().lock());
    io::copy(&mut source, part.as_file_mut())?;
    part.as_file().sync_all()?;
    part.persist(folder.join(name))?;
    // Windows cannot open a folder, and has no need to.
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

/// Removes the files whose writers have died. Another node may be writing one, and that stays.
pub(super) fn remove_unfinished(folder: &Path) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.file_name().is_some_and(|name| name.to_string_lossy().contains(UNFINISHED))
            && File::options().write(true).open(&path).is_ok_and(|file| file.try_lock().is_ok())
            && let Err(error) = fs::remove_file(&path)
        {
            tracing::warn!("cannot remove the unfinished {}: {error}", path.display());
        }
    }
    Ok(())
}
