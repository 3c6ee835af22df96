//! Turns presses and the passing of time into judgments.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::score::Scorer;
use super::{Chart, Grade, Lane, Tally, Windows};
use crate::Millis;
use crate::run::{Rate, Standing};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Down(Lane),
    Up(Lane),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = RhythmJudgment))]
#[serde(rename_all = "snake_case")]
pub enum Judgment {
    /// A press took a note. `error` is negative when it was early.
    Hit { lane: Lane, grade: Grade, error: Millis },
    /// A note's window closed with no press.
    Miss { lane: Lane },
    /// A press found no note.
    Stray { lane: Lane },
    /// A hold was kept to its end.
    Kept { lane: Lane },
    /// A hold was let go early, or never taken.
    Dropped { lane: Lane },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoteState {
    Open,
    Holding,
    Cleared,
    /// Missed, or a hold that was dropped.
    Lost,
}

/// The state of one run of a chart. Drive it through [`crate::run::Judge`].
#[derive(Clone, Debug)]
pub struct Judge {
    chart: Arc<Chart>,
    rate: Rate,
    windows: Windows,
    states: Vec<NoteState>,
    /// No note before this one is open.
    first_open: usize,
    /// The note that each lane is holding.
    holding: [Option<usize>; Lane::COUNT],
    scorer: Scorer,
}

impl Judge {
    pub(crate) fn new(chart: Arc<Chart>, rate: Rate) -> Self {
        let real = chart.difficulty().windows();
        let windows = Windows {
            perfect: rate.to_run_time(real.perfect),
            great: rate.to_run_time(real.great),
            good: rate.to_run_time(real.good),
        };
        Self {
            rate,
            windows,
            states: vec![NoteState::Open; chart.notes().len()],
            first_open: 0,
            holding: [None; Lane::COUNT],
            scorer: Scorer::new(chart.notes(), windows),
            chart,
        }
    }

    pub fn chart(&self) -> &Chart {
        &self.chart
    }

    pub fn rate(&self) -> Rate {
        self.rate
    }

    /// The windows in the song's time, like a judgment's error.
    pub fn windows(&self) -> Windows {
        self.windows
    }

    /// The state of each of the chart's notes.
    pub fn states(&self) -> &[NoteState] {
        &self.states
    }

    pub fn tally(&self) -> Tally {
        self.scorer.tally()
    }

    pub(crate) fn standing(&self) -> Standing {
        let scorer = &self.scorer;
        Standing { score: scorer.score(), combo: scorer.combo(), progress: scorer.progress() }
    }

    pub(crate) fn is_over(&self) -> bool {
        self.first_open == self.states.len() && self.holding.iter().all(Option::is_none)
    }

    /// Settles every note and hold whose last moment is before `now`. They settle in the order of
    /// those moments, so the result does not depend on how time was divided between calls.
    pub(crate) fn advance(&mut self, now: Millis, report: &mut impl FnMut(Judgment)) {
        loop {
            let notes = self.chart.notes();
            let closing = notes
                .get(self.first_open)
                .map(|note| (note.time + self.windows.good, self.first_open));
            let ending = self.holding.iter().flatten().map(|&index| (notes[index].end(), index));
            let Some((_, index)) = ending.chain(closing).min().filter(|&(last, _)| last < now)
            else {
                return;
            };
            let note = notes[index];
            if self.states[index] == NoteState::Holding {
                self.let_go(note.lane, now, report);
                continue;
            }
            self.close(index, NoteState::Lost);
            self.emit(Judgment::Miss { lane: note.lane }, report);
            if note.is_hold() {
                self.emit(Judgment::Dropped { lane: note.lane }, report);
            }
        }
    }

    /// The caller has advanced the judge to `at`.
    pub(crate) fn apply(&mut self, at: Millis, action: Action, report: &mut impl FnMut(Judgment)) {
        match action {
            Action::Up(lane) => self.let_go(lane, at, report),
            Action::Down(lane) => {
                self.let_go(lane, at, report);
                if !self.is_over() {
                    self.press(lane, at, report);
                }
            }
        }
    }

    fn press(&mut self, lane: Lane, at: Millis, report: &mut impl FnMut(Judgment)) {
        let taken = (self.chart.notes().iter().copied().enumerate())
            .skip(self.first_open)
            .take_while(|(_, note)| note.time <= at + self.windows.good)
            .filter(|&(index, note)| note.lane == lane && self.states[index] == NoteState::Open)
            .find_map(|(index, note)| Some((index, note, self.windows.grade(at - note.time)?)));
        let Some((index, note, grade)) = taken else {
            return self.emit(Judgment::Stray { lane }, report);
        };
        if note.is_hold() {
            self.holding[lane.index()] = Some(index);
        }
        self.close(index, if note.is_hold() { NoteState::Holding } else { NoteState::Cleared });
        self.emit(Judgment::Hit { lane, grade, error: at - note.time }, report);
    }

    fn let_go(&mut self, lane: Lane, at: Millis, report: &mut impl FnMut(Judgment)) {
        let Some(index) = self.holding[lane.index()].take() else { return };
        // People release less exactly than they press, so a tail gets half a window more.
        let grace = Millis(self.windows.good.0 * 3 / 2);
        let (state, judgment) = if at + grace >= self.chart.notes()[index].end() {
            (NoteState::Cleared, Judgment::Kept { lane })
        } else {
            (NoteState::Lost, Judgment::Dropped { lane })
        };
        self.states[index] = state;
        self.emit(judgment, report);
    }

    fn close(&mut self, index: usize, state: NoteState) {
        self.states[index] = state;
        while self.states.get(self.first_open).is_some_and(|&state| state != NoteState::Open) {
            self.first_open += 1;
        }
    }

    fn emit(&mut self, judgment: Judgment, report: &mut impl FnMut(Judgment)) {
        self.scorer.count(judgment);
        report(judgment);
    }
}
