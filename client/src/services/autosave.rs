//! Saves what the player is working on as it changes, whichever screen is up.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Context;
use pulsegrid_shared::{FileHash, Millis};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::document::{self, Document};
use super::saver::Saver;
use crate::platform::{self, Moment, Storage};

/// Writes start at least this far apart, so a kill loses this long and the time of one write.
const INTERVAL: Millis = Millis(1000);

/// Gives a document's bytes. `None` stands for a document that is to be removed.
type Content = Option<Arc<dyn Fn() -> anyhow::Result<Vec<u8>> + Send + Sync>>;
/// Each document's content, and the number of the change that gave it that.
type Changes = BTreeMap<String, (u64, Content)>;

/// Documents that are written in the background, each whole or not at all.
pub(crate) struct Autosave {
    files: Files,
    unsaved: Changes,
    changes: u64,
    saver: Saver<Option<Changes>>,
    next_write: Option<Moment>,
}

/// The stored documents, and what this copy of the game last saw in each.
#[derive(Clone)]
struct Files {
    storage: Storage,
    seen: Arc<Mutex<BTreeMap<String, FileHash>>>,
}

/// The documents of a folder by their names, and why any others there could not be read.
pub(crate) type Listing<T> = (Vec<(String, T)>, Vec<String>);

/// A name for another document in a folder.
pub(crate) fn new_name(folder: &str) -> String {
    format!("{folder}/{:08x}{:08x}.json", platform::random(), platform::random())
}

impl Autosave {
    pub(crate) fn new(storage: Storage) -> Self {
        let (seen, unsaved, changes, saver, next_write) = Default::default();
        Self { files: Files { storage, seen }, unsaved, changes, saver, next_write }
    }

    pub(crate) fn keep(
        &mut self,
        name: &str,
        content: impl Document + Serialize + Send + Sync + 'static,
    ) {
        self.change(name, Some(Arc::new(move || document::encode(&content))));
    }

    pub(crate) fn remove(&mut self, name: &str) {
        self.change(name, None);
    }

    fn change(&mut self, name: &str, content: Content) {
        self.changes += 1;
        self.unsaved.insert(name.into(), (self.changes, content));
    }

    /// Gives work that reads a folder's documents as they are now, saved or not.
    pub(crate) fn list<T: Document + DeserializeOwned>(
        &self,
        folder: String,
    ) -> impl FnOnce() -> Listing<T> + Send + use<T> {
        let (files, mut unsaved) = (self.files.clone(), self.unsaved.clone());
        unsaved.retain(|name, _| name.starts_with(&format!("{folder}/")));
        move || {
            let stored =
                files.storage.list(&folder).into_iter().filter(|it| !unsaved.contains_key(it));
            let stored = stored.filter_map(|name| Some((files.read(&name).transpose()?, name)));
            let kept =
                unsaved.iter().filter_map(|(name, (_, it))| Some((it.as_ref()?(), name.clone())));
            let (mut found, mut troubles) = (Vec::new(), Vec::new());
            for (bytes, name) in stored.chain(kept) {
                match bytes.and_then(|bytes| document::decode(&bytes)) {
                    Ok(content) => found.push((name, content)),
                    Err(error) => troubles.push(format!("cannot read {name}: {error:#}")),
                }
            }
            found.sort_by(|one, other| one.0.cmp(&other.0));
            (found, troubles)
        }
    }

    /// Lets the next write start at once.
    pub(crate) fn hurry(&mut self) {
        self.next_write = None;
        self.saver.hurry();
    }

    pub(crate) fn is_saved(&self, name: &str) -> bool {
        !self.unsaved.contains_key(name)
    }

    pub(crate) fn has_failed(&self) -> bool {
        self.saver.failure().is_some()
    }

    pub(crate) fn is_saving(&self) -> bool {
        self.saver.is_busy(!self.unsaved.is_empty())
    }

    /// Called once a frame. Gives the cause when writes begin to fail.
    pub(crate) fn update(&mut self, now: Moment) -> Option<String> {
        for (name, (change, _)) in self.saver.poll(now).flatten().into_iter().flatten() {
            tracing::info!("saved {name}");
            self.unsaved.retain(|other, newest| *other != name || newest.0 != change);
        }
        let is_due = self.next_write.is_none_or(|at| now >= at) && self.saver.can_start(now);
        if is_due && !self.unsaved.is_empty() {
            let files = self.files.clone();
            self.next_write = Some(now + INTERVAL);
            self.saver.write(self.unsaved.clone(), move |changes| {
                // One that fails does not hold back the others.
                let results = changes.iter().map(|(name, (_, content))| files.write(name, content));
                results.fold(Ok(()), Result::and)
            });
        }
        self.saver.take_new_failure()
    }
}

