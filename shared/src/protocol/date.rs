//! UTC days.

use std::fmt;
use std::str::FromStr;

use jiff::civil;

use crate::id::serde_as_text;
use crate::{InvalidId, Timestamp};

const DAY_MS: i64 = 24 * 60 * 60 * 1000;
const EPOCH: civil::Date = civil::date(1970, 1, 1);
/// 9999-12-29, the last whole day that the calendar library has moments for.
const LAST_DAY: i64 = 2_932_894;

/// A UTC day from 1970 to 9999, written as `2031-01-31`. Arithmetic saturates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Date(i64);

impl Date {
    pub fn of(time: Timestamp) -> Self {
        Self(time.0.div_euclid(DAY_MS).clamp(0, LAST_DAY))
    }

    pub fn start(self) -> Timestamp {
        Timestamp(self.0 * DAY_MS)
    }

    pub fn plus_days(self, days: i32) -> Self {
        Self((self.0 + i64::from(days)).clamp(0, LAST_DAY))
    }

    pub fn year(self) -> i16 {
        self.civil().year()
    }

    /// From 1 to 12.
    pub fn month(self) -> u8 {
        self.civil().month().unsigned_abs()
    }

    /// From 1 to 31.
    pub fn day(self) -> u8 {
        self.civil().day().unsigned_abs()
    }

    /// From 0 for Monday to 6 for Sunday.
    pub fn weekday(self) -> u8 {
        self.civil().weekday().to_monday_zero_offset().unsigned_abs()
    }

    pub fn first_of_month(self) -> Self {
        self.plus_days(1 - i32::from(self.day()))
    }

    pub fn days_in_month(self) -> u8 {
        self.civil().days_in_month().unsigned_abs()
    }

    fn civil(self) -> civil::Date {
        EPOCH.saturating_add(jiff::SignedDuration::from_millis(self.start().0))
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.civil().fmt(f)
    }
}

impl FromStr for Date {
    type Err = InvalidId;

    fn from_str(text: &str) -> Result<Self, InvalidId> {
        let day =
            text.parse::<civil::Date>().map(|date| date.duration_since(EPOCH).as_hours() / 24);
        match day {
            Ok(day @ 0..=LAST_DAY) => Ok(Self(day)),
            _ => Err(InvalidId("date, such as 2031-01-31")),
        }
    }
}

serde_as_text!(Date, "A UTC day, as 2031-01-31.");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn days_follow_the_calendar() {
        let leap: Date = "2032-02-29".parse().unwrap();
        assert_eq!((leap.year(), leap.month(), leap.day(), leap.weekday()), (2032, 2, 29, 6));
        assert_eq!(
            (leap.days_in_month(), leap.plus_days(1).to_string()),
            (29, "2032-03-01".into())
        );
        assert_eq!(leap.first_of_month().to_string(), "2032-02-01");
        assert_eq!(Date::of(Timestamp(leap.start().0 - 1)), leap.plus_days(-1));
        assert_eq!(Date::of(Timestamp(i64::MAX)).to_string(), "9999-12-29");
        for text in ["2031-02-29", "1969-12-31", "today", ""] {
            assert!(text.parse::<Date>().is_err(), "{text}");
        }
    }
}
