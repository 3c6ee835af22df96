//! What is known of every file, and how each sighting or reading of one changes that.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pulsegrid_shared::audio::Tags;
use pulsegrid_shared::protocol::tidy_title;
use pulsegrid_shared::{Millis, SongId};

use super::listen::{self, Failure, Interrupt};
use super::text::legible;
use super::{Absence, ChartFacts, Identity, LibraryEntry, MAX_FILES, Mark, Origin, Record, Stage};
use crate::platform::files::{self, Stamp};

#[derive(Default)]
pub(super) struct Catalog {
    entries: BTreeMap<PathBuf, Arc<LibraryEntry>>,
    /// The missing files by their size, among which a new file may be one that was moved.
    missing: HashMap<u64, Vec<PathBuf>>,
    /// The same by their songs, for a file that was retagged as well, and so has another size.
    missing_songs: HashMap<SongId, PathBuf>,
    /// Counts every change.
    pub(super) revision: u64,
    /// How many files have been found to be songs, since somebody last took the count.
    pub(super) arrivals: u32,
    /// The former and the present id of each song that has been identified, likewise.
    pub(super) identified: Vec<(SongId, SongId)>,
    /// The old and the new song of each file that was replaced by another recording, likewise.
    pub(super) replaced: Vec<(SongId, SongId)>,
}

impl Catalog {
    pub(super) fn new(entries: Vec<LibraryEntry>) -> Self {
        let keyed = |entry: LibraryEntry| Some((entry.path()?.to_owned(), Arc::new(entry)));
        Self { entries: entries.into_iter().filter_map(keyed).collect(), ..Self::default() }
    }

    /// In the order of their paths.
    pub(super) fn entries(&self) -> impl ExactSizeIterator<Item = &Arc<LibraryEntry>> {
        self.entries.values()
    }

    pub(super) fn get(&self, path: &Path) -> Option<&Arc<LibraryEntry>> {
        self.entries.get(path)
    }

    pub(super) fn retain(&mut self, keep: impl Fn(&Path, &LibraryEntry) -> bool) {
        let before = self.entries.len();
        self.entries.retain(|path, entry| keep(path, entry));
        self.revision += u64::from(self.entries.len() != before);
    }

    pub(super) fn change(&mut self, path: &Path, change: impl FnOnce(&mut Record)) {
        let Some(entry) = self.entries.get_mut(path) else { return };
        let mut record = entry.record.clone();
        change(&mut record);
        if record != entry.record {
            *entry = Arc::new(LibraryEntry::new(entry.origin.clone(), record));
            self.revision += 1;
        }
    }

    /// Notes that a file is there. One that is not known yet starts as `first`. Gives false if the
    /// library is too full for it.
    pub(super) fn sight(&mut self, path: &Path, first: Record) -> bool {
        let Some(LibraryEntry { record: known, .. }) = self.entries.get(path).map(Arc::as_ref)
        else {
            let has_room = self.entries.len() < MAX_FILES;
            if has_room {
                let entry = LibraryEntry::new(Origin::File(path.into()), first);
                self.entries.insert(path.into(), Arc::new(entry));
                self.revision += 1;
            }
            return has_room;
        };
        if known.stamp != first.stamp {
            // A file that is still being copied in is new, not changed.
            let mark = known.mark.clone().filter(|mark| *mark == Mark::New).or(Some(Mark::Changed));
            let (arrival, earlier) = (known.arrival, known.as_earlier());
            self.change(path, |record| *record = Record { arrival, mark, earlier, ..first });
            return true;
        }
        let fingerprint = |record: &Record| record.pack.as_ref().map(|pack| pack.fingerprint);
        let (is_back, has_other_charts) =
            (known.absence.is_some(), fingerprint(known) != fingerprint(&first));
        if is_back {
            self.check(path);
        }
        if has_other_charts {
            self.change(path, |record| record.pack = first.pack);
        }
        true
    }

    pub(super) fn remove(&mut self, path: &Path) {
        self.revision += u64::from(self.entries.remove(path).is_some());
    }

    /// Notes whether the file can be opened now.
    pub(super) fn check(&mut self, path: &Path) {
        self.change(path, |record| record.absence = listen::absence(path));
    }

    /// Finds out what became of the files whose keys a whole walk did not come across.
    pub(super) fn account_for_unseen(&mut self, seen: &HashSet<u64>) {
        let unseen = self.entries.iter().filter(|(_, entry)| !seen.contains(&entry.key));
        let unseen: Vec<_> = unseen.map(|(path, _)| path.clone()).collect();
        self.missing.clear();
        self.missing_songs.clear();
        for path in unseen {
            self.check(&path);
            let record = &self.entries[&path].record;
            // Its archive is there, and no longer has it.
            if record.absence.is_none() && files::in_archive(&path).is_some() {
                self.remove(&path);
            } else if record.absence == Some(Absence::Missing) {
                self.missing_songs.extend(record.song.map(|song| (song, path.clone())));
                self.missing.entry(record.stamp.bytes).or_default().push(path);
            }
        }
    }

