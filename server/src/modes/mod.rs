//! What the server needs from each mode: the courses that it makes, and its parts of the web pages.
//!
//! Everything else about a mode is a property of [`Mode`].

pub(crate) mod puzzle;
pub(crate) mod rhythm;

use maud::Markup;
use pulsegrid_shared::protocol::DailySeeds;
use pulsegrid_shared::run::{Course, Mode, Play, Tally};
use pulsegrid_shared::{Difficulty, LaneCount, LeaderboardId, Seed};

use crate::http::Result;
use crate::picked::Picked;

pub(crate) fn of(mode: Mode) -> &'static dyn ServerMode {
    match mode {
        Mode::Rhythm => &rhythm::Rhythm,
        Mode::Puzzle => &puzzle::Puzzle,
    }
}

/// One mode's part in the server. Making a course or a plot is work for a worker.
pub(crate) trait ServerMode: Sync {
    /// Its courses for one day, in the order that they are listed.
    fn daily_courses(&self, seeds: DailySeeds) -> Result<Vec<Picked>>;

    /// A course for one race, which nobody has seen. Only a quick match has a difficulty.
    fn race_course(
        &self,
        seed: Seed,
        difficulty: Option<Difficulty>,
        lanes: LaneCount,
        song_seconds: u16,
    ) -> Result<Picked>;

    /// Its leaderboards that belong to no one course, and so are open from the first start.
    fn permanent_leaderboards(&self) -> Vec<LeaderboardId> {
        Vec::new()
    }

    /// What a leaderboard's page says of another leaderboard.
    fn leaderboard_note(&self, _leaderboard: LeaderboardId) -> Option<LeaderboardNote> {
        None
    }

    /// The class that colours a player's rating in this mode.
    fn rating_tint(&self) -> &'static str;

    /// The counts on a run's page. There are none for another mode's tally.
    fn figures(&self, tally: &Tally) -> Vec<Figure>;

    /// The pictures on a run's page. `None` if the replay is not a sound one of this mode.
    fn plots(&self, course: &Course, play: &Play) -> Option<Markup>;
}

/// A label, a value, and the class that colours them.
pub(crate) type Figure = (&'static str, String, &'static str);

/// A sentence that ends with a link to a leaderboard.
pub(crate) struct LeaderboardNote {
    pub(crate) text: &'static str,
    pub(crate) link_text: &'static str,
    pub(crate) target: LeaderboardId,
    /// Whether it is left out while nobody ranks on the target.
    pub(crate) needs_entries: bool,
}
