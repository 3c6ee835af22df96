//! The player's songs: which files they have added, and what a background scan has learnt of each.

mod catalog;
mod entry;
mod facts;
mod filter;
mod finder;
pub(crate) mod fixtures;
mod identity;
mod listen;
mod lists;
mod order;
mod packs;
mod scanner;
mod stored;
#[cfg(test)]
mod tests;
mod text;
mod view;
mod walk;
mod worker;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;

pub(crate) use entry::{Absence, LibraryEntry, ListedChart, Mark, Origin, Record, Stage};
pub(crate) use facts::{ChartFacts, Facts, aligned, density};
pub(crate) use filter::{RatingBand, SongFilter};
#[cfg(not(target_family = "wasm"))]
pub(crate) use finder::chart_files;
pub(crate) use identity::Identity;
pub(crate) use listen::explain;
pub(crate) use lists::{Lists, ListsChange, Names};
pub(crate) use order::Order;
pub(crate) use packs::Pack;
#[cfg(not(target_family = "wasm"))]
pub(crate) use packs::read_charts;
use pulsegrid_shared::{Millis, SongId};
use scanner::Command;
pub(crate) use stored::Choices;
#[cfg(all(test, feature = "embedded-server"))]
pub(crate) use tests::{chart_files as sample_files, write_song};
pub(crate) use text::{legible, title};
pub(crate) use view::View;
use worker::Link;

use crate::platform::Storage;
use crate::platform::task::{self, Task};

/// Some 140 days of music. It bounds the memory, the index and the search that one key causes.
const MAX_FILES: usize = 50_000;

/// The whole library at one moment.
#[derive(Default)]
pub(crate) struct Contents {
    /// The album, and then the files in the order of their paths.
    pub(crate) entries: Vec<Arc<LibraryEntry>>,
    pub(crate) choices: Choices,
    pub(crate) lists: Arc<Lists>,
    pub(crate) files: usize,
    /// How many files the scan has yet to listen to.
    pub(crate) waiting: usize,
    pub(crate) missing: usize,
    pub(crate) is_walking: bool,
    /// Why the last walk left something out.
    pub(crate) gap: Option<String>,
}

impl Contents {
    fn new(entries: Vec<Arc<LibraryEntry>>, choices: Choices) -> Self {
        let files = entries.iter().filter(|entry| entry.path().is_some()).count();
        let waiting = entries.iter().filter(|entry| entry.is_waiting()).count();
        let missing = entries.iter().filter(|entry| entry.is_missing()).count();
        Self { entries, choices, files, waiting, missing, ..Self::default() }
    }

    /// The songs in a folder, or the one song that `place` is.
    pub(crate) fn within(&self, place: &Path) -> &[Arc<LibraryEntry>] {
        let from =
            &self.entries[self.entries.partition_point(|entry| entry.path() < Some(place))..];
        &from[..from
            .partition_point(|entry| entry.path().is_some_and(|path| path.starts_with(place)))]
    }
}

/// What the library has on a file, beyond what is in it.
#[derive(Clone, Default)]
pub(crate) struct Known {
    /// What people's charts say of it, if any name it.
    pub(crate) pack: Option<Pack>,
    pub(crate) song: Option<SongId>,
    corrected: Names,
}

impl Known {
    /// The title and the artist that come before its tags.
    pub(crate) fn names(&self) -> [Option<&str>; 2] {
        let (Names { title, artist }, pack) = (&self.corrected, self.pack.as_ref());
        [
            title.as_deref().or(pack.and_then(|pack| pack.title.as_deref())),
            artist.as_deref().or(pack.and_then(|pack| pack.artist.as_deref())),
        ]
    }
}

/// The frame loop's end of the library. No call waits for the disk.
pub(crate) struct Library {
    link: Arc<Link>,
    worker: Option<Task<()>>,
    contents: Arc<Contents>,
    reveal: Option<PathBuf>,
    is_playing: bool,
    /// Whether the song screen has said what is in view since the last update.
    is_browsing: bool,
    in_view: Vec<u64>,
    /// The key of the song that was selected last.
    pub(crate) last_selected: Option<u64>,
}

impl Library {
    pub(crate) fn start(storage: Storage) -> Self {
        let link = Arc::default();
        Self::new(Some(Task::spawn(worker::run(storage, Arc::clone(&link)))), link)
    }

    fn new(worker: Option<Task<()>>, link: Arc<Link>) -> Self {
        Self {
            link,
            worker,
            contents: Arc::default(),
            reveal: None,
            is_playing: false,
            is_browsing: false,
            in_view: Vec::new(),
            last_selected: None,
        }
    }

    pub(crate) fn contents(&self) -> &Arc<Contents> {
        &self.contents
    }

    /// Where a file of this song was last seen.
    /// False just after launch. Once it has been read, it holds the album at least.
    pub(crate) fn has_been_read(&self) -> bool {
        !self.contents.entries.is_empty()
    }

    pub(crate) fn locate(&self, song: SongId) -> Option<PathBuf> {
        self.find(|known| known == song)
    }

