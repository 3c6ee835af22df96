//! What goes into a room, and what comes out.

use super::MemberChart;
use crate::copying::Sighting;
use crate::protocol::{
    Access, Batch, ChartChoice, CourseSummary, Emote, Order, Player, RaceResult, Racer,
    ServerMessage,
};
use crate::run::{Course, Mode};
use crate::{Difficulty, LaneCount, PlayerId, Timestamp};

/// The course that a room plays, and how it was chosen.
#[derive(Clone, Debug)]
pub struct Selection {
    pub summary: CourseSummary,
    pub course: Course,
    /// If there is one, each race needs a course of its own from [`Event::NextCourse`].
    pub recipe: Option<Recipe>,
    /// Whether it is a player's own file, which keeps the room private.
    pub is_personal: bool,
}

/// The kind of course that a room's caller makes anew for each race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Recipe {
    pub mode: Mode,
    pub difficulty: Option<Difficulty>,
    pub lanes: LaneCount,
    /// How long a song lasts, in a mode that has one; 0 for its full form.
    pub song_seconds: u16,
}

/// Something that happens to a room.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// A signed-in player said hello, to join or to resume.
    Connected(Player),
    /// A member's socket closed. They keep their place for a while.
    Disconnected(PlayerId),
    Ready(PlayerId, bool),
    Spectate(PlayerId, bool),
    Download(PlayerId, Option<u8>),
    Emote(PlayerId, Emote),
    Order(PlayerId, Order),
    Loaded(PlayerId),
    Batch(PlayerId, Batch),
    /// A racer stopped playing, and stays in the room.
    GaveUp(PlayerId),
    /// A member gave up their place.
    Left(PlayerId),
    /// A player chose another course.
    Picked(PlayerId, Box<Selection>),
    /// A player chose a course for a later race.
    Queued(PlayerId, Box<Selection>),
    /// A member took the course with this id out of the queue.
    Unqueued(PlayerId, u32),
    /// A member asked for a chart of their own, or for the room's again.
    ChoseChart(PlayerId, Option<ChartChoice>),
    /// The chart that [`Room::choice_of`](super::Room::choice_of) names has been made.
    Charted(PlayerId, Box<MemberChart>),
    /// A course for the next race alone. The room tells nobody of it until that race loads.
    NextCourse(Box<CourseSummary>, Course),
    /// This many now watch from outside.
    Watched(u32),
    /// A [`Finish`] has been stored, with any change of ratings.
    Recorded(Box<RaceResult>),
    /// Time has passed. Time-outs are as prompt as these are frequent.
    Tick,
}

/// Who a [`Delivery`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Recipient {
    Member(PlayerId),
    /// Everyone who watches from outside.
    Watchers,
}

/// A message, and who it is for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Delivery {
    pub to: Recipient,
    pub message: ServerMessage,
}

impl Delivery {
    pub(crate) fn to(member: PlayerId, message: ServerMessage) -> Self {
        Self { to: Recipient::Member(member), message }
    }
}

/// A race that began and has ended, for the caller to store.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finish {
    pub access: Access,
    pub course: CourseSummary,
    pub started_at: Timestamp,
    pub ended_at: Timestamp,
    /// Best first.
    pub racers: Vec<Racer>,
    /// Whether it is a quick match between people, and somebody saw it through or gave it up.
    pub is_rated: bool,
}

/// A stretch of a person's successes, for the caller to store. It shows that they made those moves
/// before anyone who watched could copy them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sightings {
    pub player: PlayerId,
    /// When the race's time was zero.
    pub starts_at: Timestamp,
    /// How many of their successes came before these.
    pub first: u32,
    pub successes: Vec<Sighting>,
}
