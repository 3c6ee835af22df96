//! The messages of a room's WebSocket, one JSON text frame each.

use serde::{Deserialize, Serialize};

use super::{ApiError, CourseSummary, Player, RoomCode, Token};
use crate::run::{Judgment, Move, Standing};
use crate::{Millis, PlayerId, Timestamp};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ClientMessage {
    /// The first message of every connection. A member who sends it again resumes their place.
    Hello {
        token: Token,
    },
    /// Asks for the server's clock; `sent` comes back unchanged.
    Ping {
        sent: i64,
    },
    /// In the lobby. Loading begins once there are at least two members and all are ready.
    Ready {
        ready: bool,
    },
    /// While loading: this member has a ticket and the song.
    Loaded,
    Batch(Batch),
    /// Gives up this member's place. Closing the socket alone keeps it for a while.
    Leave,
}

/// A stretch of a racer's run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Batch {
    /// Counts from 1 in each race. A number that the server already has is ignored.
    pub number: u32,
    pub moves: Vec<Move>,
    /// No later batch has a move before this time.
    pub until: Millis,
    /// What the client's own judge made of this stretch.
    pub judgments: Vec<Judgment>,
    /// The client's own score at `until`.
    pub score: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ServerMessage {
    /// The answer to `hello`. `acked` is the last batch of this member's that the room has judged.
    Welcome {
        you: PlayerId,
        acked: u32,
    },
    /// The whole room: after `welcome`, and whenever anything but a standing changes.
    Room(Box<RoomView>),
    Pong {
        sent: i64,
        now: Timestamp,
    },
    /// Another racer's batch, as the server judged it, with the receiver's own `acked`.
    Progress {
        player: PlayerId,
        judgments: Vec<Judgment>,
        standing: Standing,
        acked: u32,
    },
    /// The server judged the receiver's batch differently from the receiver; this is the truth.
    Correction {
        number: u32,
        standing: Standing,
    },
    Error(ApiError),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct RoomView {
    pub code: RoomCode,
    pub host: PlayerId,
    pub course: CourseSummary,
    pub phase: Phase,
    /// In the order that they joined.
    pub members: Vec<Member>,
    /// The racers of the race under way, or else of the last one, best first. Those who left stay.
    pub racers: Vec<Racer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(tag = "name", rename_all = "snake_case")]
pub enum Phase {
    /// Before the first race, and again after each.
    Lobby,
    /// Members fetch a ticket and the song.
    Loading,
    /// Run time is zero at `starts_at` for everyone; until then, the countdown runs.
    Racing { starts_at: Timestamp },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Member {
    pub player: Player,
    pub connected: bool,
    /// In the lobby, ready to race; while loading, loaded.
    pub ready: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Racer {
    pub player: Player,
    pub standing: Standing,
    pub status: RacerStatus,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum RacerStatus {
    Playing,
    Finished,
    /// Left, or was still silent when the race's time ran out.
    Left,
}