    pub(crate) fn known(&self, path: Option<&Path>) -> Known {
        let record = path.and_then(|path| self.contents.within(path).first()).map(|it| &it.record);
        let known = |it: &Record| Known {
            pack: it.pack.clone(),
            song: it.song,
            corrected: it.corrected.clone(),
        };
        record.map(known).unwrap_or_default()
    }

    /// Where a file was last seen whose song has a wanted id, now or in version 0.1.
    pub(crate) fn find(&self, is_wanted: impl Fn(SongId) -> bool) -> Option<PathBuf> {
        let has_id = |it: &Record| it.song.into_iter().chain(it.former).any(&is_wanted);
        let copies = self.contents.entries.iter().filter(|entry| has_id(&entry.record));
        copies.min_by_key(|entry| entry.record.absence.is_some())?.path().map(PathBuf::from)
    }

    /// Takes in the worker's news, and gives anything that the player must be told. The scan stands
    /// still while `is_playing`.
    pub(crate) fn update(&mut self, is_playing: bool) -> Option<String> {
        let is_browsing = std::mem::take(&mut self.is_browsing);
        let mut requests = self.link.requests();
        (requests.is_playing, requests.is_browsing) = (is_playing, is_browsing);
        drop(requests);
        if std::mem::replace(&mut self.is_playing, is_playing) != is_playing {
            self.interrupt();
        }
        if is_playing {
            return None;
        }
        let mut news = self.link.news();
        if let Some(contents) = news.contents.take() {
            release(std::mem::replace(&mut self.contents, contents));
        }
        self.reveal = news.reveal.take().or(self.reveal.take());
        news.notices.pop()
    }

    /// How many songs have joined the library since the last call.
    pub(crate) fn take_arrivals(&self) -> u32 {
        if self.is_playing { 0 } else { std::mem::take(&mut self.link.news().arrivals) }
    }

    /// The former and the present id of each song that has been identified since the last call.
    pub(crate) fn take_identified(&self) -> Vec<(SongId, SongId)> {
        if self.is_playing { Vec::new() } else { std::mem::take(&mut self.link.news().identified) }
    }

    /// Says, each frame, what is on the screen: the scan turns to that first, in this order.
    pub(crate) fn attend<'a>(&mut self, in_view: impl Iterator<Item = &'a LibraryEntry> + Clone) {
        self.is_browsing = true;
        if in_view.clone().map(|entry| entry.key).eq(self.in_view.iter().copied()) {
            return;
        }
        self.in_view.clear();
        self.in_view.extend(in_view.clone().map(|entry| entry.key));
        let paths = in_view.clone().filter_map(LibraryEntry::path).map(PathBuf::from).collect();
        self.link.requests().in_view = paths;
        if in_view.clone().any(LibraryEntry::is_waiting) {
            self.link.interrupt.set(true);
        }
        self.link.wake.notify_one();
    }

    /// The file or folder that was added last, once, when its songs have been listed.
    pub(crate) fn take_reveal(&mut self) -> Option<PathBuf> {
        self.reveal.take()
    }

    pub(crate) fn add(&self, paths: Vec<PathBuf>) {
        self.command(Command::Add(paths));
    }

    /// Takes a song or an added folder out of the library. Nothing on the disk is touched.
    pub(crate) fn remove(&self, path: &Path) {
        self.command(Command::Remove(path.into()));
    }

    pub(crate) fn opened(
        &self,
        path: &Path,
        song: Identity,
        duration: Millis,
        charts: Vec<ChartFacts>,
    ) {
        self.command(Command::Opened(path.into(), song, duration, charts));
    }

    pub(crate) fn change_lists(&self, change: ListsChange) {
        self.command(Command::Lists(change));
    }

    pub(crate) fn forget_missing(&self) {
        self.command(Command::ForgetMissing);
    }

    pub(crate) fn restore_hidden(&self) {
        self.command(Command::RestoreHidden);
    }

    pub(crate) fn remember_order(&self, order: Order) {
        self.command(Command::Sort(order));
    }

    /// Writes what the scan has learnt so far, as the game closes.
    pub(crate) fn save(&self) {
        self.command(Command::Save);
    }

    pub(crate) fn is_saving(&self) -> bool {
        self.worker.is_some() && self.link.unfinished.load(Ordering::Acquire) > 0
    }

    fn command(&self, command: Command) {
        self.link.unfinished.fetch_add(1, Ordering::Relaxed);
        self.link.requests().commands.push(command);
        self.interrupt();
    }

    fn interrupt(&self) {
        self.link.interrupt.set(true);
        self.link.wake.notify_one();
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        self.link.interrupt.set(true);
    }
}

/// Adds files and folders with no game open. They are scanned when one next is.
#[cfg(not(target_family = "wasm"))]
pub(crate) async fn add_places(storage: &Storage, paths: Vec<PathBuf>) -> anyhow::Result<()> {
    let mut places = Vec::new();
    for path in paths {
        places.extend(finder::place_to_add(path).await.ok());
    }
    Choices::change(storage, |choices| places.into_iter().for_each(|it| choices.add(it))).map(drop)
}

/// Lets go of a list of entries on another thread, since that touches every one of them.
fn release(list: impl Send + 'static) {
    task::detach(async move { drop(list) });
}
