//! What a player can do to a board, and what the judge can make of it.

use serde::{Deserialize, Serialize};

use super::score::is_default;
use super::{Level, NodeId, Points};

/// Something that a player does to a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Starts a stroke at a node, and ends any that is under way.
    Begin(NodeId),
    /// Connects the stroke's head to a node, which becomes the head unless that is refused.
    Extend(NodeId),
    /// Ends the stroke, if there is one.
    End,
    /// Takes back the last connection, if there is one.
    Undo,
    /// Takes back every connection, for some of the board's time.
    Restart,
}

/// Why a connection was not made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    SameNode,
    Existing,
    Disabled,
}

/// One thing that the judge decided about a move or a board.
///
/// Written with no tag beside rhythm's judgments, so no variant may share a name with one of those.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = PuzzleJudgment))]
#[serde(rename_all = "snake_case")]
pub enum Judgment {
    /// An edge of the pattern was made.
    Connect { from: NodeId, to: NodeId },
    /// An edge outside the pattern was made, which is a mistake.
    Extra { from: NodeId, to: NodeId },
    /// No edge was made, which is a mistake.
    Refuse { from: NodeId, to: NodeId, reason: Refusal },
    /// The last edge was taken back, which is a mistake if it had put par out of reach.
    Undo {
        from: NodeId,
        to: NodeId,
        #[serde(default, skip_serializing_if = "is_default")]
        is_mistake: bool,
    },
    /// The board was cleared. `board` counts from 0 in the course.
    Restart { board: u8 },
    /// The pattern is whole. `board` counts from 0 in the course.
    Complete { board: u8, level: Level, points: Points },
    /// The deadline passed, which ends the run.
    TimeOut { board: u8, level: Level },
}
