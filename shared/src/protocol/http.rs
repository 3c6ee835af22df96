//! The bodies of HTTP requests and replies. Routes are under `/api/v1`.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{PlayerName, RoomCode, Token};
use crate::rhythm::Difficulty;
use crate::run::{Aid, Course, Mode, Play, Tally};
use crate::{
    CourseId, LeaderboardId, Millis, PlayerId, RunId, Seed, ServerId, SongId, TicketId, Timestamp,
};

/// The reply to `GET /server`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct ServerInfo {
    /// Tokens and tickets belong to this id.
    pub id: ServerId,
    pub version: String,
    pub now: Timestamp,
}

/// People and bots rank apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum League {
    #[default]
    People,
    Bots,
}

/// The body of `POST /accounts`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct SignUp {
    pub name: PlayerName,
    #[serde(default)]
    pub league: League,
}

/// An account as everyone sees it, and the reply to `GET /accounts/me`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Player {
    pub id: PlayerId,
    pub name: PlayerName,
    pub league: League,
}

/// The reply to `POST /accounts`. The token is never shown again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Account {
    pub player: Player,
    pub token: Token,
}

/// The body of `PATCH /accounts/me`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Rename {
    pub name: PlayerName,
}

/// A song that the server can chart: the reply to `POST /songs` and `GET /songs/{id}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Song {
    pub id: SongId,
    pub title: String,
    pub artist: Option<String>,
    #[serde(rename = "duration_ms")]
    pub duration: Millis,
    /// In thousandths of a beat per minute.
    pub milli_bpm: u32,
    /// Whether a room's members can get its sound: it is composed, or the server kept the file.
    pub playable_in_rooms: bool,
}

/// What to play: the body of `POST /tickets`, `POST /rooms` and `PUT /rooms/{code}/course`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Pick {
    /// A composed song, or a file that this player sent.
    Song {
        song: SongId,
        difficulty: Difficulty,
        #[serde(default)]
        seed: Seed,
    },
    /// Today's song.
    Daily { difficulty: Difficulty },
    /// Puzzle levels 1 to 30, on a fresh seed for each ticket. For tickets only.
    Ladder,
    /// Today's puzzle set, of which a player's first ticket alone ranks. For tickets only.
    DailyPuzzle,
    /// Puzzle boards on a fresh seed for each race, secret until it loads. For rooms only.
    PuzzleRace,
    /// The course of a room that this player is in. For tickets only.
    Room { code: RoomCode },
}

/// Where all runs of [`Pick::Ladder`] rank together, on every server with this build's judge.
pub fn ladder_leaderboard() -> LeaderboardId {
    let mut hasher = blake3::Hasher::new_derive_key("pulsegrid ladder leaderboard");
    let mut id = LeaderboardId([0; 16]);
    hasher.update(&Mode::Puzzle.judge_version().to_le_bytes()).finalize_xof().fill(&mut id.0);
    id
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
    pub difficulty: Option<Difficulty>,
    pub song: Option<Song>,
}

/// The right to submit one run of a course: the reply to `POST /tickets`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Ticket {
    pub id: TicketId,
    pub summary: CourseSummary,
    pub course: Course,
    pub expires_at: Timestamp,
    /// Why no run of this ticket can rank, if that is known already.
    pub unranked: Option<Unranked>,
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
    /// Why the run does not count, if it does not.
    pub unranked: Option<Unranked>,
    /// Whether this run is now the player's entry on the leaderboard.
    pub personal_best: bool,
    /// The player's entry, which may be an earlier run. Absent when this run is unranked.
    pub entry: Option<Entry>,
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
    /// A level's checkpoint is missing, differs from the moves, or did not arrive on time.
    Late,
    /// Only a player's first ticket for a day's puzzle set counts.
    NotFirst,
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
            Self::Late => f.write_str("a level's result did not reach the server on time"),
            Self::NotFirst => f.write_str("only the first try at a day's puzzles counts"),
            Self::Other => f.write_str("the server did not accept the run"),
        }
    }
}

/// A player's best run on a leaderboard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Entry {
    /// From 1. The earlier of two equal scores ranks higher.
    pub rank: u32,
    pub name: PlayerName,
    pub score: u32,
    pub player_id: PlayerId,
    pub run_id: RunId,
    pub set_at: Timestamp,
}

/// The reply to `GET /leaderboards/{id}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Leaderboard {
    /// The best entries, in rank order.
    pub entries: Vec<Entry>,
    /// How many players the league has on it.
    pub total: u32,
    /// The entry of the player who asked, if they are signed in and have one in this league.
    pub own: Option<Entry>,
}

/// The reply to `GET /daily`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Daily {
    /// The UTC day, as `2031-01-31`.
    pub date: String,
    /// The start of the next UTC day, as RFC 3339 text.
    pub ends_at: String,
    /// The time left by the server's clock.
    #[serde(rename = "remaining_ms")]
    pub remaining: Millis,
    /// Whether it follows from the date alone, as on every embedded server.
    pub local: bool,
    pub courses: Vec<CourseSummary>,
}

/// The reply to `POST /rooms` and `GET /rooms/{code}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RoomAddress {
    pub code: RoomCode,
    /// The room's WebSocket: a `ws` or `wss` URL, or a path on the server that was asked.
    pub socket_url: String,
}
