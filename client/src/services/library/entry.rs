//! One song of the library, and all that is known of it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use pulsegrid_shared::compose::{ALBUM, compose};
use pulsegrid_shared::{ComposedId, Difficulty, LaneCount, LeaderboardId, SongId, protocol};
use serde::{Deserialize, Serialize};

use super::identity::EarlierFile;
use super::text::{fold, title};
use super::{ChartFacts, Facts, Names, Pack};
use crate::platform::files::Stamp;

/// Where a listed song comes from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Origin {
    BuiltIn(ComposedId),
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
    /// The id that version 0.1 gave the song, or would have when the file was first read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) former: Option<SongId>,
    /// Set from when the file changes until it is heard again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) earlier: Option<EarlierFile>,
    pub(crate) title: Option<String>,
    pub(crate) artist: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) album: Option<String>,
    /// The disc and the track.
    #[serde(default)]
    pub(crate) position: (u16, u16),
    /// The player's own title and artist for it, which their lists hold.
    #[serde(skip)]
    pub(crate) corrected: Names,
    pub(crate) stage: Stage,
    /// Whether an earlier analyser heard it. Its facts stay in view until it is heard again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) outdated: bool,
    pub(crate) absence: Option<Absence>,
    pub(crate) mark: Option<Mark>,
    /// If people's charts name it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) pack: Option<Pack>,
}

impl Record {
    fn byline(&self) -> &str {
        let own = self.pack.as_ref().and_then(|pack| pack.artist.as_deref());
        self.corrected.artist.as_deref().or(own).or(self.artist.as_deref()).unwrap_or_default()
    }

    /// Its people's charts, as far as they have been read.
    pub(crate) fn imported(&self) -> &[ChartFacts] {
        self.pack.as_ref().and_then(|pack| pack.charts.as_deref()).unwrap_or_default()
    }

    /// Whether the scan has yet to read its tags or its chart files, which is quick beside hearing it.
    pub(super) fn is_unread(&self) -> bool {
        self.stage == Stage::Listed || self.pack.as_ref().is_some_and(|pack| pack.charts.is_none())
    }
}

/// One of a song's charts, generated or imported.
#[derive(Clone, Copy)]
pub(crate) struct ListedChart<'a> {
    pub(crate) name: &'a str,
    pub(crate) is_imported: bool,
    pub(crate) lanes: LaneCount,
    /// In tenths.
    pub(crate) rating: u16,
    pub(crate) difficulty: Difficulty,
    pub(crate) leaderboard: Option<LeaderboardId>,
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
    pub(super) folded_album: String,
    /// All that a search looks at: the title, the artist, the album, the end of the path, and its charts' credits.
    pub(super) searched: String,
}

impl LibraryEntry {
    pub(crate) fn new(origin: Origin, record: Record) -> Self {
        let path = if let Origin::File(path) = &origin { path } else { Path::new("") };
        let charted = record.pack.as_ref().and_then(|pack| pack.title.as_deref());
        let title =
            title(record.corrected.title.as_deref().or(charted).or(record.title.as_deref()), path);
        let folded_title = fold(&title);
        let folded_artist = fold(record.byline());
        let folded_album = fold(record.album.as_deref().unwrap_or_default());
        // Collections are kept as artist/album/song. Further up, every song has the same names.
        let names = path.iter().rev().take(3).map(|name| fold(&name.to_string_lossy()));
        let searched =
            [&folded_title, &folded_artist, &folded_album].into_iter().cloned().chain(names);
        let credits = record.imported().iter().map(|chart| &chart.credit);
        let searched =
            searched.chain(credits.map(|it| fold(&format!("{} {}", it.name(), it.author()))));
        let searched = searched.collect::<Vec<_>>().join("\n");
        let mut hasher = DefaultHasher::new();
        origin.hash(&mut hasher);
        Self {
            key: hasher.finish(),
            origin,
            title,
            record,
            folded_title,
            folded_artist,
            folded_album,
            searched,
        }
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
    pub(super) fn built_in() -> impl Iterator<Item = Arc<Self>> {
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
        Some(Self::new(Origin::BuiltIn(id), record))
    }

    /// The artist, or a composed track's style.
    pub(crate) fn byline(&self) -> &str {
        self.record.byline()
    }

    /// Its charts' picture, or else its own file, which may have a cover.
    pub(crate) fn art(&self) -> Option<&Path> {
        self.record.pack.as_ref().and_then(Pack::art).or(self.path())
    }

    /// The charts that stand for it, for a player of this many lanes, from the easiest: people's
    /// on those lanes, or else people's on any, or else the generated ones.
    pub(crate) fn charts(&self, lanes: LaneCount) -> impl Iterator<Item = ListedChart<'_>> + Clone {
        let imported = self.record.imported();
        let has_own = imported.iter().any(|chart| chart.lanes == lanes);
        let people =
            imported.iter().filter(move |chart| chart.lanes == lanes || !has_own).map(|chart| {
                let ChartFacts { lanes, rating, difficulty, leaderboard, .. } = *chart;
                ListedChart {
                    name: chart.credit.name(),
                    is_imported: true,
                    lanes,
                    rating,
                    difficulty,
                    leaderboard,
                }
            });
        let facts = self.facts().filter(|_| imported.is_empty());
        let generated = Difficulty::ALL.into_iter().filter_map(move |difficulty| {
            let ((rating, leaderboard), lanes) =
                (facts?.chart(lanes, difficulty)?, lanes.nearest_generated());
            Some(ListedChart {
                name: difficulty.name(),
                is_imported: false,
                lanes,
                rating,
                difficulty,
                leaderboard,
            })
        });
        people.chain(generated)
    }

    pub(crate) fn path(&self) -> Option<&Path> {
        if let Origin::File(path) = &self.origin { Some(path) } else { None }
    }

    pub(crate) fn facts(&self) -> Option<&Facts> {
        if let Stage::Heard(facts) = &self.record.stage { Some(facts) } else { None }
    }

    pub(crate) fn is_cut_short(&self) -> bool {
        self.facts().is_some_and(|facts| facts.is_cut_short)
    }

    /// Why it cannot be played, in a word and in full.
    pub(crate) fn trouble(&self) -> Option<(&'static str, &str)> {
        match (&self.record.absence, &self.record.stage) {
            (Some(Absence::Missing), _) => {
                Some(("Missing", "the file was moved or deleted, or its drive is not connected"))
            }
            (Some(Absence::Unreadable(reason)), _) => Some(("Unreadable", reason)),
            (None, Stage::Unplayable(reason)) => Some(("Cannot play", reason)),
            (None, _) => None,
        }
    }

    pub(super) fn is_missing(&self) -> bool {
        self.record.absence == Some(Absence::Missing)
    }

    /// Whether the scan has more to learn from it.
    pub(crate) fn is_waiting(&self) -> bool {
        let Record { absence, stage, outdated, .. } = &self.record;
        absence.is_none() && (*outdated || *stage == Stage::Tagged || self.record.is_unread())
    }
}
