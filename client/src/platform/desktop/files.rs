//! The player's files, where they lie on the disk.

pub(crate) use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use crate::platform::files::{FolderEntry, Stamp};

/// A plain file's stamp. A pipe or a device, which might never end, is refused.
pub(crate) fn stamp(path: &Path) -> io::Result<Stamp> {
    let metadata = std::fs::metadata(path)?;
    if metadata.is_dir() {
        return Err(io::Error::other("it is a folder, not a file"));
    }
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a plain file"));
    }
    let modified = metadata.modified()?.duration_since(UNIX_EPOCH).unwrap_or_default();
    Ok(Stamp { bytes: metadata.len(), modified: modified.as_micros() as u64 })
}

/// Opens a plain file and gives its size.
pub(crate) fn open(path: &Path) -> io::Result<(File, u64)> {
    let Stamp { bytes, .. } = stamp(path)?;
    Ok((File::open(path)?, bytes))
}

/// The full path of something that exists, with no links in it.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    std::fs::canonicalize(path)
}

/// Shows the platform's own picker, if it has one. What is picked arrives as a drop.
pub(crate) fn pick() -> bool {
    false
}

/// Lets go of the game's copy of a file, if it had to make one.
pub(crate) fn release(_: &Path) {}

/// The drives, where a system has no one folder above them all.
pub(crate) fn drives() -> Vec<PathBuf> {
    let letters = ('A'..='Z').filter(|_| cfg!(windows));
    letters.map(|letter| PathBuf::from(format!("{letter}:\\"))).filter(|d| d.is_dir()).collect()
}

/// Where to start looking for songs.
pub(crate) fn music_folder() -> PathBuf {
    directories::UserDirs::new()
        .map(|dirs| dirs.audio_dir().filter(|dir| dir.is_dir()).unwrap_or(dirs.home_dir()).into())
        .unwrap_or_else(|| ".".into())
}

/// The folders and then the files in `folder`, by name, without hidden ones.
pub(crate) fn list(folder: &Path) -> io::Result<Vec<FolderEntry>> {
    let mut entries: Vec<_> = std::fs::read_dir(folder)?
        .flatten()
        .filter_map(|entry| {
            let (kind, path) = (entry.file_type().ok()?, entry.path());
            Some(FolderEntry {
                name: entry.file_name().to_string_lossy().into_owned(),
                is_folder: kind.is_dir() || kind.is_symlink() && path.is_dir(),
                is_link: kind.is_symlink(),
                path,
            })
        })
        .filter(|entry| !entry.name.starts_with('.'))
        .collect();
    entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
    Ok(entries)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_come_first_and_hidden_files_are_left_out() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["böse ’x’ 🎵.MP3", "Abba.ogg", "cover.jpg", ".hidden.mp3"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        std::fs::create_dir(folder.path().join("曲")).unwrap();
        let names: Vec<_> = list(folder.path()).unwrap().into_iter().map(|e| e.name).collect();
        assert_eq!(names, ["曲", "Abba.ogg", "böse ’x’ 🎵.MP3", "cover.jpg"]);
    }
}
