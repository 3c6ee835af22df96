//! What the player sees of each judgment: sparks, the red flash, and the energy of a finished board.

use pulsegrid_shared::puzzle::{Board, Edge, Judgment, NodeId, Points, Refusal};
use pulsegrid_shared::words::Number;

use super::board_view::BoardView;
use super::layout::Layout;
use super::place;
use crate::platform::Moment;
use crate::ui::prelude::*;
use crate::ui::{Particles, text_width};

const FLASH_SECONDS: f32 = 0.5;
/// Energy crosses the whole of any board in this long.
const FLOW_SECONDS: f32 = 0.8;

/// A judgment's word and colour.
pub(crate) fn describe(judgment: Judgment) -> (&'static str, Color) {
    match judgment {
        Judgment::Connect { .. } => ("Linked", NODE_LIVE),
        Judgment::Extra { .. } => ("Not in the pattern", RED),
        Judgment::Refuse { reason: Refusal::Existing, .. } => ("Already linked", RED),
        Judgment::Refuse { reason: Refusal::Disabled, .. } => ("Dead node", RED),
        Judgment::Refuse { reason: Refusal::SameNode, .. } => ("Same node", RED),
        Judgment::Undo { .. } => ("Undo", MUTED),
        Judgment::Restart { .. } => ("Restart", MUTED),
        Judgment::Complete { .. } => ("Level clear", GOLD),
        Judgment::TimeOut { .. } => ("Out of time", ORANGE),
    }
}

pub(super) struct Effects {
    sparks: Particles,
    /// The last mistake: its two ends in board units, its word, and when it was made.
    mistake: Option<([Vec2; 2], &'static str, Moment)>,
}

impl Effects {
    pub(super) fn new() -> Self {
        Self { sparks: Particles::new(), mistake: None }
    }

    pub(super) fn add(&mut self, judgment: Judgment, board: &Board, layout: &Layout, now: Moment) {
        match judgment {
            Judgment::Connect { from, to } => {
                let [from, to] = [from, to].map(|node| layout.to_screen(place(board, node)));
                self.sparks.burst(to, Vec2::ZERO, 14, NODE_LIVE, now);
                for step in 1..5 {
                    let at = from.lerp(to, step as f32 / 5.0);
                    self.sparks.burst(at, (to - from) * 0.3, 2, NODE_LIVE, now);
                }
            }
            Judgment::Extra { from, to } | Judgment::Refuse { from, to, .. } => {
                self.warn([from, to], describe(judgment).0, board, now);
            }
            _ => {}
        }
    }

    /// Flashes an edge, and says what was wrong with it.
    pub(super) fn warn(
        &mut self,
        ends: [NodeId; 2],
        word: &'static str,
        board: &Board,
        now: Moment,
    ) {
        self.mistake = Some((ends.map(|node| place(board, node)), word, now));
    }

