//! The eight lanes in perspective, with their notes and receptors.

use macroquad::prelude::{Color, Vec2, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::audio::Beat;
use pulsegrid_shared::rhythm::{Hand, Judge, Lane, Note, NoteState};

use crate::grid::Projection;
use crate::platform::input::Controls;
use crate::ui::Canvas;
use crate::ui::symbols::{DIRECTIONS, Symbol};
use crate::ui::theme::{CLEAR, LANES, MUTED, NIGHT, SCREEN, Tint, VIOLET, WHITE};

pub(super) const VIEW: Projection =
    Projection { vanishing: vec2(SCREEN.x / 2.0, 168.0), near_y: 606.0 };

/// Widths on the judgment line.
const LANE_WIDTH: f32 = 98.0;
const HAND_GAP: f32 = 44.0;
const NOTE_RADII: Vec2 = vec2(44.0, 17.0);
/// How strongly notes speed up as they near.
const PERSPECTIVE: f32 = 1.3;
/// How long a note is in view, by difficulty: dense charts move faster, which spreads them out.
const APPROACH: [Millis; 5] =
    [Millis(2400), Millis(2050), Millis(1750), Millis(1500), Millis(1300)];
/// A note that was not taken is drawn until this depth, past the line.
const PASSED: f32 = -0.2;

/// A lane's middle, measured from the centre line.
fn across(lane: Lane) -> f32 {
    let side = if lane.hand() == Hand::Left { -1.0 } else { 1.0 };
    (lane.index() as f32 - 3.5) * LANE_WIDTH + side * HAND_GAP / 2.0
}

pub(super) fn receptor(lane: Lane) -> Vec2 {
    VIEW.point(across(lane), 1.0)
}

/// A note's shape, as a closed path.
pub(super) fn plate(center: Vec2, radii: Vec2) -> [Vec2; 7] {
    [(-1.0, 0.0), (-0.78, -1.0), (0.78, -1.0), (1.0, 0.0), (0.78, 1.0), (-0.78, 1.0), (-1.0, 0.0)]
        .map(|corner| center + Vec2::from(corner) * radii)
}

/// Each lane's own mark: its direction, open for the left hand and solid for the right.
fn mark(lane: Lane) -> Symbol {
    let direction = DIRECTIONS[lane.index() % 4];
    if lane.hand() == Hand::Left { Symbol::Chevron(direction) } else { Symbol::Wedge(direction) }
}

/// A strip of floor along a lane, shaded from one scale to another.
pub(super) fn strip(canvas: &mut Canvas, lane: Lane, width: f32, ends: [(f32, Color); 2]) {
    let (left, right) =
        (across(lane) - width * LANE_WIDTH / 2.0, across(lane) + width * LANE_WIDTH / 2.0);
    let corner = |across: f32, (scale, color): (f32, Color)| (VIEW.point(across, scale), color);
    let [far, near] = ends;
    canvas.blend(&[corner(left, far), corner(right, far), corner(right, near), corner(left, near)]);
}

pub(super) struct Highway<'a> {
    pub(super) judge: &'a Judge,
    pub(super) time: Millis,
}

