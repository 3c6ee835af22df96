//! Leaderboards, and the runs on them.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Date, Pick, Player, PlayerName, Song, Unranked};
use crate::Difficulty;
use crate::id::serde_as_text;
use crate::run::{Mode, Tally, Variant};
use crate::{InvalidId, LeaderboardId, PlayerId, RunId, Timestamp};

/// A player's best run on a leaderboard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = Entry))]
pub struct LeaderboardEntry {
    /// From 1, among the whole league. The earlier of two equal scores ranks higher.
    pub rank: u32,
    pub name: PlayerName,
    pub score: u32,
    pub player_id: PlayerId,
    pub run_id: RunId,
    pub set_at: Timestamp,
}

impl LeaderboardEntry {
    /// The least whole percentage of `total` players that includes this one: 4 is "top 4%".
    pub fn top_percent(&self, total: u32) -> u32 {
        (100 * u64::from(self.rank)).div_ceil(total.max(self.rank).max(1).into()) as u32
    }
}

/// Which entries of a leaderboard to list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum View {
    #[default]
    Top,
    /// The page with the player who asked in its middle, or the top if they have no entry.
    Around,
    /// The player who asked, and those whom they follow.
    Followed,
}

impl fmt::Display for View {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Top => "top",
            Self::Around => "around",
            Self::Followed => "followed",
        })
    }
}

/// A place in a list, which stays put as entries come and go. Only its server can interpret it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor(pub i64);

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:x}", self.0.cast_unsigned())
    }
}

impl FromStr for Cursor {
    type Err = InvalidId;

    fn from_str(text: &str) -> Result<Self, InvalidId> {
        let bits = u64::from_str_radix(text, 16).map_err(|_| InvalidId("cursor"))?;
        Ok(Self(bits.cast_signed()))
    }
}

serde_as_text!(Cursor, "A place in a list, from an earlier page of it.");

/// The reply to `GET /leaderboards/{id}`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Leaderboard {
    /// One page, in rank order.
    pub entries: Vec<LeaderboardEntry>,
    /// How many players the league has on it.
    pub total: u32,
    /// The entry of the player who asked, if they are signed in and have one in this league.
    pub own: Option<LeaderboardEntry>,
    /// Send it as `before` for the page above, if there is one.
    pub previous: Option<Cursor>,
    /// Send it as `after` for the page below, if there is one.
    pub next: Option<Cursor>,
}

/// What a leaderboard ranks: the reply to `GET /leaderboards/{id}/subject`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Subject {
    pub leaderboard_id: LeaderboardId,
    pub mode: Mode,
    pub difficulty: Option<Difficulty>,
    #[serde(default, skip_serializing_if = "Variant::is_standard")]
    pub variant: Variant,
    /// Absent for a puzzle, and for a file that the player who asked may not pick.
    pub song: Option<Song>,
    /// The day, if it is a daily's.
    pub date: Option<Date>,
    /// How to play it now, if the player who asked may.
    pub pick: Option<Pick>,
}

/// A run that the server has judged: the reply to `GET /runs/{id}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RunSummary {
    pub id: RunId,
    pub player: Player,
    pub subject: Subject,
    pub score: u32,
    pub tally: Tally,
    pub unranked: Option<Unranked>,
    pub received_at: Timestamp,
    /// Its rank, while it is its player's entry.
    pub rank: Option<u32>,
}

/// The reply to `GET /players/{id}/runs`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct History {
    /// The latest first.
    pub runs: Vec<RunSummary>,
    /// Send it as `after` for earlier runs, if there are any.
    pub next: Option<Cursor>,
}
