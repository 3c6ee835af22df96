//! A course together with what players are told of it.

use pulsegrid_shared::protocol::{CourseSummary, ErrorCode};
use pulsegrid_shared::run::{Course, Modifiers};

use crate::http::{Refusal, Result};

/// A course that is ready for a ticket or a room.
#[derive(Clone)]
pub(crate) struct Picked {
    pub(crate) summary: CourseSummary,
    pub(crate) course: Course,
}

impl Picked {
    /// One that ranks on its own leaderboard. This hashes the course, so it is work for a worker.
    pub(crate) fn new(course: impl Into<Course>) -> Self {
        let course = course.into();
        Self { summary: CourseSummary::of(course.id(), &course), course }
    }

    /// The same with other modifiers, which is another course. This too is work for a worker.
    pub(crate) fn with_modifiers(self, modifiers: Modifiers) -> Result<Self> {
        let refuse = |error| Refusal::new(ErrorCode::Malformed, error);
        let mut modified = Self::new(self.course.with_modifiers(modifiers).map_err(refuse)?);
        (modified.summary.song, modified.summary.beat) = (self.summary.song, self.summary.beat);
        Ok(modified)
    }
}
