//! The bodies of HTTP requests and replies. Routes are under `/api/v1`.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::LeaderboardEntry;
use crate::Difficulty;
use crate::audio::BeatFix;
use crate::run::{Aid, Course, Mode, Play, Tally, Variant};
use crate::{
    CourseId, FileHash, LeaderboardId, Millis, RunId, ServerId, SongId, TicketId, Timestamp,
};

/// The reply to `GET /server`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ServerInfo {
    /// Tokens and tickets belong to this id.
    pub id: ServerId,
    pub version: String,
    pub now: Timestamp,
    /// The URLs of the server's other nodes, any of which takes a run if this one has gone.
    #[serde(default)]
    pub other_nodes: Vec<String>,
}

/// A song that the server can chart: the reply to `POST /songs` and `GET /songs/{id}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Song {
    pub id: SongId,
    /// Which of the files with this sound it is, since each has its own tags. A download has this hash.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<FileHash>,
    pub title: String,
    pub artist: Option<String>,
    #[serde(rename = "duration_ms")]
    pub duration: Millis,
    /// In thousandths of a beat per minute.
    pub milli_bpm: u32,
    /// Whether a room's members can get its sound: it is composed, or the server kept the file.
    pub playable_in_rooms: bool,
    /// Whether it is a file of the operator's, which anyone may pick and download.
    #[serde(default)]
    pub in_library: bool,
    /// Whether an earlier version of the server analysed it. Sending the file again renews that.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub outdated: bool,
}

impl Song {
    /// Whether it is a player's own file, which strangers learn nothing of.
    pub fn is_personal(&self) -> bool {
        matches!(self.id, SongId::File(_)) && !self.in_library
    }
}

/// What a course is, without its content.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct CourseSummary {
    /// While a course is secret this is a stand-in. In a ticket it is always the course's own.
    pub id: CourseId,
    /// Where runs of it rank.
    pub leaderboard_id: LeaderboardId,
    pub mode: Mode,
    /// That of a generated chart, or of a quick match's boards.
    pub difficulty: Option<Difficulty>,
    #[serde(default, skip_serializing_if = "Variant::is_standard")]
    pub variant: Variant,
    pub song: Option<Song>,
    /// The correction of the beat that its chart was asked for with.
    #[serde(default, skip_serializing_if = "BeatFix::is_as_heard")]
    pub beat: BeatFix,
}

impl CourseSummary {
    /// A course on its own leaderboard, with nothing said of a song.
    pub fn bare(id: CourseId, mode: Mode) -> Self {
        let (leaderboard_id, beat) = (id.into(), BeatFix::AsHeard);
        let variant = Variant::default();
        Self { id, leaderboard_id, mode, difficulty: None, variant, song: None, beat }
    }

    /// The same, with all that the course itself says. `id` is the course's, which is costly to find.
    pub fn of(id: CourseId, course: &Course) -> Self {
        let difficulty = course.content().generated_from().map(|(difficulty, _)| difficulty);
        Self { difficulty, variant: course.variant(), ..Self::bare(id, course.mode()) }
    }
}

/// The right to submit one run of a course: the reply to `POST /tickets`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Ticket {
    pub id: TicketId,
    pub summary: CourseSummary,
    pub course: Course,
    pub expires_at: Timestamp,
    /// The run time that has already passed: 0, unless a key has fetched the ticket again.
    #[serde(default, rename = "elapsed_ms")]
    pub elapsed: Millis,
    /// Why no run of this ticket can rank, if that is known already.
    pub unranked: Option<Unranked>,
}

/// How many boards of a run in progress count: the reply to `GET /tickets/{id}/checkpoints`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Counted {
    /// The boards that count so far: all up to the last whose checkpoint arrived on time.
    pub boards: u32,
}

/// The body of `POST /runs`. Sending it again gives the same verdict and stores nothing more.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Submission {
    pub ticket: TicketId,
    pub course_id: CourseId,
    /// The client's own result. It is never stored as the score.
    pub claimed_score: u32,
    pub play: Play,
}

/// The server's judgment of a run: the reply to `POST /runs`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Verdict {
    pub run_id: RunId,
    pub leaderboard_id: LeaderboardId,
    /// What the moves earn.
    pub score: u32,
    /// Whether that differs from the claimed score.
    pub corrected: bool,
    pub tally: Tally,
    /// Boards at the run's end that are left out, since they did not reach the server on time.
    #[serde(default)]
    pub late_boards: u32,
    /// Why the run does not count, if it does not.
    pub unranked: Option<Unranked>,
    /// Whether this run is now the player's entry on the leaderboard.
    pub personal_best: bool,
    /// The player's entry, which may be an earlier run. Absent when this run is unranked.
    pub entry: Option<LeaderboardEntry>,
    /// How many players the player's league has on the leaderboard.
    pub total: u32,
}

/// Why a run stays off the leaderboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "reason", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Unranked {
    Aided {
        aid: Aid,
    },
    TooSoon,
    Copied,
    /// No board's checkpoint both matches the moves and arrived on time.
    Late,
    /// A person's boards were drawn faster than a hand can.
    Inhuman,
    /// Only a player's first ticket for a day's puzzle set counts.
    NotFirst,
    /// Its daily was over when its ticket was issued.
    PastDay,
    /// Its boards were picked by their id, so they may have been studied.
    KnownBoards,
    /// A puzzle run that completed no level.
    NoPoints,
    /// It was practice for an event.
    Practice,
    /// It arrived after its event had stopped taking runs.
    EventOver,
    /// The server's operator took it off.
    Removed,
    /// A reason from a later release.
    #[serde(other)]
    Other,
}

impl fmt::Display for Unranked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Aided { aid } => write!(f, "the run used {aid}"),
            Self::TooSoon => f.write_str("the run arrived sooner than it could be played"),
            Self::Copied => f.write_str("the run copies another run's moves"),
            Self::Late => f.write_str("no board reached the server on time"),
            Self::Inhuman => f.write_str("the boards were drawn faster than a hand can"),
            Self::NotFirst => f.write_str("only the first try at a day's puzzles counts"),
            Self::PastDay => f.write_str("that day's leaderboard is closed"),
            Self::KnownBoards => f.write_str("the boards were known beforehand"),
            Self::NoPoints => f.write_str("the run completed no level"),
            Self::Practice => f.write_str("this is practice"),
            Self::EventOver => f.write_str("the run arrived too long after the event ended"),
            Self::Removed => f.write_str("the server's operator removed the score"),
            Self::Other => f.write_str("the server did not accept the run"),
        }
    }
}
