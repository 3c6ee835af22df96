//! Everything that Pulsegrid's client and server must agree on.
//!
//! Nothing here reads a clock, a file, a socket or a window: time and bytes are arguments. Floating
//! point ends at [`audio::Analysis`], so a course and its score are the same on every machine.

pub mod audio;
pub mod compose;
pub mod copying;
mod difficulty;
mod id;
pub mod import;
mod lane_count;
pub mod protocol;
pub mod puzzle;
pub mod race;
pub mod rhythm;
mod rng;
pub mod run;
mod share;
mod song;
mod time;
pub mod words;

pub use difficulty::Difficulty;
pub use id::{
    CourseId, EventId, FileHash, InvalidId, Invitation, LeaderboardId, PlayerId, RaceId, RunId,
    ServerId, SoundHash, TicketId,
};
pub use lane_count::LaneCount;
pub use rng::Seed;
pub use share::{ShareCode, ShareCodeError, SharedSong};
pub use song::{ComposedId, SongId};
pub use time::{Millis, Timestamp};
