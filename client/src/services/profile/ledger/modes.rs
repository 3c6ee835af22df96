//! All that the profile stores that differs by mode: its totals, its progress, and how its runs are
//! graded and rewarded. These are stored formats.

use pulsegrid_shared::puzzle::{self, Level};
use pulsegrid_shared::rhythm::{self, FLAWLESS};
use pulsegrid_shared::run::{Content, Course, Outcome, Rate, Tally};
use pulsegrid_shared::{Difficulty, LaneCount, Seed, SongId};
use serde::{Deserialize, Serialize};

use super::career::raise;
use super::{Grade, Kind, Run};

/// Which chart a run was of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ChartName {
    pub(crate) song: SongId,
    /// That of its timing windows.
    pub(crate) difficulty: Difficulty,
    /// The generator's seed, for one of its eight-lane charts with no modifiers.
    pub(crate) seed: Option<Seed>,
    /// Version 0.1 did not note these.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) traits: Option<ChartTraits>,
}

/// What achievements ask of a chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ChartTraits {
    lanes: LaneCount,
    rate: Rate,
    /// In tenths, at that rate.
    rating: u16,
    is_by_person: bool,
}

/// What the player has unlocked in each mode.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ModeProgress {
    /// The highest puzzle level that has been reached, and so can be practised.
    pub(crate) puzzle_level: Level,
}

/// The totals of each mode's runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ModeTotals {
    pub(crate) rhythm: RhythmTotals,
    pub(crate) puzzle: PuzzleTotals,
}

/// What all rhythm runs add up to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RhythmTotals {
    pub(crate) runs: u64,
    /// Perfects, Greats, Goods and misses.
    pub(crate) judgments: [u64; 4],
    pub(crate) holds_kept: u64,
    /// The rest count fair runs only. This is in the order of `Grade::ALL`.
    pub(crate) grades: [u64; 6],
    /// Runs with a C or better, by difficulty.
    pub(crate) clears: [u64; 5],
    pub(crate) full_combos: u64,
    pub(crate) all_perfects: u64,
    /// Clears on 4 to 8 lanes.
    #[serde(default)]
    pub(crate) clears_by_lanes: [u64; 5],
    /// Clears of charts rated 15 or more, and 25 or more.
    #[serde(default)]
    pub(crate) clears_by_rating: [u64; 2],
    /// Clears at a rate of 1.2 or more.
    #[serde(default)]
    pub(crate) fast_clears: u64,
    #[serde(default)]
    pub(crate) peoples_clears: u64,
    pub(crate) longest_combo: u64,
}

/// What all puzzle runs add up to.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PuzzleTotals {
    pub(crate) runs: u64,
    pub(crate) boards: u64,
    pub(crate) at_par: u64,
    pub(crate) clean: u64,
    /// The rest count fair runs only.
    pub(crate) ladder_level: u64,
    pub(crate) most_flawless_boards: u64,
    pub(crate) longest_combo: u64,
}

impl ChartName {
    pub(super) fn of(course: &Course) -> Option<Self> {
        let Content::Rhythm(chart) = course.content() else { return None };
        let seed = chart.seed().filter(|_| course.variant().is_standard());
        let (rate, is_by_person) = (course.modifiers().rate(), chart.credit().is_some());
        let traits = ChartTraits {
            lanes: chart.lanes(),
            rate,
            rating: chart.rating(rate).tenths(),
            is_by_person,
        };
        Some(Self {
            song: chart.song(),
            difficulty: chart.window_set().difficulty(),
            seed,
            traits: Some(traits),
        })
    }
}

impl Default for ModeProgress {
    fn default() -> Self {
        Self { puzzle_level: Level::FIRST }
    }
}

impl ModeProgress {
    /// All that either has unlocked.
    pub(crate) fn merged(&self, other: &Self) -> Self {
        Self { puzzle_level: self.puzzle_level.max(other.puzzle_level) }
    }
}

impl ModeTotals {
    pub(crate) fn runs(&self) -> u64 {
        self.rhythm.runs + self.puzzle.runs
    }

    pub(super) fn add(&mut self, run: &Run) {
        match &run.tally {
            Tally::Rhythm(tally) => self.rhythm.add(run, tally),
            Tally::Puzzle(tally) => self.puzzle.add(run, tally),
        }
    }
}

