//! Draws a board: its pattern, its connections and its nodes.

use std::f32::consts::FRAC_PI_2;

use pulsegrid_shared::Millis;
use pulsegrid_shared::puzzle::{Arrow, Attempt, Board, Edge, NodeId, NodeKind};

use super::layout::Layout;
use super::{is_wanted, node_ids, place};
use crate::ui::prelude::*;

/// A node's core, in board units.
const NODE_RADIUS: f32 = 23.0;
/// In board units, which makes it 16 px on a phone.
const ARROW_LENGTH: f32 = 46.0;
const DASH: f32 = 7.0;
const DASH_GAP: f32 = 7.0;
/// A spark of current crosses an edge in this long.
const CURRENT_MS: i32 = 1400;

pub(super) struct BoardView<'a> {
    pub(super) board: &'a Board,
    pub(super) attempt: &'a Attempt,
    pub(super) layout: &'a Layout,
    pub(super) time: Millis,
}

impl BoardView<'_> {
    pub(super) fn at(&self, node: NodeId) -> Vec2 {
        self.layout.to_screen(place(self.board, node))
    }

    pub(super) fn node_radius(&self) -> f32 {
        NODE_RADIUS * self.layout.scale()
    }

    /// The panel that the board lies on, ruled like a circuit board.
    pub(super) fn draw_ground(&self, canvas: &mut Canvas) {
        const RULES: u8 = 16;
        let area = self.layout.board;
        if canvas.limits.low_effects {
            // There is no backdrop to hide.
            canvas.stroke(&cut_corners(area, 16.0), 1.2, VIOLET);
            return;
        }
        canvas.panel(area);
        canvas.halo(area.center(), area.size() * 0.5, VIOLET.light(0.09 + 0.04 * canvas.pulse));
        for rule in 1..RULES {
            let at = area.point() + area.size() * f32::from(rule) / f32::from(RULES);
            let light = VIOLET.light(0.085);
            canvas.stroke(&[vec2(at.x, area.y), vec2(at.x, area.bottom())], 1.0, light);
            canvas.stroke(&[vec2(area.x, at.y), vec2(area.right(), at.y)], 1.0, light);
        }
    }

    /// The pattern's edges that are still to be made. Those at the `lit` node stand out, to count.
    pub(super) fn draw_pattern(&self, canvas: &mut Canvas, lit: Option<NodeId>) {
        for &Edge(ends) in self.board.edges() {
            if is_wanted(self.board, self.attempt, ends[0], ends[1]) {
                let is_lit = lit.is_some_and(|lit| ends.contains(&lit));
                let ink = WHITE.fade(if is_lit { 0.95 } else { 0.55 });
                let [from, to] = ends.map(|end| self.at(end));
                let along = (to - from).normalize_or_zero();
                for dash in 0..(from.distance(to) / (DASH + DASH_GAP)) as u16 {
                    let start = from + along * (DASH + DASH_GAP) * f32::from(dash);
                    canvas.stroke(&[start, start + along * DASH], 2.6, ink);
                }
            }
        }
    }

    /// The arrows that are still to be drawn, or were drawn against.
    pub(super) fn draw_arrows(&self, canvas: &mut Canvas) {
        for &Arrow(ends) in self.board.arrows() {
            if !self.attempt.made().iter().any(|made| [made.from, made.to] == ends) {
                self.draw_arrowhead(canvas, ends, WHITE, true);
            }
        }
    }

    pub(super) fn is_one_way(&self, ends: [NodeId; 2]) -> bool {
        self.board.arrows().contains(&Arrow(ends))
    }

    /// A board's own arrows are solid and a hint's are open, so that no colour is needed to tell them
    /// apart. Each has a dark rim, which keeps it clear of the lines under it.
    pub(super) fn draw_arrowhead(
        &self,
        canvas: &mut Canvas,
        ends: [NodeId; 2],
        ink: Color,
        is_solid: bool,
    ) {
        let ahead =
            (self.at(ends[1]) - self.at(ends[0])).normalize() * ARROW_LENGTH * self.layout.scale();
        let center = self.clear_spot(ends);
        let [tip, left, notch, right] = [(0.55, 0.0), (-0.45, 0.36), (-0.2, 0.0), (-0.45, -0.36)]
            .map(|(along, across)| center + ahead * along + ahead.perp() * across);
        let outline = [tip, left, notch, right, tip];
        canvas.stroke(&outline, 5.0, NIGHT);
        for side in [left, right] {
            canvas.fill(&[tip, side, notch], if is_solid { ink } else { NIGHT });
        }
        canvas.stroke(&outline, if is_solid { 1.2 } else { 2.2 }, ink);
    }

    /// Where a mark on an edge goes: its middle, unless another edge crosses near there.
    pub(super) fn clear_spot(&self, ends: [NodeId; 2]) -> Vec2 {
        let edge = Edge::between(ends[0], ends[1]);
        let [from, to] = edge.0.map(|end| place(self.board, end));
        let room = |spot: &Vec2| {
            let others = self.board.edges().iter().filter(|&&other| other != edge);
            let distances =
                others.map(|other| distance_to(*spot, other.0.map(|end| place(self.board, end))));
            distances.fold(ARROW_LENGTH, f32::min)
        };
        // Of spots with equal room, the last is taken.
        let spots = [0.25, 0.75, 0.36, 0.64, 0.5].map(|share| from.lerp(to, share));
        let spot = spots.into_iter().max_by(|one, other| room(one).total_cmp(&room(other)));
        self.layout.to_screen(spot.unwrap_or(from))
    }

    /// The edges that the player has made.
    pub(super) fn draw_made(&self, canvas: &mut Canvas) {
        for made in self.attempt.made() {
            let (width, color) = match (made.is_extra, made.loses_par) {
                (true, _) => (2.0, RED.fade(0.75)),
                (_, true) => (5.5, ORANGE),
                _ => (4.0, NODE_LIVE),
            };
            let (from, to) = (self.at(made.from), self.at(made.to));
            canvas.neon(&[from, to], width, color);
            // A current runs the way that the edge was drawn.
            if !made.is_extra && !canvas.limits.reduced_motion {
                let along = self.time.0.rem_euclid(CURRENT_MS) as f32 / CURRENT_MS as f32;
                canvas.halo(from.lerp(to, along), Vec2::splat(13.0), WHITE.light(0.9));
            }
        }
    }

    /// A dotted line that crawls from `from` toward `to`.
    pub(super) fn draw_preview(&self, canvas: &mut Canvas, from: Vec2, to: Vec2, color: Color) {
        const SPACING: f32 = 13.0;
        let (along, crawl) =
            ((to - from).normalize_or_zero(), (self.time.0 as f32 / 18.0).rem_euclid(SPACING));
        for dot in 0..((from.distance(to) - crawl) / SPACING).ceil() as u16 {
            let center = from + along * (crawl + SPACING * f32::from(dot));
            canvas.halo(center, Vec2::splat(9.0), color.light(0.5));
            canvas.fill(&ring::<9>(center, Vec2::splat(2.8), 0.0), color.mix(WHITE, 0.5));
        }
    }

    /// `lit` says which nodes are under the pointer or the cursor.
    pub(super) fn draw_nodes(&self, canvas: &mut Canvas, lit: impl Fn(NodeId) -> bool) {
        for node in node_ids(self.board) {
            let (center, kind) = (self.at(node), self.board.nodes()[node.index()].kind);
            let connected =
                self.attempt.made().iter().any(|made| made.from == node || made.to == node);
            let (color, glow) = match kind {
                NodeKind::Source => (canvas.colors.ink(NODE_SOURCE), 1.0),
                NodeKind::Target => (NODE_TARGET, 0.6),
                NodeKind::Normal if connected => (NODE_LIVE, 0.6),
                NodeKind::Normal => (NODE_IDLE, 0.9),
                NodeKind::Disabled => {
                    self.draw_decoy(canvas, center);
                    continue;
                }
            };
            let pulse = 1.0 + 0.2 * (0.003 * self.time.0 as f32 + f32::from(node.0) * 1.7).sin();
            let radius =
                self.node_radius() * if canvas.limits.reduced_motion { 1.0 } else { pulse };
            canvas.halo(center, Vec2::splat(radius * (2.4 + 1.2 * glow)), color.light(glow));
            let color = if lit(node) { color.mix(WHITE, 0.4) } else { color };
            if lit(node) {
                let radii = Vec2::splat(self.node_radius() * 3.6);
                canvas.halo(center, radii, NODE_LIVE.mix(WHITE, 0.5).light(0.6));
                let outline = ring::<33>(center, Vec2::splat(self.node_radius() * 2.0), 0.0);
                canvas.neon(&outline, 1.6, WHITE.fade(0.85));
            }
            let mut core = |outline: &[Vec2]| {
                canvas.fill(outline, color);
                canvas.stroke(outline, 2.0, color.mix(WHITE, 0.45));
            };
            match kind {
                NodeKind::Source => core(&ring::<4>(center, Vec2::splat(radius * 1.5), -FRAC_PI_2)),
                NodeKind::Target => core(&ring::<5>(center, Vec2::splat(radius * 1.35), 0.0)),
                _ => core(&ring::<25>(center, Vec2::splat(radius), 0.0)),
            }
            let highlight = center - vec2(0.2, 0.28) * radius;
            canvas.halo(highlight, Vec2::splat(radius * 0.75), WHITE.light(0.85));
        }
    }

    fn draw_decoy(&self, canvas: &mut Canvas, center: Vec2) {
        let (radius, ink) = (self.node_radius(), MUTED.mix(RED, 0.45).fade(0.6));
        let outline = ring::<7>(center, Vec2::splat(radius * 1.1), 0.0);
        canvas.fill(&outline, NIGHT);
        canvas.stroke(&outline, 1.6, ink);
        for arm in [vec2(0.42, 0.42), vec2(0.42, -0.42)] {
            canvas.stroke(&[center - arm * radius, center + arm * radius], 2.2, ink);
        }
    }
}

fn distance_to(point: Vec2, [from, to]: [Vec2; 2]) -> f32 {
    let share = (point - from).dot(to - from) / from.distance_squared(to);
    point.distance(from.lerp(to, share.clamp(0.0, 1.0)))
}
