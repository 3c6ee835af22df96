//! A song's generated charts, and the requests that play them.

use std::sync::Arc;

use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::protocol::Pick;
use pulsegrid_shared::rhythm::{self, Chart, ChartError};
use pulsegrid_shared::run::Course;
use pulsegrid_shared::{Difficulty, Seed, words};

use crate::screens::flow::PlayRequest;
use crate::services::song::Song;

/// What the rhythm mode does with a song.
pub(super) trait Charts {
    fn chart(&self, difficulty: Difficulty, seed: Seed) -> Result<Chart, ChartError>;

    /// Whether this version's generator gives this course, on the song's present beat.
    fn makes(&self, course: &Course) -> bool;

    /// The song with the beat that a course was written to, so that the field's lines meet its notes.
    /// It stays as it is for a course that this version does not generate.
    fn with_beat_of(&self, course: &Course) -> Arc<Song>;

    fn request(&self, course: impl Into<Course>) -> PlayRequest;
}

impl Charts for Arc<Song> {
    fn chart(&self, difficulty: Difficulty, seed: Seed) -> Result<Chart, ChartError> {
        rhythm::generate(self.id, &self.analysis, difficulty, seed)
    }

    fn makes(&self, course: &Course) -> bool {
        let made = course
            .content()
            .generated_from()
            .and_then(|(difficulty, seed)| self.chart(difficulty, seed).ok());
        let made =
            made.and_then(|chart| Course::from(chart).with_modifiers(course.modifiers()).ok());
        made.is_some_and(|made| made.content() == course.content())
    }

    fn with_beat_of(&self, course: &Course) -> Arc<Song> {
        let mut readings = BeatFix::ALL.into_iter().map(|fix| self.with_beat(fix));
        readings.find(|song| song.makes(course)).unwrap_or_else(|| Arc::clone(self))
    }

    fn request(&self, course: impl Into<Course>) -> PlayRequest {
        let course = course.into();
        let (song, beat, modifiers) = (self.id, self.beat(), course.modifiers());
        let generated = course.content().generated_from();
        let pick = generated.map(|(difficulty, seed)| Pick::Song {
            song,
            difficulty,
            seed,
            beat,
            modifiers,
        });
        let seed =
            generated.filter(|&(_, seed)| seed != Seed(0)).map(|(_, seed)| format!("seed {seed}"));
        let label = words::line([
            Some(words::course_name(&course)),
            words::beat_fix(beat).map(Into::into),
            seed,
        ]);
        let difficulty = Some(super::chart_of(&course).window_set().difficulty());
        PlayRequest {
            pick,
            difficulty,
            song: Some(Arc::clone(self)),
            ..PlayRequest::of_course(&self.title, label, course)
        }
    }
}
