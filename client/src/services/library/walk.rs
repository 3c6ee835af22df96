//! Goes through the added places, one folder or file at a time.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};

use pulsegrid_shared::import;

use crate::platform::files;

/// How far below an added folder songs are looked for. Collections are three or four deep.
pub(super) const MAX_DEPTH: usize = 32;
/// Bounds a walk of a whole drive. The largest library, at one song a folder, has half as many.
const MAX_FOLDERS: usize = 100_000;

/// What one step of a walk comes to.
pub(super) enum Place {
    /// One that was added by itself, or an archive in a folder.
    File(PathBuf),
    /// A folder, with all the files in it but its archives.
    Folder(PathBuf, Vec<PathBuf>),
}

pub(super) struct Walk {
    /// What is still to be looked at, and how deep it lies.
    waiting: VecDeque<(PathBuf, usize)>,
    /// Where each folder so far really is, so that no link leads to one twice or round in a loop.
    visited: HashSet<PathBuf>,
    /// The first reason for which something was left out.
    pub(super) gap: Option<String>,
}

impl Walk {
    pub(super) fn new(places: impl IntoIterator<Item = PathBuf>) -> Self {
        let waiting = places.into_iter().map(|place| (place, 0)).collect();
        Self { waiting, visited: HashSet::new(), gap: None }
    }

    /// One more place, or `None` at the end.
    pub(super) fn step(&mut self) -> Option<Place> {
        let (path, depth) = self.waiting.pop_front()?;
        if files::stamp(&path).is_ok() {
            return Some(Place::File(path));
        }
        let mut inside = Vec::new();
        let is_new = files::resolve(&path).is_ok_and(|real| self.visited.insert(real));
        let entries = if is_new { files::list(&path) } else { Ok(Vec::new()) };
        let entries = entries.unwrap_or_else(|error| {
            self.leave_out(format!("{} cannot be read: {error}", path.display()));
            Vec::new()
        });
        for entry in entries {
            if !entry.is_folder && import::is_archive(&entry.path) {
                self.waiting.push_front((entry.path, depth));
            } else if !entry.is_folder {
                inside.push(entry.path);
            } else if depth == MAX_DEPTH {
                self.leave_out(format!("folders more than {MAX_DEPTH} deep are not searched"));
            } else if self.visited.len() + self.waiting.len() >= MAX_FOLDERS {
                self.leave_out(format!("only the first {MAX_FOLDERS} folders are searched"));
            } else if entry.is_link {
                // Last, so that a folder with two names is known by its real one.
                self.waiting.push_back((entry.path, depth + 1));
            } else {
                self.waiting.push_front((entry.path, depth + 1));
            }
        }
        Some(Place::Folder(path, inside))
    }

    pub(super) fn leave_out(&mut self, reason: String) {
        self.gap.get_or_insert(reason);
    }
}

/// The files beside one, and itself.
pub(super) fn files_around(file: &Path) -> Vec<PathBuf> {
    let entries = file.parent().and_then(|folder| files::list(folder).ok()).unwrap_or_default();
    entries.into_iter().filter(|entry| !entry.is_folder).map(|entry| entry.path).collect()
}
