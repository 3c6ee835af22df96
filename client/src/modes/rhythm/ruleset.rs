//! What the shared screens ask about a rhythm run.

use std::rc::Rc;
use std::sync::Arc;

use pulsegrid_shared::rhythm::{self, FLAWLESS, TimingSummary};
use pulsegrid_shared::run::{Course, Judge, Judgment, Mode, Outcome, Replay, Tally};
use pulsegrid_shared::{LaneCount, Millis, words};

use super::field::RhythmField;
use super::{Charts, Rhythm, chart_of, feedback, plots, progress};
use crate::ruleset::{Field, FieldSetup, Ruleset, Summary};
use crate::services::profile::{Achievement, Career};
use crate::services::song::Song;
use crate::ui::prelude::*;

pub(super) const ICON: Icon = Icon { color: PINK, corners: 3 };
/// In shared text, a score is drawn as this many squares.
const SQUARES: u32 = 10;

fn own(tally: &Tally) -> &rhythm::Tally {
    let Tally::Rhythm(tally) = tally else { unreachable!("a mode gets only its own tallies") };
    tally
}

impl Ruleset for Rhythm {
    fn mode(&self) -> Mode {
        Mode::Rhythm
    }

    fn tagline(&self) -> &'static str {
        "The built-in songs, or your own"
    }

    fn icon(&self) -> Icon {
        ICON
    }

    fn emoji(&self) -> &'static str {
        "🎵"
    }

    fn field(&self, course: &Course, setup: FieldSetup) -> Box<dyn Field> {
        Box::new(RhythmField::new(chart_of(course), setup))
    }

    fn sample(&self, lanes: LaneCount) -> Option<Course> {
        Some(super::sample::chart(lanes).into())
    }

    fn describe(&self, judgment: Judgment) -> (&'static str, Color) {
        let Judgment::Rhythm(judgment) = judgment else {
            unreachable!("a mode gets only its own judgments")
        };
        feedback::describe(judgment)
    }

    /// Counted in notes. By the clock, whichever run pressed a little sooner would lead at each one.
    fn position(&self, judge: &Judge, _: Millis) -> i64 {
        let rhythm::Tally { perfect, great, good, miss, holds_kept, holds_dropped, .. } =
            *own(&judge.state().tally());
        (perfect + great + good + miss + holds_kept + holds_dropped).into()
    }

    fn summary(&self, replay: &Replay, outcome: &Outcome, _: bool) -> Summary {
        let timing = Rc::new(
            TimingSummary::of(&replay.course, &replay.play).expect("the course is a chart"),
        );
        Summary {
            counts: plots::counts(own(&outcome.tally)),
            remark: format!("Best combo {}", words::number(outcome.tally.max_combo())),
            tab: "Timing",
            lateness: timing.correction(),
            plots: Box::new(move |grown| plots::view(&timing, grown)),
        }
    }

    fn clean_mark(&self, tally: &Tally) -> &'static str {
        if own(tally).great + own(tally).good == 0 { "ALL PERFECT" } else { "FULL COMBO" }
    }

    fn share_text(&self, tally: &Tally, score: u32) -> String {
        let combo = if tally.is_clean() { " · full combo" } else { "" };
        format!("{} {}{combo}", squares(score), tally.headline())
    }

    fn achievements(&self) -> &'static [Achievement] {
        &progress::ACHIEVEMENTS
    }

    fn statistics(&self, career: &Career) -> Vec<(&'static str, String)> {
        progress::statistics(career)
    }

    fn course_facts(&self, course: &Course) -> Vec<(&'static str, String)> {
        let chart = chart_of(course);
        let holds = chart.notes().iter().filter(|note| note.is_hold()).count();
        let notes = format!("{}, of which {holds} are held", chart.notes().len());
        let seed = chart.seed().map(|seed| ("Seed", seed.to_string()));
        [("Song", chart.song().to_string()), ("Notes", notes)].into_iter().chain(seed).collect()
    }

    fn song_for(&self, course: &Course, song: Arc<Song>) -> Arc<Song> {
        song.with_beat_of(course)
    }
}

fn squares(score: u32) -> String {
    let halves = score / (FLAWLESS / SQUARES / 2);
    let square = |index| ["⬛", "🟨", "🟩"][halves.saturating_sub(2 * index).min(2) as usize];
    (0..SQUARES).map(square).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_flawless_score_fills_every_square() {
        assert_eq!(squares(FLAWLESS), "🟩".repeat(10));
        assert_eq!(squares(FLAWLESS - 1), "🟩".repeat(9) + "🟨");
        assert_eq!(squares(249_999), "🟩".repeat(2) + &"⬛".repeat(8));
    }
}
