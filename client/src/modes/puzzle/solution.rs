//! The boards of a run that were not drawn at par, and a picture of how each can be.

use std::sync::OnceLock;

use pulsegrid_shared::Millis;
use pulsegrid_shared::puzzle::{self, Board, BoardSet, NodeId, Timing};
use pulsegrid_shared::run::{Judge, Rate, Replay};

use super::board_view::BoardView;
use super::field::state_of;
use super::layout::Layout;
use crate::ui::prelude::*;

/// Each stroke's colour in turn.
const INKS: [Color; 3] = [NODE_LIVE, PINK, GOLD];
/// The picture draws an edge in this long.
const EDGE_SECONDS: f32 = 0.35;
const BADGE_RADIUS: f32 = 12.0;

/// A board on which a run missed par.
pub(super) struct Missed {
    /// The strokes that the run took, if it finished the board.
    pub(super) strokes: Option<u32>,
    /// The board alone, with nothing drawn.
    blank: Judge,
    /// Found when it is first shown, so that the end of a run does not wait for every board's.
    solution: OnceLock<Vec<Vec<NodeId>>>,
}

impl Missed {
    /// Those that were finished over par, and the one that the run ended on.
    pub(super) fn all_of(replay: &Replay) -> Vec<Self> {
        let (mut judge, mut missed) = (Judge::new(&replay.course, replay.play.rate), Vec::new());
        for &next in &replay.play.moves {
            let before = state_of(&judge).tally().completed;
            _ = judge.apply(next, |_| {});
            let (state, strokes) = (state_of(&judge), state_of(&judge).attempt().strokes());
            if state.tally().completed > before && strokes > state.board().par() {
                missed.push(Self::new(state.board(), Some(strokes)));
            }
        }
        let state = state_of(&judge);
        let unfinished = state.set().boards().get(state.tally().completed as usize);
        missed.extend(unfinished.map(|board| Self::new(board, None)));
        missed
    }

    fn new(board: &Board, strokes: Option<u32>) -> Self {
        let set = BoardSet::new(vec![board.clone()], Timing::Untimed).expect("one board is a set");
        Self { strokes, blank: Judge::new(&set.into(), Rate::NORMAL), solution: OnceLock::new() }
    }

    fn state(&self) -> &puzzle::Judge {
        state_of(&self.blank)
    }

    pub(super) fn board(&self) -> &Board {
        self.state().board()
    }

    /// Draws the strokes as far as they have come after `seconds`, with each edge's number on it.
    pub(super) fn draw(&self, canvas: &mut Canvas, area: Rect, seconds: f32) {
        let solution = self.solution.get_or_init(|| self.board().solution());
        let layout = &Layout { board: area, ..*Layout::of(&canvas.page) };
        let time = Millis((seconds * 1000.0) as i32);
        let view = BoardView { board: self.board(), attempt: self.state().attempt(), layout, time };
        // With low effects the ground is only an outline, and this screen has a backdrop.
        canvas.panel(area);
        view.draw_ground(canvas);
        view.draw_pattern(canvas, None);
        let drawn = if canvas.limits.reduced_motion { f32::MAX } else { seconds / EDGE_SECONDS };
        let strokes = solution.iter().zip(INKS.into_iter().cycle());
        let edges = strokes
            .flat_map(|(nodes, ink)| nodes.windows(2).map(move |ends| ([ends[0], ends[1]], ink)));
        let edges = (1_u8..).zip(edges).take_while(|&(number, _)| f32::from(number - 1) < drawn);
        for (number, (ends, ink)) in edges.clone() {
            let [from, to] = ends.map(|end| view.at(end));
            canvas.neon(&[from, from.lerp(to, (drawn - f32::from(number - 1)).min(1.0))], 3.0, ink);
        }
        view.draw_arrows(canvas);
        view.draw_nodes(canvas, |node| solution.iter().any(|stroke| stroke[0] == node));
        for (number, (ends, ink)) in edges {
            let [from, to] = ends.map(|end| view.at(end));
            // An arrowhead has the clearest spot, so its number goes just behind it.
            let behind = if view.is_one_way(ends) {
                BADGE_RADIUS + 24.0 * layout.scale() + 3.0
            } else {
                0.0
            };
            let center = view.clear_spot(ends) - (to - from).normalize() * behind;
            let outline = ring::<21>(center, Vec2::splat(BADGE_RADIUS), 0.0);
            // A stroke's first number is solid, which shows with no colour.
            let is_first = solution.iter().any(|stroke| stroke[..2] == ends);
            let [ground, figure] =
                if is_first { [WHITE, NIGHT] } else { [NIGHT, ink.mix(WHITE, 0.6)] };
            canvas.fill(&outline, ground);
            canvas.stroke(&outline, 1.6, ink);
            canvas.text(number, center, Style::new(SMALL - 1.0, figure).bold().centered());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::services::profile::fixtures;

    #[test]
    fn the_missed_boards_are_those_over_par_and_the_one_that_was_left() {
        let course = fixtures::boards();
        assert!(Missed::all_of(&fixtures::replay(&course, 1000)).is_empty());
        let mut replay = fixtures::replay(&course, 500);
        replay.play.moves.pop();
        let pulsegrid_shared::run::Tally::Puzzle(tally) = replay.verify().unwrap().tally else {
            panic!("not a puzzle")
        };
        let over_par = tally.pars().zip([4, 8, 12, 18]).filter(|(at_par, _)| !at_par);
        let expected: Vec<_> =
            over_par.map(|(_, level)| (level, true)).chain([(26, false)]).collect();
        let found = |it: &Missed| (it.board().level().number(), it.strokes.is_some());
        assert_eq!(Missed::all_of(&replay).iter().map(found).collect::<Vec<_>>(), expected);
        assert!(expected.len() > 1);
    }
}
