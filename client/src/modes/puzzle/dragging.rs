//! Drawing with a mouse or a finger. Positions are in board units.

use arrayvec::ArrayVec;
use macroquad::math::Vec2;
use pulsegrid_shared::puzzle::{Action, Attempt, Board, NodeId};

use super::{Steps, is_wanted, node_ids, place};
use crate::platform::input::Touch;

/// A press or a release takes the nearest node within this, which is half the least distance
/// between two. On a phone that is a target over 44 px across.
pub(super) const REACH: f32 = 80.0;
/// In mid-drag a node is taken only this close. Edges clear other nodes by 50, so following one
/// never catches a third.
const CAPTURE: f32 = 35.0;
/// A finger hides its node, so it takes the one that it is heading for from further away, and any
/// that would be a mistake only from nearer.
const FINGER_CAPTURE: (f32, f32) = (70.0, 25.0);

#[derive(Default)]
pub(super) struct Dragging {
    /// Where the pointer is, once it has been seen.
    pub(super) at: Option<Vec2>,
    pub(super) is_finger: bool,
    pressed: bool,
    /// The node that the drag took last and has not left, which must not be taken twice.
    inside: Option<NodeId>,
}

impl Dragging {
    pub(super) fn is_pressed(&self) -> bool {
        self.pressed
    }

    /// The node that a press would take.
    pub(super) fn hovered(&self, board: &Board) -> Option<NodeId> {
        let at = self.at?;
        let distance = |node: &NodeId| place(board, *node).distance(at);
        node_ids(board)
            .filter(|node| distance(node) <= REACH)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    pub(super) fn handle(
        &mut self,
        touch: Touch,
        to: Vec2,
        board: &Board,
        attempt: &Attempt,
    ) -> Steps {
        let actions = self.follow(touch, to, board, attempt);
        // A finger that has lifted hovers over nothing.
        self.at.take_if(|_| self.is_finger && touch == Touch::Release);
        actions
    }

    fn follow(&mut self, touch: Touch, to: Vec2, board: &Board, attempt: &Attempt) -> Steps {
        let from = self.at.replace(to).unwrap_or(to);
        let (mut head, mut actions) = (attempt.head(), Steps::new());
        if touch == Touch::Press {
            (self.pressed, self.inside) = (true, self.hovered(board));
            return self.inside.map(Action::Begin).into_iter().collect();
        }
        if !self.pressed {
            return actions;
        }
        let start = head.filter(|_| self.is_finger);
        let aim = start.and_then(|head| aimed_at(board, attempt, head, to));
        let capture = |node| match start {
            _ if aim == Some(node) => FINGER_CAPTURE.0,
            Some(head) if !is_wanted(board, attempt, head, node) => FINGER_CAPTURE.1,
            _ => CAPTURE,
        };
        for node in crossed(board, from, to, capture).filter(|&node| Some(node) != self.inside) {
            match head.replace(node) {
                None => actions.push(Action::Begin(node)),
                Some(head) if head != node => actions.push(Action::Extend(node)),
                Some(_) => {}
            }
        }
        self.inside =
            node_ids(board).find(|&node| place(board, node).distance(to) <= capture(node));
        if touch == Touch::Release {
            self.pressed = false;
            // Letting go just short of a node is forgiven, where that cannot be a mistake.
            if let Some((head, near)) = head.zip(self.hovered(board))
                && actions.is_empty()
                && is_wanted(board, attempt, head, near)
            {
                actions.push(Action::Extend(near));
            }
            actions.extend(head.map(|_| Action::End));
        }
        actions
    }

    /// Forgets the drag, as when focus goes and no release will come.
    pub(super) fn let_go(&mut self) {
        self.pressed = false;
    }
}

/// Of the nodes still to be linked to `head`, the one that lies most nearly towards `at`.
fn aimed_at(board: &Board, attempt: &Attempt, head: NodeId, at: Vec2) -> Option<NodeId> {
    let start = place(board, head);
    let agreement = |node: &NodeId| (place(board, *node) - start).normalize().dot(at - start);
    node_ids(board)
        .filter(|&node| node != head && is_wanted(board, attempt, head, node))
        .max_by(|a, b| agreement(a).total_cmp(&agreement(b)))
}

/// The nodes that the pointer passed on its way, in order. A fast drag may jump right over one.
fn crossed(
    board: &Board,
    from: Vec2,
    to: Vec2,
    capture: impl Fn(NodeId) -> f32,
) -> impl Iterator<Item = NodeId> {
    let travel = to - from;
    let passing = |node: NodeId| {
        let offset = place(board, node) - from;
        let along =
            (offset.dot(travel) / travel.length_squared().max(f32::EPSILON)).clamp(0.0, 1.0);
        (offset.distance(travel * along) <= capture(node)).then_some((along, node))
    };
    let mut passed: ArrayVec<_, 16> = node_ids(board).filter_map(passing).collect();
    passed.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    passed.into_iter().map(|(_, node)| node)
}

#[cfg(test)]
mod tests {
    use macroquad::math::vec2;
    use pulsegrid_shared::puzzle::NodeKind;

