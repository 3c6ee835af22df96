//! Finds how late a player's sound or picture is, from their taps along to a pattern.
//!
//! A steady click cannot tell a delay from the same delay plus a beat. So each bar ends in a rest,
//! and lasts longer than the whole range of offsets.

use std::f32::consts::TAU;
use std::sync::Arc;

use pulsegrid_shared::Millis;

use crate::platform::audio::Track;
use crate::services::settings::OFFSETS;

pub(crate) const BEAT: Millis = Millis(400);
pub(crate) const BEATS_IN_BAR: i32 = 8;
/// People take this many taps to find the beat.
const SETTLING_TAPS: usize = 3;
const FEWEST_TAPS: usize = 24;
/// A tap this far from where the others are is a slip.
const SLIP: i32 = 110;
/// The spread of taps, in milliseconds, beyond which their mean says little.
const WIDEST_SPREAD: f32 = 50.0;
/// The best beat must explain this many taps more than any other does.
const MARGIN: usize = 3;

/// Whether the player follows the beat by ear or by eye.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sense {
    Ear,
    Eye,
}

impl Sense {
    /// The most that are played.
    pub(crate) fn bars(self) -> i32 {
        if self == Self::Ear { 14 } else { 8 }
    }

    pub(crate) fn length(self) -> Millis {
        Millis(self.bars() * BEATS_IN_BAR * BEAT.0 + OFFSETS.end())
    }

    /// It ends early once the mean's standard error is this small, in milliseconds.
    fn precision(self) -> f32 {
        if self == Self::Ear { 1.3 } else { 2.5 }
    }
}

/// Why some taps give no offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Failure {
    #[error("there were too few taps to go by")]
    TooFew,
    #[error("the taps were too uneven to go by")]
    Uneven,
    #[error("it is unclear which beat was meant: leave out the rest after every seventh")]
    NoRests,
    #[error("there is no sound device to listen to")]
    NoSound,
}

pub(crate) fn clicks(sense: Sense) -> impl Iterator<Item = Millis> {
    (0..sense.bars() * BEATS_IN_BAR)
        .filter(|&beat| !is_rest(beat))
        .map(|beat| Millis(beat * BEAT.0))
}

fn is_rest(beat: i32) -> bool {
    beat.rem_euclid(BEATS_IN_BAR) == BEATS_IN_BAR - 1
}

pub(crate) fn metronome() -> Arc<Track> {
    const RATE: u32 = 48_000;
    Track::fill(RATE, |mut writer| {
        for beat in 0..Sense::Ear.bars() * BEATS_IN_BAR {
            let pitch = if is_rest(beat + 1) { 1760.0 } else { 1175.0 };
            let volume = if is_rest(beat) { 0.0 } else { 0.8 };
            let sample = |frame: u32| {
                let age = frame as f32 / RATE as f32;
                [volume * (TAU * pitch * age).sin() * (-age * 90.0).exp(); 2]
            };
            writer.write(&(0..RATE * BEAT.0.unsigned_abs() / 1000).map(sample).collect::<Vec<_>>());
        }
    })
}

/// The taps of one calibration.
pub(crate) struct Taps {
    sense: Sense,
    times: Vec<i32>,
}

impl Taps {
    pub(crate) fn new(sense: Sense) -> Self {
        Self { sense, times: Vec::new() }
    }

    pub(crate) fn sense(&self) -> Sense {
        self.sense
    }

    /// Two fingers that come down together are one tap.
    pub(crate) fn add(&mut self, time: Millis) {
        if time.0 >= *OFFSETS.start() && self.times.last().is_none_or(|last| time.0 - last > SLIP) {
            self.times.push(time.0);
        }
    }

    /// How far each tap is from the beat that the taps keep.
    pub(crate) fn slips(&self) -> impl Iterator<Item = Millis> {
        let phase = self.phase();
        self.times.iter().map(move |&time| Millis(nearest_beat(time - phase).1))
    }

    /// The delay, once it is known well enough or time is up.
    pub(crate) fn verdict(&self, now: Millis) -> Option<Result<Millis, Failure>> {
        match self.estimate() {
            Ok((delay, error)) if error <= self.sense.precision() => Some(Ok(delay)),
            estimate => (now >= self.sense.length()).then(|| estimate.map(|(delay, _)| delay)),
        }
    }

    /// The delay less whole beats: the direction of the taps' mean, with a beat as a full circle.
    fn phase(&self) -> i32 {
        let angles = self.times.iter().map(|&time| TAU * (time % BEAT.0) as f32 / BEAT.0 as f32);
        let (sine, cosine) =
            angles.fold((0.0, 0.0), |(y, x), angle| (y + angle.sin(), x + angle.cos()));
        (f32::atan2(sine, cosine) / TAU * BEAT.0 as f32) as i32
    }