impl Files {
    fn seen(&self) -> MutexGuard<'_, BTreeMap<String, FileHash>> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn read(&self, name: &str) -> anyhow::Result<Option<Vec<u8>>> {
        let mut seen = self.seen();
        let bytes = self.storage.read(name)?;
        seen.extend(bytes.as_ref().map(|bytes| (name.into(), FileHash::of_bytes(bytes))));
        Ok(bytes)
    }

    /// What another copy of the game has written there meanwhile is kept under a new name.
    fn write(&self, name: &str, content: &Content) -> anyhow::Result<()> {
        let (storage, folder) = (&self.storage, name.rsplit_once('/').map_or("", |parts| parts.0));
        let write = || {
            let (lock, mut seen) = (storage.lock("autosave")?, self.seen());
            storage.sweep(folder, &lock);
            let stored = storage.read(name)?;
            if let Some(other) =
                stored.as_ref().filter(|it| seen.get(name) != Some(&FileHash::of_bytes(it)))
            {
                storage.write(&new_name(folder), other)?;
                seen.insert(name.into(), FileHash::of_bytes(other));
            }
            match content {
                Some(encode) => {
                    let bytes = encode()?;
                    storage.write(name, &bytes)?;
                    seen.insert(name.into(), FileHash::of_bytes(&bytes));
                }
                None if stored.is_some() => storage.remove(name)?,
                None => {}
            }
            anyhow::Ok(())
        };
        write().with_context(|| format!("cannot save {}", storage.path(name).display()))
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    const NAME: &str = "work/one.json";

    #[derive(Serialize, Deserialize)]
    struct Work {
        /// When it was last changed, in milliseconds.
        at: i32,
    }

    impl Document for Work {
        const NAME: &str = "work";
    }

    fn open(folder: &tempfile::TempDir) -> Autosave {
        Autosave::new(Storage::new(Some(folder.path().into())).unwrap())
    }

    fn listed(autosave: &Autosave) -> Vec<i32> {
        let (found, troubles) = autosave.list::<Work>("work".into())();
        assert_eq!(troubles, [""; 0]);
        let mut times: Vec<_> = found.into_iter().map(|(_, work)| work.at).collect();
        times.sort_unstable();
        times
    }

    /// Runs a frame at this time, and waits for any write that it starts.
    fn frame(autosave: &mut Autosave, time: i32) -> Option<String> {
        let mut trouble = autosave.update(Moment(0) + Millis(time));
        while autosave.saver.is_busy(false) {
            std::thread::yield_now();
            trouble = trouble.or(autosave.update(Moment(0) + Millis(time)));
        }
        trouble
    }

    #[test]
    fn a_kill_after_any_frame_loses_at_most_the_last_second() {
        for seed in 0..8 {
            let (folder, mut random) =
                (tempfile::tempdir().unwrap(), fastrand::Rng::with_seed(seed));
            let (mut autosave, mut changes, busy) = (open(&folder), Vec::new(), random.u8(1..=100));
            for time in (0..8000).step_by(50) {
                if random.u8(..100) < busy {
                    autosave.keep(NAME, Work { at: time });
                    changes.push(time);
                }
                assert_eq!(frame(&mut autosave, time), None);
                let kept = listed(&open(&folder)).pop();
                let first_lost = changes.iter().find(|&&change| Some(change) > kept);
                assert!(first_lost.is_none_or(|lost| time - lost < INTERVAL.0), "{seed} at {time}");
                assert_eq!(listed(&autosave).last(), changes.last());
            }
        }
    }

    #[test]
    fn two_copies_of_the_game_that_change_one_document_keep_both_versions() {
        let folder = tempfile::tempdir().unwrap();
        let [mut one, mut other] = [open(&folder), open(&folder)];
        one.keep(NAME, Work { at: 1 });
        frame(&mut one, 0);
        assert_eq!(listed(&other), [1]);
        for (autosave, at) in [(&mut other, 2), (&mut one, 3)] {
            autosave.keep(NAME, Work { at });
            frame(autosave, 5000);
        }
        assert_eq!(listed(&open(&folder)), [2, 3]);
        one.remove(NAME);
        frame(&mut one, 10_000);
        assert_eq!(listed(&open(&folder)), [2]);
    }

    #[test]
    fn a_write_that_fails_is_reported_and_made_later() {
        let folder = tempfile::tempdir().unwrap();
        let mut autosave = open(&folder);
        std::fs::write(folder.path().join("work"), "in the way").unwrap();
        autosave.keep(NAME, Work { at: 7 });
        assert!(frame(&mut autosave, 0).unwrap().starts_with("cannot save"));
        assert!(autosave.has_failed() && listed(&autosave) == [7]);
        std::fs::remove_file(folder.path().join("work")).unwrap();
        frame(&mut autosave, 6000);
        assert!(autosave.is_saved(NAME) && listed(&open(&folder)) == [7]);
    }
}
