//! An imported chart's beats, kept as stretches of one tempo.

use serde::{Deserialize, Serialize};

use super::ImportedChart;
use super::chart::LONGEST_MS;
use crate::Millis;
use crate::audio::Beat;

const NANOS_PER_MILLI: f64 = 1e6;
/// A tempo above 1,000 beats a minute is a trick that moves the notes, and has no beats to hear.
const SHORTEST_BEAT_MS: f64 = 60.0;

/// Evenly spaced beats. Times are in nanoseconds, so that an hour of them does not drift.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct BeatRun {
    first: i64,
    length: i64,
    until: i64,
    first_in_bar: u8,
    bar: u8,
}

/// A change of tempo, in milliseconds.
#[derive(Clone, Copy)]
pub(super) struct Tempo {
    pub(super) start: f64,
    /// How many beats after a downbeat it starts.
    pub(super) start_beat: f64,
    /// Zero while the chart stands still.
    pub(super) beat_length: f64,
    pub(super) beats_in_bar: u32,
}

/// Each tempo lasts until the next starts. One that starts before an earlier one has no beats.
pub(super) fn runs(tempos: &[Tempo]) -> Vec<BeatRun> {
    let ends = tempos.iter().skip(1).map(|next| next.start).chain([LONGEST_MS]);
    let (mut runs, mut reached) = (Vec::new(), -LONGEST_MS);
    for (tempo, end) in tempos.iter().zip(ends) {
        let beat = tempo.start_beat.ceil();
        let first = tempo.start + (beat - tempo.start_beat) * tempo.beat_length;
        // A beat that falls on the next change, to within rounding, belongs to that.
        let until = end.min(LONGEST_MS) - 1.0;
        let has_beats = (SHORTEST_BEAT_MS..=LONGEST_MS).contains(&tempo.beat_length);
        if has_beats && (reached..until).contains(&first) {
            let [first, length, end] =
                [first, tempo.beat_length, until].map(|ms| (ms * NANOS_PER_MILLI).round() as i64);
            let bar = tempo.beats_in_bar.clamp(1, u8::MAX.into()) as u8;
            let first_in_bar = (beat as i64).rem_euclid(bar.into()) as u8;
            runs.push(BeatRun { first, length, until: end, first_in_bar, bar });
            reached = until;
        }
    }
    runs
}

impl ImportedChart {
    /// The beats of its file's tempos up to `end`, in time order and on the file's own clock.
    pub fn beats(&self, end: Millis) -> impl Iterator<Item = Beat> {
        let beats = self.beats.iter().flat_map(|run| {
            let times = (0..).map(|index| (index, run.first + index * run.length));
            times.take_while(|&(_, time)| time < run.until).map(|(index, time)| Beat {
                time: Millis((time as f64 / NANOS_PER_MILLI).round() as i32),
                in_bar: ((i64::from(run.first_in_bar) + index) % i64::from(run.bar)) as u8,
            })
        });
        let mut last = Millis::MIN;
        let rising = beats.filter(move |beat| std::mem::replace(&mut last, beat.time) < beat.time);
        rising.take_while(move |beat| beat.time <= end)
    }
}
