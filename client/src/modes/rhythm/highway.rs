//! What travels down the road: beat lines, notes and hold trails, and the receptors that meet them.

use pulsegrid_shared::audio::Beat;
use pulsegrid_shared::rhythm::{Judge, Lane, Note, NoteState};
use pulsegrid_shared::{LaneCount, Millis};

use super::approach::{Approach, PASSED};
use super::road::Road;
use super::shapes::Shape;
use super::snap;
use crate::platform::input::Controls;
use crate::services::settings::{BarLines, Look, NoteColors, NoteStyle};
use crate::ui::prelude::*;

/// A trail has a rung for each of these in the song.
const RUNG: Millis = Millis(90);

pub(super) struct Highway<'a> {
    pub(super) road: Road,
    pub(super) approach: Approach,
    pub(super) judge: &'a Judge,
    pub(super) beats: &'a [Beat],
    pub(super) look: &'a Look,
}

impl Highway<'_> {
    pub(super) fn draw_beats(&self, canvas: &mut Canvas) {
        let beats = self.beats;
        let first = beats.partition_point(|beat| beat.time < self.approach.now);
        for beat in beats[first..].iter().take_while(|beat| self.approach.depth(beat.time) < 1.0) {
            let scale = self.approach.scale(beat.time);
            let strength = match (self.look.bar_lines, beat.in_bar) {
                (BarLines::Beats | BarLines::Bars, 0) => 0.55,
                (BarLines::Beats, _) => 0.2,
                _ => continue,
            };
            self.road.draw_cross_line(
                canvas,
                scale,
                MUTED.light(self.road.size(scale).sqrt() * strength),
            );
        }
    }

    pub(super) fn draw_receptors(
        &self,
        canvas: &mut Canvas,
        held: [bool; Lane::COUNT],
        keys: Option<&Controls>,
    ) {
        let (night, is_calm) = (canvas.colors.theme.night, canvas.limits.reduced_flash);
        for ((lane, held), color) in self.road.lanes.iter().zip(held).zip(self.road.colors) {
            // A receptor of some lane's colour would look like a note of some place in the beat.
            let color = if self.look.note_colors == NoteColors::Beat { TEXT } else { color };
            let center = self.road.point(lane, 1.0);
            let shape = Shape::on(self.road, lane, 1.0, if held { 0.93 } else { 1.0 });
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
                let at = center + self.road.onward() * (self.road.note_radii().y + 20.0).max(50.0);
                canvas.glyph(keys.lane(self.road.lanes, lane.index()), at, 24.0, ink);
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
            // A chord's notes are tied across the gap between the hands, so that they read as one.
            if self.road.lanes == LaneCount::EIGHT
                && let Some(partner) = index.checked_sub(1).map(|before| notes[before])
                && partner.time == note.time
                && [state, states[index - 1]] == [NoteState::Open; 2]
            {
                let scale = approach.scale(note.time);
                let ends = [partner, note].map(|end| self.road.point(end.lane, scale));
                let size = self.road.size(scale);
                canvas.stroke(&ends, 1.0 + 2.0 * size, WHITE.fade(0.5 * (size * 5.0).min(1.0)));
            }
            self.draw_note(canvas, note, state);
        }
    }

    fn draw_note(&self, canvas: &mut Canvas, note: Note, state: NoteState) {
        let (lost, holding) = (state == NoteState::Lost, state == NoteState::Holding);
        let scale = if holding { 1.0 } else { self.approach.scale(note.time) };
        let size = self.road.size(scale);
        let color = match self.look.note_colors {
            _ if lost => DISABLED.fade(0.6),
            NoteColors::Lane => self.road.colors[note.lane.index()].fade(size * 12.0),
            NoteColors::Beat => {
                canvas.colors.ink(snap::color(note.time, self.beats)).fade(size * 12.0)
            }
        };
        if note.is_hold() {
            self.draw_trail(canvas, note, scale, color, holding);
        }
        if !holding && self.approach.depth(note.time) < PASSED {
            return;
        }
        let (shape, white) = (Shape::on(self.road, note.lane, scale, 1.0), WHITE.fade(color.a));
        // On a flat road notes are close together, and their glows would run into one.
        if !lost && !canvas.limits.reduced_flash && self.road.taper > 0.0 {
            let (center, radii) =
                (self.road.point(note.lane, scale), self.road.note_radii() * size);
            canvas.halo(
                center,
                vec2(1.8 * radii.x, 52.0 * size),
                color.light(0.75 * self.road.taper),
            );
        }
        shape.fill(
            canvas,
            color.mix(white, if lost { 0.0 } else { 0.35 + 0.35 * self.road.taper }),
            color,
        );
        let rim = color.mix(white, if lost { 0.2 } else { 0.85 });
        canvas.stroke(&shape.outline, 0.8 + 1.4 * size, rim);
        shape.draw_mark(canvas, NIGHT.fade(color.a));
    }

    /// The trail from a hold's head, which is at `head`, to its end.
    fn draw_trail(&self, canvas: &mut Canvas, note: Note, head: f32, color: Color, holding: bool) {
        let (road, approach) = (self.road, self.approach);
        let (tail, body) =
            (approach.scale(note.end()).min(head), color.fade(if holding { 0.66 } else { 0.36 }));
        // Its share of the lane's width.
        let width = road.note_radii().x / road.lane_width
            * if road.style == NoteStyle::Arrows { 1.1 } else { 1.6 };
        road.strip(canvas, note.lane, width, [(tail, body.fade(0.55)), (head, body)]);
        let edge = |side: f32, scale: f32| {
            road.at(road.across(note.lane) + side * road.lane_width * width / 2.0, scale)
        };
        let rim = color.mix(WHITE.fade(color.a), if holding { 0.7 } else { 0.25 });
        let first = ((approach.now - note.time).0 / RUNG.0).max(0) + 1;
        for time in (first..)
            .map(|rung| note.time + Millis(rung * RUNG.0))
            .take_while(|&time| time < note.end())
        {
            let scale = approach.scale(time);
            if scale <= 0.15 * road.taper {
                break;
            }
            canvas.stroke(
                &[edge(-0.9, scale), edge(0.9, scale)],
                2.0 * road.size(scale),
                rim.light(0.4),
            );
        }
        let outline = [edge(-1.0, head), edge(-1.0, tail), edge(1.0, tail), edge(1.0, head)];
        if holding {
            canvas.glow(&outline, 12.0, color.light(0.6));
        }
        canvas.stroke(&outline, 1.8, rim);
        canvas.stroke(&[edge(-1.1, tail), edge(1.1, tail)], 6.0 * road.size(tail), rim);
    }
}
