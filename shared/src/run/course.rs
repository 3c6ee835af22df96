//! A course: something to play, and the version of the rules that judge it.

use serde::{Deserialize, Serialize};

use super::{Content, Move, Skill};
use crate::puzzle::{self, BoardSet};
use crate::rhythm::Chart;
use crate::{CourseId, Seed};

/// The highest of the modes' judge versions.
const NEWEST_JUDGE: u16 = puzzle::Version::NEWEST as u16;

/// Something was made by a later release than this one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("update needed: this needs version {version} of the {what}, which this Pulsegrid lacks")]
pub struct UpdateNeeded {
    pub what: &'static str,
    pub version: u16,
}

/// A course that this build can judge. Cloning one is cheap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(try_from = "UncheckedCourse")]
pub struct Course {
    /// The version of the rules that judge it.
    judge: u16,
    content: Content,
}

#[derive(Deserialize)]
struct UncheckedCourse {
    #[serde(deserialize_with = "known_judge")]
    judge: u16,
    content: Content,
}

/// A course whose judge is for another mode, or lacks something that the course has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("update needed: in this Pulsegrid, version {0} of the judge cannot judge this course")]
pub struct WrongJudge(u16);

impl Course {
    pub(super) fn with_judge(judge: u16, content: Content) -> Result<Self, WrongJudge> {
        content.suits_judge(judge).then_some(Self { judge, content }).ok_or(WrongJudge(judge))
    }

    /// Whether new courses of its mode get the same rules, so that their scores compare with its.
    pub fn has_newest_judge(&self) -> bool {
        self.judge == self.content.mode().judge_version()
    }

    pub(super) fn judge(&self) -> u16 {
        self.judge
    }

    pub fn content(&self) -> &Content {
        &self.content
    }

    pub fn id(&self) -> CourseId {
        let mut hasher = blake3::Hasher::new_derive_key("pulsegrid course id");
        hasher.update(&self.judge.to_le_bytes());
        self.content.hash_into(&mut hasher, self.judge);
        let mut id = CourseId([0; 16]);
        hasher.finalize_xof().fill(&mut id.0);
        id
    }

    /// The moves of a bot with this skill, in time order.
    pub fn autoplay(&self, skill: Skill, seed: Seed) -> Vec<Move> {
        self.content.autoplay(self.judge, skill, seed)
    }
}

impl TryFrom<UncheckedCourse> for Course {
    type Error = WrongJudge;

    fn try_from(course: UncheckedCourse) -> Result<Self, WrongJudge> {
        Self::with_judge(course.judge, course.content)
    }
}

impl From<Content> for Course {
    fn from(content: Content) -> Self {
        Self { judge: content.mode().judge_version(), content }
    }
}

impl From<Chart> for Course {
    fn from(chart: Chart) -> Self {
        Content::Rhythm(chart.into()).into()
    }
}

impl From<BoardSet> for Course {
    fn from(set: BoardSet) -> Self {
        Content::Puzzle(set.into()).into()
    }
}

/// The version is written first, so a newer course fails here and not on content it cannot read.
fn known_judge<'de, D: serde::Deserializer<'de>>(from: D) -> Result<u16, D::Error> {
    match u16::deserialize(from)? {
        version @ 1..=NEWEST_JUDGE => Ok(version),
        version => Err(serde::de::Error::custom(UpdateNeeded { what: "judge", version })),
    }
}
