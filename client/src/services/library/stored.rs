//! The library's two files: the player's choices, which must never be lost, and the index, which a
//! scan can make again.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::ensure;
use pulsegrid_shared::audio::ANALYSIS_VERSION;
use serde::{Deserialize, Serialize};

use super::text::StoredPath;
use super::{LibraryEntry, MAX_FILES, Order, Origin, Record, Stage};
use crate::platform::Storage;
use crate::services::document::{self, Document};

pub(super) const CHOICES: &str = "library/choices.json";
pub(super) const INDEX: &str = "library/index.json";

/// What the player has added to the library, and removed from it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "StoredChoices", into = "StoredChoices")]
pub(crate) struct Choices {
    /// The files and folders that the player added.
    pub(crate) added: BTreeSet<PathBuf>,
    /// Songs inside those folders that the player took out.
    pub(crate) hidden: BTreeSet<PathBuf>,
    pub(crate) order: Order,
}

#[derive(Serialize, Deserialize)]
struct StoredChoices {
    added: Vec<StoredPath>,
    hidden: Vec<StoredPath>,
    order: Order,
}

impl From<Choices> for StoredChoices {
    fn from(Choices { added, hidden, order }: Choices) -> Self {
        let [added, hidden] = [added, hidden].map(|set| set.into_iter().map(Into::into).collect());
        Self { added, hidden, order }
    }
}

impl From<StoredChoices> for Choices {
    fn from(StoredChoices { added, hidden, order }: StoredChoices) -> Self {
        let [added, hidden] = [added, hidden].map(|set| set.into_iter().map(Into::into).collect());
        Self { added, hidden, order }
    }
}

impl Document for Choices {
    const NAME: &str = "library";
}

impl Choices {
    pub(super) fn load(storage: &Storage) -> anyhow::Result<Self> {
        document::load_or_default(storage, CHOICES)
    }

    /// Changes what is on the disk now, so that another copy of the game loses nothing by it.
    pub(super) fn change(
        storage: &Storage,
        change: impl FnOnce(&mut Self),
    ) -> anyhow::Result<Self> {
        let _lock = storage.lock("library")?;
        let before = Self::load(storage)?;
        let mut choices = before.clone();
        change(&mut choices);
        ensure!(
            choices.added.len() <= MAX_FILES,
            "the library takes at most {MAX_FILES} separate files and folders"
        );
        if choices != before {
            document::save(storage, CHOICES, &choices)?;
        }
        Ok(choices)
    }

    pub(super) fn includes(&self, path: &Path) -> bool {
        !self.hidden.contains(path) && path.ancestors().any(|place| self.added.contains(place))
    }

    pub(super) fn add(&mut self, path: PathBuf) {
        self.hidden.retain(|hidden| !hidden.starts_with(&path));
        self.added.insert(path);
    }

    /// Takes out something that was added, or one song of a folder that was.
    pub(super) fn remove(&mut self, path: PathBuf) {
        self.added.remove(&path);
        self.hidden.insert(path);
        let Self { added, hidden, .. } = self;
        hidden.retain(|path| path.ancestors().any(|place| added.contains(place)));
    }
}

#[derive(Serialize, Deserialize)]
struct Index<Known> {
    analysis_version: u16,
    files: Vec<(StoredPath, Known)>,
}

impl<Known> Document for Index<Known> {
    const NAME: &str = "library index";
}

/// An index that cannot be read costs only a new scan.
pub(super) fn load_index(storage: &Storage) -> Vec<LibraryEntry> {
    let index = document::load::<Index<Record>>(storage, INDEX)
        .inspect_err(|error| tracing::warn!("the library is scanned afresh: {error:#}"));
    let Ok(Some(Index { analysis_version, files })) = index else { return Vec::new() };
    let entry = |(path, mut record): (StoredPath, Record)| {
        if analysis_version != ANALYSIS_VERSION {
            match record.stage {
                Stage::Heard(_) => record.outdated = true,
                _ => record.stage = Stage::Listed,
            }
        }
        record.former = record.former.or(record.song);
        record.outdated |= matches!(&record.stage, Stage::Heard(facts) if !facts.has_charts());
        LibraryEntry::new(Origin::File(path.into()), record)
    };
    files.into_iter().take(MAX_FILES).map(entry).collect()
}

pub(super) fn save_index<'a>(
    storage: &Storage,
    entries: impl Iterator<Item = &'a LibraryEntry>,
) -> anyhow::Result<()> {
    let files = entries.filter_map(|entry| Some((entry.path()?.to_owned().into(), &entry.record)));
    let index = Index { analysis_version: ANALYSIS_VERSION, files: files.collect() };
    let lock = storage.lock("library")?;
    storage.sweep("library", &lock);
    document::save(storage, INDEX, &index)
}
