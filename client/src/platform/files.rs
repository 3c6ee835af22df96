//! The player's own files: opening them, and listing folders to choose from.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub(crate) use super::host::files::*;

pub(super) const AUDIO_EXTENSIONS: [&str; 12] =
    ["aac", "aif", "aifc", "aiff", "flac", "m4a", "mp3", "mp4", "oga", "ogg", "opus", "wav"];

/// A song or a folder inside another folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FolderEntry {
    pub(crate) name: String,
    pub(crate) path: PathBuf,
    pub(crate) is_folder: bool,
    pub(crate) is_link: bool,
}

/// What tells, without reading a file, that it has changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    pub(crate) bytes: u64,
    /// In microseconds since 1970.
    pub(super) modified: u64,
}

/// Whether it is named like an audio file.
pub(crate) fn is_audio(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    AUDIO_EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known))
}
