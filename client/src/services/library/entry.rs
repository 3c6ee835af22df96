//! One song of the library, and all that is known of it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use pulsegrid_shared::compose::{ALBUM, compose};
use pulsegrid_shared::{ComposedId, SongId, protocol};
use serde::{Deserialize, Serialize};

use super::Facts;
use super::text::{fold, title};
use crate::platform::files::Stamp;

/// Where a listed song comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    Album(ComposedId),
    File(PathBuf),
    /// The library of the server's operator.
    Server(SongId),
}

/// How far the scan has got with a file's content.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Stage {
    #[default]
    Listed,
    Tagged,
    Heard(Facts),
    /// With the reason. It is tried again when the file changes.
    Unplayable(String),
}

/// Why a file cannot be opened. What was known of it is kept for when it is back.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Absence {
    Missing,
    Unreadable(String),
}

/// What has happened to a file since the player last opened it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Mark {
    New,
    Changed,
    MovedFrom(String),
}

/// The part of an entry that is stored.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Record {
    pub(crate) stamp: Stamp,
    /// Counts up with each scan that finds something, so the newest songs have the highest.
    pub(crate) arrival: u32,
    pub(crate) song: Option<SongId>,
    pub(crate) title: Option<String>,
    pub(crate) artist: Option<String>,
    pub(crate) stage: Stage,
    /// Whether an earlier analyser heard it. Its facts stay in view until it is heard again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) outdated: bool,
    pub(crate) absence: Option<Absence>,
    pub(crate) mark: Option<Mark>,
}

/// One song in the list.
#[derive(Debug)]
pub(crate) struct LibraryEntry {
    pub(crate) origin: Origin,
    /// A hash of the origin, which is the same for as long as the song stays where it is.
    pub(crate) key: u64,
    pub(crate) title: String,
    pub(crate) record: Record,
    pub(super) folded_title: String,
    pub(super) folded_artist: String,
    /// All that a search looks at: the title, the artist and the end of the path.
    pub(super) searched: String,
}

impl LibraryEntry {
    pub(crate) fn new(origin: Origin, record: Record) -> Self {
        let path = if let Origin::File(path) = &origin { path } else { Path::new("") };
        let title = title(record.title.as_deref(), path);
        let folded_title = fold(&title);
        let folded_artist = fold(record.artist.as_deref().unwrap_or_default());
        // Collections are kept as artist/album/song. Further up, every song has the same names.
        let names = path.iter().rev().take(3).map(|name| fold(&name.to_string_lossy()));
        let searched = [folded_title.clone(), folded_artist.clone()].into_iter().chain(names);
        let searched = searched.collect::<Vec<_>>().join("\n");
        let mut hasher = DefaultHasher::new();
        origin.hash(&mut hasher);
        Self { key: hasher.finish(), origin, title, record, folded_title, folded_artist, searched }
    }

    /// It has no ratings or density yet.
    pub(crate) fn on_server(song: protocol::Song) -> Self {
        let protocol::Song { duration, milli_bpm, .. } = song;
        let stage = Stage::Heard(Facts { duration, milli_bpm, ..Facts::default() });
        let (title, artist) = (Some(song.title), song.artist);
        let record = Record { song: Some(song.id), title, artist, stage, ..Record::default() };
        Self::new(Origin::Server(song.id), record)
    }

    /// The built-in tracks, in their order.
    pub(super) fn album() -> impl Iterator<Item = Arc<Self>> {
        static TRACKS: LazyLock<Vec<Arc<LibraryEntry>>> = LazyLock::new(|| {
            ALBUM
                .into_iter()
                .map(ComposedId::full)
                .filter_map(LibraryEntry::composed)
                .map(Arc::new)
                .collect()
        });
        TRACKS.iter().cloned()
    }

    fn composed(id: ComposedId) -> Option<Self> {
        let (score, song) = (compose(id).ok()?, SongId::Composed(id));
        let record = Record {
            song: Some(song),
            title: Some(score.title().into()),
            artist: Some(score.style_name().into()),
            stage: Stage::Heard(Facts::of(song, &score.analysis()).ok()?),
            ..Record::default()
        };
        Some(Self::new(Origin::Album(id), record))
    }

    /// The artist, or a composed track's style.
    pub(crate) fn byline(&self) -> &str {
        self.record.artist.as_deref().unwrap_or_default()
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        if let Origin::File(path) = &self.origin { Some(path) } else { None }
    }

    pub(crate) fn facts(&self) -> Option<&Facts> {
        if let Stage::Heard(facts) = &self.record.stage { Some(facts) } else { None }
    }

    /// Why it cannot be played, in a word and in full.
    pub(crate) fn trouble(&self) -> Option<(&'static str, &str)> {
        match (&self.record.absence, &self.record.stage) {
            (Some(Absence::Missing), _) => {
                Some(("Missing", "the file was moved or deleted, or its drive is not connected"))
            }
            (Some(Absence::Unreadable(reason)), _) | (None, Stage::Unplayable(reason)) => {
                Some(("Unreadable", reason))
            }
            (None, _) => None,
        }
    }

    pub(super) fn is_missing(&self) -> bool {
        self.record.absence == Some(Absence::Missing)
    }

    /// Whether the scan has more to learn from it.
    pub(crate) fn is_waiting(&self) -> bool {
        let Record { absence, stage, outdated, .. } = &self.record;
        absence.is_none() && (*outdated || matches!(stage, Stage::Listed | Stage::Tagged))
    }
}
