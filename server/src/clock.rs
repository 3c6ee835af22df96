//! The server's one source of time: the time of day, and a steady clock for lengths of time.
//!
//! The time of day follows the system's clock, which may be stepped. The steady clock starts out the
//! same and never jumps with it. A ticket that one node issued is timed by another, so every node
//! keeps both to the database's.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Instant;

use pulsegrid_shared::Timestamp;

/// Both clocks are rounded, so a smaller difference proves nothing.
const ROUNDING_MILLIS: i64 = 2;
/// Clocks do not drift this far apart between two comparisons, so the database's was stepped.
const STEP_MILLIS: i64 = 250;

type Source = Box<dyn Fn() -> Timestamp + Send + Sync>;

/// One moment on both clocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Moment {
    pub(crate) wall: Timestamp,
    pub(crate) steady: Timestamp,
}

impl Moment {
    pub(crate) fn with_lead(wall: Timestamp, lead: i64) -> Self {
        Self { wall, steady: Timestamp(wall.0 - lead) }
    }

    /// How far the time of day is ahead of the steady clock: the sum of all its steps.
    pub(crate) fn lead(self) -> i64 {
        self.wall.0 - self.steady.0
    }
}

/// The time of day and the steady clock. A clone shows the same times.
#[derive(Clone)]
pub(crate) struct Clock(Arc<Parts>);

struct Parts {
    wall: Corrected,
    steady: Corrected,
    follows_database: bool,
}

/// A source of time, and what is added to each of its readings.
struct Corrected(Source, AtomicI64);

impl Corrected {
    fn read(&self) -> Timestamp {
        Timestamp(self.0().0 + self.1.load(Ordering::Relaxed))
    }

    /// The smallest correction that puts `time` between `asked_at` and now on this clock. It is no
    /// larger, so that a slow answer cannot upset a race.
    fn error(&self, time: Timestamp, asked_at: Timestamp) -> i64 {
        let behind = (time.0 - self.read().0 - ROUNDING_MILLIS).max(0);
        behind - (asked_at.0 - time.0 - ROUNDING_MILLIS).max(0)
    }

    fn correct(&self, by: i64) {
        self.1.fetch_add(by, Ordering::Relaxed);
    }
}

impl Clock {
    /// One that shows what `read` gives, whatever the database's does.
    #[cfg(test)]
    pub(crate) fn new(read: impl Fn() -> Timestamp + Clone + Send + Sync + 'static) -> Self {
        Self::of(Box::new(read.clone()), Box::new(read), false)
    }

    pub(crate) fn system() -> Self {
        Self::correctable(|| Timestamp(jiff::Timestamp::now().as_millisecond()))
    }

    pub(crate) fn correctable(wall: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        let (first, started) = (wall(), Instant::now());
        let steady = move || Timestamp(first.0 + started.elapsed().as_millis() as i64);
        Self::of(Box::new(wall), Box::new(steady), true)
    }

    fn of(wall: Source, steady: Source, follows_database: bool) -> Self {
        let [wall, steady] = [wall, steady].map(|source| Corrected(source, AtomicI64::new(0)));
        Self(Arc::new(Parts { wall, steady, follows_database }))
    }

    /// Steps the time of day alone, as setting the system's clock does.
    #[cfg(test)]
    pub(crate) fn step(&self, by: pulsegrid_shared::Millis) {
        self.0.wall.correct(by.0.into());
    }

    /// The time of day, for dates and for what players are shown.
    pub(crate) fn now(&self) -> Timestamp {
        self.0.wall.read()
    }

    /// For lengths of time.
    pub(crate) fn steady(&self) -> Timestamp {
        self.0.steady.read()
    }

    pub(crate) fn moment(&self) -> Moment {
        Moment { wall: self.now(), steady: self.steady() }
    }

    /// A clock that shows the time of day now, and is steady from here on.
    pub(crate) fn pin(&self) -> PinnedClock {
        PinnedClock { lead: self.moment().lead(), clock: self.clone() }
    }

    /// Takes note of what the database showed at some moment between `asked` and now. If its time of
    /// day has been stepped, this returns by how much, and the steady clock stays as it was.
    ///
    /// `reached` is the latest steady time that any node has reported. A node that has just started
    /// cannot tell a step, and neither can one whose machine was paused while others ran.
    pub(crate) fn follow(
        &self,
        database: Moment,
        asked: Moment,
        reached: Option<Timestamp>,
        is_starting: bool,
    ) -> Option<i64> {
        let Parts { wall, steady, follows_database } = &*self.0;
        if !follows_database {
            return None;
        }
        wall.correct(wall.error(database.wall, asked.wall));
        let behind = || reached.map_or(0, |reached| (reached.0 - steady.read().0).max(0));
        let error = steady.error(database.steady, asked.steady);
        if error.abs() > STEP_MILLIS && !is_starting && behind() <= STEP_MILLIS {
            return Some(error);
        }
        steady.correct(error);
        steady.correct(behind());
        None
    }
}

/// A room's clock. Its players are told its times, so it begins at the time of day.
#[derive(Clone)]
pub(crate) struct PinnedClock {
    clock: Clock,
    lead: i64,
}

impl PinnedClock {
    pub(crate) fn now(&self) -> Timestamp {
        Timestamp(self.clock.steady().0 + self.lead)
    }

    /// One of this clock's times, on the server's steady clock.
    pub(crate) fn to_steady(&self, time: Timestamp) -> Timestamp {
        Timestamp(time.0 - self.lead)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// It was asked at 4000, and shows 5000.
    fn follow(database: i64, reached: i64, is_starting: bool) -> (i64, i64, Option<i64>) {
        let clock = Clock::of(Box::new(|| Timestamp(5000)), Box::new(|| Timestamp(5000)), true);
        let at = |time| Moment::with_lead(Timestamp(time), 0);
        let step = clock.follow(at(database), at(4000), Some(Timestamp(reached)), is_starting);
        (clock.now().0, clock.steady().0, step)
    }

    #[test]
    fn a_starting_clock_moves_only_as_far_as_the_databases_answer_proves_it_wrong() {
        for (database, corrected) in [(9000, 8998), (5000, 5000), (4000, 5000), (1000, 2002)] {
            assert_eq!(follow(database, 0, true), (corrected, corrected, None), "{database}");
        }
    }

    #[test]
    fn a_step_moves_the_time_of_day_alone_and_drift_moves_both() {
        assert_eq!(follow(9000, 3000, false), (8998, 5000, Some(3998)));
        assert_eq!(follow(1000, 3000, false), (2002, 5000, Some(-2998)));
        assert_eq!(follow(5012, 3000, false), (5010, 5010, None));
    }

    #[test]
    fn the_steady_clock_never_shows_less_than_any_node_has_reported() {
        // Started after the system's clock was set back, and resumed after a pause.
        assert_eq!(follow(1000, 4500, true), (2002, 4500, None));
        assert_eq!(follow(9000, 8000, false), (8998, 8998, None));
    }
}
