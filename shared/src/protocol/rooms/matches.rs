//! What makes a room's races a match: its rules, tally and queue, and each racer's own chart.

use serde::{Deserialize, Serialize};

use crate::protocol::CourseSummary;
use crate::{Difficulty, LaneCount, LeaderboardId, PlayerId};

/// How a room plays, as its host has set it. By default all of it is off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(default)]
pub struct MatchRules {
    /// How many wins take the match: 2 to 9. Without it, the tally just goes on.
    pub first_to: Option<u8>,
    /// Whether the people take turns to pick the course, one race each.
    pub pick_passes: bool,
    /// Whether everyone must play the room's own chart.
    pub same_chart: bool,
}

/// One line of a room's tally.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Wins {
    pub player: PlayerId,
    pub wins: u32,
}

/// Whose turn it is to pick, where the pick passes round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Turn {
    pub player: PlayerId,
    /// Until they have, the room keeps its last course.
    pub has_picked: bool,
}

/// A course that waits for a later race.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct QueuedCourse {
    /// Names it in `unqueue`.
    pub id: u32,
    /// Who picked it.
    pub player: PlayerId,
    pub course: CourseSummary,
    /// Whether `course` shows only its kind.
    pub fresh: bool,
}

/// The generated chart that a member wants to play of whichever song the room has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ChartChoice {
    pub difficulty: Difficulty,
    /// 4, 6 or 8, which is the default.
    #[serde(default)]
    pub lanes: LaneCount,
}

impl ChartChoice {
    /// The choice that gives this course, if it is a generated chart.
    pub fn of(course: &CourseSummary) -> Option<Self> {
        let is_generated = course.mode.has_song() && course.variant.credit.is_none();
        let difficulty = course.difficulty.filter(|_| is_generated)?;
        Some(Self { difficulty, lanes: course.variant.lanes })
    }

    /// Whether it gives another chart than a room's own under these rules.
    pub fn applies(self, course: &CourseSummary, rules: MatchRules) -> bool {
        course.mode.has_song() && !rules.same_chart && Self::of(course) != Some(self)
    }
}

/// The chart that a racer played in place of the room's. It has the same song and modifiers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct OwnChart {
    #[serde(flatten)]
    pub choice: ChartChoice,
    /// Where their run ranks.
    pub leaderboard_id: LeaderboardId,
}
