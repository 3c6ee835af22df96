//! What the network is shown: the spectrograms without the song's volume and equalisation.
//!
//! The weights were trained on exactly these numbers, so any change here needs new weights.

use std::array::from_fn;

use super::series::{compress, larger, mean, squared_distance, window_mean};
use super::signal::{BANDS, Level, NOTES, SLOWDOWN, Signal, dot};

/// A fast frame has each band's level, and then each band's rise.
pub(super) const FAST_INPUTS: usize = 2 * BANDS;

/// A slow frame has the same for each note, and then three measures of change that ignore the key.
pub(super) const SLOW_INPUTS: usize = 2 * NOTES + 3;

/// A frame with less than this share of the song's mean magnitude is a pause.
const PAUSE_SHARE: f32 = 0.03;

/// A passage under this share of the song's mean loudness is raised to it, by 36 dB at most.
const QUIET_SHARE: f32 = 0.5;
const MOST_GAIN: f32 = 64.0;

/// The slow frames to each side over which a passage's loudness is taken: 2.5 seconds.
const PASSAGE_REACH: isize = 62;

/// What a usual magnitude is scaled to before compression. Well below 1 a level is linear.
const USUAL_MAGNITUDE: f32 = 3.0;

/// How many slow frames are compared before and after a change of harmony.
const HARMONY_FRAMES: usize = 4;

/// The lowest notes of the slow spectrogram, up to G3, are the bass line.
const BASS_NOTES: usize = 18;

/// The inputs for 40 ms of a song: four fast frames and one slow one.
pub(super) struct Step {
    pub(super) fast: [[f32; FAST_INPUTS]; SLOWDOWN],
    pub(super) slow: [f32; SLOW_INPUTS],
    /// How clearly each of the twelve pitch classes sounds. The network does not see this.
    pub(super) chroma: [f32; 12],
}

/// Every step of a song, in order.
pub(super) fn steps(signal: &Signal) -> impl Iterator<Item = Step> {
    let (bands, notes) = (signal.bands().as_chunks::<SLOWDOWN>().0, signal.notes());
    let band_gains = whitening(signal.bands());
    let passage_gains = passage_gains(bands, &band_gains);
    let note_gains = note_gains(notes);
    let mut earlier = [[0.0; BANDS]; 2];
    // The slow frames around the present one, which is in the middle.
    let mut near = [Pitches::SILENT; 2 * HARMONY_FRAMES + 1];
    (0..notes.len() + HARMONY_FRAMES).filter_map(move |ahead| {
        near.rotate_left(1);
        near[2 * HARMONY_FRAMES] = notes.get(ahead).map_or(Pitches::SILENT, |frame| {
            Pitches::new(levels(frame, &note_gains, passage_gains[ahead]))
        });
        let step = ahead.checked_sub(HARMONY_FRAMES)?;
        let fast = bands[step].each_ref().map(|frame| {
            let now = levels(frame, &band_gains, passage_gains[step]);
            let inputs = fast_inputs(&now, &earlier[0]);
            earlier = [earlier[1], now];
            inputs
        });
        Some(Step { fast, slow: slow_inputs(&near), chroma: near[HARMONY_FRAMES].classes })
    })
}

fn levels<const N: usize>(frame: &[Level; N], gains: &[f32; N], passage_gain: f32) -> [f32; N] {
    let mut levels = [0.0; N];
    for at in 0..N {
        levels[at] = compress(frame[at].magnitude() * gains[at] * passage_gain);
    }
    levels
}

fn fast_inputs(now: &[f32; BANDS], before: &[f32; BANDS]) -> [f32; FAST_INPUTS] {
    let mut padded = [0.0; BANDS + 2];
    padded[1..=BANDS].copy_from_slice(before);
    let mut inputs = [0.0; FAST_INPUTS];
    inputs[..BANDS].copy_from_slice(now);
    for band in 0..BANDS {
        // Vibrato only moves a sound to the next band, which is not much of a rise.
        let beside = 0.85 * larger(padded[band], padded[band + 2]);
        inputs[BANDS + band] = 2.0 * larger(now[band] - larger(before[band], beside), 0.0);
    }
    inputs
}

