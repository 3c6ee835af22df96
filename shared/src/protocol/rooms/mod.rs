//! Rooms, quick match, ratings and the results of races.

mod bots;
mod matches;

pub use bots::BotStrength;
pub use matches::{ChartChoice, MatchRules, OwnChart, QueuedCourse, Turn, Wins};
use serde::{Deserialize, Serialize};

use super::{CourseSummary, Player, RoomCode};
use crate::Difficulty;
use crate::LaneCount;
use crate::run::{Mode, Standing};
use crate::{Millis, PlayerId, RaceId, RunId, Timestamp};

/// How far a score is carried forward for comparing, in thousandths of a chart. Two charts of one
/// song differ by less, so a racer who is further behind has lost their connection.
const MOST_CARRIED: u16 = 150;

/// The reply to `POST /rooms` and `GET /rooms/{code}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RoomAddress {
    pub code: RoomCode,
    /// The room's WebSocket: a `ws` or `wss` URL, or a path on the server that was asked.
    pub socket_url: String,
    /// Likewise, the socket for those who only watch.
    pub watch_url: String,
}

/// Who may come into a room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Access {
    /// Only players who have its code. It is not listed, and cannot be watched from outside.
    Private,
    /// Any player may join, and anyone may watch.
    Open,
    /// Only the two who were matched play, and anyone may watch. It has no host.
    QuickMatch,
}

/// The whole state of a room, as its members and watchers are told it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RoomView {
    pub code: RoomCode,
    pub access: Access,
    pub host: Option<PlayerId>,
    pub course: CourseSummary,
    /// Whether each race gets a new course, in which case a lobby's `course` shows only its kind.
    pub fresh: bool,
    pub phase: Phase,
    /// When loading will begin without those who are not ready.
    pub last_call: Option<Timestamp>,
    /// In the order that they joined.
    pub members: Vec<Member>,
    /// How many watch from outside.
    pub watchers: u32,
    /// The racers of the race under way, or else of the last one, best first. Those who left stay.
    pub racers: Vec<Racer>,
    /// Names the result of that race, once it is stored.
    pub result: Option<RaceId>,
    /// That race's course, if the room has gone on to another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub raced: Option<CourseSummary>,
    #[serde(default)]
    pub rules: MatchRules,
    /// Those of the members and racers who have won a race, most wins first.
    #[serde(default)]
    pub tally: Vec<Wins>,
    /// Who has won the match. The next race begins another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub winner: Option<Player>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn: Option<Turn>,
    /// The courses after this one, in the order that they will be played.
    #[serde(default)]
    pub queue: Vec<QueuedCourse>,
    /// If the host is away, until when they can come back and be host again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub host_away_until: Option<Timestamp>,
}

impl RoomView {
    pub fn member(&self, player: PlayerId) -> Option<&Member> {
        self.members.iter().find(|member| member.player.id == player)
    }

    pub fn racer(&self, player: PlayerId) -> Option<&Racer> {
        self.racers.iter().find(|racer| racer.player.id == player)
    }

    pub fn wins(&self, player: PlayerId) -> u32 {
        self.tally.iter().find(|line| line.player == player).map_or(0, |line| line.wins)
    }

    /// The course of the race that `racers` are of.
    pub fn race_course(&self) -> &CourseSummary {
        self.raced.as_ref().unwrap_or(&self.course)
    }

    /// The chart that a member will play next, unless that is the room's own course.
    pub fn choice_of(&self, member: &Member) -> Option<ChartChoice> {
        member.chart.filter(|choice| choice.applies(&self.course, self.rules))
    }

    /// Whether any racer plays a chart of their own.
    pub fn is_mixed(&self) -> bool {
        self.racers.iter().any(|racer| racer.chart.is_some())
    }

    /// A racer's score, for comparing with the others' in mid-race.
    ///
    /// Every chart is worth the same, but two charts give out their points at different moments. So
    /// in a mixed race a score is carried forward, at the racer's own average, to where the furthest
    /// racer is. At the end that changes nothing.
    pub fn comparable_score(&self, racer: &Racer) -> u32 {
        let Standing { score, progress, .. } = racer.standing;
        if !self.is_mixed() || progress == 0 || racer.status != RacerStatus::Playing {
            return score;
        }
        let furthest = self.racers.iter().map(|other| other.standing.progress).max().unwrap_or(0);
        let carried_to = furthest.clamp(progress, progress.saturating_add(MOST_CARRIED));
        (u64::from(score) * u64::from(carried_to) / u64::from(progress)) as u32
    }
}

