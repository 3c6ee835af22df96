//! Draws a board: its pattern, its connections and its nodes.

use std::f32::consts::FRAC_PI_2;

use macroquad::prelude::{Color, Vec2, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::puzzle::{Attempt, Board, Edge, NodeId, NodeKind};

use super::layout::Layout;
use super::{is_wanted, node_ids, place};
use crate::ui::Canvas;
use crate::ui::chrome::cut_corners;
use crate::ui::symbols::ring;
use crate::ui::theme::{
    MUTED, NIGHT, NODE_IDLE, NODE_LIVE, NODE_SOURCE, NODE_TARGET, RED, Tint, VIOLET, WHITE,
};

/// A node's core, in board units.
const NODE_RADIUS: f32 = 23.0;
const DASH: f32 = 5.0;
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
        if canvas.restraint.low_effects {
            // There is no backdrop to hide.
            canvas.stroke(&cut_corners(area, 16.0), 1.2, VIOLET);
            return;
        }
        canvas.panel(area);
        canvas.halo(area.center(), area.size() * 0.5, VIOLET.light(0.09 + 0.04 * canvas.pulse));
        for rule in 1..RULES {
            let (at, light) = (
                area.point() + area.size() * f32::from(rule) / f32::from(RULES),
                VIOLET.light(0.085),
            );
            canvas.stroke(&[vec2(at.x, area.y), vec2(at.x, area.bottom())], 1.0, light);
            canvas.stroke(&[vec2(area.x, at.y), vec2(area.right(), at.y)], 1.0, light);
        }
    }

    pub(super) fn draw_edges(&self, canvas: &mut Canvas) {
        for &Edge([from, to]) in self.board.edges() {
            if is_wanted(self.board, self.attempt, from, to) {
                let (from, to) = (self.at(from), self.at(to));
                let along = (to - from).normalize_or_zero();
                for dash in 0..(from.distance(to) / (2.0 * DASH)) as u16 {
                    // A stroke's square ends make up the rest of the dash's length.
                    let start = from + along * (2.0 * DASH * f32::from(dash) + 1.0);
                    canvas.stroke(&[start, start + along * (DASH - 2.0)], 2.0, WHITE.fade(0.3));
                }
            }
        }
        for made in self.attempt.made() {
            let (width, color) =
                if made.is_extra { (2.0, RED.fade(0.75)) } else { (4.0, NODE_LIVE) };
            let (from, to) = (self.at(made.from), self.at(made.to));
            canvas.neon(&[from, to], width, color);
            // A current runs the way that the edge was drawn.
            if !made.is_extra && !canvas.restraint.reduced_motion {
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
                self.node_radius() * if canvas.restraint.reduced_motion { 1.0 } else { pulse };
            canvas.halo(center, Vec2::splat(radius * (2.4 + 1.2 * glow)), color.light(glow));
            let color = if lit(node) { color.mix(WHITE, 0.4) } else { color };
            if lit(node) {
                canvas.halo(
                    center,
                    Vec2::splat(self.node_radius() * 3.6),
                    NODE_LIVE.mix(WHITE, 0.5).light(0.6),
                );
                canvas.neon(
                    &ring::<33>(center, Vec2::splat(self.node_radius() * 2.0), 0.0),
                    1.6,
                    WHITE.fade(0.85),
                );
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