    use super::super::Bench;
    use super::*;

    fn touch(bench: &mut Bench, drag: &mut Dragging, touch: Touch, at: Vec2) {
        let actions = drag.handle(touch, at, bench.state().board(), bench.state().attempt());
        bench.apply(actions);
    }

    #[test]
    fn tracing_par_strokes_a_little_off_at_any_speed_is_flawless() {
        for (level, seed, steps) in
            (1..=30).flat_map(|level| [(level, 1, 1), (level, 2, 3), (level, 3, 60)])
        {
            let (mut bench, mut drag) = (Bench::new(level, seed), Dragging::default());
            let board = bench.state().board().clone();
            let near = |node| place(&board, node) + vec2(9.0, -9.0);
            for stroke in board.solution() {
                touch(&mut bench, &mut drag, Touch::Press, near(stroke[0]));
                for (pair, step) in
                    stroke.windows(2).flat_map(|pair| (1..=steps).map(move |step| (pair, step)))
                {
                    let at = near(pair[0]).lerp(near(pair[1]), step as f32 / steps as f32);
                    touch(&mut bench, &mut drag, Touch::Move, at);
                }
                touch(&mut bench, &mut drag, Touch::Release, near(stroke[stroke.len() - 1]));
            }
            assert!(bench.is_flawless(), "level {level}, seed {seed}");
        }
    }

    #[test]
    fn a_finger_that_turns_well_short_of_each_node_is_flawless() {
        for (level, seed) in (1..=30).flat_map(|level| [(level, 1), (level, 2), (level, 3)]) {
            let mut bench = Bench::new(level, seed);
            let mut drag = Dragging { is_finger: true, ..Dragging::default() };
            let board = bench.state().board().clone();
            for stroke in board.solution() {
                let mut at = place(&board, stroke[0]);
                touch(&mut bench, &mut drag, Touch::Press, at);
                for pair in stroke.windows(2) {
                    let [a, b] = [pair[0], pair[1]].map(|node| place(&board, node));
                    let [start, end] = [at, b.move_towards(a, 45.0)];
                    for step in 1..=20 {
                        at = start.lerp(end, step as f32 / 20.0);
                        touch(&mut bench, &mut drag, Touch::Move, at);
                    }
                }
                touch(&mut bench, &mut drag, Touch::Release, at);
            }
            assert!(bench.is_flawless(), "level {level}, seed {seed}");
        }
    }

    #[test]
    fn a_drag_that_starts_and_ends_short_of_its_nodes_still_connects() {
        let (mut bench, mut drag) = (Bench::new(1, 0), Dragging::default());
        let board = bench.state().board().clone();
        let [a, b] = board.edges()[0].0.map(|node| place(&board, node));
        let inward = (b - a).normalize() * 75.0;
        touch(&mut bench, &mut drag, Touch::Press, a + inward);
        touch(&mut bench, &mut drag, Touch::Release, b - inward);
        let attempt = bench.state().attempt();
        assert_eq!((attempt.made().len(), attempt.mistakes(), attempt.head()), (1, 0, None));
    }

    #[test]
    fn lingering_on_a_refused_node_is_one_mistake() {
        let (mut bench, mut drag) = (Bench::new(12, 0), Dragging::default());
        let board = bench.state().board().clone();
        let decoy =
            node_ids(&board).find(|node| board.nodes()[node.index()].kind == NodeKind::Disabled);
        let at = place(&board, decoy.unwrap());
        touch(&mut bench, &mut drag, Touch::Press, place(&board, board.source()));
        drag.at = Some(at + vec2(40.0, 0.0));
        for wobble in [0.0, 5.0, -5.0, 30.0, 40.0] {
            touch(&mut bench, &mut drag, Touch::Move, at + vec2(wobble, 0.0));
        }
        assert_eq!(bench.state().attempt().mistakes(), 1);
    }
}
