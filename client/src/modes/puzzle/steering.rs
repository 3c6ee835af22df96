//! Drawing with keys or a pad: a cursor that moves between nodes by direction, and a grip to draw.
//!
//! A direction aims, and letting go of it moves. Four directions cannot tell seven edges apart, so
//! while one is held a second turns the aim: first to the diagonal, then a node at a time.
//!
//! The aim takes an edge of the pattern if one lies that way, and else any node. So a free cursor can
//! trace a route before it is drawn, and a careless direction is a mistake, as a careless drag is.

use std::f32::consts::{FRAC_PI_2, TAU};

use macroquad::math::Vec2;
use pulsegrid_shared::puzzle::{Action, Attempt, Board, NodeId, NodeKind};

use super::{Steps, is_wanted, node_ids, place};
use crate::platform::input::Event;
use crate::ui::symbols::DIRECTIONS;

/// A stick aims beyond the first tilt, and moves the cursor when it is back within the second.
const STICK: (f32, f32) = (0.6, 0.3);
/// How far from a direction an edge may lie and be taken, in right angles. It is over a half, so that
/// every edge belongs to one of the four directions.
const EDGE_CONE: f32 = 0.6;
/// Off the pattern, a node at right angles to the aim counts as this much farther away.
const SIDEWAYS_UNITS: f32 = 900.0;

pub(super) struct Steering {
    pub(super) cursor: NodeId,
    /// Where the cursor will go when the directions are let go.
    pub(super) aim: Option<NodeId>,
    gripping: bool,
    held: [bool; 4],
    /// Whether the aim has been turned to a diagonal since the first direction went down.
    turned: bool,
    tilted: bool,
}

impl Steering {
    pub(super) fn new(cursor: NodeId) -> Self {
        Self { cursor, aim: None, gripping: false, held: [false; 4], turned: false, tilted: false }
    }

    pub(super) fn is_gripping(&self) -> bool {
        self.gripping
    }

    pub(super) fn handle(&mut self, event: &Event, board: &Board, attempt: &Attempt) -> Steps {
        let mut actions = Steps::new();
        self.follow(attempt);
        match *event {
            Event::Direction { side, down } if self.held[side] != down => {
                if down {
                    self.press(DIRECTIONS[side], board, attempt);
                }
                self.held[side] = down;
                if self.held == [false; 4] {
                    self.go(attempt, &mut actions);
                }
            }
            Event::Stick(tilt) if tilt.length() > STICK.0 => {
                (self.tilted, self.aim) = (true, self.best(tilt, board, attempt));
            }
            Event::Stick(tilt) if tilt.length() < STICK.1 && std::mem::take(&mut self.tilted) => {
                self.go(attempt, &mut actions);
            }
            Event::Grip(down) if down != self.gripping => {
                // Fingers overlap: a move that is aimed belongs to the grip that it was aimed with.
                self.go(attempt, &mut actions);
                self.gripping = down;
                actions.push(if down { Action::Begin(self.cursor) } else { Action::End });
            }
            Event::FocusLost => *self = Self::new(self.cursor),
            _ => {}
        }
        actions
    }

    fn press(&mut self, pressed: Vec2, board: &Board, attempt: &Attempt) {
        let held: Vec2 =
            DIRECTIONS.into_iter().zip(self.held).filter(|held| held.1).map(|held| held.0).sum();
        let turn = held.perp_dot(pressed);
        self.aim = match self.aim {
            _ if held == Vec2::ZERO => {
                self.turned = false;
                self.best(pressed, board, attempt)
            }
            // The opposite direction calls the move off.
            _ if turn == 0.0 => None,
            aim if self.turned => {
                let from = aim.map_or(held, |aim| self.heading(board, aim));
                let past = |node: NodeId| {
                    (from.angle_between(self.heading(board, node)) * turn.signum()).rem_euclid(TAU)
                };
                let others = self
                    .choices(board, attempt)
                    .filter(|&node| Some(node) != aim && past(node) > 0.0);
                others.min_by(|&a, &b| past(a).total_cmp(&past(b))).or(aim)
            }
            _ => {
                self.turned = true;
                self.best(held + pressed, board, attempt)
            }
        };
    }

    fn go(&mut self, attempt: &Attempt, actions: &mut Steps) {
        let Some(aim) = self.aim.take() else { return };
        if self.gripping {
            // A grip that is held from the last board has no stroke on this one yet.
            actions.extend(attempt.head().is_none().then_some(Action::Begin(self.cursor)));
            actions.push(Action::Extend(aim));
        }
        self.cursor = aim;
    }

    /// Moves the cursor back to the stroke's head, after an undo or a connection that was refused.
    pub(super) fn follow(&mut self, attempt: &Attempt) {
        self.cursor = attempt.head().filter(|_| self.gripping).unwrap_or(self.cursor);
    }

    /// What the aim turns through: the pattern's edges while drawing, and else every live node.
    fn choices(&self, board: &Board, attempt: &Attempt) -> impl Iterator<Item = NodeId> {
        node_ids(board).filter(move |&node| match self.gripping {
            true => is_wanted(board, attempt, self.cursor, node),
            false => node != self.cursor && board.nodes()[node.index()].kind != NodeKind::Disabled,
        })
    }