    /// Notes which song a file turned out to be when the player opened it.
    pub(super) fn identify(&mut self, path: &Path, identity: Identity, duration: Millis) {
        let Some(mut record) = self.get(path).map(|entry| entry.record.clone()) else { return };
        if record.song.is_some_and(|known| ![identity.song, identity.former].contains(&known)) {
            record.earlier = record.as_earlier();
            (record.stage, record.former) = (Stage::Listed, None);
        }
        self.note_song(&mut record, identity, duration);
        self.change(path, |known| *known = record);
    }

    /// Gives a record its song, and links that to whatever the library had in its place.
    fn note_song(&mut self, record: &mut Record, identity: Identity, duration: Millis) {
        let song = identity.song;
        let earlier = record.as_earlier().map(|earlier| earlier.song);
        self.replaced.extend(earlier.filter(|&old| old != song).map(|old| (old, song)));
        if record.mark == Some(Mark::New)
            && let Some(path) = self.missing_songs.remove(&song)
            && let Some(old) = self.get(&path).filter(|old| old.is_missing())
        {
            record.former = old.record.former;
            record.mark = Some(Mark::MovedFrom(legible(path.as_os_str())));
            self.remove(&path);
        }
        self.identified.extend(record.identify(identity, duration).map(|former| (former, song)));
    }

    /// Takes a file one stage on. Nothing is learnt from a reading that was interrupted.
    pub(super) async fn read(&mut self, path: &Path, interrupt: &Interrupt) {
        let Some(entry) = self.get(path).filter(|entry| entry.is_waiting()) else { return };
        let mut record = entry.record.clone();
        let (was_listed, is_to_hear) = (record.stage == Stage::Listed, !record.is_unread());
        if was_listed && self.follow_move(path, record.stamp, interrupt).await {
            return;
        }
        let result = if !is_to_hear {
            read_quickly(path, &mut record, interrupt).await
        } else {
            // An earlier version read fewer tags.
            if record.outdated {
                read_tags(path, &mut record, interrupt).await.ok();
            }
            listen::hear(path, interrupt).await.map(|(identity, facts)| {
                self.note_song(&mut record, identity, facts.duration);
                record.stage = Stage::Heard(facts);
            })
        };
        if !interrupt.is_raised() {
            let is_first = was_listed && record.mark != Some(Mark::Changed);
            self.arrivals += u32::from(is_first && result.is_ok());
            result.unwrap_or_else(|failure| failure.note_in(&mut record, path));
            record.outdated &= record.absence.is_some() || !(was_listed || is_to_hear);
            self.change(path, |known| *known = record);
        }
    }

    /// If the file at `path` is one that is missing elsewhere, it takes that one's place.
    async fn follow_move(&mut self, path: &Path, stamp: Stamp, interrupt: &Interrupt) -> bool {
        // All the files of an archive have its stamp, which so tells nothing of any one.
        if files::in_archive(path).is_some() {
            return false;
        }
        let same_size = self.missing.get(&stamp.bytes).into_iter().flatten();
        let candidates: Vec<_> = same_size
            .filter_map(|old| Some((old, &self.entries.get(old)?.record)))
            .filter(|(_, record)| record.absence == Some(Absence::Missing))
            .collect();
        // The name and stamp spare a whole collection from being read when its folder is renamed.
        let mut found = candidates
            .iter()
            .find(|(old, record)| old.file_name() == path.file_name() && record.stamp == stamp);
        if found.is_none()
            && !candidates.is_empty()
            && let Ok(Identity { song, former, .. }) = listen::identify(path, interrupt).await
        {
            let is_same = |old: &Record| {
                old.song.map_or(old.stamp == stamp, |old| old == song || old == former)
            };
            found = candidates.iter().find(|(_, old)| is_same(old));
        }
        let Some((old, record)) = found.map(|&(old, record)| (old.clone(), record.clone())) else {
            return false;
        };
        self.entries.remove(&old);
        let mark = Some(Mark::MovedFrom(legible(old.as_os_str())));
        self.change(path, |new| {
            *new = Record { stamp, absence: None, mark, pack: new.pack.take(), ..record }
        });
        true
    }
}

/// Reads a song's chart files and its tags.
async fn read_quickly(
    path: &Path,
    record: &mut Record,
    interrupt: &Interrupt,
) -> Result<(), Failure> {
    if let Some(pack) = record.pack.as_mut().filter(|pack| pack.charts.is_none()) {
        pack.charts = Some(ChartFacts::of_imported(&pack.read().await.charts));
    }
    if record.stage == Stage::Listed {
        read_tags(path, record, interrupt).await?;
        record.stage = Stage::Tagged;
    }
    Ok(())
}

/// Passes over a song whose charts give it a title.
async fn read_tags(path: &Path, record: &mut Record, interrupt: &Interrupt) -> Result<(), Failure> {
    if record.pack.as_ref().is_none_or(|pack| pack.title.is_none()) {
        let Tags { title, artist, album, position } = listen::tags(path, interrupt).await?;
        let [artist, album] = [artist, album].map(|tag| tidy_title(&tag?));
        (record.title, record.artist) = (title, artist);
        (record.album, record.position) = (album, position);
    }
    Ok(())
}
