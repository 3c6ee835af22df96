//! A song's charts, and the requests that play them.

use std::sync::Arc;

use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::protocol::Pick;
use pulsegrid_shared::rhythm::{ChartError, Demand, Generator};
use pulsegrid_shared::run::{Course, Modifiers};
use pulsegrid_shared::{Difficulty, LaneCount, Seed, words};

use crate::screens::flow::PlayRequest;
use crate::services::song::Song;
use crate::ui::prelude::{BLUE, CYAN, Color, DIFFICULTIES, GREEN, ORANGE, PINK};

/// In the order of [`Demand::ALL`].
pub(super) const DEMAND_COLORS: [Color; Demand::ALL.len()] = [CYAN, PINK, ORANGE, GREEN, BLUE];

/// Which of a song's generated charts, and how it is played.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Generated {
    pub(crate) lanes: LaneCount,
    pub(crate) difficulty: Difficulty,
    pub(crate) seed: Seed,
    pub(crate) modifiers: Modifiers,
}

impl Generated {
    /// `None` for a person's chart.
    pub(super) fn of(course: &Course) -> Option<Self> {
        let (difficulty, seed) = course.content().generated_from()?;
        Some(Self {
            lanes: course.content().lanes()?,
            difficulty,
            seed,
            modifiers: course.modifiers(),
        })
    }

    pub(super) fn course(self, generator: &Generator) -> Result<Course, ChartError> {
        let chart = generator.chart(self.lanes, self.difficulty, self.seed)?;
        Ok(modified(&chart.into(), self.modifiers))
    }
}

/// The standard eight-lane chart.
impl From<Difficulty> for Generated {
    fn from(difficulty: Difficulty) -> Self {
        Self { lanes: LaneCount::EIGHT, difficulty, seed: Seed(0), modifiers: Modifiers::NONE }
    }
}

pub(super) fn modified(chart: &Course, modifiers: Modifiers) -> Course {
    chart.with_modifiers(modifiers).expect("a chart takes any modifiers")
}

/// What the rhythm mode does with a song.
pub(super) trait Charts {
    fn course(&self, chart: impl Into<Generated>) -> Result<Course, ChartError>;

    /// Whether this version's generator gives this course, on the song's present beat.
    fn makes(&self, course: &Course) -> bool;

    /// The song with the beat that a course was written to, so that the field's lines meet its notes.
    /// It stays as it is for a course that this version does not generate.
    fn with_beat_of(&self, course: &Course) -> Arc<Song>;

    fn request(&self, course: impl Into<Course>) -> PlayRequest;
}

impl Charts for Arc<Song> {
    fn course(&self, chart: impl Into<Generated>) -> Result<Course, ChartError> {
        chart.into().course(&Generator::new(self.id, &self.analysis))
    }

    fn makes(&self, course: &Course) -> bool {
        let made = Generated::of(course).and_then(|chart| self.course(chart).ok());
        made.is_some_and(|made| made.content() == course.content())
    }

    fn with_beat_of(&self, course: &Course) -> Arc<Song> {
        let mut readings = BeatFix::ALL.into_iter().map(|fix| self.with_beat(fix));
        readings.find(|song| song.makes(course)).unwrap_or_else(|| Arc::clone(self))
    }

    fn request(&self, course: impl Into<Course>) -> PlayRequest {
        let course = course.into();
        let (song, beat, modifiers) = (self.id, self.beat(), course.modifiers());
        let generated = Generated::of(&course);
        let pick = match generated {
            Some(Generated { lanes, difficulty, seed, .. }) => {
                Pick::Song { song, difficulty, lanes, seed, beat, modifiers }
            }
            None => Pick::Course { course: modified(&course, Modifiers::NONE).id(), modifiers },
        };
        let seed = generated.filter(|it| it.seed != Seed(0)).map(|it| format!("seed {}", it.seed));
        let fix = generated.and(words::beat_fix(beat)).map(Into::into);
        let label = words::line([Some(words::course_name(&course)), fix, seed]);
        let difficulty = Some(super::chart_of(&course).window_set().difficulty());
        PlayRequest {
            pick: Some(pick),
            persons_chart: generated.is_none().then(|| course.clone()),
            difficulty,
            song: Some(Arc::clone(self)),
            ..PlayRequest::of_course(&self.title, label, course)
        }
    }
}

/// A generated chart has its difficulty's colour. People's go much further, so theirs follows their rating.
pub(super) fn chart_color(difficulty: Difficulty, imported_rating: Option<u16>) -> Color {
    const LOWEST_TENTHS: [u16; 4] = [40, 80, 140, 200];
    let by_rating = |tenths| LOWEST_TENTHS.partition_point(|&lowest| lowest <= tenths);
    DIFFICULTIES[imported_rating.map_or(difficulty.index(), by_rating)]
}
