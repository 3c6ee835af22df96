//! The computer's own date and time, which may be wrong and may be set. For labels, not for timing.

use std::time::UNIX_EPOCH;

use pulsegrid_shared::Timestamp;

pub(crate) fn now() -> Timestamp {
    Timestamp(micros() / 1000)
}

/// Since 1970.
pub(in crate::platform) fn micros() -> i64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_micros() as i64
}
