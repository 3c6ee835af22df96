//! How long a room waits, and how much it remembers.

use crate::Millis;

/// One player alone is not a race.
pub(super) const FEWEST_RACERS: usize = 2;
/// How long a member who is not racing keeps their place with no connection: enough to change
/// networks, and short enough that the others' ready check is not held up for long.
pub(super) const ABSENCE: Millis = Millis::from_seconds(30);
/// How long a matched player has to arrive. They asked for a match a second ago.
pub(super) const ARRIVAL: Millis = Millis::from_seconds(15);
/// How long most of a lobby waits, ready, for the rest: time for a host to choose a song.
pub(super) const LAST_CALL: Millis = Millis::from_seconds(60);
/// Enough to download and decode a song on a slow line.
pub(super) const LOADING: Millis = Millis::from_seconds(60);
/// A count of three, and a second for the message to arrive.
pub(super) const COUNTDOWN: Millis = Millis::from_seconds(4);
/// How far a batch may be ahead of the server's clock, which a client can only estimate.
pub(super) const CLOCK_ALLOWANCE: Millis = Millis::from_seconds(2);
/// How long a race outlasts its course, so that a racer cut off near the end can still finish.
pub(super) const FINISH_GRACE: Millis = Millis::from_seconds(30);
/// Players that one room keeps out. Past this the host is better off with a new, private room.
pub(super) const KICKS: usize = 256;
/// Successes that are stored together: half of the fewest that can show a run to be a copy.
pub(super) const FEWEST_SIGHTINGS: usize = 4;
/// Players whose wins a room remembers. Past this it forgets the fewest of those who have gone.
pub(super) const TALLY_LINES: usize = 64;
