//! The commands that change a draft, and what each asks for.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::{Draft, InvalidTempo, Regeneration, Snap, Tempo, TempoMap, regenerate};
use crate::Millis;
use crate::audio::Analysis;
use crate::protocol::limits::CHART_NOTES;
use crate::rhythm::{Lane, Note};
use crate::run::Credit;

/// A change to a draft. Notes that arrive take the place of any that they overlap.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    Place(Note),
    Remove(Note),
    /// Removes the selection.
    Delete,
    /// Moves the selection by as many beats as lie between two times, and to the right by `lanes`.
    Move {
        from: Millis,
        to: Millis,
        lanes: i32,
    },
    /// Moves the selection's ends in the same way, which turns taps into holds and back.
    Stretch {
        from: Millis,
        to: Millis,
    },
    /// Swaps the selection's left and right.
    Mirror,
    /// Moves the selection's starts and ends to the nearest places.
    Snap(Snap),
    Paste {
        clip: Clip,
        at: Millis,
    },
    /// Replaces the notes that start within a span of time.
    Regenerate(Regeneration, RangeInclusive<Millis>),
    /// Moves every note and every tempo later by this much. No note goes before the song's start.
    Offset(Millis),
    /// Replaces the tempos. The notes stay where they are.
    Tempos(Vec<Tempo>),
    Rename(Credit),
}

/// Why an edit was not made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    #[error("select some notes first")]
    NothingSelected,
    #[error("that would put a note outside the song")]
    OutsideSong,
    #[error("that would put a note outside the lanes")]
    OutsideLanes,
    #[error("a chart has at most {CHART_NOTES} notes")]
    TooManyNotes,
    #[error(transparent)]
    Tempo(#[from] InvalidTempo),
    #[error("the generator has nothing denser for this passage")]
    NothingDenser,
    #[error("the generator has nothing sparser for this passage")]
    NothingSparser,
}

/// Copied notes. They are measured in beats, so they keep their rhythm at another tempo.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Clip {
    /// Each note's start and end as positions after the first, and its lane.
    notes: Arc<[(i64, i64, Lane)]>,
}

impl Clip {
    pub(super) fn of(notes: &[Note], tempos: &TempoMap) -> Self {
        let first = notes.first().map_or(0, |note| tempos.position(note.time));
        let after = |time| tempos.position(time) - first;
        Self { notes: notes.iter().map(|it| (after(it.time), after(it.end()), it.lane)).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.notes.is_empty()
    }
}

/// What an edit asks for, before the notes that it adds are checked and fitted in.
#[derive(Default)]
pub(super) struct Plan {
    pub(super) removed: Vec<Note>,
    pub(super) added: Vec<Note>,
    pub(super) tempos: Option<TempoMap>,
    pub(super) credit: Option<Credit>,
}

impl Edit {
    /// Whether it puts notes on the grid, where they should join any chord that is there.
    pub(super) fn uses_grid(&self) -> bool {
        match self {
            Self::Move { from, to, .. } => from != to,
            _ => matches!(self, Self::Place(_) | Self::Paste { .. } | Self::Snap(_)),
        }
    }

    pub(super) fn plan(
        self,
        draft: &Draft,
        selection: &[Note],
        analysis: &Analysis,
    ) -> Result<Plan, EditError> {
        let tempos = draft.tempos();
        let selected = || match selection {
            [] => Err(EditError::NothingSelected),
            _ => Ok(selection),
        };
        let each = |change: &dyn Fn(&Note) -> Result<Note, EditError>| {
            let added = selected()?.iter().map(change).collect::<Result<_, _>>()?;
            Ok(Plan { removed: selection.into(), added, ..Plan::default() })
        };
        let shift = |from, to| {
            let by = tempos.position(to) - tempos.position(from);
            move |time| if from == to { time } else { tempos.time(tempos.position(time) + by) }
        };
        match self {
            Self::Place(note) => Ok(Plan { added: vec![note], ..Plan::default() }),
            Self::Remove(note) => {
                let removed = draft.notes().iter().copied().filter(|&own| own == note).collect();
                Ok(Plan { removed, ..Plan::default() })
            }
            Self::Delete => Ok(Plan { removed: selected()?.into(), ..Plan::default() }),
            Self::Move { from, to, lanes } => {
                let moved = shift(from, to);
                each(&|note| {
                    let lane = note.lane.index().checked_add_signed(lanes as isize);
                    let lane = lane.and_then(|lane| Lane::ALL.get(lane));
                    Ok(retimed(note, *lane.ok_or(EditError::OutsideLanes)?, moved))
                })
            }
            Self::Stretch { from, to } => {
                let moved = shift(from, to);
                each(&|note| Ok(between(note.time, moved(note.end()), note.lane)))
            }
            Self::Mirror => each(&|it| Ok(Note { lane: it.lane.mirrored(draft.lanes), ..*it })),
            Self::Snap(snap) => each(&|note| {
                Ok(retimed(note, note.lane, |time| snap.nearest(time, tempos, &analysis.onsets)))
            }),
            Self::Paste { clip, at } => {
                let first = tempos.position(at);
                let time = |after| tempos.time(first + after);
                let pasted = |&(start, end, lane)| between(time(start), time(end), lane);
                Ok(Plan { added: clip.notes.iter().map(pasted).collect(), ..Plan::default() })
            }
            Self::Regenerate(how, span) => regenerate::plan(how, draft, span, analysis),
            Self::Offset(by) => {
                let later = |time: Millis| (time + by).max(Millis::ZERO);
                let added = draft.notes().iter().map(|it| Note {
                    time: later(it.time),
                    lane: it.lane,
                    hold: later(it.end()) - later(it.time),
                });
                let moved = tempos.tempos().iter().map(|it| Tempo { start: it.start + by, ..*it });
                let tempos = Some(moved.collect::<Vec<_>>().try_into()?);
                Ok(Plan {
                    removed: draft.notes().into(),
                    added: added.collect(),
                    tempos,
                    credit: None,
                })
            }
            Self::Tempos(tempos) => {
                Ok(Plan { tempos: Some(tempos.try_into()?), ..Plan::default() })
            }
            Self::Rename(credit) => Ok(Plan { credit: Some(credit), ..Plan::default() }),
        }
    }
}

fn retimed(note: &Note, lane: Lane, new_time: impl Fn(Millis) -> Millis) -> Note {
    let time = new_time(note.time);
    between(time, if note.is_hold() { new_time(note.end()) } else { time }, lane)
}

/// A hold, or a tap if it would end no later than rounding accounts for.
fn between(time: Millis, end: Millis, lane: Lane) -> Note {
    Note { time, lane, hold: if end - time > Millis(2) { end - time } else { Millis::ZERO } }
}
