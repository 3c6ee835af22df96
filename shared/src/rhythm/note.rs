//! One note of a chart.

use serde::{Deserialize, Serialize};

use super::Lane;
use crate::Millis;

/// A tap or a hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Note {
    #[serde(rename = "time_ms")]
    pub time: Millis,
    pub lane: Lane,
    /// How long it is held; zero for a tap.
    #[serde(rename = "hold_ms")]
    pub hold: Millis,
}

impl Note {
    pub fn end(&self) -> Millis {
        self.time + self.hold
    }

    pub fn is_hold(&self) -> bool {
        self.hold > Millis::ZERO
    }
}
