//! The colour themes that a player unlocks.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Theme {
    #[default]
    Outrun,
    Mainframe,
    Ember,
    Vapor,
    Toxic,
    Aurora,
    Noir,
    Gilded,
}

impl Theme {
    /// In the order that they unlock.
    pub(crate) const ALL: [Self; 8] = [
        Self::Outrun,
        Self::Mainframe,
        Self::Ember,
        Self::Vapor,
        Self::Toxic,
        Self::Aurora,
        Self::Noir,
        Self::Gilded,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Outrun => "Outrun",
            Self::Mainframe => "Mainframe",
            Self::Ember => "Ember",
            Self::Vapor => "Vapor",
            Self::Toxic => "Toxic",
            Self::Aurora => "Aurora",
            Self::Noir => "Noir",
            Self::Gilded => "Gilded",
        }
    }
}
