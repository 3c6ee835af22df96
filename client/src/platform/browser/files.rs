//! The files that the player has picked or dropped, of which the browser keeps copies.
//!
//! Chart files are kept in a folder with the files that came with them, and all others in none. Only a worker can read one, and the page can send one.

use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use pulsegrid_shared::import;

use super::bridge;
use crate::platform::files::{FolderEntry, Stamp};

/// An open file of the player's.
pub(crate) struct File {
    pub(super) path: PathBuf,
    bytes: u64,
    position: u64,
}

impl Read for File {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let ((), bytes) =
            bridge::call(("read", self.position, buffer.len()), &[]).map_err(io::Error::other)?;
        self.position += bytes.len() as u64;
        bytes.as_slice().read(buffer)
    }
}

impl Seek for File {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(position) => Some(position),
            SeekFrom::Current(step) => self.position.checked_add_signed(step),
            SeekFrom::End(step) => self.bytes.checked_add_signed(step),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

pub(crate) fn stamp(path: &Path) -> io::Result<Stamp> {
    let found: Option<_> = bridge::ask(("stamp", path)).map_err(io::Error::other)?;
    let (bytes, modified) = found.ok_or(io::ErrorKind::NotFound)?;
    Ok(Stamp { bytes, modified })
}

pub(crate) fn open(path: &Path) -> io::Result<(File, u64)> {
    let Stamp { bytes, .. } = stamp(path)?;
    Ok((File { path: path.into(), bytes, position: 0 }, bytes))
}

pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    stamp(path).map(drop).or_else(|_| list(path).map(drop)).map(|()| path.into())
}

pub(crate) fn pick() -> bool {
    bridge::tell(("pick", [&import::AUDIO_EXTENSIONS[..], &import::EXTENSIONS].concat()));
    true
}

pub(crate) fn release(path: &Path) {
    bridge::tell(("release", path));
}

pub(crate) fn drives() -> Vec<PathBuf> {
    Vec::new()
}

pub(crate) fn music_folder() -> PathBuf {
    PathBuf::new()
}

pub(crate) fn list(folder: &Path) -> io::Result<Vec<FolderEntry>> {
    let names: Vec<String> = bridge::ask(("list", folder)).map_err(io::Error::other)?;
    let entry = |name: String| FolderEntry {
        path: folder.join(&name),
        name,
        is_folder: false,
        is_link: false,
    };
    if names.is_empty() {
        Err(io::ErrorKind::NotFound.into())
    } else {
        Ok(names.into_iter().map(entry).collect())
    }
}
