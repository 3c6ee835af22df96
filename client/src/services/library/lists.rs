//! What the player has made of their songs: favourites, playlists and corrected names. Songs are
//! named by their ids, so all of it follows a file that is moved or retagged.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use anyhow::{Context, ensure};
use pulsegrid_shared::SongId;
use serde::{Deserialize, Serialize};

use super::{LibraryEntry, MAX_FILES, Record};
use crate::platform::Storage;
use crate::services::document::{self, Document};

const FILE: &str = "library/lists.json";

/// More than a menu can usefully offer.
const MAX_PLAYLISTS: usize = 100;
/// Some three days of music.
const MAX_PLAYLIST_SONGS: usize = 1000;
/// How many of the songs that were played last are remembered.
const RECENT_SONGS: usize = 50;

/// A title and an artist that come before a file's own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Names {
    pub(crate) title: Option<String>,
    pub(crate) artist: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Lists {
    pub(crate) favourites: BTreeSet<SongId>,
    /// By name. None is empty.
    pub(crate) playlists: BTreeMap<String, Vec<SongId>>,
    /// The latest is first.
    pub(crate) recent: Vec<SongId>,
    names: BTreeMap<SongId, Names>,
}

/// One change to the lists.
#[derive(Clone, Debug)]
pub(crate) enum ListsChange {
    Favourite(SongId, bool),
    /// At its end. This makes the playlist if there is none of that name.
    AddTo(String, SongId),
    /// A playlist goes with its last song.
    RemoveFrom(String, SongId),
    /// Swaps a song of a playlist with the one before it.
    MoveUp(String, SongId),
    Delete(String),
    Played(SongId),
    Rename(SongId, Names),
    /// The second song takes the first's place among the favourites and in playlists.
    Replace(SongId, SongId),
}

impl Document for Lists {
    const NAME: &str = "song lists";
}

impl Lists {
    pub(super) fn load(storage: &Storage) -> anyhow::Result<Self> {
        document::load_or_default(storage, FILE)
    }

    /// Changes what is on the disk now, so that another copy of the game loses nothing by it.
    pub(super) fn change(storage: &Storage, change: ListsChange) -> anyhow::Result<Self> {
        let _lock = storage.lock("library").context("cannot lock the library")?;
        let mut lists = Self::load(storage)?;
        lists.apply(change)?;
        document::save(storage, FILE, &lists)?;
        Ok(lists)
    }

    pub(crate) fn apply(&mut self, change: ListsChange) -> anyhow::Result<()> {
        match change {
            ListsChange::Favourite(song, true) => _ = self.favourites.insert(song),
            ListsChange::Favourite(song, false) => _ = self.favourites.remove(&song),
            ListsChange::AddTo(name, song) => {
                let songs = self.playlists.entry(name).or_default();
                songs.retain(|listed| *listed != song);
                songs.push(song);
                let most = MAX_PLAYLIST_SONGS;
                ensure!(songs.len() <= most, "a playlist has at most {most} songs");
            }
            ListsChange::RemoveFrom(name, song) => {
                self.playlists.entry(name).or_default().retain(|listed| *listed != song);
                self.playlists.retain(|_, songs| !songs.is_empty());
            }
            ListsChange::MoveUp(name, song) => {
                if let Some(songs) = self.playlists.get_mut(&name)
                    && let Some(at @ 1..) = songs.iter().position(|listed| *listed == song)
                {
                    songs.swap(at - 1, at);
                }
            }
            ListsChange::Delete(name) => _ = self.playlists.remove(&name),
            ListsChange::Played(song) => {
                self.recent.retain(|listed| *listed != song);
                self.recent.insert(0, song);
                self.recent.truncate(RECENT_SONGS);
            }
            ListsChange::Replace(old, new) => {
                if self.favourites.remove(&old) {
                    self.favourites.insert(new);
                }
                for songs in self.playlists.values_mut().filter(|songs| songs.contains(&old)) {
                    songs.retain(|listed| *listed != new);
                    songs.iter_mut().filter(|listed| **listed == old).for_each(|it| *it = new);
                }
            }
            ListsChange::Rename(song, names) if names == Names::default() => {
                _ = self.names.remove(&song)
            }
            ListsChange::Rename(song, names) => _ = self.names.insert(song, names),
        }
        ensure!(self.playlists.len() <= MAX_PLAYLISTS, "there can be {MAX_PLAYLISTS} playlists");
        let most = self.favourites.len().max(self.names.len());
        ensure!(most <= MAX_FILES, "a list has at most {MAX_FILES} songs");
        Ok(())
    }

    /// Whether the song is a favourite or in a playlist.
    pub(super) fn has(&self, song: SongId) -> bool {
        self.favourites.contains(&song) || self.playlists.values().any(|it| it.contains(&song))
    }

    /// The entry with the player's own names for its song.
    pub(super) fn corrected(&self, entry: &Arc<LibraryEntry>) -> Arc<LibraryEntry> {
        let Some(names) = entry.record.song.and_then(|song| self.names.get(&song)) else {
            return Arc::clone(entry);
        };
        let record = Record { corrected: names.clone(), ..entry.record.clone() };
        Arc::new(LibraryEntry::new(entry.origin.clone(), record))
    }
}
