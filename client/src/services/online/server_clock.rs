//! The server's clock as seen from here, so that a race starts for everyone at once.
//!
//! The server read its clock after a ping left and before the pong came, so each exchange bounds the
//! difference between the clocks from both sides. The quickest way there and the quickest way back
//! need not belong to one ping, which is what makes this good under jitter.

use std::collections::VecDeque;

use pulsegrid_shared::Timestamp;

use crate::platform::Moment;

/// About half a minute of pings: enough for some to be quick, too few for the clocks to drift.
pub(super) const SAMPLES: usize = 16;

#[derive(Default)]
pub(super) struct ServerClock {
    /// For each ping, the least and the most that the server's clock is ahead, in microseconds.
    bounds: VecDeque<(i64, i64)>,
}

impl ServerClock {
    pub(super) fn observe(&mut self, sent: Moment, server: Timestamp, arrived: Moment) {
        // The server rounds its time down to the millisecond.
        let read = server.0.saturating_mul(1000);
        let (least, most) = (read.saturating_sub(arrived.0), read.saturating_sub(sent.0 - 1000));
        // A ping that contradicts this one is from before a clock was set or this machine slept.
        self.bounds.retain(|&(low, high)| low <= most && least <= high);
        if self.bounds.len() == SAMPLES {
            self.bounds.pop_front();
        }
        self.bounds.push_back((least, most));
    }

    pub(super) fn samples(&self) -> usize {
        self.bounds.len()
    }

    /// When the server's clock will show `time`.
    pub(super) fn moment(&self, time: Timestamp) -> Option<Moment> {
        let least = self.bounds.iter().map(|bounds| bounds.0).max()?;
        let most = self.bounds.iter().map(|bounds| bounds.1).min()?;
        Some(Moment(time.0.saturating_mul(1000).saturating_sub(least.midpoint(most))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A ping to a server that is `ahead`, which takes these times there and back, all in ms.
    fn ping(clock: &mut ServerClock, ahead: i64, there: i64, back: i64) {
        clock.observe(Moment(0), Timestamp(ahead + there), Moment((there + back) * 1000));
    }

    #[test]
    fn the_quickest_way_there_and_the_quickest_way_back_set_the_clock() {
        let mut clock = ServerClock::default();
        assert_eq!(clock.moment(Timestamp(0)), None);
        ping(&mut clock, 5000, 100, 300);
        ping(&mut clock, 5000, 350, 101);
        assert_eq!(clock.moment(Timestamp(9000)), Some(Moment(4_000_000)));
    }

    #[test]
    fn on_a_line_of_250_to_310_ms_each_way_the_start_is_within_30_ms() {
        for (there, back) in [(250, 310), (310, 250), (280, 280)] {
            let mut clock = ServerClock::default();
            ping(&mut clock, 5000, there, back);
            assert!(clock.moment(Timestamp(5000)).unwrap().0.abs() <= 30_500, "{there}, {back}");
        }
    }

    #[test]
    fn a_clock_that_is_set_is_followed_at_once() {
        let mut clock = ServerClock::default();
        ping(&mut clock, 5000, 1, 2);
        ping(&mut clock, 7000, 20, 21);
        assert_eq!(clock.moment(Timestamp(9000)), Some(Moment(2_000_000)));
    }
}
