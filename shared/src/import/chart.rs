//! One imported chart, and the mending of a mapper's slips in it.

use serde::{Deserialize, Serialize};

use super::ChartFormat;
use super::beats::BeatRun;
use crate::protocol::limits::{CHART_NOTES, CREDIT_CHARS};
use crate::protocol::tidy_title;
use crate::run::Credit;
use crate::{LaneCount, Millis};

/// No song is longer, so a time further than this from its start is a fault of the file.
pub(crate) const LONGEST_MS: f64 = 3_600_000.0;
/// A note this soon before its song's start is moved to the start.
const BEFORE_SONG: Millis = Millis(100);
/// A chart may go on for this long after its song.
pub const AFTER_SONG: Millis = Millis(5000);
/// A hold that runs into the next note of its lane ends this long before that note.
const ROOM_AFTER_HOLD: Millis = Millis(60);

/// A tap or a hold, at the time that its file gives. That may be before the song starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ImportedNote {
    #[serde(rename = "time_ms")]
    pub time: Millis,
    pub lane: u8,
    #[serde(rename = "hold_ms")]
    pub hold: Millis,
}

/// What a file's chart has that ours cannot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeftOut {
    pub mines: u32,
    pub key_sounds: bool,
    pub scroll_effects: bool,
}

/// A person's chart, not yet aligned with its song.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ImportedChart {
    pub credit: Credit,
    pub lanes: LaneCount,
    /// At least one, ordered by time and then lane, with no overlap within a lane.
    pub notes: Vec<ImportedNote>,
    pub left_out: LeftOut,
    /// How many slips were mended.
    pub mended: u32,
    pub(super) beats: Vec<BeatRun>,
    pub(super) format: ChartFormat,
    /// Our own exports say what aligns them.
    pub(super) stated_offset: Option<Millis>,
}

/// A chart that cannot be played here.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Skipped {
    pub name: String,
    pub reason: String,
}

/// A chart as a format's reader gathers it.
pub(super) struct Draft {
    credit: Credit,
    notes: Vec<ImportedNote>,
    pub(super) left_out: LeftOut,
    pub(super) mended: u32,
    pub(super) beats: Vec<BeatRun>,
}

impl Draft {
    pub(super) fn new(name: &str, author: &str) -> Self {
        let fitted = |text: &str| {
            let short: String = tidy_title(text)?.chars().take(CREDIT_CHARS).collect();
            Some(short.trim_end().to_owned())
        };
        let name = fitted(name).unwrap_or_else(|| "Unnamed".into());
        let credit = Credit::new(&name, &fitted(author).unwrap_or_default());
        let (notes, left_out, mended, beats) = Default::default();
        Self { credit: credit.expect("both are tidy and short"), notes, left_out, mended, beats }
    }

    /// Times are in milliseconds. A note whose `end` is not after its `start` is a tap.
    pub(super) fn add(&mut self, lane: usize, start: f64, end: f64) {
        let is_in_range = |time: f64| time.abs() <= LONGEST_MS;
        match u8::try_from(lane) {
            Ok(lane) if is_in_range(start) && is_in_range(end) => {
                let [time, end] = [start, end].map(|time| Millis(time.round() as i32));
                self.notes.push(ImportedNote { time, lane, hold: (end - time).max(Millis::ZERO) });
            }
            _ => self.mended += 1,
        }
    }

    pub(super) fn skip(&self, reason: impl Into<String>) -> Skipped {
        Skipped { name: self.credit.name().into(), reason: reason.into() }
    }

    pub(super) fn finish(mut self, lanes: usize) -> Result<ImportedChart, Skipped> {
        let count = u8::try_from(lanes).ok().and_then(|lanes| LaneCount::try_from(lanes).ok());
        let Some(count) = count else {
            let plural = if lanes == 1 { "" } else { "s" };
            return Err(self.skip(format!("it has {lanes} lane{plural}, and a chart has 4 to 8")));
        };
        let mended = self.mended + mend(&mut self.notes, count);
        match self.notes.len() {
            0 => return Err(self.skip("it has no notes")),
            1..=CHART_NOTES => {}
            _ => return Err(self.skip(format!("it has more than {CHART_NOTES} notes"))),
        }
        let Self { credit, notes, left_out, beats, .. } = self;
        Ok(ImportedChart {
            credit,
            lanes: count,
            notes,
            left_out,
            mended,
            beats,
            format: ChartFormat::Osu,
            stated_offset: None,
        })
    }
}

impl ImportedChart {
    /// Its notes, `offset` later, without those that lie outside a song of this length.
    pub fn notes_within(&self, offset: Millis, length: Millis) -> Vec<ImportedNote> {
        let last = length + AFTER_SONG;
        let is_inside = |note: &&ImportedNote| {
            (Millis::ZERO - BEFORE_SONG..=last).contains(&(note.time + offset))
        };
        let moved = |note: &ImportedNote| {
            let [time, end] = [note.time, note.time + note.hold]
                .map(|at| (at + offset).clamp(Millis::ZERO, last));
            ImportedNote { time, hold: end - time, ..*note }
        };
        let mut notes = self.notes.iter().filter(is_inside).map(moved).collect();
        mend(&mut notes, self.lanes);
        notes
    }

    /// How many slips it has, if only this many of its notes lie within its song.
    pub fn slips_with(&self, notes: usize) -> u32 {
        self.mended + (self.notes.len() - notes) as u32
    }
}

/// Orders the notes and makes them playable. Gives how many were changed or dropped for that.
fn mend(notes: &mut Vec<ImportedNote>, lanes: LaneCount) -> u32 {
    let before = notes.len();
    notes.retain(|note| usize::from(note.lane) < lanes.get());
    // Of two notes in one place, the longer stays.
    notes.sort_by_key(|note| (note.time, note.lane, std::cmp::Reverse(note.hold)));
    notes.dedup_by_key(|note| (note.time, note.lane));
    let mut mended = (before - notes.len()) as u32;
    let mut next_in_lane = vec![Millis::MAX; lanes.get()];
    for note in notes.iter_mut().rev() {
        let next = std::mem::replace(&mut next_in_lane[usize::from(note.lane)], note.time);
        let overrun = note.time + note.hold - next;
        if overrun >= Millis::ZERO {
            // A hold that only touches the next note is meant to be that long.
            let room = if overrun == Millis::ZERO { Millis(1) } else { ROOM_AFTER_HOLD };
            note.hold = (next - room - note.time).max(Millis::ZERO);
            mended += 1;
        }
    }
    mended
}
