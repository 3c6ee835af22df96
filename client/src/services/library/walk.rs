//! Finds the audio files under the added folders, one folder at a time.

use std::collections::{HashSet, VecDeque};
use std::path::PathBuf;

use crate::platform::files::{self, Stamp};

/// How far below an added folder songs are looked for. Collections are three or four deep.
pub(super) const MAX_DEPTH: usize = 32;
/// Bounds a walk of a whole drive. The largest library, at one song a folder, has half as many.
const MAX_FOLDERS: usize = 100_000;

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

    /// The audio files of one more place, or `None` at the end.
    pub(super) fn step(&mut self) -> Option<Vec<(PathBuf, Stamp)>> {
        let (path, depth) = self.waiting.pop_front()?;
        if let Ok(stamp) = files::stamp(&path) {
            return Some(vec![(path, stamp)]);
        }
        let is_new = files::resolve(&path).is_ok_and(|real| self.visited.insert(real));
        if !is_new {
            return Some(Vec::new());
        }
        let mut songs = Vec::new();
        let entries = files::list(&path).unwrap_or_else(|error| {
            self.leave_out(format!("{} cannot be read: {error}", path.display()));
            Vec::new()
        });
        for entry in entries {
            if !entry.is_folder {
                songs.extend(files::stamp(&entry.path).ok().map(|stamp| (entry.path, stamp)));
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
        Some(songs)
    }

    fn leave_out(&mut self, reason: String) {
        self.gap.get_or_insert(reason);
    }
}
