//! The daily, and its calendar.

use serde::{Deserialize, Serialize};

use super::{CourseSummary, Date, LeaderboardEntry};
use crate::Difficulty;
use crate::run::Mode;
use crate::{LaneCount, LeaderboardId, Millis, Seed};

/// What a day's courses are made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DailySeeds {
    pub song: Seed,
    /// The song's seed is public, so the boards need another.
    pub boards: Seed,
}

impl DailySeeds {
    /// With an empty `secret` they are the local daily's, which are the same everywhere.
    pub fn of(date: Date, secret: &str) -> Self {
        let seed = |purpose| {
            let [a, b, c, d, ..] =
                blake3::derive_key(purpose, format!("{date} {secret}").as_bytes());
            Seed(u32::from_le_bytes([a, b, c, d]))
        };
        Self { song: seed("pulsegrid daily song"), boards: seed("pulsegrid daily puzzle") }
    }
}

/// The reply to `GET /daily` and `GET /daily/{date}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Daily {
    pub date: Date,
    /// The start of the next UTC day, as RFC 3339 text.
    pub ends_at: String,
    /// The time left by the server's clock: 0 for a past day.
    #[serde(rename = "remaining_ms")]
    pub remaining: Millis,
    /// Whether it follows from the date alone, as on every embedded server.
    pub local: bool,
    pub courses: Vec<CourseSummary>,
    /// How each of `courses` stands, in the same order.
    pub results: Vec<DailyResult>,
    /// The streak, as of today, of the player who asked.
    pub streak: Option<Streak>,
}

/// How one of a day's courses stands for the player who asked, in their league.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct DailyResult {
    pub mode: Mode,
    pub difficulty: Option<Difficulty>,
    /// Left out for eight.
    #[serde(default, skip_serializing_if = "LaneCount::is_default")]
    pub lanes: LaneCount,
    pub leaderboard_id: LeaderboardId,
    /// How many players rank on it.
    pub total: u32,
    /// The tickets that they took for it on its day. Of a puzzle's, only the first can rank.
    pub attempts: u32,
    pub entry: Option<LeaderboardEntry>,
    /// Their entry's percentile: 4 is "top 4%".
    pub top_percent: Option<u32>,
}

/// Days in a row with a ranked run of any of the day's courses, or with the puzzle's attempt played
/// for no points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Streak {
    /// Up to today, or up to yesterday while today is still to be played.
    pub current: u32,
    pub longest: u32,
    pub played_today: bool,
}

/// The reply to `GET /daily/calendar`: one month.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Calendar {
    /// The earliest day that can be played.
    pub first_day: Date,
    pub today: Date,
    /// The month's days from `first_day` to `today`, in order.
    pub days: Vec<CalendarDay>,
}

/// One day of a [`Calendar`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CalendarDay {
    pub date: Date,
    /// The courses that the player who asked attempted on that day.
    pub results: Vec<DailyResult>,
}