impl RhythmTotals {
    pub(crate) fn notes_hit(&self) -> u64 {
        self.judgments[..3].iter().sum()
    }

    fn add(&mut self, run: &Run, tally: &rhythm::Tally) {
        self.runs += 1;
        let counts = [tally.perfect, tally.great, tally.good, tally.miss];
        for (total, count) in self.judgments.iter_mut().zip(counts) {
            *total += u64::from(count);
        }
        self.holds_kept += u64::from(tally.holds_kept);
        if let Some(chart) = run.chart.filter(|_| run.is_fair()) {
            self.grades[run.grade as usize] += 1;
            self.clears[chart.difficulty.index()] += u64::from(run.grade >= Grade::C);
            self.full_combos += u64::from(tally.is_full_combo());
            self.all_perfects +=
                u64::from(tally.is_full_combo() && tally.great == 0 && tally.good == 0);
            raise(&mut self.longest_combo, tally.max_combo);
            if let Some(traits) = chart.traits.filter(|_| run.grade >= Grade::C) {
                self.clears_by_lanes[traits.lanes.get() - 4] += 1;
                for (clears, least) in self.clears_by_rating.iter_mut().zip([150, 250]) {
                    *clears += u64::from(traits.rating >= least);
                }
                self.fast_clears += u64::from(traits.rate.percent() >= 120);
                self.peoples_clears += u64::from(traits.is_by_person);
            }
        }
    }
}

impl PuzzleTotals {
    fn add(&mut self, run: &Run, tally: &puzzle::Tally) {
        self.runs += 1;
        self.boards += u64::from(tally.completed);
        self.at_par += u64::from(tally.at_par);
        self.clean += u64::from(tally.clean);
        if run.is_fair() {
            if run.kind == Kind::Solo {
                raise(&mut self.ladder_level, tally.completed);
            }
            raise(&mut self.longest_combo, tally.max_combo);
            if tally.at_par.min(tally.clean) == tally.completed {
                raise(&mut self.most_flawless_boards, tally.completed);
            }
        }
    }
}

impl Grade {
    pub(super) fn of_run(course: &Course, outcome: &Outcome) -> Self {
        match outcome.tally {
            Tally::Rhythm(_) => Self::of_score(outcome.score),
            Tally::Puzzle(tally) => Self::of_boards(&tally, course.content().stages() as u32),
        }
    }

    /// Each board that was begun offers three marks: done, at par, and clean. A restart can turn a
    /// guess into par, so SS is for a run with none.
    pub(crate) fn of_boards(tally: &puzzle::Tally, boards: u32) -> Self {
        let offered = 3 * u64::from(tally.completed.saturating_add(1).min(boards).max(1));
        let marks: u64 = [tally.completed, tally.at_par, tally.clean].map(u64::from).iter().sum();
        Self::of_score((marks.min(offered) * u64::from(FLAWLESS) / offered) as u32)
            .min(if tally.restarts > 0 { Self::S } else { Self::DoubleS })
    }
}

/// A run's experience before any bonus: about one point for a second of good play in any mode.
pub(super) fn base_experience(run: &Run) -> u32 {
    match run.tally {
        Tally::Rhythm(tally) => {
            let difficulty = run.chart.map_or(0, |chart| chart.difficulty.index());
            let quarters = 4 + difficulty as u64 + u64::from(tally.is_full_combo());
            let milliseconds = u64::from(run.length.0.unsigned_abs());
            (milliseconds * u64::from(run.score) * quarters).div_ceil(4_000_000_000) as u32
        }
        Tally::Puzzle(tally) => 10 * tally.completed + 4 * (tally.at_par + tally.clean),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_par_on_every_board_at_the_first_try_earns_ss() {
        let grade = |at_par, restarts| {
            let tally =
                puzzle::Tally { completed: 5, clean: 5, at_par, restarts, ..Default::default() };
            Grade::of_boards(&tally, 5)
        };
        assert_eq!([grade(5, 0), grade(5, 1), grade(1, 0)], [Grade::DoubleS, Grade::S, Grade::B]);
    }
}
