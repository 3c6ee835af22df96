//! The sizes and rates past which the other side refuses.

use crate::Millis;

/// Long enough for a full name, and short enough for a leaderboard's column.
pub const NAME_CHARS: usize = 24;
/// Fewer are soon guessed, even at the pace that the server allows.
pub(crate) const LEAST_PASSWORD_CHARS: usize = 8;
/// More than any pass phrase or password manager needs.
pub const MOST_PASSWORD_CHARS: usize = 256;
/// Players whom one player follows: more than a circle of friends, and few enough to sort at once.
pub const FOLLOWS: u32 = 500;
/// Longer titles and artists are cut to this.
pub const TITLE_CHARS: usize = 120;
/// The name of a person's chart, and likewise its author: room for a guest mapper's long title.
pub const CREDIT_CHARS: usize = 64;
/// An hour at the generator's highest density, with the most chords, is about this many.
pub const CHART_NOTES: usize = 60_000;
/// A person's chart that is sent: the most notes and beats, with room to spare.
pub const CHART_BODY_BYTES: usize = 4 << 20;
/// A JSON request other than a run or a chart.
pub const BODY_BYTES: usize = 16 << 10;
/// A submitted run: the most moves, at up to 22 bytes each.
pub const RUN_BODY_BYTES: usize = 6 << 20;
/// Entries on one page of a leaderboard.
pub const PAGE_ENTRIES: u32 = 100;
/// Leaves a day for a run to be sent from a machine that went offline.
pub const TICKET_LIFE: Millis = Millis::from_seconds(24 * 60 * 60);
/// How far from the time that it claims a checkpoint may arrive at `POST /tickets/{id}/checkpoints`:
/// enough for a slow connection and a retry, and too little to solve a board off the clock.
pub const CHECKPOINT_WINDOW: Millis = Millis::from_seconds(10);
/// The same in a race, where it also holds for the moves in a puzzle's batches: enough to notice a
/// connection that has been dead for 20 s, and to connect again.
pub const RACE_WINDOW: Millis = Millis::from_seconds(30);
/// Checkpoints of one ticket: one for each stage of the longest course.
pub const CHECKPOINTS: usize = 100;

pub const ROOM_MEMBERS: usize = 8;
/// The wins that a match can be played to. The most is an evening of 17 songs between two.
pub const FIRST_TO: std::ops::RangeInclusive<u8> = 2..=9;
/// Courses that one member has in a room's queue: with the room's own, a best of five.
pub const QUEUED_COURSES: usize = 4;
/// How long a room waits for a host who has no connection: time to send the invite round in a chat.
pub const HOST_ABSENCE: Millis = Millis::from_seconds(15 * 60);
/// Emotes from one member that come closer together than this are dropped.
pub(crate) const EMOTE_INTERVAL: Millis = Millis(1000);
/// One WebSocket message from a client: a full batch, with room to spare.
pub const FRAME_BYTES: usize = 32 << 10;
/// Clients send batches no more often than this.
pub const BATCH_INTERVAL: Millis = Millis(100);
/// Moves in one batch, and likewise judgments: several seconds of the hardest chart.
pub(crate) const BATCH_ITEMS: usize = 200;