    fn best(&self, toward: Vec2, board: &Board, attempt: &Attempt) -> Option<NodeId> {
        let off = |node: NodeId| toward.angle_between(self.heading(board, node)).abs() / FRAC_PI_2;
        let edges = node_ids(board).filter(|&node| is_wanted(board, attempt, self.cursor, node));
        let edge = edges.min_by(|&a, &b| off(a).total_cmp(&off(b)));
        edge.filter(|&node| off(node) < EDGE_CONE).or_else(|| {
            let cost =
                |node| self.heading(board, node).length() + SIDEWAYS_UNITS * off(node) * off(node);
            let is_within_reach = |node: NodeId| match self.gripping {
                true => off(node) < EDGE_CONE,
                false => off(node) < 0.95 && board.nodes()[node.index()].kind != NodeKind::Disabled,
            };
            let others =
                node_ids(board).filter(|&node| node != self.cursor && is_within_reach(node));
            others.min_by(|&a, &b| cost(a).total_cmp(&cost(b)))
        })
    }

    fn heading(&self, board: &Board, node: NodeId) -> Vec2 {
        place(board, node) - place(board, self.cursor)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeSet, VecDeque};

    use super::super::Bench;
    use super::*;

    struct Player(Bench, Steering);

    impl Player {
        fn new(level: u32, seed: u32) -> Self {
            let bench = Bench::new(level, seed);
            let steering = Steering::new(bench.state().board().source());
            Self(bench, steering)
        }

        fn send(&mut self, event: Event) {
            let state = self.0.state();
            let actions = self.1.handle(&event, state.board(), state.attempt());
            self.0.apply(actions);
        }

        fn key(&mut self, side: usize, down: bool) {
            self.send(Event::Direction { side, down });
        }

        /// Holds the main direction, and taps another until the aim is right.
        fn draw_to(&mut self, node: NodeId) {
            let heading = self.1.heading(self.0.state().board(), node);
            let main = (0..4)
                .max_by(|&a, &b| DIRECTIONS[a].dot(heading).total_cmp(&DIRECTIONS[b].dot(heading)));
            let (main, mut taps) = (main.unwrap(), 0..8);
            self.key(main, true);
            while self.1.aim != Some(node) {
                taps.next().expect("turning reaches every edge");
                self.key([1, 0, 0, 1][main], true);
                self.key([1, 0, 0, 1][main], false);
            }
            self.key(main, false);
        }
    }

    #[test]
    fn every_board_can_be_drawn_at_par_with_four_keys_and_with_a_stick() {
        for (level, seed) in (1..=30).flat_map(|level| (0..10).map(move |seed| (level, seed))) {
            let mut player = Player::new(level, seed);
            for stroke in player.0.state().board().solution() {
                player.1.cursor = stroke[0];
                player.send(Event::Grip(true));
                for &node in &stroke[1..] {
                    if seed % 2 == 0 {
                        player.draw_to(node);
                    } else {
                        player.send(Event::Stick(
                            player.1.heading(player.0.state().board(), node).normalize(),
                        ));
                        player.send(Event::Stick(Vec2::ZERO));
                    }
                }
                player.send(Event::Grip(false));
            }
            assert!(player.0.is_flawless(), "level {level}, seed {seed}");
        }
    }

    #[test]
    fn a_free_cursor_reaches_every_node_by_straight_and_diagonal_taps() {
        let taps: [&[usize]; 8] = [&[0], &[1], &[2], &[3], &[0, 1], &[0, 2], &[3, 1], &[3, 2]];
        for (level, seed) in (1..=30).flat_map(|level| (0..10).map(move |seed| (level, seed))) {
            let mut player = Player::new(level, seed);
            let mut waiting = VecDeque::from([player.1.cursor]);
            let mut reached = BTreeSet::new();
            while let Some(from) = waiting.pop_front() {
                for keys in taps {
                    player.1.cursor = from;
                    for down in [true, false] {
                        keys.iter().for_each(|&side| player.key(side, down));
                    }
                    if reached.insert(player.1.cursor.0) {
                        waiting.push_back(player.1.cursor);
                    }
                }
            }
            let nodes = player.0.state().board().nodes();
            let live = nodes.iter().filter(|node| node.kind != NodeKind::Disabled).count();
            assert_eq!(reached.len(), live, "level {level}, seed {seed}");
        }
    }

    #[test]
    fn a_free_cursor_traces_the_solution_and_draws_nothing() {
        for level in 1..=30 {
            let mut player = Player::new(level, 0);
            for &node in &player.0.state().board().solution()[0][1..] {
                player.send(Event::Stick(
                    player.1.heading(player.0.state().board(), node).normalize(),
                ));
                player.send(Event::Stick(Vec2::ZERO));
                assert_eq!((player.1.cursor, player.0.state().attempt().made()), (node, &[][..]));
            }
        }
    }

    #[test]
    fn drawing_where_no_edge_lies_is_a_mistake_as_it_is_for_the_pointer() {
        let mut player = Player::new(1, 0);
        let [first, second] = [0, 1].map(|at| player.0.state().board().solution()[0][at]);
        player.send(Event::Grip(true));
        for node in [second, first] {
            player.send(Event::Stick(player.1.heading(player.0.state().board(), node).normalize()));
            player.send(Event::Stick(Vec2::ZERO));
        }
        player.1.follow(player.0.state().attempt());
        assert_eq!((player.0.state().attempt().mistakes(), player.1.cursor), (1, second));
    }

    #[test]
    fn the_opposite_direction_calls_a_move_off() {
        let mut player = Player::new(20, 0);
        let start = player.1.cursor;
        for (side, down) in [
            (0, true),
            (3, true),
            (3, false),
            (0, false),
            (3, true),
            (0, true),
            (0, false),
            (3, false),
        ] {
            player.key(side, down);
        }
        assert_eq!(player.1.cursor, start);
    }
}
