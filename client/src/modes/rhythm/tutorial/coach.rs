//! Stands between the player and the judge, so that the tutorial cannot be failed: the song waits
//! for a note that is not taken, a rough press is rounded in, and a wrong one is passed over.

use pulsegrid_shared::Millis;
use pulsegrid_shared::rhythm::{Action, Chart, Lane, Note, NoteState};
use pulsegrid_shared::run::{Aid, Judgment, Rate, Recorder, State};

/// A press this far to either side takes its note. It is under half the gap between two notes.
const REACH: Millis = Millis(220);

pub(super) struct Coach {
    pub(super) run: Recorder,
    /// What has been judged since somebody last emptied this.
    pub(super) judgments: Vec<Judgment>,
    pub(super) held: [bool; Lane::COUNT],
    /// No press is judged further from its note than this.
    roughest: Millis,
}

impl Coach {
    pub(super) fn new(chart: Chart) -> Self {
        Self {
            roughest: chart.windows().great,
            run: Recorder::new(chart.into(), Rate::NORMAL),
            judgments: Vec::new(),
            held: [false; Lane::COUNT],
        }
    }

    fn notes(&self, state: NoteState) -> impl Iterator<Item = &Note> {
        let judge = match self.run.judge().state() {
            State::Rhythm(judge) => Some(judge),
            _ => None,
        };
        let notes =
            judge.into_iter().flat_map(|judge| judge.chart().notes().iter().zip(judge.states()));
        notes.filter(move |(_, now)| **now == state).map(|(note, _)| note)
    }

    /// The notes that the song must wait for at `time`: one that is overdue, or a hold let go.
    pub(super) fn awaited(&self, time: Millis) -> impl Iterator<Item = &Note> {
        let overdue = self.notes(NoteState::Open).take_while(move |note| note.time + REACH < time);
        let is_let_go =
            move |note: &&Note| !self.held[note.lane.index()] && time + REACH < note.end();
        overdue.chain(self.notes(NoteState::Holding).filter(is_let_go))
    }

    /// Where a song that stops at `time` is taken up: on the beat of the note that it waits for.
    pub(super) fn resumes_at(&self, time: Millis) -> Millis {
        self.notes(NoteState::Open).next().map_or(time, |note| time.min(note.time))
    }

    /// The judge never gets to see a note go by.
    fn held_back(&self, time: Millis) -> Millis {
        self.notes(NoteState::Open).next().map_or(time, |note| time.min(note.time + self.roughest))
    }

    pub(super) fn advance(&mut self, time: Millis) {
        self.run.advance(self.held_back(time), |judgment| self.judgments.push(judgment));
    }

    /// The replay says that the song had to wait.
    pub(super) fn note_wait(&mut self) {
        self.run.note_aid(Aid::Pause);
    }

    pub(super) fn act(&mut self, lane: Lane, down: bool, at: Millis) {
        self.held[lane.index()] = down;
        let next = self.notes(NoteState::Open).next().map(|note| note.time);
        let is_in_lane = |note: &Note| Some(note.time) == next && note.lane == lane;
        let due =
            next.filter(|&time| at >= time - REACH && self.notes(NoteState::Open).any(is_in_lane));
        let is_holding = self.notes(NoteState::Holding).any(|note| note.lane == lane);
        let (at, action) = match (down, due) {
            (true, Some(time)) => (at.max(time - self.roughest), Action::Down(lane)),
            // A hold is left to reach its end.
            (false, _) if !is_holding => (at, Action::Up(lane)),
            _ => return,
        };
        self.run.act(self.held_back(at), action.into(), |judgment| self.judgments.push(judgment));
    }
}