/// Whether a room is in its lobby, loading or racing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "name", rename_all = "snake_case")]
pub enum Phase {
    /// Before the first race, and again after each.
    Lobby,
    /// Those who were ready fetch a ticket and the song.
    Loading,
    /// Run time is zero at `starts_at` for everyone; until then, the countdown runs.
    Racing { starts_at: Timestamp },
}

/// A player in a room.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Member {
    pub player: Player,
    pub connected: bool,
    pub state: MemberState,
    /// How much of the room's song they have, in percent, while they fetch it.
    pub download: Option<u8>,
    /// In a quick match, their rating in its mode.
    pub rating: Option<i32>,
    /// The chart that they have asked for, of every song.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chart: Option<ChartChoice>,
    /// Set for a bot that the room runs, which has no account.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bot: Option<BotStrength>,
}

/// Whether a member will be in the next race, and how far they are with loading it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum MemberState {
    Idle,
    Spectating,
    Ready,
    Loading,
    Loaded,
}

/// A player in a race, and how they stand.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Racer {
    pub player: Player,
    pub standing: Standing,
    pub status: RacerStatus,
    /// From 1, and shared in a tie. Those who left come after all others, whatever their score.
    pub place: u8,
    /// Once the race is stored, if it moved their rating.
    pub rating: Option<RatingChange>,
    /// Set if they play another chart than the race's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chart: Option<OwnChart>,
}

/// Whether a racer is still playing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum RacerStatus {
    Playing,
    Finished,
    /// Gave up or left, or was still silent when the race's time ran out.
    Left,
}

/// One room in the reply to `GET /rooms`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RoomListing {
    pub code: RoomCode,
    pub access: Access,
    pub course: CourseSummary,
    pub phase: Phase,
    /// The host first.
    pub players: Vec<Player>,
}

impl RoomListing {
    pub fn has_space(&self) -> bool {
        self.access == Access::Open && self.players.len() < super::limits::ROOM_MEMBERS
    }
}

/// Which race a player wants: the body of `PUT /quick-match` and `POST /quick-match/bot`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Queue {
    pub mode: Mode,
    pub difficulty: Difficulty,
    /// In a mode that has a song: 4, 6 or 8, which is the default.
    #[serde(default, skip_serializing_if = "LaneCount::is_default")]
    pub lanes: LaneCount,
}

/// How a search for a rival stands: the reply to `PUT /quick-match`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Search {
    /// Once a rival is found.
    pub room: Option<RoomAddress>,
    #[serde(rename = "waited_ms")]
    pub waited: Millis,
    /// The player's own.
    pub rating: i32,
    /// How far from that a rival's rating may be by now. `null` once any rating is accepted.
    pub reach: Option<u32>,
    /// How many others are searching in this mode, at each difficulty.
    pub waiting: [u32; 5],
    /// Whether the player has waited a while with nobody else in their queue.
    pub bot_offered: bool,
}

/// A player's strength in one mode, from their quick matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Rating {
    pub mode: Mode,
    pub rating: i32,
    /// Whether it rests on too few recent races to be trusted.
    pub provisional: bool,
    pub races: u32,
    pub wins: u32,
}

/// A player's rating before and after a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RatingChange {
    pub before: i32,
    pub after: i32,
}

/// A race that has ended: the reply to `GET /races/{id}`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RaceResult {
    pub id: RaceId,
    pub access: Access,
    pub course: CourseSummary,
    pub started_at: Timestamp,
    pub ended_at: Timestamp,
    /// Best first. People who have deleted their account are missing.
    pub places: Vec<Placing>,
    /// The path of its web page. A private race's holds a key, which opens it for anyone.
    #[serde(default)]
    pub page: String,
}

/// One racer's result in a race that has ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Placing {
    pub place: u8,
    pub player: Player,
    pub score: u32,
    pub status: RacerStatus,
    pub rating: Option<RatingChange>,
    /// Once the racer has submitted their run.
    pub run_id: Option<RunId>,
    /// Whether it is a bot that has no account, or none any more.
    #[serde(default)]
    pub deleted: bool,
    /// Set if they played another chart than the race's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chart: Option<OwnChart>,
}
