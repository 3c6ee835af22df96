//! What judgments are worth.

use serde::{Deserialize, Serialize};

use super::{Judgment, Note, Windows};
use crate::Millis;

/// The score of a run with every press exact and every hold kept.
pub const FLAWLESS: u32 = 1_000_000;

/// The share of a flawless score that comes from the combo; the rest is accuracy.
const COMBO_SHARE: u64 = 100_000;
/// The combo at which a note earns its whole combo share. A slip costs a little, wherever it falls.
const FULL_COMBO_AT: u32 = 50;

const EXACT_POINTS: u32 = 1000;
/// A Perfect loses up to this much across its window, so that the best runs do not tie.
const PERFECT_SLOPE: u32 = 20;
const GREAT_POINTS: u32 = 700;
const GOOD_POINTS: u32 = 350;
const TAIL_POINTS: u32 = 500;
/// More than a random press can expect to earn on the densest generated chart.
const STRAY_PENALTY: u32 = 500;

/// How close a hit was to its note.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    Perfect,
    Great,
    Good,
}

impl Windows {
    /// The grade of a press that is `error` from its note, if it is close enough for one.
    pub fn grade(&self, error: Millis) -> Option<Grade> {
        [(self.perfect, Grade::Perfect), (self.great, Grade::Great), (self.good, Grade::Good)]
            .into_iter()
            .find_map(|(window, grade)| (error.abs() <= window).then_some(grade))
    }
}

/// A rhythm run's judgments, counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = RhythmTally))]
pub struct Tally {
    pub perfect: u32,
    pub great: u32,
    pub good: u32,
    pub miss: u32,
    /// Presses with no note.
    pub stray: u32,
    pub holds_kept: u32,
    pub holds_dropped: u32,
    pub max_combo: u32,
    /// The share of the points on offer so far that were earned, in hundredths of a percent.
    pub accuracy: u16,
}

impl Tally {
    pub fn is_full_combo(&self) -> bool {
        self.miss + self.stray + self.holds_dropped == 0
    }
}

/// Adds judgments up into a score, a combo and a tally.
#[derive(Clone, Debug)]
pub(super) struct Scorer {
    tally: Tally,
    combo: u32,
    points: u32,
    points_offered: u32,
    combo_points: u32,
    most_points: u32,
    most_combo_points: u32,
    perfect_window: Millis,
}

impl Scorer {
    pub(super) fn new(notes: &[Note], windows: Windows) -> Self {
        let heads = notes.len() as u32;
        let tails = notes.iter().filter(|note| note.is_hold()).count() as u32;
        Self {
            tally: Tally::default(),
            combo: 0,
            points: 0,
            points_offered: 0,
            combo_points: 0,
            most_points: heads * EXACT_POINTS + tails * TAIL_POINTS,
            most_combo_points: (1..=heads + tails).map(|combo| combo.min(FULL_COMBO_AT)).sum(),
            perfect_window: windows.perfect,
        }
    }

    pub(super) fn count(&mut self, judgment: Judgment) {
        let tally = &mut self.tally;
        let (counter, earned, offered) = match judgment {
            Judgment::Hit { grade: Grade::Perfect, error, .. } => {
                // Rounding up makes even one millisecond cost something.
                let window = self.perfect_window.0.unsigned_abs();
                let lost = (PERFECT_SLOPE * error.0.unsigned_abs()).div_ceil(window);
                (&mut tally.perfect, EXACT_POINTS - lost, EXACT_POINTS)
            }
            Judgment::Hit { grade: Grade::Great, .. } => {
                (&mut tally.great, GREAT_POINTS, EXACT_POINTS)
            }
            Judgment::Hit { grade: Grade::Good, .. } => {
                (&mut tally.good, GOOD_POINTS, EXACT_POINTS)
            }
            Judgment::Miss { .. } => (&mut tally.miss, 0, EXACT_POINTS),
            Judgment::Kept { .. } => (&mut tally.holds_kept, TAIL_POINTS, TAIL_POINTS),
            Judgment::Dropped { .. } => (&mut tally.holds_dropped, 0, TAIL_POINTS),
            Judgment::Stray { .. } => {
                self.points = self.points.saturating_sub(STRAY_PENALTY);
                (&mut tally.stray, 0, 0)
            }
        };
        *counter += 1;
        self.points += earned;
        self.points_offered += offered;
        self.combo = if earned > 0 { self.combo + 1 } else { 0 };
        self.combo_points += self.combo.min(FULL_COMBO_AT);
        tally.max_combo = tally.max_combo.max(self.combo);
    }

    pub(super) fn score(&self) -> u32 {
        let accuracy_share = u64::from(FLAWLESS) - COMBO_SHARE;
        let accuracy = accuracy_share * u64::from(self.points) / u64::from(self.most_points);
        let combo = COMBO_SHARE * u64::from(self.combo_points) / u64::from(self.most_combo_points);
        (accuracy + combo) as u32
    }

    pub(super) fn combo(&self) -> u32 {
        self.combo
    }

    /// How much of the chart has been judged, in thousandths.
    pub(super) fn progress(&self) -> u16 {
        (1000 * u64::from(self.points_offered) / u64::from(self.most_points)) as u16
    }

    pub(super) fn tally(&self) -> Tally {
        let earned = 10_000 * u64::from(self.points);
        let accuracy = earned.checked_div(self.points_offered.into()).unwrap_or(10_000);
        Tally { accuracy: accuracy as u16, ..self.tally }
    }
}
