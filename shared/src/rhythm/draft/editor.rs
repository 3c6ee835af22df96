//! A draft with its selection and its history.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::edit::Plan;
use super::notes::{self, Occupied};
use super::{Clip, Draft, Edit, EditError, TempoMap};
use crate::Millis;
use crate::audio::Analysis;
use crate::import::AFTER_SONG;
use crate::protocol::limits::CHART_NOTES;
use crate::rhythm::Note;
use crate::run::Credit;

/// Makes edits to a draft, and takes any number of them back.
///
/// ```
/// use pulsegrid_shared::compose::compose;
/// use pulsegrid_shared::rhythm::draft::{Draft, Edit, Editor};
/// use pulsegrid_shared::rhythm::{Lane, Note};
/// use pulsegrid_shared::run::Credit;
/// use pulsegrid_shared::{ComposedId, LaneCount, Millis, Seed, SongId};
///
/// let id = ComposedId::full(Seed(1));
/// let (analysis, credit) = (compose(id)?.analysis(), Credit::new("Mine", "Ann")?);
/// let draft = Draft::empty(SongId::Composed(id), &analysis, LaneCount::FOUR, credit);
/// let mut editor = Editor::new(draft);
/// let tap = Note { time: Millis(500), lane: Lane::ALL[0], hold: Millis::ZERO };
/// editor.apply(Edit::Place(tap), &analysis)?;
/// editor.apply(Edit::Mirror, &analysis)?;
/// assert_eq!(editor.draft().notes()[0].lane, Lane::ALL[3]);
/// editor.undo();
/// assert_eq!(editor.draft().notes(), [tap]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Editor {
    draft: Draft,
    /// Some of the draft's notes, in its order.
    selection: Vec<Note>,
    /// What undoes each edit, with the latest last.
    undo: Vec<Change>,
    redo: Vec<Change>,
    last_changed: Option<RangeInclusive<Millis>>,
}

/// An exact difference between two drafts. It holds only the notes that differ.
struct Change {
    removed: Vec<Note>,
    added: Vec<Note>,
    tempos: Arc<TempoMap>,
    credit: Credit,
    selection: Vec<Note>,
}

impl Editor {
    pub fn new(draft: Draft) -> Self {
        Self {
            draft,
            selection: Vec::new(),
            undo: Vec::new(),
            redo: Vec::new(),
            last_changed: None,
        }
    }

    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    pub fn selection(&self) -> &[Note] {
        &self.selection
    }

    pub fn is_selected(&self, note: &Note) -> bool {
        contains(&self.selection, note)
    }

    /// Selects just the notes that are `wanted`. That is told whether a note is selected now.
    pub fn select(&mut self, wanted: impl Fn(&Note, bool) -> bool) {
        let mut before = self.selection.iter().peekable();
        let notes = self.draft.notes().iter();
        let notes = notes.filter(|note| wanted(note, before.next_if_eq(note).is_some()));
        self.selection = notes.copied().collect();
    }

    pub fn copy(&self) -> Clip {
        Clip::of(&self.selection, self.draft.tempos())
    }

    /// Makes an edit and selects the notes that it put down. After an error nothing has changed.
    /// Says whether the draft differs now.
    pub fn apply(&mut self, edit: Edit, analysis: &Analysis) -> Result<bool, EditError> {
        let (is_offset, uses_grid) = (matches!(edit, Edit::Offset(_)), edit.uses_grid());
        let mut plan = edit.plan(&self.draft, &self.selection, analysis)?;
        if uses_grid {
            let staying: Vec<Note> =
                notes::without(self.draft.notes(), &plan.removed).copied().collect();
            plan.added.iter_mut().for_each(|note| notes::join_chord(note, &staying));
        }
        let mut change = self.fit(plan, analysis)?;
        if is_offset {
            change.selection.clear();
        }
        let Change { removed, added, tempos, credit, .. } = &change;
        if removed == added && *tempos == self.draft.tempos && *credit == self.draft.credit {
            return Ok(false);
        }
        let undo = self.make(change);
        self.undo.push(undo);
        self.redo.clear();
        Ok(true)
    }

    fn fit(&self, plan: Plan, analysis: &Analysis) -> Result<Change, EditError> {
        let (Plan { removed, mut added, tempos, credit }, draft) = (plan, &self.draft);
        let song = Millis::ZERO..=analysis.duration + AFTER_SONG;
        for note in &added {
            if !draft.lanes.contains(note.lane) {
                return Err(EditError::OutsideLanes);
            }
            if note.hold < Millis::ZERO || !song.contains(&note.time) || note.end() > *song.end() {
                return Err(EditError::OutsideSong);
            }
        }
        notes::tidy(&mut added);
        let occupied = Occupied::by(&added);
        let covered = notes::without(draft.notes(), &removed).filter(|note| occupied.blocks(note));
        let removed = notes::merged(covered, &removed);
        if draft.notes.len() - removed.len() + added.len() > CHART_NOTES {
            return Err(EditError::TooManyNotes);
        }
        let selection = match added.is_empty() {
            true => self.selection.iter().filter(|it| !contains(&removed, it)).copied().collect(),
            false => added.clone(),
        };
        let tempos = tempos.map_or_else(|| Arc::clone(&draft.tempos), Arc::new);
        let credit = credit.unwrap_or_else(|| draft.credit.clone());
        Ok(Change { removed, added, tempos, credit, selection })
    }

    /// Gives the change that takes this one back.
    fn make(&mut self, Change { removed, added, tempos, credit, selection }: Change) -> Change {
        let ends = [&removed, &added].into_iter().flat_map(|notes| [notes.first(), notes.last()]);
        let times = ends.flatten().map(|note| note.time);
        self.last_changed = times.clone().min().zip(times.max()).map(|(first, last)| first..=last);
        let draft = &mut self.draft;
        draft.notes = notes::merged(notes::without(&draft.notes, &removed), &added).into();
        Change {
            removed: added,
            added: removed,
            tempos: std::mem::replace(&mut draft.tempos, tempos),
            credit: std::mem::replace(&mut draft.credit, credit),
            selection: std::mem::replace(&mut self.selection, selection),
        }
    }

    /// From the first to the last note that the latest edit, undo or redo changed.
    pub fn last_changed(&self) -> Option<RangeInclusive<Millis>> {
        self.last_changed.clone()
    }

    pub fn can_undo(&self) -> bool {
        !self.undo.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.redo.is_empty()
    }

    /// Takes back the last edit, with the selection that it had. Says whether there was one.
    pub fn undo(&mut self) -> bool {
        let redo = self.undo.pop().map(|change| self.make(change));
        redo.map(|change| self.redo.push(change)).is_some()
    }

    pub fn redo(&mut self) -> bool {
        let undo = self.redo.pop().map(|change| self.make(change));
        undo.map(|change| self.undo.push(change)).is_some()
    }
}

fn contains(notes: &[Note], note: &Note) -> bool {
    notes.binary_search_by_key(&notes::order(note), notes::order).is_ok()
}
