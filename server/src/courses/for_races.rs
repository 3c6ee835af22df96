//! What a room plays: one course or a new one for each race, and its members' own charts.

use pulsegrid_shared::protocol::{ChartChoice, ErrorCode, Queue};
use pulsegrid_shared::race::{Recipe, Selection};
use pulsegrid_shared::run::Mode;
use pulsegrid_shared::{LaneCount, Seed};

use super::Courses;
use crate::http::{Refusal, Result};
use crate::modes;
use crate::picked::Picked;

/// Makes courses that nobody has seen, one for each race.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct RaceCourseGenerator(Recipe);

/// What a room plays.
pub(crate) struct RoomCourse {
    pub(crate) picked: Picked,
    /// If there is one, each race gets its own course, and `picked` only shows their kind.
    pub(crate) generator: Option<RaceCourseGenerator>,
    /// Whether it is a player's own file.
    pub(crate) is_personal: bool,
}

impl RoomCourse {
    pub(crate) fn selection(self) -> Selection {
        let Self { picked: Picked { summary, course }, generator, is_personal } = self;
        Selection { summary, course, recipe: generator.map(|generator| generator.0), is_personal }
    }
}

impl RaceCourseGenerator {
    pub(crate) fn for_queue(Queue { mode, difficulty, lanes }: Queue, song_seconds: u16) -> Self {
        Self(Recipe { mode, difficulty: Some(difficulty), lanes, song_seconds })
    }

    /// For a hosted room, which names no difficulty.
    pub(super) fn ungraded(mode: Mode) -> Self {
        Self(Recipe { mode, difficulty: None, lanes: LaneCount::default(), song_seconds: 0 })
    }

    pub(crate) fn of(selection: &Selection) -> Option<Self> {
        selection.recipe.map(Self)
    }

    pub(crate) async fn room_course(self, courses: &Courses) -> Result<RoomCourse> {
        let picked = self.generate(courses).await?;
        Ok(RoomCourse { picked, generator: Some(self), is_personal: false })
    }

    /// The course reaches the store with its first ticket.
    pub(crate) async fn generate(self, courses: &Courses) -> Result<Picked> {
        let Recipe { mode, difficulty, lanes, song_seconds } = self.0;
        let seed = courses.fresh_seed();
        let job = move || modes::of(mode).race_course(seed, difficulty, lanes, song_seconds);
        courses.songs.generators.run(job).await
    }
}

impl Courses {
    /// Another chart of a room's song, with the same seed, beat and modifiers as the room's own.
    pub(crate) async fn own_chart(&self, room: &Picked, choice: ChartChoice) -> Result<Picked> {
        let no_song = || Refusal::new(ErrorCode::NotFound, "the room's course has no song");
        let song = room.summary.song.as_ref().ok_or_else(no_song)?;
        let seed = room.course.content().generated_from().map_or(Seed(0), |(_, seed)| seed);
        let ChartChoice { difficulty, lanes } = choice;
        let chart = self.charts.get(song, lanes, difficulty, seed, room.summary.beat).await?;
        self.modified(chart, room.course.modifiers()).await
    }
}
