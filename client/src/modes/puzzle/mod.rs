//! How the puzzle mode looks and is played in the window. Its rules are in the shared crate.

mod board_view;
pub(crate) mod daily;
mod dragging;
mod effects;
mod field;
pub(crate) mod fixtures;
mod hints;
mod layout;
mod lessons;
mod panel;
mod progress;
pub(crate) mod requests;
mod ruleset;
mod selection;
mod solution;
mod solutions;
mod steering;
mod summary;
#[cfg(all(test, feature = "embedded-server"))]
mod tests;

use std::rc::Rc;
use std::sync::Arc;

use lessons::LESSONS;
use macroquad::math::{Vec2, vec2};
use pulsegrid_shared::Seed;
use pulsegrid_shared::protocol::{Daily, DailySeeds, Date};
use pulsegrid_shared::puzzle::{Attempt, Board, BoardSet, Edge, Judge, Level, NodeId, Timing};
use pulsegrid_shared::run::{Content, Course, Outcome, Replay};
use solution::Missed;

use crate::screens::flow::{self, PlayRequest};
use crate::screens::{Context, DailyCard, Fixture, GameMode, Go, ResultButton, Screen};
use crate::services::song::Song;

/// The puzzle mode.
pub(super) struct Puzzle;

pub(crate) fn practise(first: Level, seed: Seed) -> Box<dyn Screen> {
    flow::play(requests::practice(first, Timing::Timed, Some(seed)))
}

impl GameMode for Puzzle {
    fn selection(&self, context: &Context) -> Box<dyn Screen> {
        selection::open(context)
    }

    fn daily_card(&self, daily: &Daily, is_unanswered: bool) -> DailyCard {
        daily::card(daily, is_unanswered)
    }

    fn play_daily(&self, daily: &Daily) -> Box<dyn Screen> {
        daily::play(daily)
    }

    fn play_local_daily(&self, today: Date) -> Box<dyn Screen> {
        let set = BoardSet::daily(DailySeeds::of(today, "").boards);
        flow::play(requests::unranked(set.into(), format!("Local daily of {today}")))
    }

    /// Ladder runs rank together whatever their boards, so their ghosts are raced on fresh ones.
    fn ghost_request(
        &self,
        Replay { course, .. }: &Replay,
        _: Option<Arc<Song>>,
    ) -> Option<PlayRequest> {
        let levels = set_of(course).boards().iter().map(|board| board.level().number());
        let is_ladder =
            set_of(course).timing() == Timing::Timed && levels.eq(1..=Level::LAST_RANKED.number());
        Some(if is_ladder && course.has_newest_judge() {
            requests::ladder()
        } else {
            requests::unranked(course.clone(), "Practice".into())
        })
    }

    fn result_buttons(
        &self,
        replay: &Replay,
        outcome: &Outcome,
        is_race: bool,
    ) -> Vec<ResultButton> {
        let (set, mut buttons) = (set_of(&replay.course), Vec::<ResultButton>::new());
        let is_complete = outcome.tally.stages_completed() as usize == set.boards().len();
        let next = set.boards().last().and_then(|board| board.level().next());
        if let Some(next) =
            next.filter(|&next| is_complete && !is_race && next > Level::LAST_RANKED)
        {
            let timing = set.timing();
            buttons.push((
                "Climb on",
                Rc::new(move |_| Go::Replace(flow::play(requests::practice(next, timing, None)))),
            ));
        }
        let missed: Rc<[Missed]> = Missed::all_of(replay).into();
        if !missed.is_empty() {
            buttons.push((
                "Solutions",
                Rc::new(move |context| Go::Push(solutions::open(Rc::clone(&missed), context))),
            ));
        }
        buttons
    }

    fn fixtures(&self) -> &'static [&'static [Fixture]] {
        &[selection::FIXTURES, solutions::FIXTURES, fixtures::FIXTURES]
    }
}

fn set_of(course: &Course) -> &BoardSet {
    let Content::Puzzle(set) = course.content() else {
        unreachable!("a mode gets only its own courses")
    };
    set
}

/// What one event does to a board: at most a stroke's start, each of its nodes, and its end.
type Steps = arrayvec::ArrayVec<pulsegrid_shared::puzzle::Action, 20>;

/// A node's place, in board units.
fn place(board: &Board, node: NodeId) -> Vec2 {
    let node = board.nodes()[node.index()];
    vec2(node.x as f32, node.y as f32)
}

/// A node's place on the page.
pub(crate) fn place_on(page: &crate::ui::Page, board: &Board, node: NodeId) -> Vec2 {
    layout::Layout::of(page).to_screen(place(board, node))
}

fn node_ids(board: &Board) -> impl Iterator<Item = NodeId> + Clone + use<> {
    (0..board.nodes().len() as u8).map(NodeId)
}

/// Whether the pattern has an edge between two nodes that is still to be made.
fn is_wanted(board: &Board, attempt: &Attempt, from: NodeId, to: NodeId) -> bool {
    let edge = Edge::between(from, to);
    board.edges().contains(&edge)
        && attempt.made().iter().all(|made| Edge::between(made.from, made.to) != edge)
}

/// How many edges of the pattern are still to be made at a node.
fn lines_left(state: &Judge, node: NodeId) -> usize {
    let board = state.board();
    node_ids(board).filter(|&other| is_wanted(board, state.attempt(), node, other)).count()
}

/// A run of one board, for the tests of the controls.
#[cfg(test)]
struct Bench(pulsegrid_shared::run::Recorder);

#[cfg(test)]
impl Bench {
    fn new(level: u32, seed: u32) -> Self {
        use pulsegrid_shared::puzzle::{BoardSet, Timing, generate};
        let board = generate(level.try_into().unwrap(), pulsegrid_shared::Seed(seed));
        let course = BoardSet::new(vec![board], Timing::Timed).unwrap().into();
        Self(pulsegrid_shared::run::Recorder::new(course, Default::default()))
    }

    fn state(&self) -> &Judge {
        field::state_of(self.0.judge())
    }

    fn apply(&mut self, actions: Steps) {
        for action in actions {
            self.0.act(pulsegrid_shared::Millis(5000), action.into(), |_| {});
        }
    }

    fn is_flawless(&self) -> bool {
        let tally = self.state().tally();
        (tally.completed, tally.at_par, tally.clean) == (1, 1, 1)
    }
}
