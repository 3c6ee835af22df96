//! Plays a track at another speed and its own pitch, with each attack on time.
//!
//! The track is read at its own speed, in grains of a few hundredths of a second. Between grains the
//! reading jumps to catch up, to the place that looks most like the one it leaves (WSOLA). That alone
//! would move attacks by 10 ms, and drop or double some. So the grain that holds an attack is placed
//! by the clock, and no other grain reaches it.

use super::Track;

/// All in seconds. A grain fades into the next over this long.
const FADE: f64 = 0.008;
const GRAIN: f64 = 0.024;
/// How far to either side a grain may start for a better match: half a wave of a low bass note.
const SEARCH: f64 = 0.011;
/// The same for a grain that holds an attack.
const SEARCH_AT_ATTACK: f64 = 0.0006;
/// An attack's grain is alone from this long before it, which allows for an error in its time.
const BEFORE_ATTACK: f64 = 0.003;
const AFTER_ATTACK: f64 = 0.016;

/// Places are compared by so many samples, taken at every so many frames.
const COMPARED: usize = 192;
const STRIDE: usize = 3;
/// Enough for the whole search, at the highest rate that a track keeps.
const MOST_CANDIDATES: usize = 704;

/// Where to read a track. Lengths are in the track's frames.
#[derive(Clone, Copy)]
pub(super) struct Stretch {
    speed: f64,
    /// How far ahead of the song's time the last grain is read, and the present one.
    leads: [f64; 2],
    /// How much of the present grain has been played, and its length.
    played: f64,
    length: f64,
}

impl Stretch {
    pub(super) fn new(speed: f64) -> Self {
        Self { speed, leads: [0.0; 2], played: 0.0, length: 0.0 }
    }

    /// The two places to read for the frame at `position` in the song, each with its share of it.
    /// `step` is how many of the track's frames pass in one of the device's, at the track's own speed.
    pub(super) fn next(&mut self, track: &Track, position: f64, step: f64) -> [(f64, f32); 2] {
        if self.played >= self.length {
            self.start_grain(track, position);
        }
        let faded = (self.played / (FADE * track.rate())).min(1.0) as f32;
        let share = faded * faded * (3.0 - 2.0 * faded);
        let places = [(position + self.leads[0], 1.0 - share), (position + self.leads[1], share)];
        self.leads = self.leads.map(|lead| lead + (1.0 - self.speed) * step);
        self.played += step;
        places
    }

    fn start_grain(&mut self, track: &Track, position: f64) {
        let [fade, grain, search, close_search, before, after] =
            [FADE, GRAIN, SEARCH, SEARCH_AT_ATTACK, BEFORE_ATTACK, AFTER_ATTACK]
                .map(|seconds| seconds * track.rate());
        // An attack that comes before this grain has faded in is too late to place.
        let (last_attack, attack) = track.attacks_around(position + fade * self.speed);
        let until_attack = (attack - position) / self.speed;
        let (length, earliest, latest) = if until_attack < 2.0 * fade + before {
            let start = attack - until_attack;
            (until_attack + after, start - close_search, start + close_search)
        } else {
            let length = grain.min(until_attack - fade - before);
            // It is on time half way through.
            let start = position + (self.speed - 1.0) * length / 2.0;
            let (lowest, highest) = (last_attack + after, attack - before - length - fade);
            let bounded = |start: f64| start.max(lowest).min(highest);
            (length, bounded(start - search), bounded(start + search))
        };
        let start = best_match(track, position + self.leads[1], earliest, latest);
        (self.leads, self.played, self.length) = ([self.leads[1], start - position], 0.0, length);
    }
}

