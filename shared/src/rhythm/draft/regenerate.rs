//! Charts one passage of a draft again.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::edit::Plan;
use super::notes::{Occupied, without};
use super::{Draft, EditError, TempoMap};
use crate::audio::Analysis;
use crate::rhythm::chart::MAX_BEATS;
use crate::rhythm::{Generator, Lane, Note};
use crate::rng::Rng;
use crate::{Difficulty, LaneCount, Millis, Seed};

/// How a passage is to differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Regeneration {
    /// As in the sparsest generated chart that has more notes there.
    Denser,
    Sparser,
    /// The same rhythm, on lanes that the seed picks.
    OtherLanes(Seed),
}

pub(super) fn plan(
    how: Regeneration,
    draft: &Draft,
    span: RangeInclusive<Millis>,
    analysis: &Analysis,
) -> Result<Plan, EditError> {
    let within = |notes: &[Note]| -> Vec<Note> {
        notes.iter().copied().filter(|note| span.contains(&note.time)).collect()
    };
    let removed = within(draft.notes());
    let around = Occupied::by(without(draft.notes(), &removed));
    let generator = Generator::new(draft.song, &on_own_beats(draft, analysis));
    let generated = |seed| {
        let (generator, within) = (&generator, &within);
        Difficulty::ALL.into_iter().filter_map(move |difficulty| {
            let chart = generator.chart(draft.lanes.nearest_generated(), difficulty, seed).ok()?;
            Some(around_middle_lane(within(chart.notes()), draft.lanes))
        })
    };
    let fitted = |notes: Vec<Note>| fit(notes, &around, draft.lanes);
    let added = match how {
        Regeneration::Denser => {
            let denser = generated(Seed(0)).map(fitted).filter(|it| it.len() > removed.len());
            denser.min_by_key(Vec::len).ok_or(EditError::NothingDenser)?
        }
        Regeneration::Sparser => {
            let is_sparser = |notes: &Vec<Note>| (1..removed.len()).contains(&notes.len());
            let sparser = generated(Seed(0)).map(fitted).filter(is_sparser);
            sparser.max_by_key(Vec::len).ok_or(EditError::NothingSparser)?
        }
        // The generator has lanes only for its own rhythms. A person's rhythm keeps its patterns.
        Regeneration::OtherLanes(seed) => {
            let is_other =
                |notes: &Vec<Note>| rhythm(notes) == rhythm(&removed) && *notes != removed;
            let other = generated(seed).find(is_other);
            fitted(other.unwrap_or_else(|| shuffled(&removed, draft.lanes, seed)))
        }
    };
    Ok(Plan { removed, added, ..Plan::default() })
}

/// The analysis, with the draft's beats if they have been corrected.
fn on_own_beats<'a>(draft: &Draft, analysis: &'a Analysis) -> Cow<'a, Analysis> {
    if *draft.tempos() == TempoMap::of_beats(&analysis.beats) {
        return Cow::Borrowed(analysis);
    }
    let beats = draft.tempos.beats(Millis::ZERO..=analysis.duration).take(MAX_BEATS).collect();
    let milli_bpm = draft.tempos.prevailing(analysis.duration).milli_bpm();
    Cow::Owned(Analysis { beats, milli_bpm, ..analysis.clone() })
}

fn rhythm(notes: &[Note]) -> Vec<(Millis, Millis)> {
    let mut rhythm: Vec<_> = notes.iter().map(|note| (note.time, note.hold)).collect();
    rhythm.sort_unstable();
    rhythm
}

/// Five and seven lanes get the notes of four and six, with the middle lane left free.
fn around_middle_lane(mut notes: Vec<Note>, lanes: LaneCount) -> Vec<Note> {
    for note in notes.iter_mut().filter(|note| note.lane.index() >= lanes.get() / 2) {
        note.lane = Lane::ALL[note.lane.index() + lanes.get() % 2];
    }
    notes
}

/// Reorders each hand's lanes and may swap the hands, which keeps jacks and the hands' turns.
fn shuffled(notes: &[Note], lanes: LaneCount, seed: Seed) -> Vec<Note> {
    let (mut rng, mut order) = (Rng::new(seed, "editor lanes"), Vec::from_iter(lanes.iter()));
    let hand = lanes.get() / 2;
    for first in [0, lanes.get() - hand] {
        for last in 1..hand {
            order.swap(first + last, first + rng.below(last as u32 + 1) as usize);
        }
    }
    if order.is_sorted() || rng.chance(500) {
        order.reverse();
    }
    notes.iter().map(|note| Note { lane: order[note.lane.index()], ..*note }).collect()
}

/// Keeps new notes out of the way of those around the passage. A note that is in the way takes
/// the nearest free lane; a hold that has none becomes a tap, and a tap is left out.
fn fit(notes: Vec<Note>, around: &Occupied, lanes: LaneCount) -> Vec<Note> {
    let (blocked, mut fitted): (Vec<_>, Vec<_>) = notes.iter().partition(|it| around.blocks(it));
    for note in blocked {
        let taken = Occupied::by(&fitted);
        let mut nearest: Vec<Lane> = lanes.iter().collect();
        nearest.sort_by_key(|lane| lane.index().abs_diff(note.lane.index()));
        let holds = [note.hold, Millis::ZERO].into_iter();
        let mut options =
            holds.flat_map(|hold| nearest.iter().map(move |&lane| Note { lane, hold, ..note }));
        if let Some(free) = options.find(|it| !around.blocks(it) && !taken.blocks(it)) {
            fitted.insert(fitted.partition_point(|other: &Note| other.time < free.time), free);
        }
    }
    fitted
}
