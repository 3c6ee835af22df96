//! What the editor remembers of a chart until the game closes: its undo history, and the view.

use std::cell::RefCell;

use pulsegrid_shared::Millis;
use pulsegrid_shared::rhythm::draft::{Editor, Snap};

use super::EditorScreen;

/// Those of the charts that were left longest ago are forgotten.
const MOST_VISITS: usize = 16;

struct Visit {
    name: String,
    editor: Editor,
    view: (Millis, Snap, f32),
}

thread_local!(static VISITS: RefCell<Vec<Visit>> = RefCell::default());

impl EditorScreen {
    /// For a screen that is closing.
    pub(super) fn keep_visit(&mut self) {
        let without_history = Editor::new(self.draft().clone());
        let editor = std::mem::replace(&mut self.editor, without_history);
        let visit =
            Visit { name: self.name.clone(), editor, view: (self.cursor, self.snap, self.zoom) };
        VISITS.with_borrow_mut(|visits| {
            visits.extend(self.is_stored.then_some(visit));
            visits.drain(..visits.len().saturating_sub(MOST_VISITS));
        });
    }

    /// A history is of no use if another copy of the game has changed the chart meanwhile.
    pub(super) fn with_last_visit(mut self) -> Self {
        let visit = VISITS
            .with_borrow_mut(|visits| visits.extract_if(.., |it| it.name == self.name).last());
        if let Some(visit) = visit.filter(|visit| visit.editor.draft() == self.draft()) {
            (self.editor, (self.cursor, self.snap, self.zoom)) = (visit.editor, visit.view);
            self.shown.0 = self.cursor.0.into();
        }
        self
    }
}