impl Highway<'_> {
    fn approach(&self) -> Millis {
        APPROACH[self.judge.chart().difficulty().index()]
    }

    fn depth(&self, time: Millis) -> f32 {
        (time - self.time).0 as f32 / self.approach().0 as f32
    }

    fn scale(&self, time: Millis) -> f32 {
        Projection::scale_for(self.depth(time).clamp(PASSED, 1.0), PERSPECTIVE)
    }

    pub(super) fn draw_road(&self, canvas: &mut Canvas, beats: &[Beat], pulse: f32) {
        let edge = VIEW.scale_at(canvas.bounds().bottom());
        let half = across(Lane::ALL[7]) + LANE_WIDTH / 2.0;
        let road = [VIEW.vanishing, VIEW.point(half, edge), VIEW.point(-half, edge)];
        canvas.fill(&road, NIGHT.fade(0.94));
        for lane in Lane::ALL {
            let color = LANES[lane.index()];
            strip(canvas, lane, 1.0, [(0.0, CLEAR), (edge, color.light(0.075))]);
            if lane.index() % 4 != 0 {
                let left = across(lane) - LANE_WIDTH / 2.0;
                canvas.stroke(
                    &[VIEW.point(left, 0.08), VIEW.point(left, edge)],
                    1.0,
                    VIOLET.light(0.42),
                );
            }
        }
        let first = beats.partition_point(|beat| beat.time < self.time);
        for beat in beats[first..].iter().take_while(|beat| self.depth(beat.time) < 1.0) {
            let scale = self.scale(beat.time);
            let light = WHITE
                .mix(VIOLET, 0.5)
                .light(scale.sqrt() * if beat.in_bar == 0 { 0.6 } else { 0.24 });
            for side in [-1.0, 1.0] {
                let ends = [HAND_GAP / 2.0, half].map(|across| VIEW.point(across * side, scale));
                canvas.stroke(&ends, 1.0 + scale, light);
            }
        }
        for (side, color) in [(-1.0, LANES[0]), (1.0, LANES[7])] {
            let rail =
                |across: f32| [VIEW.point(across * side, 0.02), VIEW.point(across * side, edge)];
            canvas.neon(&rail(half), 2.2, color.fade(0.65 + 0.3 * pulse));
            canvas.stroke(&rail(HAND_GAP / 2.0), 1.5, color.fade(0.5));
            let line = [HAND_GAP / 2.0, half].map(|across| VIEW.point(across * side, 1.0));
            canvas.neon(&line, 2.0, color.mix(WHITE, 0.3).fade(0.8));
        }
    }

    pub(super) fn draw_receptors(
        canvas: &mut Canvas,
        held: [bool; Lane::COUNT],
        controls: Controls,
    ) {
        for (lane, held) in Lane::ALL.into_iter().zip(held) {
            let (center, color) = (receptor(lane), LANES[lane.index()]);
            let outline = plate(center, NOTE_RADII);
            if held {
                strip(canvas, lane, 1.0, [(0.45, CLEAR), (1.0, color.light(0.34))]);
            }
            canvas.fill(&outline, NIGHT.mix(color, if held { 0.5 } else { 0.06 }));
            canvas.neon(&outline, 1.8, color.fade(if held { 1.0 } else { 0.62 }));
            let ink = if held { WHITE } else { NIGHT.mix(color, 0.5) };
            canvas.symbol(mark(lane), center, Vec2::splat(10.0), ink);

            let ink = if held { WHITE } else { MUTED };
            canvas.glyph(controls.lane(lane), center + vec2(0.0, 40.0), 19.0, ink);
        }
    }

    /// `longest_hold` bounds how far back a note that is still in view can start.
    pub(super) fn draw_notes(&self, canvas: &mut Canvas, longest_hold: Millis) {
        let (notes, states) = (self.judge.chart().notes(), self.judge.states());
        let first = notes.partition_point(|note| self.depth(note.time + longest_hold) < PASSED);
        let end = notes.partition_point(|note| self.depth(note.time) < 1.0);
        for index in (first..end).rev() {
            let (note, state) = (notes[index], states[index]);
            if state == NoteState::Cleared || self.depth(note.end()) < PASSED {
                continue;
            }
            // A chord's two notes are tied, so that they read as one moment.
            if let Some(partner) = index.checked_sub(1).map(|before| notes[before])
                && partner.time == note.time
                && [state, states[index - 1]] == [NoteState::Open; 2]
            {
                let scale = self.scale(note.time);
                let ends = [partner, note].map(|end| VIEW.point(across(end.lane), scale));
                let tie = [ends[0], ends[1] - vec2(NOTE_RADII.x * scale, 0.0)];
                canvas.stroke(&tie, 1.0 + 2.0 * scale, WHITE.fade(0.55 * (scale * 5.0).min(1.0)));
            }
            self.draw_note(canvas, note, state);
        }
    }

    fn draw_note(&self, canvas: &mut Canvas, note: Note, state: NoteState) {
        let (lost, holding) = (state == NoteState::Lost, state == NoteState::Holding);
        let scale = if holding { 1.0 } else { self.scale(note.time) };
        let color =
            if lost { MUTED.fade(0.35) } else { LANES[note.lane.index()].fade(scale * 9.0) };
        if note.is_hold() {
            let tail = self.scale(note.end()).min(scale);
            let body = color.fade(if holding { 0.75 } else { 0.42 });
            strip(canvas, note.lane, 0.5, [(tail, body.fade(0.6)), (scale, body)]);
            let corner =
                |side: f32, scale| VIEW.point(across(note.lane) + side * LANE_WIDTH / 4.0, scale);
            let outline =
                [corner(-1.0, scale), corner(-1.0, tail), corner(1.0, tail), corner(1.0, scale)];
            canvas.stroke(
                &outline,
                1.8,
                color.mix(WHITE.fade(color.a), if holding { 0.7 } else { 0.2 }),
            );
        }
        if !holding && self.depth(note.time) < PASSED {
            return;
        }
        let (center, radii) = (VIEW.point(across(note.lane), scale), NOTE_RADII * scale);
        let outline = plate(center, radii);
        if !lost {
            canvas.halo(center, radii * vec2(1.7, 2.6), color.light(0.75));
        }
        let pale = color.mix(WHITE.fade(color.a), 0.62);
        canvas
            .blend(&outline.map(|corner| (corner, if corner.y < center.y { pale } else { color })));
        canvas.stroke(&outline, 0.8 + 1.4 * scale, color.mix(WHITE.fade(color.a), 0.8));
        canvas.symbol(mark(note.lane), center, Vec2::splat(11.0 * scale), NIGHT.fade(color.a));
    }
}
