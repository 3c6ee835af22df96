//! How a player names the course that they want to play.

use serde::{Deserialize, Serialize};

use super::{Date, RoomCode};
use crate::audio::BeatFix;
use crate::run::{Mode, Modifiers};
use crate::{CourseId, Difficulty, EventId, LaneCount, LeaderboardId, Seed, SongId, puzzle};

/// What to play: the body of `POST /tickets`, `POST /rooms` and `PUT /rooms/{code}/course`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Pick {
    /// A composed song, one of the library, or a file that this player sent.
    Song {
        song: SongId,
        difficulty: Difficulty,
        /// 4, 6 or 8, which is the default.
        #[serde(default, skip_serializing_if = "LaneCount::is_default")]
        lanes: LaneCount,
        #[serde(default)]
        seed: Seed,
        /// The player's correction of the beat.
        #[serde(default, skip_serializing_if = "BeatFix::is_as_heard")]
        beat: BeatFix,
        #[serde(default, skip_serializing_if = "Modifiers::is_none")]
        modifiers: Modifiers,
    },
    /// Today's song.
    Daily {
        difficulty: Difficulty,
        /// 4, 6 or 8, which is the default.
        #[serde(default, skip_serializing_if = "LaneCount::is_default")]
        lanes: LaneCount,
    },
    /// A course of a day that is over, which does not rank. For tickets only.
    PastDaily {
        date: Date,
        /// The song's. Without one, it is the day's puzzle set.
        difficulty: Option<Difficulty>,
        /// 4, 6 or 8, which is the default.
        #[serde(default, skip_serializing_if = "LaneCount::is_default")]
        lanes: LaneCount,
    },
    /// A course that the server has stored, such as a replay's. A chart ranks as if it had been
    /// picked by its song; boards are known beforehand, so they do not rank and are for tickets only.
    Course {
        course: CourseId,
        /// If there are any, they replace the stored course's own.
        #[serde(default, skip_serializing_if = "Modifiers::is_none")]
        modifiers: Modifiers,
    },
    /// Puzzle levels 1 to 30, on a fresh seed for each ticket. For tickets only.
    Ladder,
    /// Today's puzzle set, of which a player's first ticket alone ranks. For tickets only.
    DailyPuzzle,
    /// Puzzle boards on a fresh seed for each race, secret until it loads. For rooms only.
    PuzzleRace,
    /// The course of a room that this player is in. For tickets only.
    Room { code: RoomCode },
    /// One of an event's courses, once that has opened. For tickets only.
    Event {
        event: EventId,
        /// Its place among the event's courses, from 0.
        position: u8,
        /// Needed if the course has a choice of them.
        difficulty: Option<Difficulty>,
        /// Ignored unless the course has a choice of them.
        #[serde(default, skip_serializing_if = "LaneCount::is_default")]
        lanes: LaneCount,
        /// Practice is unranked, costs no attempt, and goes on after the event has ended.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        practice: bool,
    },
}

/// Which of the dailies' courses a [`Pick`] names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DailyPick {
    /// `None` for today.
    pub date: Option<Date>,
    pub mode: Mode,
    /// `None` in a mode that has one course a day.
    pub difficulty: Option<Difficulty>,
    pub lanes: LaneCount,
}

impl Pick {
    /// A song's eight-lane chart, with no correction of the beat and no modifiers.
    pub const fn song(song: SongId, difficulty: Difficulty, seed: Seed) -> Self {
        let (lanes, beat, modifiers) = (LaneCount::EIGHT, BeatFix::AsHeard, Modifiers::NONE);
        Self::Song { song, difficulty, lanes, seed, beat, modifiers }
    }

    /// A stored course, just as it is.
    pub const fn course(course: CourseId) -> Self {
        Self::Course { course, modifiers: Modifiers::NONE }
    }

    /// Today's course in a mode. A mode that has one course a day ignores the difficulty and lanes.
    pub const fn daily(mode: Mode, difficulty: Difficulty, lanes: LaneCount) -> Self {
        match mode {
            Mode::Rhythm => Self::Daily { difficulty, lanes },
            Mode::Puzzle => Self::DailyPuzzle,
        }
    }

    /// The same for a day that is over.
    pub const fn past_daily(
        date: Date,
        mode: Mode,
        difficulty: Difficulty,
        lanes: LaneCount,
    ) -> Self {
        match mode {
            Mode::Rhythm => Self::PastDaily { date, difficulty: Some(difficulty), lanes },
            Mode::Puzzle => Self::PastDaily { date, difficulty: None, lanes: LaneCount::EIGHT },
        }
    }

    /// What to play in a mode with no song to choose, alone or in a room. `None` if it needs a song.
    pub const fn without_song(mode: Mode, for_room: bool) -> Option<Self> {
        match mode {
            Mode::Rhythm => None,
            Mode::Puzzle => Some(if for_room { Self::PuzzleRace } else { Self::Ladder }),
        }
    }

    /// `None` for a stored course, a room or an event, which may be of any mode.
    pub const fn mode(self) -> Option<Mode> {
        match self {
            Self::Song { .. } | Self::Daily { .. } => Some(Mode::Rhythm),
            Self::PastDaily { difficulty: Some(_), .. } => Some(Mode::Rhythm),
            Self::PastDaily { difficulty: None, .. } => Some(Mode::Puzzle),
            Self::Ladder | Self::DailyPuzzle | Self::PuzzleRace => Some(Mode::Puzzle),
            Self::Course { .. } | Self::Room { .. } | Self::Event { .. } => None,
        }
    }

    /// The daily course that it names, of today or of a past day.
    pub fn as_daily(self) -> Option<DailyPick> {
        let (date, difficulty, lanes) = match self {
            Self::Daily { difficulty, lanes } => (None, Some(difficulty), lanes),
            Self::DailyPuzzle => (None, None, LaneCount::default()),
            Self::PastDaily { date, difficulty, lanes } => (Some(date), difficulty, lanes),
            _ => return None,
        };
        Some(DailyPick { date, mode: self.mode()?, difficulty, lanes })
    }

    pub fn is_todays_daily(self) -> bool {
        self.as_daily().is_some_and(|daily| daily.date.is_none())
    }

    /// Whether only a player's first ticket for it can rank, so that taking one spends the attempt.
    pub fn has_one_attempt(self) -> bool {
        self.is_todays_daily() && self.mode().is_some_and(Mode::has_secret_course)
    }
}

/// Where all runs of [`Pick::Ladder`] rank together, on every server with this build's judge.
pub fn ladder_leaderboard() -> LeaderboardId {
    ladder_leaderboard_of(puzzle::Version::NEWEST)
}

/// The ladder's leaderboard under one version of the rules. An earlier one's takes no new tickets.
pub fn ladder_leaderboard_of(version: puzzle::Version) -> LeaderboardId {
    let mut hasher = blake3::Hasher::new_derive_key("pulsegrid ladder leaderboard");
    let mut id = LeaderboardId([0; 16]);
    hasher.update(&(version as u16).to_le_bytes()).finalize_xof().fill(&mut id.0);
    id
}

/// The title of a ladder's leaderboard, under any version of the rules. `None` for any other.
pub fn ladder_title(leaderboard: LeaderboardId) -> Option<&'static str> {
    let mut versions = puzzle::Version::ALL.into_iter();
    Some(match versions.find(|&version| ladder_leaderboard_of(version) == leaderboard)? {
        puzzle::Version::First => "First puzzle ladder",
        puzzle::Version::Second => "Puzzle ladder",
    })
}
