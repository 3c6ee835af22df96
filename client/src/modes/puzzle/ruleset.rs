//! What the shared screens ask about a puzzle run.

use std::rc::Rc;

use pulsegrid_shared::puzzle::{self, DAILY_BOARDS};
use pulsegrid_shared::run::{Course, Judgment, Mode, Outcome, Replay, Tally};

use super::field::PuzzleField;
use super::summary::{self, Boards};
use super::{LESSONS, Puzzle, effects, progress, set_of};
use crate::ruleset::{Field, FieldSetup, Ruleset, Summary};
use crate::services::profile::{Achievement, Career, Profile};
use crate::ui::prelude::*;

pub(super) const ICON: Icon = Icon { color: GREEN, corners: 4 };

fn own(tally: &Tally) -> &puzzle::Tally {
    let Tally::Puzzle(tally) = tally else { unreachable!("a mode gets only its own tallies") };
    tally
}

impl Ruleset for Puzzle {
    fn mode(&self) -> Mode {
        Mode::Puzzle
    }

    fn tagline(&self) -> &'static str {
        "Wire the pattern against the clock"
    }

    fn icon(&self) -> Icon {
        ICON
    }

    fn emoji(&self) -> &'static str {
        "🧩"
    }

    fn field(&self, course: &Course, setup: FieldSetup) -> Box<dyn Field> {
        Box::new(PuzzleField::new(set_of(course), &setup))
    }

    fn describe(&self, judgment: Judgment) -> (&'static str, Color) {
        let Judgment::Puzzle(judgment) = judgment else {
            unreachable!("a mode gets only its own judgments")
        };
        effects::describe(judgment)
    }

    fn summary(&self, replay: &Replay, outcome: &Outcome, was_given_up: bool) -> Summary {
        let (tally, boards) = (own(&outcome.tally), Rc::new(Boards::new(replay)));
        let count = replay.course.content().stages() as u32;
        let remark = match (tally.completed == count, was_given_up) {
            (true, _) => "Every board done",
            (_, false) => "Out of time",
            (_, true) => "Ended early",
        };
        Summary {
            counts: summary::counts(tally, count),
            remark: remark.into(),
            tab: "Boards",
            plots: Box::new(move |grown| boards.view(grown)),
            lateness: None,
        }
    }

    fn share_text(&self, tally: &Tally, _: u32) -> String {
        marks(own(tally))
    }

    fn shares_with_day(&self) -> bool {
        true
    }

    fn achievements(&self) -> &'static [Achievement] {
        &progress::ACHIEVEMENTS
    }

    fn statistics(&self, career: &Career) -> Vec<(&'static str, String)> {
        progress::statistics(career)
    }

    fn note_progress(&self, judgment: Judgment, course: &Course, profile: &mut Profile) {
        if let Judgment::Puzzle(puzzle::Judgment::Complete { level, points, .. }) = judgment
            && *set_of(course) != *LESSONS
        {
            tracing::info!("level {level} is complete, for {}", points.total());
            let next = level.next().unwrap_or(level);
            if next > profile.modes.puzzle_level {
                profile.modes.puzzle_level = next;
            }
        }
    }
}

/// One for each board of the daily: at par, over par, the one at which the counted run ended, or not reached.
fn marks(tally: &puzzle::Tally) -> String {
    let completed = tally.pars().map(|at_par| if at_par { "🟩" } else { "🟨" });
    let rest = tally.timed_out.then_some("🟥").into_iter().chain(std::iter::repeat("⬛"));
    let marks: String = completed.chain(rest).take(DAILY_BOARDS).collect();
    format!("{marks} {} of {DAILY_BOARDS} at par", tally.at_par)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_board_has_its_own_mark_in_order() {
        let tally = puzzle::Tally {
            completed: 3,
            at_par: 2,
            over_par: 0b010,
            timed_out: true,
            ..Default::default()
        };
        assert_eq!(marks(&tally), "🟩🟨🟩🟥⬛ 2 of 5 at par");
    }
}
