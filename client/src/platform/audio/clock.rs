//! Song time: smooth, never backwards, and tied to what is heard.

use pulsegrid_shared::Millis;
use pulsegrid_shared::run::Rate;

use super::Timeline;
use crate::platform::Moment;

/// Small corrections are spread over this long, so that notes do not judder.
const EASING_MICROS: i64 = 250_000;
/// A difference this large is not jitter, and is taken at once.
const JUMP_MICROS: i64 = 25_000;

/// The time in a run, which follows the sound when there is any.
#[derive(Clone, Debug)]
pub(crate) struct SongClock {
    timeline: Timeline,
    /// Where zero was meant to be.
    planned: Moment,
    ticked: Moment,
    time: Millis,
}

impl SongClock {
    /// A clock whose time is zero at `zero`.
    pub(crate) fn new(zero: Moment, rate: Rate, now: Moment) -> Self {
        let timeline = Timeline { zero, rate };
        Self { timeline, planned: zero, ticked: now, time: timeline.time_at(now) }
    }

    /// Moves on to `now`, following the device's measure of zero if there is one.
    pub(crate) fn tick(&mut self, now: Moment, heard_zero: Option<Moment>) {
        let error = heard_zero.map_or(0, |heard| heard.0 - self.timeline.zero.0);
        let elapsed = (now.0 - self.ticked.0).min(EASING_MICROS);
        self.timeline.zero.0 +=
            if error.abs() > JUMP_MICROS { error } else { error * elapsed / EASING_MICROS };
        self.ticked = now;
        self.time = self.time.max(self.time_at(now));
    }

    pub(crate) fn zero(&self) -> Moment {
        self.timeline.zero
    }

    /// Song time at the last tick.
    pub(crate) fn time(&self) -> Millis {
        self.time
    }

    /// Song time at the moment that some input was stamped with.
    pub(crate) fn time_at(&self, moment: Moment) -> Millis {
        self.timeline.time_at(moment)
    }

    /// Song time to draw, for a picture that is seen `delay` after it is drawn.
    pub(crate) fn shown(&self, delay: Millis) -> Millis {
        self.time + self.timeline.rate.to_run_time(delay)
    }

    /// How far the device has fallen behind the system's clock, in milliseconds.
    pub(crate) fn drift(&self) -> f32 {
        self.timeline.zero.seconds_since(self.planned) * 1000.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Ticks at 60 frames a second, giving `heard` the time in microseconds.
    fn run(seconds: i64, heard: impl Fn(i64) -> Option<i64>) -> SongClock {
        let mut clock = SongClock::new(Moment(0), Rate::NORMAL, Moment(0));
        for now in (0..=seconds * 1_000_000).step_by(16_000) {
            let before = clock.time();
            clock.tick(Moment(now), heard(now).map(Moment));
            assert!(clock.time() >= before, "ran backwards at {now}");
        }
        clock
    }

    #[test]
    fn it_follows_a_slow_crystal_through_jitter_for_an_hour() {
        let clock = run(3600, |now| Some(now / 10_000 + (now / 16_000 % 7 - 3) * 1000));
        assert!((clock.time() - Millis(3_600_000 - 360)).abs() <= Millis(1));
    }

    #[test]
    fn it_waits_for_sound_that_falls_behind() {
        assert_eq!(
            run(2, |now| Some(if now < 1_000_000 { 0 } else { 200_000 })).time(),
            Millis(1800)
        );
    }

    #[test]
    fn it_goes_on_without_a_device() {
        assert_eq!(run(2, |_| None).time(), Millis(2000));
    }
}
