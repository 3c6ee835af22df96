//! The modes, and what each gives a run: a course's content, a judge and an autoplayer.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Action, Move, MoveError, Rate, Skill, Standing};
use crate::rhythm::{self, Chart};
use crate::{Millis, Seed, SongId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Rhythm,
}

/// What there is to play in a course.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Content {
    #[cfg_attr(feature = "openapi", schema(value_type = Chart))]
    Rhythm(Arc<Chart>),
}

/// One thing that a judge decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(untagged)]
pub enum Judgment {
    Rhythm(rhythm::Judgment),
}

/// A run's judgments, counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Tally {
    Rhythm(rhythm::Tally),
}

/// A mode's own view of a run in progress, for drawing it.
#[derive(Clone, Debug)]
pub enum State {
    Rhythm(rhythm::Judge),
}

impl Content {
    pub fn mode(&self) -> Mode {
        match self {
            Self::Rhythm(_) => Mode::Rhythm,
        }
    }

    /// The song that it is played to, if any.
    pub fn song(&self) -> Option<SongId> {
        match self {
            Self::Rhythm(chart) => Some(chart.song()),
        }
    }

    /// The time by which every run of it is over.
    pub fn longest_run(&self) -> Millis {
        match self {
            Self::Rhythm(chart) => chart.end() + chart.difficulty().windows().good + Millis(1),
        }
    }

    pub(super) fn hash_into(&self, hasher: &mut blake3::Hasher) {
        match self {
            Self::Rhythm(chart) => chart.hash_into(hasher.update(b"rhythm\n")),
        }
    }

    pub(super) fn autoplay(&self, skill: Skill, seed: Seed) -> Vec<Move> {
        match self {
            Self::Rhythm(chart) => {
                rhythm::autoplay(chart, skill, seed).into_iter().map(Move::timed).collect()
            }
        }
    }
}

impl State {
    pub(super) fn new(content: &Content, rate: Rate) -> Self {
        match content {
            Content::Rhythm(chart) => Self::Rhythm(rhythm::Judge::new(Arc::clone(chart), rate)),
        }
    }

    pub(super) fn advance(&mut self, now: Millis, report: &mut impl FnMut(Judgment)) {
        match self {
            Self::Rhythm(judge) => judge.advance(now, &mut |j| report(Judgment::Rhythm(j))),
        }
    }

    pub(super) fn apply(
        &mut self,
        Move { at, action }: Move,
        report: &mut impl FnMut(Judgment),
    ) -> Result<(), MoveError> {
        match (self, action) {
            (Self::Rhythm(judge), Action::Rhythm(action)) => {
                judge.apply(at, action, &mut |j| report(Judgment::Rhythm(j)));
                Ok(())
            }
        }
    }

    pub(super) fn standing(&self) -> Standing {
        match self {
            Self::Rhythm(judge) => judge.standing(),
        }
    }

    pub(super) fn is_over(&self) -> bool {
        match self {
            Self::Rhythm(judge) => judge.is_over(),
        }
    }

    pub(super) fn tally(&self) -> Tally {
        match self {
            Self::Rhythm(judge) => Tally::Rhythm(judge.tally()),
        }
    }

    /// The least time that the run, now over, can have taken to play.
    pub(super) fn time_needed(&self) -> Millis {
        match self {
            Self::Rhythm(judge) => judge.chart().end() - judge.chart().start(),
        }
    }
}
