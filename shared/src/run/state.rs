//! Each mode's judge, its judgments and their tally, behind types that all modes share.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::content::Rules;
use super::{Action, Course, Mode, Move, MoveError, Rate, Standing, Success};
use crate::{Millis, puzzle, rhythm, words};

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

impl Judgment {
    pub fn mode(self) -> Mode {
        match self {
            Self::Rhythm(_) => Mode::Rhythm,
            Self::Puzzle(_) => Mode::Puzzle,
        }
    }

    /// Whether a move earned something: a hit, or an edge of the pattern.
    pub fn is_success(self) -> bool {
        match self {
            Self::Rhythm(judgment) => matches!(judgment, rhythm::Judgment::Hit { .. }),
            Self::Puzzle(judgment) => matches!(judgment, puzzle::Judgment::Connect { .. }),
        }
    }

    /// Whether it counts against the player, as a miss or a wrong edge does.
    pub fn is_mistake(self) -> bool {
        use puzzle::Judgment::{Extra, Refuse, Undo};
        use rhythm::Judgment::{Dropped, Miss, Stray};
        match self {
            Self::Rhythm(judgment) => {
                matches!(judgment, Miss { .. } | Stray { .. } | Dropped { .. })
            }
            Self::Puzzle(judgment) => {
                matches!(judgment, Extra { .. } | Refuse { .. } | Undo { is_mistake: true, .. })
            }
        }
    }

    /// How late a hit was, in the song's time; negative if it was early.
    pub fn timing_error(self) -> Option<Millis> {
        match self {
            Self::Rhythm(rhythm::Judgment::Hit { error, .. }) => Some(error),
            Self::Rhythm(_) | Self::Puzzle(_) => None,
        }
    }

    /// Describes it for comparison with other runs, if it is a success. It was made `at` in stage
    /// number `stage`, and `previous` is the time of the success before it.
    pub(super) fn success(
        self,
        at: Millis,
        stage: u8,
        previous: Option<Millis>,
    ) -> Option<Success> {
        match self {
            Self::Rhythm(rhythm::Judgment::Hit { lane, error, .. }) => {
                let note_time = (at - error).0.cast_unsigned();
                let target = note_time << 8 | u32::from(u8::from(lane));
                Some(Success { at, target, chord: note_time, timing: error })
            }
            Self::Puzzle(puzzle::Judgment::Connect { from, to }) => {
                let target = u32::from_be_bytes([0, stage, from.0.min(to.0), from.0.max(to.0)]);
                Some(Success { at, target, chord: target, timing: at - previous.unwrap_or(at) })
            }
            Self::Rhythm(_) | Self::Puzzle(_) => None,
        }
    }
}

impl Tally {
    pub fn mode(&self) -> Mode {
        match self {
            Self::Rhythm(_) => Mode::Rhythm,
            Self::Puzzle(_) => Mode::Puzzle,
        }
    }

    pub fn max_combo(&self) -> u32 {
        match self {
            Self::Rhythm(tally) => tally.max_combo,
            Self::Puzzle(tally) => tally.max_combo,
        }
    }

    /// Whether the run made no mistake: a full combo, or at least one board with none.
    pub fn is_clean(&self) -> bool {
        match self {
            Self::Rhythm(tally) => tally.is_full_combo(),
            Self::Puzzle(tally) => tally.completed > 0 && tally.mistakes() == 0,
        }
    }

    /// In hundredths of a percent, in a mode that has one.
    pub fn accuracy(&self) -> Option<u16> {
        match self {
            Self::Rhythm(tally) => Some(tally.accuracy),
            Self::Puzzle(_) => None,
        }
    }

    /// How many stages the run completed. A chart has none.
    pub fn stages_completed(&self) -> u32 {
        match self {
            Self::Rhythm(_) => 0,
            Self::Puzzle(tally) => tally.completed,
        }
    }

    /// The one figure to show beside a score: `98.75%`, or `Level 12`.
    pub fn headline(&self) -> String {
        match self {
            Self::Rhythm(tally) => words::percent(tally.accuracy),
            Self::Puzzle(tally) => {
                tally.highest_level.map_or("No level".into(), |level| format!("Level {level}"))
            }
        }
    }
}

impl State {
    pub(super) fn new(course: &Course, practice_rate: Rate) -> Self {
        match course.rules() {
            Rules::Rhythm(chart, version) => {
                let rate = course.modifiers().rate().times(practice_rate);
                Self::Rhythm(rhythm::Judge::new(Arc::clone(chart), version, rate))
            }
            Rules::Puzzle(set, version) => {
                Self::Puzzle(puzzle::Judge::new(Arc::clone(set), version))
            }
        }
    }

    pub fn mode(&self) -> Mode {
        match self {
            Self::Rhythm(_) => Mode::Rhythm,
            Self::Puzzle(_) => Mode::Puzzle,
        }
    }

    pub fn tally(&self) -> Tally {
        match self {
            Self::Rhythm(judge) => Tally::Rhythm(judge.tally()),
            Self::Puzzle(judge) => Tally::Puzzle(judge.tally()),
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
                judge.apply(at, action, &mut |j| report(Judgment::Rhythm(j)))
            }
            (Self::Puzzle(judge), Action::Puzzle(action)) => {
                judge.apply(at, action, &mut |j| report(Judgment::Puzzle(j)))
            }
            (Self::Rhythm(_) | Self::Puzzle(_), _) => Err(MoveError::WrongMode { at }),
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

    /// Whether the moves so far came faster than a hand can make them. A chart sets its own pace.
    pub(crate) fn is_inhuman(&self) -> bool {
        match self {
            Self::Rhythm(_) => false,
            Self::Puzzle(judge) => judge.is_inhuman(),
        }
    }

    /// A success's timing in real time, if it says anything about how steady the player is.
    pub(super) fn evenness_sample(&self, timing: Millis) -> Option<Millis> {
        match self {
            Self::Rhythm(judge) => Some(judge.rate().to_real_time(timing)),
            // One sweep of a pointer may connect several nodes at the same moment.
            Self::Puzzle(_) => (timing > Millis::ZERO).then_some(timing),
        }
    }

    /// The least run time that the run, now over, can have taken to play.
    pub(super) fn time_needed(&self) -> Millis {
        match self {
            Self::Rhythm(judge) => judge.chart().end() - judge.chart().start(),
            Self::Puzzle(judge) => judge.time_needed(),
        }
    }
}
