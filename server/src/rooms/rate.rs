//! How fast a socket may send.

use std::time::Duration;

use tokio::time::Instant;

use super::limits::{MESSAGE_BURST, MESSAGES_PER_SECOND};

pub(super) struct RateLimit {
    /// When the messages so far would have ended, had they come at the steady rate.
    caught_up_at: Instant,
}

impl RateLimit {
    pub(super) fn new(now: Instant) -> Self {
        Self { caught_up_at: now }
    }

    /// Counts one message, and says whether it is within the limit.
    pub(super) fn admit(&mut self, now: Instant) -> bool {
        let interval = Duration::from_secs(1) / MESSAGES_PER_SECOND;
        self.caught_up_at = self.caught_up_at.max(now) + interval;
        self.caught_up_at <= now + interval * MESSAGE_BURST
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_steady_rate_is_always_allowed_and_saves_up_one_burst_at_most() {
        let mut now = Instant::now();
        let mut limit = RateLimit::new(now);
        for _ in 0..10 * MESSAGE_BURST {
            assert!(limit.admit(now));
            now += Duration::from_secs(1) / MESSAGES_PER_SECOND;
        }
        now += Duration::from_secs(3600);
        let admitted = (0..2 * MESSAGE_BURST).filter(|_| limit.admit(now)).count();
        assert_eq!(admitted, MESSAGE_BURST as usize);
    }
}
