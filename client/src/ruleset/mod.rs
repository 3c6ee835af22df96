//! What a mode supplies, so that playing, watching, results and races need know no mode.

mod field;

use std::sync::Arc;

pub(crate) use field::{Actions, Areas, Field, FieldContext, FieldSetup, Pacing};
use macroquad::color::Color;
use pulsegrid_shared::run::{Course, Judge, Judgment, Mode, Outcome, Replay, Tally};
use pulsegrid_shared::{LaneCount, Millis};

use crate::services::profile::{Achievement, Career, Profile};
use crate::services::song::Song;
use crate::ui::Node;
use crate::ui::symbols::Icon;

/// One row of a run's figures.
pub(crate) struct Count {
    pub(crate) name: &'static str,
    pub(crate) color: Color,
    pub(crate) count: u32,
    pub(crate) out_of: u32,
}

/// Builds a run's plots, as far as they have been revealed, from 0 to 1.
pub(crate) type Plots = Box<dyn Fn(f32) -> Node>;

/// How a run went, for its results.
pub(crate) struct Summary {
    pub(crate) counts: Vec<Count>,
    /// A few words under the grade, for a run that had mistakes.
    pub(crate) remark: String,
    /// What the tab with the plots is called.
    pub(crate) tab: &'static str,
    pub(crate) plots: Plots,
    /// How late the player clearly was, if the offsets should allow for that.
    pub(crate) lateness: Option<Millis>,
}

/// A mode's look and feel. It is only ever given its own courses, judgments and tallies.
pub(crate) trait Ruleset: Sync {
    /// Its rules, which also give its name.
    fn mode(&self) -> Mode;

    /// What the main menu says of it.
    fn tagline(&self) -> &'static str;

    fn icon(&self) -> Icon;

    /// What stands for it in shared text.
    fn emoji(&self) -> &'static str;

    fn field(&self, course: &Course, setup: FieldSetup) -> Box<dyn Field>;

    /// A short course that shows how its field looks, in a mode that has lanes.
    fn sample(&self, _: LaneCount) -> Option<Course> {
        None
    }

    /// A judgment's word and colour.
    fn describe(&self, judgment: Judgment) -> (&'static str, Color);

    /// How far a run has come. A ghost is compared with the player at the same position.
    fn position(&self, _: &Judge, time: Millis) -> i64 {
        time.0.into()
    }

    fn summary(&self, replay: &Replay, outcome: &Outcome, was_given_up: bool) -> Summary;

    /// What a run with no mistakes is marked with.
    fn clean_mark(&self, _: &Tally) -> &'static str {
        "NO MISTAKES"
    }

    /// The line under a run's score in shared text. It gives nothing of the course away.
    fn share_text(&self, tally: &Tally, score: u32) -> String;

    /// Whether that line is also in the text for a whole day.
    fn shares_with_day(&self) -> bool {
        false
    }

    fn achievements(&self) -> &'static [Achievement] {
        &[]
    }

    /// Names and values for the profile.
    fn statistics(&self, _: &Career) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// The same about a course, for the debug panel.
    fn course_facts(&self, _: &Course) -> Vec<(&'static str, String)> {
        Vec::new()
    }

    /// Keeps whatever a judgment of the player's own run unlocks.
    fn note_progress(&self, _: Judgment, _: &Course, _: &mut Profile) {}

    /// The course's song as the course was written to it. This may be slow.
    fn song_for(&self, _: &Course, song: Arc<Song>) -> Arc<Song> {
        song
    }
}
