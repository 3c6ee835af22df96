//! Finds how much later our decoder sounds a song than its chart expects.
//!
//! Games' decoders start an MP3 at different samples, and mappers make up for their own game's delay.
//! No constant suits every file, so the notes are laid over the sounds that analysis found.

use serde::{Deserialize, Serialize};

use super::{ChartFormat, ImportedChart};
use crate::Millis;
use crate::audio::{Analysis, Onset};

/// The largest offset that is looked for, to either side. The largest seen is 46 ms.
const MOST_OFFSET: i32 = 80;
/// A sound counts for a time that is within this many milliseconds of it, and the more the nearer.
const REACH: i32 = 12;
/// The best offset is believed if it matches this many times as well as offsets do on average.
const CLEAR_MATCH: i64 = 2;
/// How far the beats may move the offset that the notes gave.
const MOST_REFINEMENT: i32 = 8;
/// A note this near a quarter of a beat is on it.
const ON_GRID: Millis = Millis(2);

/// How far a chart from another game was moved, so that it can be moved back for that game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alignment {
    format: ChartFormat,
    offset_ms: i8,
}

impl Alignment {
    pub fn of(chart: &ImportedChart, analysis: &Analysis) -> Self {
        Self { format: chart.format, offset_ms: offset(chart, analysis).0 as i8 }
    }

    /// What was added, if the chart is going back to the game that it came from. Quaver reads osu!'s files.
    pub(crate) fn offset_for(self, format: ChartFormat) -> Millis {
        let is_same = (self.format == ChartFormat::StepMania) == (format == ChartFormat::StepMania);
        Millis(if is_same { self.offset_ms.into() } else { 0 })
    }
}

/// What to add to the chart's times. It is zero if the notes clearly match the song at no offset.
///
/// It follows from this chart and the song alone, so everyone gets the same one, whichever other
/// charts of the song they have.
pub fn offset(chart: &ImportedChart, analysis: &Analysis) -> Millis {
    if let Some(stated) = chart.stated_offset {
        return stated;
    }
    let mut times: Vec<Millis> = chart.notes.iter().map(|note| note.time).collect();
    times.dedup();
    let by_notes = matches(&times, &analysis.onsets);
    let (rough, best) = best_between(&by_notes, -MOST_OFFSET, MOST_OFFSET);
    if best * by_notes.len() as i64 <= CLEAR_MATCH * by_notes.iter().sum::<i64>() {
        return Millis::ZERO;
    }
    // A song's charts share their beats, so those give them all the same last millisecond.
    let quarters = quarter_beats(chart, analysis.duration);
    let is_on_grid = |time: &&Millis| {
        let next = quarters.get(quarters.partition_point(|&quarter| quarter < **time - ON_GRID));
        next.is_some_and(|&quarter| quarter <= **time + ON_GRID)
    };
    if 2 * times.iter().filter(is_on_grid).count() < times.len() {
        return Millis(rough);
    }
    let by_beats = matches(&quarters, &analysis.onsets);
    Millis(best_between(&by_beats, rough - MOST_REFINEMENT, rough + MOST_REFINEMENT).0)
}

fn quarter_beats(chart: &ImportedChart, end: Millis) -> Vec<Millis> {
    let beats: Vec<Millis> = chart.beats(end).map(|beat| beat.time).collect();
    let quarters = |pair: &[Millis]| {
        let (start, length) = (pair[0], (pair[1] - pair[0]).0);
        (0..4).map(move |quarter| start + Millis((length * quarter + 2) / 4))
    };
    beats.windows(2).flat_map(quarters).collect()
}

/// How well the times meet the sounds at each offset, from the earliest to the latest.
fn matches(times: &[Millis], onsets: &[Onset]) -> Vec<i64> {
    let (mut totals, widest) = (vec![0; 2 * MOST_OFFSET as usize + 1], Millis(MOST_OFFSET + REACH));
    for &time in times {
        let near = &onsets[onsets.partition_point(|onset| onset.time < time - widest)..];
        for onset in near.iter().take_while(|onset| onset.time <= time + widest) {
            let late = (onset.time - time).0;
            for offset in (late - REACH).max(-MOST_OFFSET)..=(late + REACH).min(MOST_OFFSET) {
                let nearness = i64::from(REACH - (late - offset).abs());
                totals[(offset + MOST_OFFSET) as usize] += nearness * i64::from(onset.strength);
            }
        }
    }
    totals
}

/// The best offset and its match. Of equals it is the smallest.
fn best_between(matches: &[i64], least: i32, most: i32) -> (i32, i64) {
    let offsets = (-MOST_OFFSET..).zip(matches.iter().copied());
    let allowed = offsets.filter(|(offset, _)| (least..=most).contains(offset));
    allowed.max_by_key(|&(offset, total)| (total, -offset.abs())).unwrap_or_default()
}
