//! The messages of a room's WebSocket, one JSON text frame each.

use serde::{Deserialize, Serialize};

use super::{ApiError, BotStrength, ChartChoice, MatchRules, RoomView, Token};
use crate::run::{Judgment, Move, Standing};
use crate::{Millis, PlayerId, Timestamp};

/// A message from a player to their room.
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
    /// Sits races out, or takes part again. The ready check passes over those who sit out.
    Spectate {
        spectating: bool,
    },
    /// How much of the room's song this member has, or `null` once they are not fetching it.
    Download {
        percent: Option<u8>,
    },
    /// The chart that this member plays of each song from now on, or `null` for the room's own.
    Chart(Option<ChartChoice>),
    /// Takes one of this member's courses out of the queue. The host may take anyone's.
    Unqueue {
        id: u32,
    },
    Emote(Emote),
    /// From the host.
    Order(Order),
    /// While loading: this member has a ticket and the song.
    Loaded,
    Batch(Batch),
    /// Ends this member's part in the race. They stay in the room.
    GiveUp,
    /// Gives up this member's place. Closing the socket alone keeps it for a while.
    Leave,
}

/// A command that only a room's host may give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Order {
    /// Begins loading with those who are ready.
    Start,
    /// Puts the room on the list of open rooms, or takes it off.
    List { listed: bool },
    /// To a person.
    HandOver { to: PlayerId },
    /// Removes a member who is not racing, for as long as the room lasts.
    Kick { player: PlayerId },
    /// Seats a bot that the room runs. `kick` removes it.
    AddBot { strength: BotStrength },
    /// In the lobby. Everyone must then be ready again.
    Rules(MatchRules),
    /// In the lobby: gives the turn to pick to the next person.
    PassPick,
    /// In the lobby.
    ResetTally,
}

/// A racer's moves over a short time, with what their own judge made of them.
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

/// A message from a room to a member or a watcher.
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
    Emote {
        player: PlayerId,
        emote: Emote,
    },
    Error(ApiError),
}

/// A fixed phrase. Members can say nothing else, so there is nothing to moderate or translate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Emote {
    Hello,
    GoodLuck,
    Wait,
    Nice,
    Oops,
    GoodGame,
    Again,
    Bye,
}

impl Emote {
    pub const ALL: [Self; 8] = {
        use Emote::*;
        [Hello, GoodLuck, Wait, Nice, Oops, GoodGame, Again, Bye]
    };

    pub const fn text(self) -> &'static str {
        match self {
            Self::Hello => "Hello!",
            Self::GoodLuck => "Good luck!",
            Self::Wait => "One moment",
            Self::Nice => "Nice!",
            Self::Oops => "Oops",
            Self::GoodGame => "Good game",
            Self::Again => "Again?",
            Self::Bye => "Bye!",
        }
    }
}
