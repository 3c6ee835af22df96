//! Decides which multiple of a regular pulse is the beat, and where in its period the beat falls.
//!
//! The network hears a few seconds at a time, and in some passages takes the wrong half of the
//! beat. Adding up its output over a whole stretch outvotes those.

use crate::audio::series::{best, interpolate, window_mean};
use crate::audio::signal::FRAMES_PER_MINUTE;

/// Ticks from one pulse to the next: divisible into halves, thirds and their halves.
const PER_PULSE: usize = 48;

/// Ticks in a beat, for beats from half the pulse to three of it.
const PERIODS: [usize; 8] = [24, 32, 36, 48, 64, 72, 96, 144];

const SLOWEST_BPM: f32 = 55.0;
const FASTEST_BPM: f32 = 300.0;

/// What charters call a song's tempo centres here. An octave away, a tempo must fit this much better.
const USUAL_BPM: f32 = 140.0;
const OCTAVE_COST: f32 = 0.15;

/// What it costs to move the beat within its period, as after a bar of 7/8, in beats that the
/// network is sure of.
const MOVE_COST: f32 = 35.0;

/// Frames to each side within which the network's output counts for a beat, and what it adds up to
/// there for a certain one.
const REACH: isize = 2;
const WHOLE_MASS: f32 = 3.6;

/// The share of a beat's confidence that is kept in silence, and the confidence that any sound gives.
const IN_SILENCE: f32 = 0.15;
const ON_ANY_SOUND: f32 = 0.15;

/// The confidence that there is a beat, from 0 to about 1, within a few frames of each frame.
///
/// The network may take bare clicks for off-beats, so its beats count for most where it hears a sound.
pub(super) fn belief(beats: &[f32], onsets: &[f32]) -> Vec<f32> {
    let near = |output: &[f32]| {
        let scale = (2 * REACH + 1) as f32 / WHOLE_MASS;
        window_mean(output, -REACH, REACH).into_iter().map(move |mean| scale * mean)
    };
    let belief = |(beat, onset): (f32, f32)| {
        beat * (IN_SILENCE + 2.0 * onset).min(1.0) + ON_ANY_SOUND * onset
    };
    near(beats).zip(near(onsets)).map(belief).collect()
}

/// Runs of evenly counted beats, one after another.
pub(super) fn choose(belief: &[f32], pulse: &[f64]) -> Vec<Vec<f64>> {
    let between = |pair: &[f64]| {
        let (start, step) = (pair[0], (pair[1] - pair[0]) / PER_PULSE as f64);
        (0..PER_PULSE).map(move |tick| start + step * tick as f64)
    };
    let times: Vec<f64> = pulse.windows(2).flat_map(between).collect();
    let [first, .., last] = times[..] else { return Vec::new() };
    let ticks: Vec<f32> = times.iter().map(|&time| interpolate(belief, time)).collect();
    let frames_per_tick = (last - first) as f32 / (times.len() - 1) as f32;
    let believed = ticks.iter().sum::<f32>() * frames_per_tick / (2 * REACH + 1) as f32;

    let bpm = |period: usize| FRAMES_PER_MINUTE as f32 / (frames_per_tick * period as f32);
    let periods =
        PERIODS.into_iter().filter(|&period| (SLOWEST_BPM..=FASTEST_BPM).contains(&bpm(period)));
    let readings = periods.map(|period| (period, phases(&ticks, period)));
    // As an F-measure: the confidence at these beats, against their number and the total confidence.
    let reading = best(readings, |(period, (met, phases))| {
        let octaves = libm::log2f(bpm(*period) / USUAL_BPM);
        met / (phases.len() as f32 + believed) * (1.0 - OCTAVE_COST * octaves * octaves)
    });
    let Some((period, (_, phases))) = reading else { return Vec::new() };
    let counted: Vec<(usize, usize)> = phases.into_iter().enumerate().collect();
    let run = |run: &[(usize, usize)]| {
        run.iter().filter_map(|(beat, phase)| times.get(beat * period + phase).copied()).collect()
    };
    counted.chunk_by(|one, next| one.1 == next.1).map(run).collect()
}

/// The tick in each period with the most confidence and few changes of phase, and that total
/// (Viterbi's algorithm).
fn phases(ticks: &[f32], period: usize) -> (f32, Vec<usize>) {
    let mut totals = vec![0.0; period];
    // For each period, the best phase before it, and which phases were best reached by moving.
    let mut moves: Vec<(usize, Vec<bool>)> = Vec::new();
    for cycle in ticks.chunks(period) {
        let leader = best(0..period, |&phase| totals[phase]).unwrap_or(0);
        let after_move = totals[leader] - MOVE_COST;
        moves.push((leader, totals.iter().map(|&total| total < after_move).collect()));
        for (phase, total) in totals.iter_mut().enumerate() {
            *total = total.max(after_move) + cycle.get(phase).unwrap_or(&0.0);
        }
    }
    let mut phase = best(0..period, |&phase| totals[phase]).unwrap_or(0);
    let (met, mut phases) = (totals[phase], vec![0; moves.len()]);
    for (slot, (leader, moved)) in phases.iter_mut().zip(&moves).rev() {
        *slot = phase;
        phase = if moved[phase] { *leader } else { phase };
    }
    (met, phases)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first beat of each run, for beats 40 frames apart that `is_late` moves by half.
    fn starts(is_late: impl Fn(usize) -> bool) -> Vec<f64> {
        let mut output = vec![0.0; 8100];
        for beat in 0..200 {
            let frame = 10 + 40 * beat + 20 * usize::from(is_late(beat));
            output[frame - 2..=frame + 2].copy_from_slice(&[0.3, 0.7, 1.0, 0.7, 0.3]);
        }
        let pulse: Vec<f64> = (0..=200).map(|beat| f64::from(40 * beat)).collect();
        choose(&belief(&output, &output), &pulse).iter().map(|run| run[0].round()).collect()
    }

    #[test]
    fn a_few_bars_on_the_wrong_half_are_outvoted() {
        assert_eq!(starts(|beat| (80..96).contains(&beat)), [10.0]);
    }

    #[test]
    fn a_beat_that_moves_for_good_is_followed() {
        assert_eq!(starts(|beat| beat >= 120), [10.0, 4830.0]);
    }
}