    /// The part that lies under the nodes.
    pub(super) fn draw_energy(canvas: &mut Canvas, view: &BoardView) {
        if let Some(at) = view.attempt.completed_at() {
            draw_front(canvas, view, (view.time - at).0 as f32 / 1000.0 / FLOW_SECONDS);
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, view: &BoardView, now: Moment) {
        self.sparks.draw(canvas, now);
        let area = view.layout.board;
        if let Some((ends, word, at)) = self.mistake {
            let left = 1.0 - now.seconds_since(at) / FLASH_SECONDS;
            let ends = ends.map(|end| view.layout.to_screen(end));
            if left > 0.0 {
                canvas.neon(&ends, 5.0, RED.fade(left * 1.5));
            }
            if left > 0.0 && !canvas.limits.reduced_flash {
                canvas.neon(&cut_corners(area, 16.0), 3.0, RED.fade(left));
                canvas.halo(ends[1], Vec2::splat(view.node_radius() * 6.0), RED.light(left * 1.5));
            }
            let rise = if ends[1].y < area.y + 80.0 { -46.0 } else { 46.0 };
            let beside =
                vec2(ends[1].x.clamp(area.x + 120.0, area.right() - 120.0), ends[1].y - rise);
            let style =
                Style::new(BODY, canvas.colors.ink(RED).mix(WHITE, 0.4).fade((left + 1.0) * 2.0));
            let size = vec2(text_width(word, style.bold()) + 16.0, 28.0);
            let plate = Rect::new(beside.x - size.x / 2.0, beside.y - size.y / 2.0, size.x, size.y);
            canvas.fill(&cut_corners(plate, 5.0), NIGHT.fade((left + 1.0) * 2.0));
            canvas.text(word, beside, style.bold().centered());
        }
        if let Some((at, points)) = view.attempt.completed_at().zip(view.attempt.points()) {
            let age = (view.time - at).0 as f32 / 1000.0;
            draw_points(canvas, area, points, (age - FLOW_SECONDS * 0.7) * 6.0);
        }
    }
}

/// A front that spreads from the source along every edge, and reaches the far end at `progress` 1.
fn draw_front(canvas: &mut Canvas, view: &BoardView, progress: f32) {
    let length = |from: NodeId, to: NodeId| view.at(from).distance(view.at(to));
    let both_ways = || view.board.edges().iter().flat_map(|&Edge([a, b])| [(a, b), (b, a)]);
    let mut distances = [f32::INFINITY; 16];
    distances[view.board.source().index()] = 0.0;
    for (from, to) in view.board.nodes().iter().flat_map(|_| both_ways()) {
        distances[to.index()] =
            distances[to.index()].min(distances[from.index()] + length(from, to));
    }
    let meeting = |(a, b): (NodeId, NodeId)| {
        (distances[a.index()] + distances[b.index()] + length(a, b)) / 2.0
    };
    let front = progress * both_ways().map(meeting).fold(0.0, f32::max);
    for (from, to) in both_ways() {
        let (start, end) = (distances[from.index()], meeting((from, to)));
        if front <= start || end <= start + 1.0 {
            continue;
        }
        let tip = view.at(from).lerp(view.at(to), (front.min(end) - start) / length(from, to));
        canvas.neon(&[view.at(from), tip], 4.5, GOLD);
        if front < end {
            canvas.halo(tip, Vec2::splat(40.0), WHITE.mix(GOLD, 0.4).light(1.0));
            canvas.halo(tip, Vec2::splat(14.0), WHITE.light(1.0));
        }
    }
}

fn draw_points(canvas: &mut Canvas, area: Rect, points: Points, opacity: f32) {
    if opacity <= 0.0 {
        return;
    }
    let card = Rect::new(area.center().x - 220.0, area.center().y - 62.0, 440.0, 124.0);
    canvas.fill(&cut_corners(card, 14.0), NIGHT.fade(opacity));
    canvas.neon(&cut_corners(card, 14.0), 1.5, GOLD.fade(opacity));
    let style = Style::new(34.0, GOLD.fade(opacity)).centered();
    let at = card.center() - vec2(0.0, 20.0);
    canvas.lettering(format_args!("+{}", Number(points.total())), at, style);
    let mistakes = match points.penalty {
        0 => ("No mistakes", '+', points.clean),
        penalty => ("Mistakes", '−', penalty),
    };
    let parts = [
        ("Level", '+', points.level),
        ("Time", '+', points.time),
        ("Par", '+', points.par),
        mistakes,
    ];
    for (column, (name, sign, earned)) in parts.into_iter().enumerate() {
        let color = if sign == '+' { GREEN } else { RED };
        let at = card.center() + vec2((column as f32 - 1.5) * 100.0, 22.0);
        let style =
            Style::new(SMALL, (if earned > 0 { color } else { MUTED.fade(0.6) }).fade(opacity))
                .centered();
        canvas.text(name, at, style);
        canvas.text(format_args!("{sign}{}", Number(earned)), at + vec2(0.0, 20.0), style.bold());
    }
}
