//! How a run departs from playing its course once, from the start, at its own speed.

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
}

impl PracticeOptions {
    pub(super) fn recorder(self, course: &Course) -> Recorder {
        let mut run = Recorder::new(course.clone(), self.rate);
        let aids = [self.from.map(|_| Aid::Seek), self.loops.then_some(Aid::Loop)];
        aids.into_iter().flatten().for_each(|aid| run.note_aid(aid));
        run
    }
}
