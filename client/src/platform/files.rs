//! The player's own files: opening them, and listing folders to choose from.
//!
//! A path may lead into an archive of songs, as `pack.osz/audio.mp3` does.

use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use pulsegrid_shared::import::{self, Archive, ChartFormat, Directory, ImportError};
use serde::{Deserialize, Serialize};

use super::host::files as host;
pub(crate) use super::host::files::{
    File, drives, list, music_folder, open as open_plain, pick, release,
};

/// The bytes of an open file.
pub(crate) trait Content: Read + Seek + Send + Sync {}

impl<T: Read + Seek + Send + Sync> Content for T {}

/// A file or a folder inside another folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FolderEntry {
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    pub(crate) is_folder: bool,
    pub(crate) is_link: bool,
}

/// What tells, without reading a file, that it has changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub(crate) bytes: u64,
    /// In microseconds since 1970.
    pub(super) modified: u64,
}

/// Whether it is named like something that the library takes: audio, a chart file or an archive.
/// Audio that cannot be played is listed too, with the cause.
pub(crate) fn is_addable(path: &Path) -> bool {
    import::is_audio(path)
        || import::is_other_audio(path)
        || import::is_archive(path)
        || ChartFormat::of(path).is_some()
}

/// If the path leads into an archive: the archive, and the rest of the path.
pub(crate) fn in_archive(path: &Path) -> Option<(&Path, &Path)> {
    let above = path.ancestors().skip(1);
    let archive = above.filter(|it| import::is_archive(it) && host::stamp(it).is_ok()).last()?;
    Some((archive, path.strip_prefix(archive).ok()?))
}

/// The plain file that holds its bytes: itself, or its archive.
pub(crate) fn holder(path: &Path) -> &Path {
    in_archive(path).map_or(path, |(archive, _)| archive)
}

/// A file in an archive has the archive's.
pub(crate) fn stamp(path: &Path) -> io::Result<Stamp> {
    host::stamp(holder(path))
}

/// The full path of something that exists, with no links in it.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    match in_archive(path) {
        Some((archive, rest)) => Ok(host::resolve(archive)?.join(rest)),
        None => host::resolve(path),
    }
}

/// A file's content and its size. One in an archive is unpacked in memory.
pub(crate) fn open(path: &Path) -> io::Result<(Box<dyn Content>, u64)> {
    let (file, size) = open_plain(holder(path))?;
    let Some((_, member)) = in_archive(path) else { return Ok((Box::new(file), size)) };
    let bytes = open_archive(file, holder(path)).and_then(|archive| archive.read(member));
    let bytes = bytes.map_err(io::Error::other)?;
    let size = bytes.len() as u64;
    Ok((Box::new(Cursor::new(bytes)), size))
}

/// A pack's files are read one after another, so the last archive's directory is kept.
fn open_archive(file: File, path: &Path) -> Result<Archive<File>, ImportError> {
    static LAST: Mutex<Option<((PathBuf, Stamp), Directory)>> = Mutex::new(None);
    let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
    let version = (path.to_owned(), host::stamp(path)?);
    let known = last().clone().filter(|(known, _)| *known == version);
    if let Some((_, directory)) = known {
        return Archive::reopen(file, directory);
    }
    let archive = Archive::open(file)?;
    *last() = Some((version, archive.directory()));
    Ok(archive)
}