/// The place from `earliest` to `latest` from which the track goes on most as it does from `from`.
fn best_match(track: &Track, from: f64, earliest: f64, latest: f64) -> f64 {
    if (earliest..=latest).contains(&from) {
        return from;
    }
    let sample = |start: f64, index: usize| {
        track.frame(start as i64 + (index * STRIDE) as i64).iter().sum::<f32>()
    };
    let count = ((latest - earliest) as usize / STRIDE + 1).min(MOST_CANDIDATES);
    let wanted: [f32; COMPARED] = std::array::from_fn(|index| sample(from, index));
    let mut offered = [0.0; MOST_CANDIDATES + COMPARED];
    for (index, slot) in offered[..count + COMPARED].iter_mut().enumerate() {
        *slot = sample(earliest, index);
    }
    let likeness = |candidate: usize| {
        let (mut product, mut energy) = (0.0, f32::MIN_POSITIVE);
        for (wanted, offered) in wanted.iter().zip(&offered[candidate..]) {
            (product, energy) = (product + wanted * offered, energy + offered * offered);
        }
        (product / energy.sqrt(), candidate)
    };
    let best = (0..count).map(likeness).max_by(|one, other| one.0.total_cmp(&other.0));
    earliest + (best.map_or(0, |(_, candidate)| candidate) * STRIDE) as f64
}

#[cfg(test)]
mod tests {
    use std::f32::consts::TAU;

    use pulsegrid_shared::Millis;

    use super::*;

    const RATE: f64 = 44_100.0;
    const SPEEDS: [f64; 5] = [0.7, 0.95, 1.3, 1.65, 2.0];

    /// Four seconds of `sound`, which is given each frame's index, played at `speed`.
    fn stretched(speed: f64, attacks: &[i32], sound: impl Fn(usize) -> f32) -> Vec<f32> {
        let (track, mut writer) = Track::new(RATE as u32);
        writer.write(&(0..4 * RATE as usize).map(|at| [sound(at); 2]).collect::<Vec<_>>());
        drop(writer);
        track.mark_attacks(attacks.iter().map(|&time| Millis(time)));
        let mut stretch = Stretch::new(speed);
        let frame = |index: usize| {
            let places = stretch.next(&track, index as f64 * speed, 1.0);
            places.map(|(at, share)| share * track.frame(at.round() as i64)[0]).iter().sum()
        };
        (0..(3.9 * RATE / speed) as usize).map(frame).collect()
    }

    fn tone(hertz: f32, at: usize) -> f32 {
        0.2 * (TAU * hertz * at as f32 / RATE as f32).sin()
    }

    #[test]
    fn a_tone_keeps_its_pitch_and_its_loudness() {
        for (speed, hertz) in SPEEDS.into_iter().flat_map(|speed| [(speed, 55.0), (speed, 440.0)]) {
            let heard = stretched(speed, &[], |at| tone(hertz, at));
            let rises = heard.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
            let pitch = rises as f32 * RATE as f32 / heard.len() as f32;
            assert!((pitch / hertz - 1.0).abs() < 0.015, "{pitch} Hz for {hertz} at {speed}");
            let power =
                heard.iter().map(|sample| sample * sample).sum::<f32>() / heard.len() as f32;
            assert!((power / 0.02 - 1.0).abs() < 0.05, "{power} for {hertz} Hz at {speed}");
        }
    }

    #[test]
    fn each_attack_is_heard_once_in_full_and_on_time() {
        let gaps = [250, 61, 125, 83, 400, 70].into_iter().cycle();
        let times = gaps.scan(0, |time, gap| Some(*time + gap).inspect(|&next| *time = next));
        let attacks: Vec<i32> = times.take_while(|&time| time < 3800).collect();
        let is_click = |at: usize| {
            attacks.iter().any(|&time| at.wrapping_sub((f64::from(time) * 44.1) as usize) < 40)
        };
        for speed in SPEEDS {
            let heard =
                stretched(speed, &attacks, |at| tone(110.0, at) + 0.7 * f32::from(is_click(at)));
            let starts = (1..heard.len()).filter(|&at| heard[at] - heard[at - 1] > 0.1);
            let starts: Vec<usize> = starts.collect();
            assert_eq!(starts.len(), attacks.len(), "at {speed}");
            for (at, &time) in starts.into_iter().zip(&attacks) {
                let error = at as f64 / 44.1 - f64::from(time) / speed;
                assert!(error.abs() < 1.0, "{error} ms off at {time} and {speed}");
                assert!(heard[at] - heard[at - 1] > 0.65, "faint at {time} and {speed}");
            }
        }
    }
}
