//! The runs of the journal, newest first, read a few pages at a time as the player scrolls.

use super::runs::Runs;
use crate::platform::Storage;
use crate::platform::task::{self, Task};
use crate::screens::Context;
use crate::services::profile::{Event, Journal, Record};

/// More is read once the selection is this near the end, and at least this many are read at once.
const READ_AHEAD: usize = 60;

/// What one read gives.
struct Batch {
    rows: Vec<Record>,
    /// How many pages, from the first, are still unread.
    unread: u32,
    troubles: Vec<String>,
}

/// The runs that have been read so far.
#[derive(Default)]
pub(super) struct History {
    pub(super) runs: Runs,
    /// The career's count of runs when reading began. Another count means starting again.
    known_runs: Option<u64>,
    unread: u32,
    reading: Option<Task<Batch>>,
}

impl History {
    pub(super) fn update(&mut self, context: &mut Context) {
        if let Some(batch) = self.reading.as_mut().and_then(Task::poll) {
            (self.reading, self.unread) = (None, batch.unread);
            self.runs.rows.extend(batch.rows);
            if !batch.troubles.is_empty() {
                context.notify(&batch.troubles.join("; "));
            }
        }
        let (profile, storage) = (&context.profile, context.storage.clone());
        let count = Some(profile.career().modes.runs());
        let is_near_end = self.runs.selected + READ_AHEAD >= self.runs.rows.len();
        let unread = if count != self.known_runs && !profile.is_saving() {
            self.known_runs = count;
            self.runs = Runs::default();
            None
        } else if self.reading.is_none() && self.unread > 0 && is_near_end {
            Some(self.unread)
        } else {
            return;
        };
        self.reading = Some(Task::spawn(task::blocking(move || read(&storage, unread))));
    }
}

/// Reads backwards from the last of `unread` pages, or from the newest.
fn read(storage: &Storage, unread: Option<u32>) -> Batch {
    let unread = unread.unwrap_or_else(|| Journal::last_page(storage).map_or(0, |last| last + 1));
    let mut batch = Batch { rows: Vec::new(), unread, troubles: Vec::new() };
    while batch.unread > 0 && batch.rows.len() < READ_AHEAD {
        batch.unread -= 1;
        match Journal::read_page(storage, batch.unread, &mut batch.troubles) {
            Ok(entries) => batch.rows.extend(entries.into_iter().rev().filter_map(|entry| {
                let Event::Run(run) = entry.event else { return None };
                Some(Record { at: entry.at, full_combo: run.is_full_combo(), run: *run })
            })),
            Err(error) => batch.troubles.push(format!("{error:#}")),
        }
    }
    batch
}
