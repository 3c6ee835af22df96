//! What travels down the road: beat lines, notes and hold trails, and the receptors that meet them.

use pulsegrid_shared::Millis;
use pulsegrid_shared::audio::Beat;
use pulsegrid_shared::rhythm::{Judge, Lane, Note, NoteState};

use super::approach::{Approach, PASSED};
use super::road::Road;
use super::shapes::Shape;
use crate::platform::input::Controls;
use crate::ui::prelude::*;

/// A trail's share of its lane's width.
const TRAIL_WIDTH: f32 = 0.46;
/// A trail has a rung for each of these in the song.
const RUNG: Millis = Millis(90);

pub(super) struct Highway<'a> {
    pub(super) road: Road,
    pub(super) approach: Approach,
    pub(super) judge: &'a Judge,
}

impl Highway<'_> {
    pub(super) fn draw_beats(&self, canvas: &mut Canvas, beats: &[Beat]) {
        let first = beats.partition_point(|beat| beat.time < self.approach.now);
        for beat in beats[first..].iter().take_while(|beat| self.approach.depth(beat.time) < 1.0) {
            let scale = self.approach.scale(beat.time);
            let light = MUTED.light(scale.sqrt() * if beat.in_bar == 0 { 0.55 } else { 0.2 });
            self.road.draw_cross_line(canvas, scale, light);
        }
    }

    pub(super) fn draw_receptors(
        &self,
        canvas: &mut Canvas,
        held: [bool; Lane::COUNT],
        keys: Option<&Controls>,
    ) {
        let (night, is_calm) = (canvas.colors.theme.night, canvas.limits.reduced_flash);
        for ((lane, held), color) in self.road.lanes.iter().zip(held).zip(canvas.colors.lanes) {
            let center = self.road.point(lane, 1.0);
            let shape =
                Shape::new(lane, center, self.road.note_radii() * if held { 0.93 } else { 1.0 });
            if held && !is_calm {
                self.road.strip(canvas, lane, 1.0, [(0.5, CLEAR), (1.0, color.light(0.3))]);
            }
            let lit = match (held, is_calm) {
                (false, _) => 0.1,
                (true, true) => 0.24,
                (true, false) => 0.6,
            };
            shape.fill(canvas, night.mix(color, lit * 0.4), night.mix(color, lit));
            canvas.neon(&shape.outline, 1.8, color.fade(if held { 1.0 } else { 0.66 }));
            shape.draw_mark(canvas, if held { WHITE } else { night.mix(color, 0.5) });
            if let Some(keys) = keys {
                let ink = if held { WHITE } else { MUTED };
                canvas.glyph(keys.lane(lane.index()), center + vec2(0.0, 50.0), 24.0, ink);
            }
        }
    }

    /// `longest_hold` bounds how far back a note that is still in view can start.
    pub(super) fn draw_notes(&self, canvas: &mut Canvas, longest_hold: Millis) {
        let (notes, states, approach) =
            (self.judge.chart().notes(), self.judge.states(), self.approach);
        let first = notes.partition_point(|note| approach.depth(note.time + longest_hold) < PASSED);
        let end = notes.partition_point(|note| approach.depth(note.time) < 1.0);
        for index in (first..end).rev() {
            let (note, state) = (notes[index], states[index]);
            if state == NoteState::Cleared || approach.depth(note.end()) < PASSED {
                continue;
            }
            // A chord's two notes are tied, so that they read as one moment.
            if let Some(partner) = index.checked_sub(1).map(|before| notes[before])
                && partner.time == note.time
                && [state, states[index - 1]] == [NoteState::Open; 2]
            {
                let scale = approach.scale(note.time);
                let ends = [partner, note].map(|end| self.road.point(end.lane, scale));
                canvas.stroke(&ends, 1.0 + 2.0 * scale, WHITE.fade(0.5 * (scale * 5.0).min(1.0)));
            }
            self.draw_note(canvas, note, state);
        }
    }

    fn draw_note(&self, canvas: &mut Canvas, note: Note, state: NoteState) {
        let (lost, holding) = (state == NoteState::Lost, state == NoteState::Holding);
        let scale = if holding { 1.0 } else { self.approach.scale(note.time) };
        let color = if lost {
            DISABLED.fade(0.6)
        } else {
            canvas.colors.lanes[note.lane.index()].fade(scale * 12.0)
        };
        if note.is_hold() {
            self.draw_trail(canvas, note, scale, color, holding);
        }
        if !holding && self.approach.depth(note.time) < PASSED {
            return;
        }
        let (center, radii) = (self.road.point(note.lane, scale), self.road.note_radii() * scale);
        let (shape, white) = (Shape::new(note.lane, center, radii), WHITE.fade(color.a));
        if !lost && !canvas.limits.reduced_flash {
            canvas.halo(center, radii * vec2(1.8, 2.6), color.light(0.75));
        }
        shape.fill(canvas, color.mix(white, if lost { 0.0 } else { 0.7 }), color);
        let rim = color.mix(white, if lost { 0.2 } else { 0.85 });
        canvas.stroke(&shape.outline, 0.8 + 1.4 * scale, rim);
        shape.draw_mark(canvas, NIGHT.fade(color.a));
    }

    /// The trail from a hold's head, which is at `head`, to its end.
    fn draw_trail(&self, canvas: &mut Canvas, note: Note, head: f32, color: Color, holding: bool) {
        let (road, approach) = (self.road, self.approach);
        let (tail, body) =
            (approach.scale(note.end()).min(head), color.fade(if holding { 0.66 } else { 0.36 }));
        road.strip(canvas, note.lane, TRAIL_WIDTH, [(tail, body.fade(0.55)), (head, body)]);
        let edge = |side: f32, scale: f32| {
            road.point(note.lane, scale)
                + Vec2::X * side * scale * road.lane_width * TRAIL_WIDTH / 2.0
        };
        let rim = color.mix(WHITE.fade(color.a), if holding { 0.7 } else { 0.25 });
        let first = ((approach.now - note.time).0 / RUNG.0).max(0) + 1;
        for time in (first..)
            .map(|rung| note.time + Millis(rung * RUNG.0))
            .take_while(|&time| time < note.end())
        {
            let scale = approach.scale(time);
            if scale < 0.15 {
                break;
            }
            canvas.stroke(&[edge(-0.9, scale), edge(0.9, scale)], 2.0 * scale, rim.light(0.4));
        }
        let outline = [edge(-1.0, head), edge(-1.0, tail), edge(1.0, tail), edge(1.0, head)];
        if holding {
            canvas.glow(&outline, 12.0, color.light(0.6));
        }
        canvas.stroke(&outline, 1.8, rim);
        canvas.stroke(&[edge(-1.2, tail), edge(1.2, tail)], 6.0 * tail, rim);
    }
}
