//! What there is to play in a course, in any mode.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::packing::{Kind, damaged, header, read_header};
use super::{Course, Mode, Modifiers, Move, Skill, UnpackError, Variant};
use crate::puzzle::{self, BoardSet};
use crate::rhythm::{self, Chart};
use crate::{Difficulty, LaneCount, Millis, Seed, SongId};

/// About what one of a puzzle's boards takes in memory.
const BOARD_BYTES: usize = 512;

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

/// A course's content, with the version of its mode's rules that the course names.
pub(super) enum Rules<'a> {
    Rhythm(&'a Arc<Chart>, rhythm::Version),
    Puzzle(&'a Arc<BoardSet>, puzzle::Version),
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

    /// The difficulty and seed that its song was charted with, if it is a generated chart.
    pub fn generated_from(&self) -> Option<(Difficulty, Seed)> {
        match self {
            Self::Rhythm(chart) => chart.difficulty().zip(chart.seed()),
            Self::Puzzle(_) => None,
        }
    }

    /// How many lanes it is played on, if it has any.
    pub fn lanes(&self) -> Option<LaneCount> {
        match self {
            Self::Rhythm(chart) => Some(chart.lanes()),
            Self::Puzzle(_) => None,
        }
    }

    /// How many stages it has, each of which ends with a checkpoint. A chart has none.
    pub fn stages(&self) -> usize {
        match self {
            Self::Rhythm(_) => 0,
            Self::Puzzle(set) => set.boards().len(),
        }
    }

    /// When its first note starts and its last ends. `None` if the player sets the pace.
    pub fn span(&self) -> Option<(Millis, Millis)> {
        match self {
            Self::Rhythm(chart) => Some((chart.start(), chart.end())),
            Self::Puzzle(_) => None,
        }
    }

    /// The score of a run with nothing to improve.
    pub fn perfect_score(&self) -> u32 {
        match self {
            Self::Rhythm(_) => rhythm::FLAWLESS,
            Self::Puzzle(set) => set.boards().iter().map(puzzle::Points::most).sum(),
        }
    }

    /// How hard it is with these modifiers, in tenths, in a mode that rates its courses.
    pub fn rating(&self, modifiers: Modifiers) -> Option<u16> {
        match self {
            Self::Rhythm(chart) => Some(chart.rating(modifiers.rate()).tenths()),
            Self::Puzzle(_) => None,
        }
    }

    /// About how many bytes of memory it takes.
    pub fn memory_bytes(&self) -> usize {
        match self {
            Self::Rhythm(chart) => size_of_val(chart.notes()) + size_of_val(chart.beats()),
            Self::Puzzle(set) => BOARD_BYTES * set.boards().len(),
        }
    }

    pub(super) fn variant(&self, modifiers: Modifiers) -> Variant {
        match self {
            Self::Rhythm(chart) => {
                Variant { lanes: chart.lanes(), credit: chart.credit().cloned(), modifiers }
            }
            Self::Puzzle(_) => Variant { modifiers, ..Variant::default() },
        }
    }

    /// The same with left and right swapped, in a mode that has modifiers.
    pub(super) fn mirrored(&self) -> Self {
        match self {
            Self::Rhythm(chart) => chart.mirrored().into(),
            Self::Puzzle(_) => self.clone(),
        }
    }

    /// The version of the rules that a new course of it gets.
    pub(super) fn judge_for_new_course(&self, modifiers: Modifiers) -> u16 {
        match self {
            Self::Rhythm(chart) => rhythm::Version::for_new_course(chart, modifiers) as u16,
            Self::Puzzle(_) => puzzle::Version::NEWEST as u16,
        }
    }

    /// `None` if its mode has no judge of this version.
    pub(super) fn rules(&self, judge: u16) -> Option<Rules<'_>> {
        Some(match self {
            Self::Rhythm(chart) => Rules::Rhythm(chart, rhythm::Version::numbered(judge)?),
            Self::Puzzle(set) => Rules::Puzzle(set, puzzle::Version::numbered(judge)?),
        })
    }
}

impl Rules<'_> {
    /// Whether this version knows everything that the course holds.
    pub(super) fn can_judge(&self, modifiers: Modifiers) -> bool {
        match *self {
            Self::Rhythm(chart, version) => version.can_judge(chart, modifiers),
            Self::Puzzle(set, version) => modifiers.is_none() && version.can_judge(set),
        }
    }

    pub(super) fn hash_into(&self, hasher: &mut blake3::Hasher) {
        match *self {
            Self::Rhythm(chart, version) => chart.hash_into(hasher.update(b"rhythm\n"), version),
            Self::Puzzle(set, version) => set.hash_into(hasher.update(b"puzzle\n"), version),
        }
    }

    pub(super) fn longest_run(&self, modifiers: Modifiers) -> Millis {
        match *self {
            Self::Rhythm(chart, _) => {
                chart.end() + modifiers.rate().to_run_time(chart.windows().good) + Millis(1)
            }
            Self::Puzzle(set, _) => set.longest_run(),
        }
    }

    pub(super) fn autoplay(&self, modifiers: Modifiers, skill: Skill, seed: Seed) -> Vec<Move> {
        match *self {
            Self::Rhythm(chart, _) => {
                let moves = rhythm::autoplay(chart, modifiers.rate(), skill, seed);
                moves.into_iter().map(Move::timed).collect()
            }
            Self::Puzzle(set, version) => {
                puzzle::autoplay(set, version, skill, seed).into_iter().map(Move::timed).collect()
            }
        }
    }
}

pub(super) fn pack(course: &Course) -> Vec<Vec<u8>> {
    match course.content() {
        Content::Rhythm(chart) => rhythm::packing::pack(course, chart),
        Content::Puzzle(_) => vec![header(Kind::WholeCourse, course)],
    }
}

pub(super) fn unpack(kind: Kind, from: &mut &[u8]) -> Result<Course, UnpackError> {
    match kind {
        Kind::PlainChart => rhythm::packing::unpack_plain(from),
        Kind::AnyChart => rhythm::packing::unpack_any(from),
        Kind::WholeCourse => read_header(from),
        Kind::Play => Err(damaged("they are not a course")),
    }
}

impl From<Chart> for Content {
    fn from(chart: Chart) -> Self {
        Self::Rhythm(chart.into())
    }
}

impl From<BoardSet> for Content {
    fn from(set: BoardSet) -> Self {
        Self::Puzzle(set.into())
    }
}
