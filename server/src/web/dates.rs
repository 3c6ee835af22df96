//! Dates and times as the pages show them.

use pulsegrid_shared::Timestamp;
use pulsegrid_shared::protocol::Date;

/// In UTC, by a `strftime` pattern.
pub(super) fn moment(time: Timestamp, pattern: &str) -> String {
    jiff::Timestamp::from_millisecond(time.0).unwrap_or_default().strftime(pattern).to_string()
}

pub(super) fn day(date: Date) -> String {
    moment(date.start(), "%-d %b %Y")
}
