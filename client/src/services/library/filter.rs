//! Which of the library's songs are listed.

use std::ops::RangeInclusive;

use pulsegrid_shared::{LaneCount, SongId};

use super::{LibraryEntry, Lists, Origin};

/// A group of songs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum SongFilter {
    #[default]
    All,
    Favourites,
    Recent,
    Playlist(String),
    BuiltIn,
    Files,
    Imported,
    Server,
    Problems,
}

impl SongFilter {
    /// In the order that they are offered.
    pub(super) fn all(lists: &Lists) -> impl Iterator<Item = Self> {
        let playlists = lists.playlists.keys().cloned().map(Self::Playlist);
        let by_origin = [Self::BuiltIn, Self::Files, Self::Imported, Self::Server, Self::Problems];
        [Self::All, Self::Favourites, Self::Recent].into_iter().chain(playlists).chain(by_origin)
    }

    pub(crate) fn name(&self) -> &str {
        match self {
            Self::All => "All",
            Self::Favourites => "Favourites",
            Self::Recent => "Recent",
            Self::Playlist(name) => name,
            Self::BuiltIn => "Built in",
            Self::Files => "My music",
            Self::Imported => "Imported",
            Self::Server => "Server",
            Self::Problems => "Problems",
        }
    }

    /// Its songs, if it has an order of its own.
    pub(crate) fn sequence<'a>(&self, lists: &'a Lists) -> Option<&'a [SongId]> {
        match self {
            Self::Recent => Some(&lists.recent),
            Self::Playlist(name) => Some(lists.playlists.get(name).map_or(&[], Vec::as_slice)),
            _ => None,
        }
    }

    pub(super) fn holds(&self, entry: &LibraryEntry, lists: &Lists) -> bool {
        let song = entry.record.song;
        match self {
            Self::All => true,
            Self::Favourites => song.is_some_and(|song| lists.favourites.contains(&song)),
            Self::Recent | Self::Playlist(_) => {
                song.zip(self.sequence(lists)).is_some_and(|(song, songs)| songs.contains(&song))
            }
            Self::BuiltIn => matches!(entry.origin, Origin::BuiltIn(_)),
            Self::Files => matches!(entry.origin, Origin::File(_)),
            Self::Imported => !entry.record.imported().is_empty(),
            Self::Server => matches!(entry.origin, Origin::Server(_)),
            Self::Problems => entry.trouble().is_some() || entry.is_cut_short(),
        }
    }
}

/// A range of ratings, in which a song must have a chart to be listed. The default has them all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct RatingBand(usize);

impl RatingBand {
    /// Each one's name and its ratings, in tenths.
    const ALL: [(&str, RangeInclusive<u16>); 8] = [
        ("Any", 0..=u16::MAX),
        ("0–4", 0..=39),
        ("4–8", 40..=79),
        ("8–12", 80..=119),
        ("12–16", 120..=159),
        ("16–20", 160..=199),
        ("20–25", 200..=249),
        ("25+", 250..=u16::MAX),
    ];

    pub(crate) fn name(self) -> &'static str {
        Self::ALL[self.0].0
    }

    pub(super) fn next(self) -> Self {
        Self((self.0 + 1) % Self::ALL.len())
    }

    pub(crate) fn contains(self, rating: u16) -> bool {
        Self::ALL[self.0].1.contains(&rating)
    }

    pub(super) fn holds(self, entry: &LibraryEntry, lanes: LaneCount) -> bool {
        self == Self::default() || self.first_in(entry, lanes).is_some()
    }

    /// The rating of the song's easiest chart that it contains, on just these lanes.
    pub(crate) fn first_in(self, entry: &LibraryEntry, lanes: LaneCount) -> Option<u16> {
        let ratings = entry.charts(lanes).filter(|chart| chart.lanes == lanes).map(|it| it.rating);
        ratings.filter(|&rating| self != Self::default() && self.contains(rating)).min()
    }
}
