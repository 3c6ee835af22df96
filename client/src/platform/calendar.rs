//! The computer's own date and time, which may be wrong and may be set. For labels, not for timing.

use std::time::{SystemTime, UNIX_EPOCH};

use pulsegrid_shared::Timestamp;

pub(crate) fn now() -> Timestamp {
    Timestamp(SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as i64)
}
