//! What a room plays: one course, or a new one for each race.

use pulsegrid_shared::protocol::Queue;
use pulsegrid_shared::race::Selection;
use pulsegrid_shared::run::Mode;
use pulsegrid_shared::{Difficulty, LaneCount};

use super::Courses;
use crate::http::Result;
use crate::modes;
use crate::picked::Picked;

/// Makes courses that nobody has seen, one for each race.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct RaceCourseGenerator {
    mode: Mode,
    difficulty: Option<Difficulty>,
    lanes: LaneCount,
    /// How long a song lasts, in a mode that has one; 0 for its full form.
    song_seconds: u16,
}

/// What a room plays.
pub(crate) struct RoomCourse {
    pub(crate) picked: Picked,
    /// If there is one, each race gets its own course, and `picked` only shows their kind.
    pub(crate) generator: Option<RaceCourseGenerator>,
    /// Whether it is a player's own file.
    pub(crate) is_personal: bool,
}

impl RoomCourse {
    pub(crate) fn split(self) -> (Selection, Option<RaceCourseGenerator>) {
        let Self { picked: Picked { summary, course }, generator, is_personal } = self;
        (Selection { summary, course, is_fresh: generator.is_some(), is_personal }, generator)
    }
}

impl RaceCourseGenerator {
    pub(crate) fn for_queue(Queue { mode, difficulty, lanes }: Queue, song_seconds: u16) -> Self {
        Self { mode, difficulty: Some(difficulty), lanes, song_seconds }
    }

    /// For a hosted room, which names no difficulty.
    pub(super) fn ungraded(mode: Mode) -> Self {
        Self { mode, difficulty: None, lanes: LaneCount::default(), song_seconds: 0 }
    }

    pub(crate) async fn room_course(self, courses: &Courses) -> Result<RoomCourse> {
        let picked = self.generate(courses).await?;
        Ok(RoomCourse { picked, generator: Some(self), is_personal: false })
    }

    /// The course reaches the store with its first ticket.
    pub(crate) async fn generate(self, courses: &Courses) -> Result<Picked> {
        let Self { mode, difficulty, lanes, song_seconds } = self;
        let seed = courses.fresh_seed();
        let job = move || modes::of(mode).race_course(seed, difficulty, lanes, song_seconds);
        courses.songs.generators.run(job).await
    }
}
