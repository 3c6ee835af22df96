//! Skill across songs. A figure is in hundredths, on the scale of charts' ratings.

use serde::{Deserialize, Serialize};

use super::{CourseSummary, Date, Pick, Subject};
use crate::{LaneCount, RunId};

/// A player's skill on one number of lanes. `GET /players/{id}/skill` lists those that they have played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct LaneSkill {
    pub lanes: LaneCount,
    /// For the player themselves this counts every chart. For others it is `ranked_skill`.
    pub skill: u32,
    /// From the charts that the server made or its operator added.
    pub ranked_skill: u32,
    /// Their place by `ranked_skill`, among `total` players of their league.
    pub rank: Option<u32>,
    pub total: u32,
    /// `skill` at the end of each day on which it changed, in order.
    pub history: Vec<SkillOnDay>,
    /// The runs that `skill` follows from, best first.
    pub best: Vec<SkillRun>,
}

/// One point of a skill's graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SkillOnDay {
    pub date: Date,
    pub skill: u32,
}

/// A player's best run of one song.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SkillRun {
    pub run_id: RunId,
    pub subject: Subject,
    /// The chart's, in tenths.
    pub rating: u16,
    /// In hundredths of a percent.
    pub accuracy: u16,
    /// The skill that it shows.
    pub skill: u32,
    /// Whether it counts in the server's ranking.
    pub is_ranked: bool,
}

/// A chart that suits a player's skill: one of `GET /skill/{lanes}/suggestions`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Suggestion {
    pub pick: Pick,
    pub course: CourseSummary,
    /// In tenths.
    pub rating: u16,
    /// Why it is suggested, in a few words.
    pub reason: String,
}

/// A figure of skill as people read it: `12.34`.
pub fn skill_text(hundredths: u32) -> String {
    format!("{}.{:02}", hundredths / 100, hundredths % 100)
}
