//! The server's one source of the time of day.
//!
//! A ticket that one node issued is timed by another, so every node keeps to the database's clock.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use pulsegrid_shared::Timestamp;

/// Both clocks are rounded, so a smaller difference proves nothing.
const ROUNDING_MILLIS: i64 = 2;

#[derive(Clone)]
pub(crate) struct Clock(Arc<Parts<dyn Fn() -> Timestamp + Send + Sync>>);

struct Parts<Read: ?Sized> {
    /// Added to each reading. A clock that follows no other has none.
    correction: Option<AtomicI64>,
    read: Read,
}

impl Clock {
    /// One that shows what `read` gives, whatever the database's does.
    #[cfg(test)]
    pub(crate) fn new(read: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        Self(Arc::new(Parts { correction: None, read }))
    }

    pub(crate) fn system() -> Self {
        Self::correctable(|| Timestamp(jiff::Timestamp::now().as_millisecond()))
    }

    pub(crate) fn correctable(read: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        Self(Arc::new(Parts { correction: Some(AtomicI64::new(0)), read }))
    }

    pub(crate) fn now(&self) -> Timestamp {
        let correction = self.0.correction.as_ref().map_or(0, |by| by.load(Ordering::Relaxed));
        Timestamp((self.0.read)().0 + correction)
    }

    /// Takes note that the database's clock showed `time` at some moment between `asked_at` and
    /// now. It moves no further than that proves it must, so a slow answer cannot upset a race.
    pub(crate) fn follow(&self, time: Timestamp, asked_at: Timestamp) {
        let behind = (time.0 - self.now().0 - ROUNDING_MILLIS).max(0);
        let ahead = (asked_at.0 - time.0 - ROUNDING_MILLIS).max(0);
        if let Some(correction) = &self.0.correction {
            correction.fetch_add(behind - ahead, Ordering::Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clock_moves_only_as_far_as_the_databases_answer_proves_it_wrong() {
        for (database, corrected) in [(9000, 8998), (5000, 5000), (4000, 5000), (1000, 2002)] {
            let clock = Clock::correctable(|| Timestamp(5000));
            clock.follow(Timestamp(database), Timestamp(4000));
            assert_eq!(clock.now(), Timestamp(corrected), "{database}");
        }
    }
}
