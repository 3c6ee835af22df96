//! The record of what the player has done, and the totals that follow from it. It draws nothing.

mod career;
mod entry;
mod grade;
mod journal;
mod modes;

pub(crate) use career::{Best, Career, Record};
pub(crate) use entry::{Event, JournalEntry, Kind, ProgressEvent, Run};
pub(crate) use grade::Grade;
pub(crate) use journal::Journal;
#[cfg(test)]
pub(crate) use journal::PAGE_ENTRIES;
pub(crate) use modes::ModeProgress;
