//! How a run departs from playing its course once, from the start, at its own speed.

use std::fmt;

use pulsegrid_shared::Millis;
use pulsegrid_shared::run::{Aid, Course, Rate, Recorder};

/// The options of a practice run. The default ones make an ordinary run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PracticeOptions {
    pub(crate) rate: Rate,
    /// Where in the song the course starts, if it is only a part of a chart.
    pub(crate) from: Option<Millis>,
    /// Whether it starts again each time that it ends.
    pub(crate) loops: bool,
    /// By how many percent a loop speeds up after each pass that is a full combo.
    pub(crate) speed_up: u8,
    /// Whether it only tries out a chart in the editor, and so is not kept and has no results.
    pub(crate) is_test: bool,
}

/// What it adds to a run's label.
impl fmt::Display for PracticeOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = if self.is_test { "test" } else { "practice" };
        match *self == Self::default() {
            true => Ok(()),
            false => write!(f, " · {what} at {}%", self.rate.percent()),
        }
    }
}

impl PracticeOptions {
    /// The speed of the pass that follows a clean one.
    pub(super) fn next_rate(self) -> Rate {
        let faster =
            (self.rate.percent()..=self.rate.percent().saturating_add(self.speed_up)).rev();
        faster.filter_map(|percent| percent.try_into().ok()).next().unwrap_or(self.rate)
    }

    pub(super) fn recorder(self, course: &Course) -> Recorder {
        let mut run = Recorder::new(course.clone(), self.rate);
        let aids = [self.from.map(|_| Aid::Seek), self.loops.then_some(Aid::Loop)];
        aids.into_iter().flatten().for_each(|aid| run.note_aid(aid));
        run
    }
}
