//! Numbers and times as people read them. The `Display` types allocate nothing, so a frame can use them.

use std::fmt::{self, Display};

use crate::Millis;

/// A number shown as `1,000,000`.
#[derive(Clone, Copy, Debug)]
pub struct Number(pub u32);

/// Hundredths of a percent, shown as `98.75%`.
#[derive(Clone, Copy, Debug)]
pub struct Percent(pub u16);

/// A length of time, shown as `3:07`, or `5:03:07` from an hour up.
#[derive(Clone, Copy, Debug)]
pub struct Length(pub Millis);

impl Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0 / 1000 {
            0 => write!(out, "{}", self.0),
            thousands => write!(out, "{},{:03}", Self(thousands), self.0 % 1000),
        }
    }
}

impl Display for Percent {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{:02}%", self.0 / 100, self.0 % 100)
    }
}

impl Display for Length {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let seconds = self.0.0.max(0) / 1000;
        match seconds / 3600 {
            0 => write!(out, "{}:{:02}", seconds / 60, seconds % 60),
            hours => write!(out, "{hours}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
        }
    }
}

/// A count of boards, shown as `1 board` or `3 boards`.
#[derive(Clone, Copy, Debug)]
pub struct Boards(pub u32);

impl Display for Boards {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} board{}", self.0, if self.0 == 1 { "" } else { "s" })
    }
}

pub fn number(value: u32) -> String {
    Number(value).to_string()
}

pub fn percent(hundredths: u16) -> String {
    Percent(hundredths).to_string()
}

pub fn length(time: Millis) -> String {
    Length(time).to_string()
}

/// `1 player`, or `1,200 players`. The noun's plural must be a plain `s`.
pub fn count(value: u32, noun: &str) -> String {
    format!("{} {noun}{}", Number(value), if value == 1 { "" } else { "s" })
}

/// `12.4`, for a rating in tenths.
pub fn tenths(tenths: u16) -> String {
    format!("{}.{}", tenths / 10, tenths % 10)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_keep_their_zeros() {
        assert_eq!([0, 999, 7_005, 1_000_000].map(number), ["0", "999", "7,005", "1,000,000"]);
        assert_eq!([5, 10_000].map(percent), ["0.05%", "100.00%"]);
        assert_eq!([-5, 67_900, 3_607_000].map(Millis).map(length), ["0:00", "1:07", "1:00:07"]);
        assert_eq!([1, 1200].map(|runs| count(runs, "run")), ["1 run", "1,200 runs"]);
    }
}
