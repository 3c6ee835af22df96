//! What the debug panel shows: frame times, facts about the last run, and the last error.

use arrayvec::ArrayVec;
use pulsegrid_shared::Millis;

const FRAMES: usize = 120;
const HITS: usize = 8;

/// Measurements that help to find a timing or connection problem.
pub(crate) struct Diagnostics {
    pub(crate) is_open: bool,
    /// How far the sound device has fallen behind the system's clock in this run, in milliseconds.
    pub(crate) drift: f32,
    /// In milliseconds, oldest first.
    pub(crate) frames: [f32; FRAMES],
    /// Names and values that describe the present run, or the last.
    pub(crate) run: Vec<(&'static str, String)>,
    /// The timing errors of its last hits, newest first.
    pub(crate) hits: ArrayVec<Millis, HITS>,
    pub(crate) last_error: Option<String>,
}

impl Diagnostics {
    pub(crate) fn new() -> Self {
        let (run, hits) = Default::default();
        Self { is_open: false, drift: 0.0, frames: [0.0; FRAMES], run, hits, last_error: None }
    }

    pub(crate) fn add_frame(&mut self, seconds: f32) {
        self.frames.rotate_left(1);
        self.frames[FRAMES - 1] = seconds * 1000.0;
    }

    pub(crate) fn frames_a_second(&self) -> f32 {
        1000.0 * FRAMES as f32 / self.frames.iter().sum::<f32>().max(1.0)
    }

    pub(crate) fn add_hit(&mut self, error: Millis) {
        self.hits.truncate(HITS - 1);
        self.hits.insert(0, error);
    }
}