fn slow_inputs(near: &[Pitches; 2 * HARMONY_FRAMES + 1]) -> [f32; SLOW_INPUTS] {
    let (before, after) = (&near[..HARMONY_FRAMES], &near[HARMONY_FRAMES + 1..]);
    let mut inputs = [0.0; SLOW_INPUTS];
    inputs[..NOTES].copy_from_slice(&near[HARMONY_FRAMES].levels);
    for note in 0..NOTES {
        let last = larger(before[2].levels[note], before[3].levels[note]);
        inputs[NOTES + note] = 2.0 * larger(after[0].levels[note] - last, 0.0);
    }
    let classes = |frames: &[Pitches]| from_fn::<f32, 12, _>(|at| sum(frames, |f| f.classes[at]));
    let arrival = |note: usize| {
        larger(
            sum(after, |frame| frame.clarity[note]) - sum(before, |frame| frame.clarity[note]),
            0.0,
        )
    };
    inputs[2 * NOTES] = 0.25 * squared_distance(&classes(before), &classes(after)).sqrt();
    inputs[2 * NOTES + 1] = 0.25 * (0..BASS_NOTES).map(arrival).sum::<f32>();
    inputs[2 * NOTES + 2] = 0.1 * (BASS_NOTES..NOTES - 4).map(arrival).sum::<f32>();
    inputs
}

fn sum(frames: &[Pitches], value: impl Fn(&Pitches) -> f32) -> f32 {
    frames.iter().map(value).sum()
}

/// One frame of the slow spectrogram.
#[derive(Clone, Copy)]
struct Pitches {
    levels: [f32; NOTES],
    /// How far each note stands above its neighbours. The rest is drums and noise.
    clarity: [f32; NOTES - 4],
    /// The same, summed over the octaves.
    classes: [f32; 12],
}

impl Pitches {
    const SILENT: Self =
        Self { levels: [0.0; NOTES], clarity: [0.0; NOTES - 4], classes: [0.0; 12] };

    fn new(levels: [f32; NOTES]) -> Self {
        let clarity: [f32; NOTES - 4] = from_fn(|at| {
            let around = levels[at] + levels[at + 1] + levels[at + 3] + levels[at + 4];
            larger(0.8 * levels[at + 2] - 0.2 * around, 0.0)
        });
        let classes = from_fn(|class| clarity[class..].iter().step_by(12).sum());
        Self { levels, clarity, classes }
    }
}

fn total<const N: usize>(frame: &[Level; N], gains: &[f32; N]) -> f32 {
    dot(&frame.map(Level::magnitude), gains)
}

/// For each band, the gain that brings its usual magnitude to `USUAL_MAGNITUDE`.
fn whitening(frames: &[[Level; BANDS]]) -> [f32; BANDS] {
    let totals: Vec<f32> = frames.iter().map(|frame| total(frame, &[1.0; BANDS])).collect();
    let pause = PAUSE_SHARE * mean(&totals);
    let (mut sums, mut count) = ([0.0; BANDS], 0.0);
    for (frame, _) in frames.iter().zip(&totals).filter(|&(_, &total)| total >= pause) {
        sums.iter_mut().zip(frame).for_each(|(sum, level)| *sum += level.magnitude());
        count += USUAL_MAGNITUDE;
    }
    // A band that the recording leaves empty holds only noise, which must not be raised.
    let floor = 0.004 * mean(&sums) + f32::MIN_POSITIVE.sqrt();
    sums.map(|sum| count / sum.max(floor))
}

/// Notes are not whitened one by one, which would hide the key. They gain 3 dB an octave.
fn note_gains(frames: &[[Level; NOTES]]) -> [f32; NOTES] {
    let tilt = from_fn(|note| libm::exp2f(note as f32 / 24.0));
    let totals: Vec<f32> = frames.iter().map(|frame| total(frame, &tilt)).collect();
    let gain = USUAL_MAGNITUDE * NOTES as f32 / mean(&totals).max(1e-12);
    tilt.map(|tilt| tilt * gain)
}

/// For each step, the gain that lets a quiet passage be heard as a listener hears it.
fn passage_gains(steps: &[[[Level; BANDS]; SLOWDOWN]], band_gains: &[f32; BANDS]) -> Vec<f32> {
    let loudness: Vec<f32> = steps.iter().map(|step| total(&step[0], band_gains)).collect();
    let quiet = QUIET_SHARE * mean(&loudness);
    let mut gains = window_mean(&loudness, -PASSAGE_REACH, PASSAGE_REACH);
    gains.iter_mut().for_each(|near| *near = (quiet / near.max(1e-12)).clamp(1.0, MOST_GAIN));
    gains
}
