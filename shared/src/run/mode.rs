//! The modes, and what each gives a run: a course's content, a judge and an autoplayer.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Action, Course, Move, MoveError, Rate, Skill, Standing};
use crate::puzzle::{self, BoardSet};
use crate::rhythm::{self, Chart};
use crate::{Millis, Seed, SongId};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Rhythm,
    Puzzle,
}

/// What there is to play in a course.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Content {
    #[cfg_attr(feature = "openapi", schema(value_type = Chart))]
    Rhythm(Arc<Chart>),
    #[cfg_attr(feature = "openapi", schema(value_type = BoardSet))]
    Puzzle(Arc<BoardSet>),
}

/// One thing that a judge decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(untagged)]
pub enum Judgment {
    Rhythm(rhythm::Judgment),
    Puzzle(puzzle::Judgment),
}

/// A run's judgments, counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Tally {
    Rhythm(rhythm::Tally),
    Puzzle(puzzle::Tally),
}

/// A mode's own view of a run in progress, for drawing it.
#[derive(Clone, Debug)]
pub enum State {
    Rhythm(rhythm::Judge),
    Puzzle(puzzle::Judge),
}

impl Mode {
    /// The version of the rules that new courses get. A mode whose rules change takes the next number
    /// that neither has used, and keeps its old judge for the courses that name it.
    pub(crate) const fn judge_version(self) -> u16 {
        match self {
            Self::Rhythm => 1,
            Self::Puzzle => puzzle::Version::NEWEST as u16,
        }
    }
}

impl Judgment {
    /// Whether a move earned something: a hit, or an edge of the pattern.
    pub(crate) fn is_success(self) -> bool {
        use {puzzle::Judgment::Connect, rhythm::Judgment::Hit};
        matches!(self, Self::Rhythm(Hit { .. }) | Self::Puzzle(Connect { .. }))
    }
}

impl Content {
    pub fn mode(&self) -> Mode {
        match self {
            Self::Rhythm(_) => Mode::Rhythm,
            Self::Puzzle(_) => Mode::Puzzle,
        }
    }

    /// The song that it is played to, if any.
    pub fn song(&self) -> Option<SongId> {
        match self {
            Self::Rhythm(chart) => Some(chart.song()),
            Self::Puzzle(_) => None,
        }
    }

    /// The time by which every run of it is over.
    pub fn longest_run(&self) -> Millis {
        match self {
            Self::Rhythm(chart) => chart.end() + chart.difficulty().windows().good + Millis(1),
            Self::Puzzle(set) => set.longest_run(),
        }
    }

    /// Whether its mode has a judge of this version, and that judge knows all that it holds.
    pub(super) fn suits_judge(&self, judge: u16) -> bool {
        match (self, puzzle::Version::numbered(judge)) {
            (Self::Rhythm(_), _) => judge == Mode::Rhythm.judge_version(),
            (Self::Puzzle(set), Some(puzzle::Version::First)) => {
                set.boards().iter().all(|board| board.arrows().is_empty())
            }
            (Self::Puzzle(_), version) => version.is_some(),
        }
    }

    pub(super) fn hash_into(&self, hasher: &mut blake3::Hasher, judge: u16) {
        match self {
            Self::Rhythm(chart) => chart.hash_into(hasher.update(b"rhythm\n")),
            Self::Puzzle(set) => set.hash_into(hasher.update(b"puzzle\n"), puzzle_version(judge)),
        }
    }

    pub(super) fn autoplay(&self, judge: u16, skill: Skill, seed: Seed) -> Vec<Move> {
        match self {
            Self::Rhythm(chart) => {
                rhythm::autoplay(chart, skill, seed).into_iter().map(Move::timed).collect()
            }
            Self::Puzzle(set) => puzzle::autoplay(set, puzzle_version(judge), skill, seed)
                .into_iter()
                .map(Move::timed)
                .collect(),
        }
    }
}

fn puzzle_version(judge: u16) -> puzzle::Version {
    puzzle::Version::numbered(judge).expect("a course's judge suits its content")
}

impl State {
    pub(super) fn new(course: &Course, rate: Rate) -> Self {
        match course.content() {
            Content::Rhythm(chart) => Self::Rhythm(rhythm::Judge::new(Arc::clone(chart), rate)),
            Content::Puzzle(set) => {
                Self::Puzzle(puzzle::Judge::new(Arc::clone(set), puzzle_version(course.judge())))
            }
        }
    }

    pub(super) fn advance(&mut self, now: Millis, report: &mut impl FnMut(Judgment)) {
        match self {
            Self::Rhythm(judge) => judge.advance(now, &mut |j| report(Judgment::Rhythm(j))),
            Self::Puzzle(judge) => judge.advance(now, &mut |j| report(Judgment::Puzzle(j))),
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
            (Self::Puzzle(judge), Action::Puzzle(action)) => {
                judge.apply(at, action, &mut |j| report(Judgment::Puzzle(j)))
            }
            _ => Err(MoveError::WrongMode { at }),
        }
    }

    pub(super) fn standing(&self) -> Standing {
        match self {
            Self::Rhythm(judge) => judge.standing(),
            Self::Puzzle(judge) => judge.standing(),
        }
    }

    pub(super) fn is_over(&self) -> bool {
        match self {
            Self::Rhythm(judge) => judge.is_over(),
            Self::Puzzle(judge) => judge.is_over(),
        }
    }

    pub(super) fn tally(&self) -> Tally {
        match self {
            Self::Rhythm(judge) => Tally::Rhythm(judge.tally()),
            Self::Puzzle(judge) => Tally::Puzzle(judge.tally()),
        }
    }

    /// How many stages have ended, in a mode that asks for a checkpoint after each.
    pub(super) fn stages_ended(&self) -> Option<usize> {
        match self {
            Self::Rhythm(_) => None,
            Self::Puzzle(judge) => Some(judge.tally().completed as usize),
        }
    }

    /// Whether the moves so far came faster than a hand can make them. A chart sets its own pace.
    pub(crate) fn is_inhuman(&self) -> bool {
        match self {
            Self::Rhythm(_) => false,
            Self::Puzzle(judge) => judge.is_inhuman(),
        }
    }

    /// The least time that the run, now over, can have taken to play.
    pub(super) fn time_needed(&self) -> Millis {
        match self {
            Self::Rhythm(judge) => judge.chart().end() - judge.chart().start(),
            Self::Puzzle(judge) => judge.time_needed(),
        }
    }
}
