//! What goes into a room, and what comes out.

use crate::PlayerId;
use crate::protocol::{Batch, CourseSummary, Player, ServerMessage};
use crate::run::Course;

/// Something that happens to a room.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A signed-in player said hello, to join or to resume.
    Connected(Player),
    /// A member's socket closed. They keep their place for a while.
    Disconnected(PlayerId),
    Ready(PlayerId, bool),
    Loaded(PlayerId),
    Batch(PlayerId, Batch),
    /// A member gave up their place.
    Left(PlayerId),
    /// A player chose another course.
    Picked(PlayerId, Box<CourseSummary>, Course),
    /// A course for the next race alone. The room tells nobody of it until that race loads.
    Dealt(Box<CourseSummary>, Course),
    /// Time has passed. Time-outs are as prompt as these are frequent.
    Tick,
}

/// A message for a connected member.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Delivery {
    pub to: PlayerId,
    pub message: ServerMessage,
}
