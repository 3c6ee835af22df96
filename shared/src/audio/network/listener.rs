//! The listening network: for every 10 ms, what starts there and whether it is on a beat.
//!
//! Early blocks look at attacks, 10 ms apart. Their rows are joined in fours with the pitches, and
//! the context blocks relate each 40 ms to the 5.7 seconds on either side. That is added back to
//! the early rows, and late blocks place the result. `shared/training/train_listener.py` has the
//! same layers in the same order.

use std::sync::LazyLock;

use super::dense::{Dense, rectified};
use super::stack::{Block, Stack};
use crate::audio::features::{FAST_INPUTS, SLOW_INPUTS, Step};
use crate::audio::signal::SLOWDOWN;

/// The width of a row of 10 ms, of one of 40 ms, and of what is made of the pitches.
const FAST: usize = 32;
const SLOW: usize = 64;
const PITCHES: usize = 128;

/// The last layer's width. Those past the last `Output` are unused.
const LAST: usize = 16;

/// What the network listens for. All but `Held` are moments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::audio) enum Output {
    /// Any sound starts.
    Onset,
    /// A note of the tune starts, sung or played.
    Lead,
    /// A note of the accompaniment starts.
    Chords,
    Bass,
    Kick,
    /// A snare, a clap or a tom.
    Snare,
    /// A hi-hat, a ride or light percussion.
    Hat,
    Crash,
    /// A note of the tune is still ringing.
    Held,
    Beat,
    /// A downbeat, or the third beat of four.
    HalfBar,
    Downbeat,
}

pub(in crate::audio) const OUTPUTS: usize = Output::Downbeat as usize + 1;

struct Weights {
    bands: [Dense; 2],
    early: Vec<Block>,
    pitches: Dense,
    join: Dense,
    context: Vec<Block>,
    split: Dense,
    late: Vec<Block>,
    last: Dense,
}

static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
    let file = &mut &include_bytes!("listener.bin")[..];
    let weights = Weights {
        bands: [Dense::read(file, FAST_INPUTS, 64), Dense::read(file, 64, FAST)],
        early: Block::read(file, FAST, &[1, 2]),
        pitches: Dense::read(file, SLOW_INPUTS, PITCHES),
        join: Dense::read(file, SLOWDOWN * FAST + PITCHES, SLOW),
        context: Block::read(file, SLOW, &[1, 2, 3, 5, 8, 13, 21, 34, 55]),
        split: Dense::read(file, SLOW, SLOWDOWN * FAST),
        late: Block::read(file, FAST, &[1, 2, 4]),
        last: Dense::read(file, FAST, LAST),
    };
    assert!(file.is_empty(), "the weights are for another network");
    weights
});

/// The network, part of the way through a song.
pub(in crate::audio) struct Listener {
    early: Stack<'static>,
    context: Stack<'static>,
    late: Stack<'static>,
    /// Rows that wait for the other half of their step.
    unjoined_fast: Vec<f32>,
    unjoined_pitches: Vec<f32>,
    /// Early rows that wait for their context.
    without_context: Vec<f32>,
}

impl Listener {
    pub(in crate::audio) fn new() -> Self {
        Self {
            early: Stack::new(&WEIGHTS.early),
            context: Stack::new(&WEIGHTS.context),
            late: Stack::new(&WEIGHTS.late),
            unjoined_fast: Vec::new(),
            unjoined_pitches: Vec::new(),
            without_context: Vec::new(),
        }
    }

    /// Takes the next steps, and returns the log odds of each output for the frames that they
    /// complete: all the rest, if `is_last`.
    pub(in crate::audio) fn push(&mut self, steps: &[Step], is_last: bool) -> Vec<[f32; OUTPUTS]> {
        let weights = &*WEIGHTS;
        let bands = steps.iter().map(|step| step.fast.as_flattened()).collect::<Vec<_>>().concat();
        let notes = steps.iter().map(|step| &step.slow[..]).collect::<Vec<_>>().concat();
        let fast = weights.bands[1].apply(&weights.bands[0].apply_rectified(&bands));
        let fast = self.early.push(fast, is_last);
        self.without_context.extend(&fast);
        self.unjoined_fast.extend(rectified(fast));
        self.unjoined_pitches.extend(weights.pitches.apply_rectified(&notes));

        let slow = weights.join.apply(&self.join());
        let mut fast = weights.split.apply(&self.context.push(slow, is_last));
        let early = self.without_context.drain(..fast.len());
        fast.iter_mut().zip(early).for_each(|(context, early)| *context += early);
        let last = weights.last.apply(&self.late.push(fast, is_last));
        last.as_chunks::<LAST>().0.iter().map(|row| std::array::from_fn(|at| row[at])).collect()
    }

    /// A row for each step of which both halves have come.
    fn join(&mut self) -> Vec<f32> {
        let fast = self.unjoined_fast.as_chunks::<{ SLOWDOWN * FAST }>().0;
        let pairs = fast.iter().zip(self.unjoined_pitches.as_chunks::<PITCHES>().0);
        let halves: Vec<&[f32]> = pairs.flat_map(|(fast, pitches)| [&fast[..], pitches]).collect();
        let (rows, steps) = (halves.concat(), halves.len() / 2);
        self.unjoined_fast.drain(..steps * SLOWDOWN * FAST);
        self.unjoined_pitches.drain(..steps * PITCHES);
        rows
    }
}
