//! What a server wants to know of a run, from one pass of the judge.

use std::fmt;

use super::{Course, Judge, Move, MoveError, Outcome, Play};
use crate::Millis;

/// With fewer independent successes than this, two honest runs can be the same by chance.
const MOVES_TO_FINGERPRINT: usize = 8;
/// A person can be this lucky for a few notes or edges, but not for so many.
const SAMPLES_TO_JUDGE_EVENNESS: usize = 50;
/// Any half of a person's samples spans more than this. It is the span of errors whose
/// standard deviation is 3.7 ms. It is a judgment, not a measurement, so a flag only asks for a look.
const LEAST_HUMAN_SPREAD: Millis = Millis(5);

/// What a run earned, and how its moves were made.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Examination {
    pub outcome: Outcome,
    /// In the order that they were made.
    pub successes: Vec<Success>,
    /// A hash of the moves that earned something. A copy shares it even if it is shifted in time or
    /// padded with idle moves. `None` for a run too short to be told from another.
    pub fingerprint: Option<[u8; 16]>,
    /// Set if the timing is too even for a person.
    pub too_even: Option<Evenness>,
    /// Whether the moves came faster than a hand can make them.
    pub is_inhuman: bool,
}

/// A move that earned something: a hit, or an edge of a pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Success {
    pub at: Millis,
    /// Names the note or the edge, alike in every run of the course.
    pub target: u32,
    /// Successes with the same value are made in one motion, as the notes of a chord are.
    pub chord: u32,
    /// A hit's error, or the time since the last connection.
    pub timing: Millis,
}

impl Success {
    /// How many of these have timings of their own. One hand's fingers land together, so a chord of
    /// any size counts as two at most on average.
    pub(crate) fn independent(successes: impl Iterator<Item = Self>) -> usize {
        let mut chords: Vec<_> = successes.map(|success| success.chord).collect();
        let count = chords.len();
        chords.sort();
        chords.dedup();
        count.min(2 * chords.len())
    }
}

/// How alike a run's timing errors, or in a puzzle the gaps between its connections, were.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Evenness {
    samples: usize,
    /// The span of the closest half, which slips made on purpose do not widen.
    spread: Millis,
}

impl fmt::Display for Evenness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "half of {} timings lie within {} ms", self.samples, self.spread.0)
    }
}

impl Play {
    /// Judges the moves from the start, as [`Play::verify`] does, and notes how they were made.
    pub fn examine(&self, course: &Course) -> Result<Examination, MoveError> {
        let mut judge = Judge::new(course, self.rate);
        let mut earners: Vec<Move> = Vec::with_capacity(self.moves.len() / 2);
        let mut successes = Vec::with_capacity(self.moves.len() / 2);
        for &next in &self.moves {
            let stage = judge.checkpoints().len() as u8;
            judge.apply(next, |judgment| {
                let previous = earners.last().map(|last| last.at);
                if let Some(success) = judgment.success(next.at, stage, previous) {
                    successes.push(success);
                    earners.push(next);
                }
            })?;
        }
        let sample = |success: &Success| judge.state().evenness_sample(success.timing);
        let timings = successes.iter().filter_map(sample).collect();
        let is_distinctive =
            Success::independent(successes.iter().copied()) >= MOVES_TO_FINGERPRINT;
        Ok(Examination {
            outcome: judge.finish(|_| {}),
            successes,
            fingerprint: is_distinctive.then(|| fingerprint(&earners)).flatten(),
            too_even: evenness(timings).filter(|found| found.spread < LEAST_HUMAN_SPREAD),
            is_inhuman: judge.state().is_inhuman(),
        })
    }
}

fn fingerprint(earners: &[Move]) -> Option<[u8; 16]> {
    let first = earners.first()?.at;
    let mut bytes = Vec::with_capacity(6 * earners.len());
    for next in earners {
        bytes.extend((next.at - first).0.to_le_bytes());
        bytes.extend(next.action_bytes());
    }
    blake3::hash(&bytes).as_bytes().first_chunk().copied()
}

fn evenness(mut timings: Vec<Millis>) -> Option<Evenness> {
    let samples = timings.len();
    if samples < SAMPLES_TO_JUDGE_EVENNESS {
        return None;
    }
    timings.sort_unstable();
    let spread = timings.windows(samples / 2 + 1).map(|half| half[samples / 2] - half[0]).min()?;
    Some(Evenness { samples, spread })
}
