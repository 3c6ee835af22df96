//! A library for screenshots and tests.

use std::sync::Arc;

use super::{Choices, Contents, Library, LibraryEntry};

/// The album and these files, with no disk behind them.
pub(crate) fn library_of(
    files: impl IntoIterator<Item = LibraryEntry>,
    choices: Choices,
) -> Library {
    let mut library = Library::new(None, Arc::default());
    let entries = LibraryEntry::album().chain(files.into_iter().map(Arc::new)).collect();
    library.contents = Arc::new(Contents::new(entries, choices));
    library
}
