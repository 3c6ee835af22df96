//! Hand-made boards and a way to play them, for the judge's tests.
#![allow(dead_code, reason = "each test file uses its own part of this")]

pub(crate) mod walker;

use pulsegrid_shared::Millis;
use pulsegrid_shared::puzzle::{self, Action, Board, BoardSet, Judgment, Level, NodeId, Timing};
use pulsegrid_shared::run::{self, Course, Judge, Move, MoveError, Rate, State};
use serde_json::{Value, json};

pub(crate) fn level(number: u32) -> Level {
    number.try_into().unwrap()
}

/// Level 2, par 2: a triangle 0 1 2 with a stem 2 3, and feet 3 4 and 3 5. Node 4 is the source
/// and node 2 the target.
pub(crate) fn glass_json() -> Value {
    json!({
        "level": 2, "time_limit_s": 60, "par": 2,
        "nodes": [
            {"x": 100, "y": 100, "kind": "normal"}, {"x": 900, "y": 100, "kind": "normal"},
            {"x": 500, "y": 500, "kind": "target"}, {"x": 500, "y": 900, "kind": "normal"},
            {"x": 200, "y": 900, "kind": "source"}, {"x": 800, "y": 900, "kind": "normal"},
        ],
        "edges": [[0, 1], [0, 2], [1, 2], [2, 3], [3, 4], [3, 5]],
    })
}

pub(crate) fn glass() -> Board {
    serde_json::from_value(glass_json()).unwrap()
}

/// Level 4, par 1. From the source 0, a tail leads to node 1, which has the loop 1 3 2 and a bridge
/// to the target 4, which has the loop 4 6 5. Each loop has an arrow on its far edge.
pub(crate) fn loops_json() -> Value {
    json!({
        "level": 4, "time_limit_s": 58, "par": 1,
        "nodes": [
            {"x": 130, "y": 850, "kind": "source"}, {"x": 320, "y": 560, "kind": "normal"},
            {"x": 120, "y": 180, "kind": "normal"}, {"x": 520, "y": 180, "kind": "normal"},
            {"x": 630, "y": 560, "kind": "target"}, {"x": 880, "y": 280, "kind": "normal"},
            {"x": 880, "y": 840, "kind": "normal"},
        ],
        "edges": [[0, 1], [1, 2], [1, 3], [1, 4], [2, 3], [4, 5], [4, 6], [5, 6]],
        "arrows": [[3, 2], [6, 5]],
    })
}

pub(crate) fn loops() -> Board {
    serde_json::from_value(loops_json()).unwrap()
}

pub(crate) fn course(boards: impl Into<Vec<Board>>, timing: Timing) -> Course {
    BoardSet::new(boards.into(), timing).unwrap().into()
}

/// A run under test. Its moves come 100 ms apart unless `now` is set.
pub(crate) struct Run {
    pub(crate) judge: Judge,
    pub(crate) now: i32,
    pub(crate) judgments: Vec<Judgment>,
}

impl Run {
    pub(crate) fn of(boards: impl Into<Vec<Board>>) -> Self {
        Self::of_course(&course(boards, Timing::Timed))
    }

    pub(crate) fn of_course(course: &Course) -> Self {
        Self { judge: Judge::new(course, Rate::NORMAL), now: 1000, judgments: Vec::new() }
    }

    pub(crate) fn state(&self) -> &puzzle::Judge {
        let State::Puzzle(judge) = self.judge.state() else { panic!("not a puzzle") };
        judge
    }

    pub(crate) fn try_act(&mut self, action: Action) -> Result<(), MoveError> {
        let next = Move { at: Millis(self.now), action: action.into() };
        self.now += 100;
        self.judge.apply(next, |judgment| self.judgments.push(of_puzzle(judgment)))
    }

    pub(crate) fn act(&mut self, action: Action) {
        self.try_act(action).unwrap();
    }

    pub(crate) fn advance(&mut self, now: i32) {
        self.now = now;
        self.judge.advance(Millis(now), |judgment| self.judgments.push(of_puzzle(judgment)));
    }

    /// Begins a stroke at the first node, drags through the rest, and does not let go.
    pub(crate) fn drag(&mut self, nodes: &[u8]) {
        self.act(Action::Begin(NodeId(nodes[0])));
        self.drag_on(&nodes[1..]);
    }

    pub(crate) fn drag_on(&mut self, nodes: &[u8]) {
        nodes.iter().for_each(|&node| self.act(Action::Extend(NodeId(node))));
    }

    pub(crate) fn solve(&mut self) {
        for stroke in self.state().board().solution() {
            self.drag(&stroke.iter().map(|node| node.0).collect::<Vec<_>>());
        }
    }

    pub(crate) fn score(&self) -> u32 {
        self.judge.standing().score
    }
}

fn of_puzzle(judgment: run::Judgment) -> Judgment {
    let run::Judgment::Puzzle(judgment) = judgment else { panic!("not a puzzle's judgment") };
    judgment
}
