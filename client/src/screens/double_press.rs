//! Leaving a screen on which every control is in use, where one stray press must not do it.

use pulsegrid_shared::Millis;

use crate::platform::Moment;

/// The second request must follow the first within this long.
const WINDOW: Millis = Millis(2000);

/// Confirms a request by having it made twice.
#[derive(Default)]
pub(crate) struct DoublePress {
    first: Option<Moment>,
}

impl DoublePress {
    /// Notes a request, and says whether it is the second.
    pub(crate) fn ask(&mut self, now: Moment) -> bool {
        let is_second = self.is_asked(now);
        self.first = Some(now);
        is_second
    }

    /// Whether one more request would do it.
    pub(crate) fn is_asked(&self, now: Moment) -> bool {
        self.first.is_some_and(|first| now < first + WINDOW)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_second_request_in_time_counts() {
        let mut twice = DoublePress::default();
        let answers = [0, 2000, 3999].map(|at| twice.ask(Moment::default() + Millis(at)));
        assert_eq!(answers, [false, false, true]);
    }
}
