//! Turns presses and the passing of time into judgments.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::score::Scorer;
use super::{Chart, Grade, Lane, Tally, Version, Windows};
use crate::Millis;
use crate::run::{MoveError, Rate, Standing};

/// A press or a release of a lane's key.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Down(Lane),
    Up(Lane),
}

/// One thing that the judge decided about a press or a note.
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

impl Judgment {
    pub fn lane(self) -> Lane {
        let (Self::Hit { lane, .. }
        | Self::Miss { lane }
        | Self::Stray { lane }
        | Self::Kept { lane }
        | Self::Dropped { lane }) = self;
        lane
    }
}

/// What has become of a note so far.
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
    version: Version,
    rate: Rate,
    windows: Windows,
    states: Vec<NoteState>,
    /// Each lane's first open note, or the number of notes if it has none. A lane's notes are always
    /// judged in order.
    first_open: [u32; Lane::COUNT],
    /// The note that each lane is holding.
    holding: [Option<usize>; Lane::COUNT],
    scorer: Scorer,
}

impl Judge {
    pub(crate) fn new(chart: Arc<Chart>, version: Version, rate: Rate) -> Self {
        let windows = chart.windows().at(rate);
        Self {
            version,
            rate,
            windows,
            states: vec![NoteState::Open; chart.notes().len()],
            first_open: Lane::ALL.map(|lane| next_in_lane(&chart, lane, 0)),
            holding: [None; Lane::COUNT],
            scorer: Scorer::new(chart.notes(), windows),
            chart,
        }
    }

    pub fn chart(&self) -> &Chart {
        &self.chart
    }

    /// How fast the song plays: the course's rate and the practice rate together.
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
        self.earliest_open() == self.states.len() && self.holding.iter().all(Option::is_none)
    }

    /// Settles every note and hold whose last moment is before `now`. They settle in the order of
    /// those moments, so the result does not depend on how time was divided between calls.
    pub(crate) fn advance(&mut self, now: Millis, report: &mut impl FnMut(Judgment)) {
        loop {
            let notes = self.chart.notes();
            let earliest = self.earliest_open();
            let closing = notes.get(earliest).map(|note| (note.time + self.windows.good, earliest));
            let ending = self.holding.iter().flatten().map(|&index| (notes[index].end(), index));
            let Some((_, index)) = ending.chain(closing).min().filter(|&(last, _)| last < now)
            else {
                return;
            };
            if self.states[index] == NoteState::Holding {
                self.let_go(notes[index].lane, now, report);
            } else {
                self.miss(index, report);
            }
        }
    }

    /// The caller has advanced the judge to `at`.
    pub(crate) fn apply(
        &mut self,
        at: Millis,
        action: Action,
        report: &mut impl FnMut(Judgment),
    ) -> Result<(), MoveError> {
        let (Action::Down(lane) | Action::Up(lane)) = action;
        if !self.chart.lanes().contains(lane) {
            return Err(MoveError::UnknownLane { at, lane: lane.into() });
        }
        self.let_go(lane, at, report);
        if matches!(action, Action::Down(_)) && !self.is_over() {
            self.press(lane, at, report);
        }
        Ok(())
    }

    fn press(&mut self, lane: Lane, at: Millis, report: &mut impl FnMut(Judgment)) {
        match self.version {
            Version::First => {}
            Version::Second => self.miss_passed_notes(lane, at, report),
        }
        let index = self.first_open[lane.index()] as usize;
        let taken = (self.chart.notes().get(index))
            .and_then(|&note| Some((note, self.windows.grade(at - note.time)?)));
        let Some((note, grade)) = taken else {
            return self.emit(Judgment::Stray { lane }, report);
        };
        if note.is_hold() {
            self.holding[lane.index()] = Some(index);
        }
        self.close(index, if note.is_hold() { NoteState::Holding } else { NoteState::Cleared });
        self.emit(Judgment::Hit { lane, grade, error: at - note.time }, report);
    }

    /// Misses a lane's open notes before the one nearest to a press. Otherwise, after one skipped
    /// note of a fast jack, every later press would take the note before its own.
    fn miss_passed_notes(&mut self, lane: Lane, at: Millis, report: &mut impl FnMut(Judgment)) {
        loop {
            let (notes, index) = (self.chart.notes(), self.first_open[lane.index()] as usize);
            let Some(first) = notes.get(index).filter(|first| first.time < at) else { return };
            let next = notes.get(next_in_lane(&self.chart, lane, index + 1) as usize);
            if next.is_none_or(|next| next.time - at >= at - first.time) {
                return;
            }
            self.miss(index, report);
        }
    }

    fn miss(&mut self, index: usize, report: &mut impl FnMut(Judgment)) {
        let note = self.chart.notes()[index];
        self.close(index, NoteState::Lost);
        self.emit(Judgment::Miss { lane: note.lane }, report);
        if note.is_hold() {
            self.emit(Judgment::Dropped { lane: note.lane }, report);
        }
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
        let lane = self.chart.notes()[index].lane;
        self.first_open[lane.index()] = next_in_lane(&self.chart, lane, index + 1);
    }

    fn earliest_open(&self) -> usize {
        self.first_open.into_iter().fold(u32::MAX, u32::min) as usize
    }

    fn emit(&mut self, judgment: Judgment, report: &mut impl FnMut(Judgment)) {
        self.scorer.count(judgment);
        report(judgment);
    }
}

/// The index of a lane's first note from `start` on, or the number of notes if there is none.
fn next_in_lane(chart: &Chart, lane: Lane, start: usize) -> u32 {
    let skipped = chart.notes()[start..].iter().take_while(|note| note.lane != lane).count();
    (start + skipped) as u32
}
