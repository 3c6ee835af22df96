//! The orders that songs can be listed in, and the groups that each order makes.

use std::path::Path;
use std::sync::Arc;

use pulsegrid_shared::LaneCount;
use serde::{Deserialize, Serialize};

use super::{LibraryEntry, Origin, legible};

/// What the list is sorted by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Order {
    /// The built-in songs, and then folder by folder.
    #[default]
    Folder,
    Title,
    Artist,
    /// By name, and within each by disc and track.
    Album,
    Newest,
    Length,
    Tempo,
    Rating,
}

impl Order {
    const ALL: [Self; 8] = {
        use Order::{Album, Artist, Folder, Length, Newest, Rating, Tempo, Title};
        [Folder, Title, Artist, Album, Newest, Length, Tempo, Rating]
    };

    pub(crate) fn next(self) -> Self {
        Self::ALL[(self as usize + 1) % Self::ALL.len()]
    }

    pub(crate) fn name(self) -> &'static str {
        ["Folder", "Title", "Artist", "Album", "Newest", "Length", "Tempo", "Rating"][self as usize]
    }

    /// Songs that tie keep their order, and those that lack the figure go last.
    pub(super) fn sort(self, entries: &mut [Arc<LibraryEntry>], lanes: LaneCount) {
        match self {
            Self::Folder => entries.sort_by(|a, b| folder(a).cmp(&folder(b))),
            Self::Title => entries.sort_by(|a, b| a.folded_title.cmp(&b.folded_title)),
            Self::Artist => entries.sort_by(|a, b| artist(a).cmp(&artist(b))),
            Self::Album => entries.sort_by(|a, b| album(a).cmp(&album(b))),
            Self::Newest => entries.sort_by_key(|entry| std::cmp::Reverse(entry.record.arrival)),
            _ => entries.sort_by_cached_key(|entry| self.figure(entry, lanes).unwrap_or(u32::MAX)),
        }
    }

    fn figure(self, entry: &LibraryEntry, lanes: LaneCount) -> Option<u32> {
        match self {
            Self::Length => Some(entry.facts()?.duration.0.unsigned_abs() / 1000),
            Self::Tempo => Some((entry.facts()?.milli_bpm + 500) / 1000),
            _ => entry.charts(lanes).map(|chart| chart.rating.into()).max(),
        }
    }

    /// The name of the stretch of the list that `entry` lies in.
    pub(crate) fn group(self, entry: &LibraryEntry, lanes: LaneCount) -> String {
        let initial = |text: &str| text.chars().take(1).flat_map(char::to_uppercase).collect();
        let figure = self.figure(entry, lanes);
        match (self, &entry.origin, figure) {
            (Self::Title, ..) => initial(&entry.folded_title),
            (Self::Artist, ..) if entry.folded_artist.is_empty() => "No artist".into(),
            (Self::Artist, ..) => initial(&entry.folded_artist),
            (Self::Folder | Self::Newest | Self::Album, Origin::BuiltIn(_), _) => "Built in".into(),
            (Self::Album, ..) => entry.record.album.as_deref().unwrap_or("No album").into(),
            (Self::Folder | Self::Newest, Origin::Server(_), _) => "On the server".into(),
            (Self::Folder | Self::Newest, Origin::File(_), _) => {
                legible(folder(entry).and_then(Path::file_name).unwrap_or_default())
            }
            (_, _, None) => "Not scanned".into(),
            (Self::Length, _, Some(..60)) => "Under a minute".into(),
            (Self::Length, _, Some(seconds)) => format!("From {}:00", seconds / 60),
            (Self::Tempo, _, Some(bpm)) => format!("From {} BPM", bpm / 10 * 10),
            (Self::Rating, _, Some(tenths)) => format!("Hardest chart from {}.0", tenths / 10),
        }
    }
}

/// A song with charts has a folder or an archive to itself, so it is grouped by the one above.
fn folder(entry: &LibraryEntry) -> Option<&Path> {
    entry.path()?.ancestors().nth(if entry.record.pack.is_some() { 2 } else { 1 })
}

/// Albums of the same name, such as "Greatest Hits", are kept apart by their folders.
fn album(entry: &LibraryEntry) -> (bool, &str, Option<&Path>, (u16, u16)) {
    (entry.folded_album.is_empty(), &entry.folded_album, folder(entry), entry.record.position)
}

fn artist(entry: &LibraryEntry) -> (bool, &str, &str) {
    (entry.folded_artist.is_empty(), &entry.folded_artist, &entry.folded_title)
}
