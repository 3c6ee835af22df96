//! The gaps that generated charts keep. They are the generator's style: the judge needs none of them.

use crate::rhythm::WindowSet;
use crate::{Difficulty, Millis};

impl Difficulty {
    /// The shortest gap between one note time and the next.
    pub(super) const fn note_gap(self) -> Millis {
        Millis([400, 220, 140, 90, 60][self.index()])
    }

    /// The shortest gap from the end of a note to the same hand's next.
    pub(super) const fn hand_gap(self) -> Millis {
        Millis([400, 300, 200, 160, 120][self.index()])
    }

    /// The shortest gap from the end of a note to the next in its lane: two Good windows, so that
    /// no press is in reach of two notes.
    pub(super) fn lane_gap(self) -> Millis {
        Millis(2 * WindowSet::from(self).windows().good.0)
    }
}
