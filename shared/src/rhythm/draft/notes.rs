//! Lists of notes that are ordered by time and then lane.

use crate::Millis;
use crate::rhythm::{Lane, Note};

/// A new note takes the place of one that is this near it in its lane, since nobody means both.
const CLEARANCE: Millis = Millis(2);

pub(super) fn order(note: &Note) -> (Millis, Lane) {
    (note.time, note.lane)
}

/// Orders notes, drops those that start where another does, and ends each hold before the next note.
pub(super) fn tidy(notes: &mut Vec<Note>) {
    notes.sort_by_key(order);
    notes.dedup_by_key(|note| order(note));
    let mut next_in_lane = [Millis::MAX; Lane::COUNT];
    for note in notes.iter_mut().rev() {
        let next = std::mem::replace(&mut next_in_lane[note.lane.index()], note.time);
        note.hold = note.hold.min(next - note.time - Millis(1));
    }
}

/// Gives a note the start of one of `others` that is only a millisecond or two away.
pub(super) fn join_chord(note: &mut Note, others: &[Note]) {
    let near = others.get(others.partition_point(|other| other.time < note.time - CLEARANCE));
    if let Some(near) = near.filter(|near| near.time <= note.time + CLEARANCE) {
        let hold = if note.is_hold() { (note.end() - near.time).max(Millis(1)) } else { note.hold };
        (note.time, note.hold) = (near.time, hold);
    }
}

/// `notes` without `removed`, which are among them.
pub(super) fn without<'a>(
    notes: &'a [Note],
    removed: &'a [Note],
) -> impl Iterator<Item = &'a Note> {
    let mut removed = removed.iter().peekable();
    notes.iter().filter(move |note| removed.next_if_eq(note).is_none())
}

/// Two ordered lists as one.
pub(super) fn merged<'a>(notes: impl Iterator<Item = &'a Note>, added: &[Note]) -> Vec<Note> {
    let mut all = Vec::with_capacity(notes.size_hint().1.unwrap_or(0) + added.len());
    let mut added = added.iter().peekable();
    for note in notes {
        while let Some(earlier) = added.next_if(|next| order(next) < order(note)) {
            all.push(*earlier);
        }
        all.push(*note);
    }
    all.extend(added);
    all
}

/// Tells which notes some others are in the way of.
pub(super) struct Occupied([Vec<(Millis, Millis)>; Lane::COUNT]);

impl Occupied {
    pub(super) fn by<'a>(notes: impl IntoIterator<Item = &'a Note>) -> Self {
        let mut lanes: [Vec<_>; Lane::COUNT] = Default::default();
        for note in notes {
            lanes[note.lane.index()].push((note.time - CLEARANCE, note.end() + CLEARANCE));
        }
        Self(lanes)
    }

    pub(super) fn blocks(&self, note: &Note) -> bool {
        let spans = &self.0[note.lane.index()];
        let first = spans.get(spans.partition_point(|&(_, end)| end < note.time));
        first.is_some_and(|&(start, _)| start <= note.end())
    }
}
