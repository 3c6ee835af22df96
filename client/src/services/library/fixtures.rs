//! A library for screenshots and tests.

use std::sync::Arc;

use super::{Choices, Contents, Library, LibraryEntry, Lists, ListsChange};

/// The album and these files, with no disk behind them.
pub(crate) fn library_of(
    files: impl IntoIterator<Item = LibraryEntry>,
    choices: Choices,
) -> Library {
    let mut library = Library::new(None, Arc::default());
    let entries = LibraryEntry::built_in().chain(files.into_iter().map(Arc::new)).collect();
    library.contents = Arc::new(Contents::new(entries, choices));
    library
}

/// Gives a library with no disk the lists that these changes make.
pub(crate) fn set_lists(library: &mut Library, changes: impl IntoIterator<Item = ListsChange>) {
    let mut lists = Lists::default();
    changes.into_iter().for_each(|change| lists.apply(change).expect("the lists are short"));
    let Contents { entries, choices, .. } = &*library.contents;
    let contents = Contents::new(entries.clone(), choices.clone());
    library.contents = Arc::new(Contents { lists: lists.into(), ..contents });
}