    /// The delay, and its standard error.
    fn estimate(&self) -> Result<(Millis, f32), Failure> {
        let times = self.times.get(SETTLING_TAPS..).filter(|times| times.len() >= FEWEST_TAPS);
        let (times, phase) = (times.ok_or(Failure::TooFew)?, self.phase());
        let taps = times.iter().map(|&time| nearest_beat(time - phase));
        let taps: Vec<_> = taps.filter(|(_, slip)| slip.abs() <= SLIP).collect();
        let count = taps.len() as f32;
        let mean = taps.iter().map(|&(_, slip)| slip as f32).sum::<f32>() / count;
        let squares = taps.iter().map(|&(_, slip)| (slip as f32 - mean).powi(2)).sum::<f32>();
        let spread = (squares / (count - 1.0)).sqrt();
        if taps.len() * 4 < times.len() * 3 || spread > WIDEST_SPREAD {
            return Err(Failure::Uneven);
        }
        let delay = |beats: i32| phase + mean.round() as i32 + beats * BEAT.0;
        let shifts = (-BEATS_IN_BAR..BEATS_IN_BAR).filter(|&beats| OFFSETS.contains(&delay(beats)));
        let in_rests = |beats| taps.iter().filter(|(beat, _)| is_rest(beat - beats)).count();
        let mut shifts: Vec<_> = shifts.map(|beats| (in_rests(beats), beats)).collect();
        shifts.sort_unstable();
        match shifts[..] {
            [(best, beats), (next, _), ..] if next >= best + MARGIN.max(best) => {
                Ok((Millis(delay(beats)), spread / count.sqrt()))
            }
            _ => Err(Failure::NoRests),
        }
    }
}

/// The beat's number, and how far after it the time is.
fn nearest_beat(time: i32) -> (i32, i32) {
    let beat = (time + BEAT.0 / 2).div_euclid(BEAT.0);
    (beat, time - beat * BEAT.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A bell curve with a standard deviation of 1.
    fn bell(rng: &mut fastrand::Rng) -> f32 {
        (0..12).map(|_| rng.f32()).sum::<f32>() - 6.0
    }

    fn hear(taps: impl Iterator<Item = Millis>) -> Result<Millis, Failure> {
        let mut heard = Taps::new(Sense::Ear);
        for tap in taps {
            heard.add(tap);
            if let Some(verdict) = heard.verdict(tap) {
                return verdict;
            }
        }
        heard.verdict(Sense::Ear.length()).unwrap()
    }

    /// Somebody who joins in late and lags at first, misses 4% of clicks, is far out on 2%, and taps
    /// into one rest in ten.
    fn person(delay: i32, jitter: f32, seed: u64) -> impl Iterator<Item = Millis> {
        let mut rng = fastrand::Rng::with_seed(seed);
        (2..Sense::Ear.bars() * BEATS_IN_BAR).filter_map(move |beat| {
            let lag = if beat < 5 {
                25 * (5 - beat)
            } else if rng.f32() < 0.02 {
                160
            } else {
                0
            };
            let time = beat * BEAT.0 + delay + lag + (bell(&mut rng) * jitter).round() as i32;
            (rng.f32() < if is_rest(beat) { 0.1 } else { 0.96 }).then_some(Millis(time))
        })
    }

    /// Of 200 people at each delay, how many are measured within 5 ms, and the worst error.
    fn trial(jitter: f32) -> (usize, i32) {
        let errors = [-100, 0, 40, 200, 650].into_iter().flat_map(|delay| {
            (0..200).map(move |person_number| {
                let found = hear(person(delay, jitter, (delay + 100) as u64 * 200 + person_number));
                (found.unwrap().0 - delay).abs()
            })
        });
        errors
            .fold((0, 0), |(good, worst), error| (good + usize::from(error <= 5), worst.max(error)))
    }

    #[test]
    fn delays_are_found_within_5_ms_and_never_on_the_wrong_beat() {
        for (jitter, least_good) in [(10.0, 995), (15.0, 995), (20.0, 980), (30.0, 880)] {
            let (good, worst) = trial(jitter);
            println!("jitter {jitter} ms: {good} of 1000 within 5 ms, worst {worst} ms");
            assert!(good >= least_good && worst < 15, "{jitter}: {good}, {worst}");
        }
    }

    #[test]
    fn the_ends_of_the_range_are_found() {
        for delay in [-990, 990] {
            assert_eq!(
                hear(clicks(Sense::Ear).map(|click| click + Millis(delay))),
                Ok(Millis(delay))
            );
        }
    }

    #[test]
    fn taps_that_prove_nothing_are_refused_with_the_reason() {
        let mut rng = fastrand::Rng::with_seed(1);
        assert_eq!(hear(clicks(Sense::Ear).take(20)), Err(Failure::TooFew));
        assert_eq!(hear((0..110).map(|beat| Millis(beat * BEAT.0 + 650))), Err(Failure::NoRests));
        let random = clicks(Sense::Ear).map(|click| click + Millis(rng.i32(0..BEAT.0)));
        assert_eq!(hear(random), Err(Failure::Uneven));
    }
}
