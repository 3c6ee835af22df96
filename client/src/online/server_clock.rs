//! The server's clock as seen from here, so that a race starts for everyone at once.

use std::collections::VecDeque;

use pulsegrid_shared::Timestamp;

use crate::platform::Moment;

/// About half a minute of pings: enough for one to be quick, too few for the clocks to drift.
const SAMPLES: usize = 16;

#[derive(Default)]
pub(super) struct ServerClock {
    /// Each ping's round trip, and the server's time less ours, in microseconds.
    samples: VecDeque<(i64, i64)>,
}

impl ServerClock {
    pub(super) fn observe(&mut self, sent: Moment, server: Timestamp, arrived: Moment) {
        if self.samples.len() == SAMPLES {
            self.samples.pop_front();
        }
        let ahead = server.0.saturating_mul(1000).saturating_sub(sent.0.midpoint(arrived.0));
        self.samples.push_back((arrived.0.saturating_sub(sent.0), ahead));
    }

    pub(super) fn samples(&self) -> usize {
        self.samples.len()
    }

    /// When the server's clock will show `time`. The quickest ping had the least room to be lopsided.
    pub(super) fn moment(&self, time: Timestamp) -> Option<Moment> {
        let &(_, ahead) = self.samples.iter().min()?;
        Some(Moment(time.0.saturating_mul(1000).saturating_sub(ahead)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quickest_ping_sets_the_clock() {
        let mut clock = ServerClock::default();
        assert_eq!(clock.moment(Timestamp(0)), None);
        clock.observe(Moment(0), Timestamp(5_280), Moment(300_000));
        clock.observe(Moment(1_000_000), Timestamp(6_010), Moment(1_020_000));
        clock.observe(Moment(2_000_000), Timestamp(7_005), Moment(2_200_000));
        assert_eq!(clock.moment(Timestamp(9_000)), Some(Moment(4_000_000)));
    }
}
