//! A course: something to play, its modifiers, and the version of the rules that judge it.

use serde::{Deserialize, Serialize};

use super::content::Rules;
use super::{Content, Mode, Modifiers, Move, Skill, Variant};
use crate::{CourseId, Millis, Seed};

/// The error for something that a later release made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("update needed: this needs version {version} of the {what}, which this Pulsegrid lacks")]
pub struct UpdateNeeded {
    pub what: &'static str,
    pub version: u16,
}

/// What a run plays: content, modifiers and the version of their judge. Cloning one is cheap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(try_from = "UncheckedCourse")]
pub struct Course {
    /// The version of the rules that judge it.
    judge: u16,
    #[serde(default, skip_serializing_if = "Modifiers::is_none")]
    modifiers: Modifiers,
    /// As it is played: a mirrored chart's notes are in their mirrored lanes.
    content: Content,
}

#[derive(Deserialize)]
struct UncheckedCourse {
    #[serde(deserialize_with = "known_judge")]
    judge: u16,
    #[serde(default)]
    modifiers: Modifiers,
    content: Content,
}

/// A course whose judge is for another mode, or lacks something that the course has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("update needed: in this Pulsegrid, version {0} of the judge cannot judge this course")]
pub struct WrongJudge(u16);

/// The error for modifiers in a mode that has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a {} has no modifiers", .0.course_noun())]
pub struct NoModifiers(Mode);

impl Course {
    pub(crate) fn with_judge(
        judge: u16,
        modifiers: Modifiers,
        content: Content,
    ) -> Result<Self, WrongJudge> {
        let can_judge = content.rules(judge).is_some_and(|rules| rules.can_judge(modifiers));
        can_judge.then_some(Self { judge, modifiers, content }).ok_or(WrongJudge(judge))
    }

    /// The course of the same content with these modifiers in place of its own.
    pub fn with_modifiers(&self, modifiers: Modifiers) -> Result<Self, NoModifiers> {
        if modifiers == self.modifiers {
            return Ok(self.clone());
        }
        if !self.mode().has_modifiers() {
            return Err(NoModifiers(self.mode()));
        }
        let must_flip = modifiers.is_mirrored() != self.modifiers.is_mirrored();
        let content = if must_flip { self.content.mirrored() } else { self.content.clone() };
        Ok(Self { judge: content.judge_for_new_course(modifiers), modifiers, content })
    }

    /// Whether a new course like it gets the same rules, so that their scores compare.
    pub fn has_newest_judge(&self) -> bool {
        self.judge == self.content.judge_for_new_course(self.modifiers)
    }

    pub(crate) fn judge(&self) -> u16 {
        self.judge
    }

    pub(super) fn rules(&self) -> Rules<'_> {
        self.content.rules(self.judge).expect("a course is only made with a judge of its mode")
    }

    pub fn mode(&self) -> Mode {
        self.content.mode()
    }

    pub fn modifiers(&self) -> Modifiers {
        self.modifiers
    }

    /// What is played. If the course is mirrored, so is this.
    pub fn content(&self) -> &Content {
        &self.content
    }

    pub fn variant(&self) -> Variant {
        self.content.variant(self.modifiers)
    }

    pub fn id(&self) -> CourseId {
        let mut hasher = blake3::Hasher::new_derive_key("pulsegrid course id");
        hasher.update(&self.judge.to_le_bytes());
        self.modifiers.hash_into(&mut hasher);
        self.rules().hash_into(&mut hasher);
        let mut id = CourseId([0; 16]);
        hasher.finalize_xof().fill(&mut id.0);
        id
    }

    /// The run time by which every run of it is over. Its rate turns that into real time.
    pub fn longest_run(&self) -> Millis {
        self.rules().longest_run(self.modifiers)
    }

    /// The moves of a bot with this skill, in time order.
    pub fn autoplay(&self, skill: Skill, seed: Seed) -> Vec<Move> {
        self.rules().autoplay(self.modifiers, skill, seed)
    }
}

impl TryFrom<UncheckedCourse> for Course {
    type Error = WrongJudge;

    fn try_from(course: UncheckedCourse) -> Result<Self, WrongJudge> {
        Self::with_judge(course.judge, course.modifiers, course.content)
    }
}

/// A new course with no modifiers.
impl<T: Into<Content>> From<T> for Course {
    fn from(content: T) -> Self {
        let (content, modifiers) = (content.into(), Modifiers::NONE);
        Self { judge: content.judge_for_new_course(modifiers), modifiers, content }
    }
}

/// The version is written first, so a newer course fails here and not on content it cannot read.
fn known_judge<'de, D: serde::Deserializer<'de>>(from: D) -> Result<u16, D::Error> {
    let version = u16::deserialize(from)?;
    if Mode::ALL.iter().any(|mode| (1..=mode.newest_judge()).contains(&version)) {
        Ok(version)
    } else {
        Err(serde::de::Error::custom(UpdateNeeded { what: "judge", version }))
    }
}
