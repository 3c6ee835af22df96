//! Every entry, a line each, in numbered pages that only grow.
//!
//! A page is replaced whole under a lock, so a kill leaves it as it was or as it should be, and no
//! writer drops another's line. The totals of the full pages are cached, so that neither start-up
//! nor saving reads more than a page or two.

use anyhow::Context;
use serde::{Deserialize, Serialize};

use super::{Career, JournalEntry};
use crate::platform::Storage;
use crate::services::document::{self, Document};

/// About 50 KiB: quick to write again for each entry, and 50,000 runs are a few hundred files.
pub(crate) const PAGE_ENTRIES: usize = 128;

const FOLDER: &str = "journal";
const TOTALS: &str = "journal/totals.json";

/// What the pages before `pages` add up to.
#[derive(Default, Serialize, Deserialize)]
struct Totals {
    pages: u32,
    career: Career,
}

impl Document for Totals {
    const NAME: &str = "journal totals";
}

impl Document for JournalEntry {
    const NAME: &str = "journal line";
}

/// One reader's place in the journal. Damage that it comes across is added to `troubles`.
#[derive(Clone, Debug)]
pub(crate) struct Journal {
    storage: Storage,
    page: u32,
    /// How many lines of that page have been read.
    lines: usize,
}

impl Journal {
    /// Gives the career so far, and a journal that goes on from there.
    pub(crate) fn open(
        storage: &Storage,
        troubles: &mut Vec<String>,
    ) -> anyhow::Result<(Self, Career)> {
        let lock = storage.lock(FOLDER).with_context(|| cannot_save(storage, FOLDER))?;
        storage.sweep(FOLDER, &lock);
        let Totals { pages, mut career } = settle(storage, troubles)?;
        let mut journal = Self { storage: storage.clone(), page: pages, lines: 0 };
        journal.catch_up(&mut |entry| career.add(&entry), troubles)?;
        Ok((journal, career))
    }

    /// Adds `entry` for good. What others have added meanwhile goes to `found`.
    pub(crate) fn append(
        &mut self,
        entry: &JournalEntry,
        mut found: impl FnMut(JournalEntry),
        troubles: &mut Vec<String>,
    ) -> anyhow::Result<()> {
        let _lock =
            self.storage.lock(FOLDER).with_context(|| cannot_save(&self.storage, FOLDER))?;
        let mut bytes = self.catch_up(&mut found, troubles)?;
        if bytes.last().is_some_and(|&last| last != b'\n') {
            bytes.push(b'\n');
        }
        bytes.extend(document::encode(entry)?);
        bytes.push(b'\n');
        let name = page_name(self.page);
        self.storage.write(&name, &bytes).with_context(|| cannot_save(&self.storage, &name))?;
        self.lines += 1;
        // The entry is safe by now, so failing here must not have it written again.
        if self.lines == PAGE_ENTRIES
            && let Err(error) = settle(&self.storage, troubles)
        {
            troubles.push(format!("{error:#}"));
        }
        Ok(())
    }

    /// The number of the newest page. They count from 0.
    pub(crate) fn last_page(storage: &Storage) -> Option<u32> {
        page_numbers(storage).pop()
    }

    /// The entries of one page, oldest first.
    pub(crate) fn read_page(
        storage: &Storage,
        page: u32,
        troubles: &mut Vec<String>,
    ) -> anyhow::Result<Vec<JournalEntry>> {
        Ok(entries(&page_bytes(storage, page)?, page, 0, troubles).collect())
    }

    /// Reads on to the first page that has room, and gives its bytes.
    fn catch_up(
        &mut self,
        found: &mut impl FnMut(JournalEntry),
        troubles: &mut Vec<String>,
    ) -> anyhow::Result<Vec<u8>> {
        loop {
            let bytes = page_bytes(&self.storage, self.page)?;
            entries(&bytes, self.page, self.lines, troubles).for_each(&mut *found);
            self.lines = lines(&bytes).count();
            if self.lines < PAGE_ENTRIES {
                return Ok(bytes);
            }
            (self.page, self.lines) = (self.page + 1, 0);
        }
    }
}

/// Brings the cached totals up to the newest page, or past it if it is full. The lock is held.
fn settle(storage: &Storage, troubles: &mut Vec<String>) -> anyhow::Result<Totals> {
    let mut totals: Totals =
        document::load_or_set_aside(storage, TOTALS, troubles)?.unwrap_or_default();
    let (cached, pages) = (totals.pages, page_numbers(storage));
    for &page in pages.iter().filter(|&&page| page >= cached) {
        let bytes = page_bytes(storage, page)?;
        totals.pages = page;
        if Some(&page) != pages.last() || lines(&bytes).count() >= PAGE_ENTRIES {
            entries(&bytes, page, 0, troubles).for_each(|entry| totals.career.add(&entry));
            totals.pages += 1;
        }
    }
    if totals.pages != cached
        && let Err(error) = document::save(storage, TOTALS, &totals)
    {
        troubles.push(format!("{error:#}"));
    }
    Ok(totals)
}

fn page_name(page: u32) -> String {
    format!("{FOLDER}/{page:06}.jsonl")
}

fn page_numbers(storage: &Storage) -> Vec<u32> {
    let number = |name: &String| {
        let digits = name.strip_suffix(".jsonl")?.rsplit('/').next()?;
        digits.parse().ok().filter(|_| digits.len() == 6)
    };
    let mut pages: Vec<u32> = storage.list(FOLDER).iter().filter_map(number).collect();
    pages.sort_unstable();
    pages
}

fn page_bytes(storage: &Storage, page: u32) -> anyhow::Result<Vec<u8>> {
    let name = page_name(page);
    let bytes = storage.read(&name);
    Ok(bytes
        .with_context(|| format!("cannot read {}", storage.path(&name).display()))?
        .unwrap_or_default())
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

/// The entries after the first `skipped` lines. Of the lines that are none, the first is reported.
fn entries(
    bytes: &[u8],
    page: u32,
    skipped: usize,
    troubles: &mut Vec<String>,
) -> impl Iterator<Item = JournalEntry> {
    let mut reported = false;
    lines(bytes).zip(1..).skip(skipped).filter_map(move |(line, number)| {
        let report = |error: &anyhow::Error| {
            if !std::mem::replace(&mut reported, true) {
                let name = page_name(page);
                troubles
                    .push(format!("line {number} of {name} is kept, but cannot be read: {error}"));
            }
        };
        document::decode(line).inspect_err(report).ok()
    })
}

fn cannot_save(storage: &Storage, name: &str) -> String {
    format!("cannot save {}", storage.path(name).display())
}
