//! Draws the sheet.

use std::fmt::{self, Display};

use pulsegrid_shared::audio::Beat;
use pulsegrid_shared::rhythm::Note;
use pulsegrid_shared::rhythm::draft::{Edit, Snap};
use pulsegrid_shared::{Millis, words};

use super::keys::note_between;
use super::pointer::Drag;
use super::sheet::Sheet;
use super::{EditorScreen, waveform};
use crate::modes::rhythm::snap;
use crate::platform::input::Device;
use crate::screens::Context;
use crate::ui::prelude::*;

const NOTE_HEIGHT: f32 = 14.0;
/// Lines that would be nearer together than this are left out.
const CLOSEST_LINES: f32 = 5.0;
/// The height of a row of the waveform, unless one of its steps is taller.
const WAVE_ROW: f32 = 2.0;
/// The room that a line of text beside the lanes needs.
const LABEL_HEIGHT: f32 = 22.0;

/// `1:23.456`
pub(super) fn exact_time(time: Millis) -> impl Display {
    let sign = if time < Millis::ZERO { "−" } else { "" };
    fmt::from_fn(move |out| {
        write!(out, "{sign}{}.{:03}", words::Length(time.abs()), time.abs().0 % 1000)
    })
}

/// A tempo with no more decimals than it has.
pub(super) fn bpm(milli_bpm: u32) -> impl Display {
    fmt::from_fn(move |out| write!(out, "{} BPM", f64::from(milli_bpm) / 1000.0))
}

/// From one height to another, in either order.
fn band(across: Rect, one: f32, other: f32) -> Rect {
    Rect { y: one.min(other), h: (other - one).abs(), ..across }
}

fn rule(canvas: &mut Canvas, across: Rect, y: f32, thickness: f32, color: Color) {
    canvas.rect(Rect { y: y - thickness / 2.0, h: thickness, ..across }, color);
}

fn outline(canvas: &mut Canvas, area: Rect, width: f32, color: Color) {
    let (low, high) = (area.point(), area.point() + area.size());
    canvas.stroke(&[low, vec2(high.x, low.y), high, vec2(low.x, high.y), low], width, color);
}

/// A note's head and its body, which for a tap has no height.
fn shape(note: &Note, sheet: &Sheet) -> (Rect, Rect) {
    let (x, width, y) = (sheet.lane_x(note.lane.index()), sheet.lane_width(), sheet.y(note.time));
    let head = Rect::new(x + 3.0, y - NOTE_HEIGHT / 2.0, width - 6.0, NOTE_HEIGHT);
    let body = Rect { x: x + 0.22 * width, w: 0.56 * width, ..head };
    let [top, bottom] = [sheet.lanes.y - 20.0, sheet.lanes.bottom() + 20.0];
    (head, band(body, y.clamp(top, bottom), sheet.y(note.end()).clamp(top, bottom)))
}

fn draw_note(canvas: &mut Canvas, note: &Note, sheet: &Sheet, color: Color) {
    let ((head, body), color) = (shape(note, sheet), canvas.colors.ink(color));
    if note.is_hold() {
        canvas.rect(body, color.fade(0.38));
        rule(canvas, body, sheet.y(note.end()), 5.0, color);
    }
    canvas.shade_down(head, color.mix(WHITE, 0.35), color);
}

/// A note that is not placed yet.
fn draw_ghost(canvas: &mut Canvas, note: &Note, sheet: &Sheet, opacity: f32) {
    canvas.faded(opacity, |canvas| draw_note(canvas, note, sheet, TEXT));
}

/// Those of some notes that are in view once they are `later`.
fn in_view<'a>(notes: &'a [Note], later: Millis, sheet: &Sheet) -> impl Iterator<Item = &'a Note> {
    let (from, to) = sheet.span().into_inner();
    let begun = &notes[..notes.partition_point(|note| note.time + later <= to)];
    begun.iter().filter(move |note| note.end() + later >= from)
}

impl EditorScreen {
    pub(super) fn draw_sheet(&self, canvas: &mut Canvas, area: Rect, context: &Context) {
        let sheet = self.sheet(area, context);
        let whole = sheet.wave.combine_with(sheet.lanes);
        canvas.card(whole, NIGHT.fade(0.94), VIOLET.fade(0.7));
        canvas.between(area.y + 1.0, area.bottom() - 1.0, |canvas| {
            self.draw_waveform(canvas, &sheet);
            self.draw_grid(canvas, &sheet);
            if let Some(passage) = &self.passage {
                let [from, to] = [passage.start(), passage.end()]
                    .map(|&it| sheet.y(it).clamp(area.y, area.bottom()));
                canvas.rect(band(whole, from, to), CYAN.fade(0.1));
            }
            self.draw_cursor(canvas, &sheet, context);
            self.draw_notes(canvas, &sheet);
            self.draw_pointer(canvas, &sheet);
        });
        self.draw_labels(canvas, &sheet);
        self.draw_overview(canvas, &sheet);
    }

    /// The waveform, and at the lanes' side a mark for each sound that analysis found.
    fn draw_waveform(&self, canvas: &mut Canvas, sheet: &Sheet) {
        let (from, to) = sheet.span().into_inner();
        let steps = (sheet.length(WAVE_ROW).0 / waveform::STEP.0).max(1);
        let length = steps * waveform::STEP.0;
        let (middle, widest) = (sheet.wave.center().x - 6.0, sheet.wave.w - 30.0);
        for row in from.0.max(0) / length..=to.0 / length {
            let (peak, mean) = self.waveform.level((row * steps) as usize, steps as usize);
            let [top, bottom] = [row, row + 1].map(|row| sheet.y(Millis(row * length)));
            for (level, color) in [(peak, VIOLET.fade(0.5)), (mean, BLUE.fade(0.7))] {
                let width = widest * f32::from(level) / 255.0;
                let across = Rect { x: middle - width / 2.0, w: width, ..sheet.wave };
                canvas.rect(band(across, top, bottom), color);
            }
        }
        let onsets = &self.song.analysis.onsets;
        let later = &onsets[onsets.partition_point(|onset| onset.time < from)..];
        for onset in later.iter().take_while(|onset| onset.time <= to) {
            let (y, strength) = (sheet.y(onset.time), f32::from(onset.strength) / 1000.0);
            let (x, color) =
                (sheet.lanes.x - 2.0, canvas.colors.ink(GREEN).fade(0.45 + 0.55 * strength));
            let back = x - 7.0 - 14.0 * strength;
            canvas.fill(&[vec2(x, y), vec2(back, y - 3.5), vec2(back, y + 3.5)], color);
            if self.snap == Snap::Sound {
                rule(canvas, sheet.lanes, y, 1.0, color.fade(0.5));
            }
        }
    }

    fn draw_grid(&self, canvas: &mut Canvas, sheet: &Sheet) {
        let (tempos, count) = (self.draft().tempos(), self.draft().lanes().get());
        for lane in 0..count {
            let strength = if 2 * lane == count || lane == 0 { 0.6 } else { 0.22 };
            canvas
                .rect(Rect { x: sheet.lane_x(lane), w: 1.0, ..sheet.lanes }, VIOLET.fade(strength));
        }
        let beat = tempos.tempos()[tempos.index_at(self.cursor)].beat_nanos as f32 / 1e6;
        // Zoomed out, it shows the finest part of the snap that has room.
        let snap = if let Snap::Beat(parts) = self.snap { parts } else { 1 };
        let has_room =
            |&parts: &u8| snap % parts == 0 && beat * self.zoom / f32::from(parts) >= CLOSEST_LINES;
        let parts = (1..=snap).rfind(has_room).unwrap_or(1);
        let (from, to) = sheet.span().into_inner();
        let beats = self.beats_in_view(sheet);
        let span = from.max(Millis::ZERO)..=to.min(self.song.analysis.duration);
        for (time, in_bar) in tempos.lines(span, parts) {
            let (across, thickness, color) = match in_bar {
                Some(0) => (sheet.wave.combine_with(sheet.lanes), 2.0, TEXT.fade(0.75)),
                Some(_) => (sheet.lanes, 1.5, TEXT.fade(0.42)),
                None => (sheet.lanes, 1.0, canvas.colors.ink(snap::color(time, &beats)).fade(0.3)),
            };
            rule(canvas, across, sheet.y(time), thickness, color);
        }
    }

    /// With the beats before and after them, which the colours of the first and last notes need.
    fn beats_in_view(&self, sheet: &Sheet) -> Vec<Beat> {
        let ((from, to), tempos) = (sheet.span().into_inner(), self.draft().tempos());
        let (first, last) =
            (Snap::Beat(1).before(from, tempos, &[]), Snap::Beat(1).after(to, tempos, &[]));
        tempos.beats(first.unwrap_or(from)..=last.unwrap_or(to)).collect()
    }

    fn draw_cursor(&self, canvas: &mut Canvas, sheet: &Sheet, context: &Context) {
        canvas.neon(
            &[vec2(sheet.wave.x, sheet.line), vec2(sheet.lanes.right(), sheet.line)],
            2.0,
            CYAN,
        );
        if context.controls.device == Device::Pad {
            let (x, y) = (sheet.lane_x(self.keys.pad_lane), sheet.line - NOTE_HEIGHT);
            outline(canvas, Rect::new(x, y, sheet.lane_width(), 2.0 * NOTE_HEIGHT), 2.0, GOLD);
        }
    }

    fn draw_notes(&self, canvas: &mut Canvas, sheet: &Sheet) {
        let beats = self.beats_in_view(sheet);
        for note in in_view(self.draft().notes(), Millis::ZERO, sheet) {
            // A hold that began long ago needs beats of its own.
            let color = match sheet.span().contains(&note.time) {
                true => snap::color(note.time, &beats),
                false => {
                    let near = note.time - Millis(6000)..=note.time + Millis(6000);
                    snap::color(note.time, &Vec::from_iter(self.draft().tempos().beats(near)))
                }
            };
            draw_note(canvas, note, sheet, color);
            let (head, body) = shape(note, sheet);
            if self.editor.is_selected(note) {
                outline(canvas, inset(head, -2.0), 2.0, WHITE);
                if note.is_hold() {
                    outline(canvas, body, 1.0, WHITE);
                }
            }
            let age = (sheet.time(sheet.line) - note.time).0 as f32 / 140.0;
            if self.playback.is_playing()
                && (0.0..1.0).contains(&age)
                && !canvas.limits.reduced_flash
            {
                let at = vec2(head.center().x, sheet.line);
                canvas.halo(at, vec2(head.w * 0.8, 26.0), color.light(1.0 - age));
            }
        }
        for (lane, from) in self.draft().lanes().iter().zip(self.keys.placing) {
            from.into_iter().for_each(|from| {
                draw_ghost(canvas, &note_between(lane, from, self.cursor), sheet, 0.6)
            });
        }
    }

    /// What a click, or letting go, would do.
    fn draw_pointer(&self, canvas: &mut Canvas, sheet: &Sheet) {
        let Some((at, _)) = self.pointer.seen else { return };
        let selection = self.editor.selection();
        match (self.dragged(at, sheet), self.pointer.drag) {
            (Some(Edit::Place(note)), _) => draw_ghost(canvas, &note, sheet, 0.7),
            (Some(Edit::Move { from, to, lanes }), _) if from != to || lanes != 0 => {
                for note in in_view(selection, to - from, sheet) {
                    let x =
                        sheet.lane_x(note.lane.index()) + (lanes as f32 + 0.5) * sheet.lane_width();
                    let moved =
                        Note { time: note.time + (to - from), lane: sheet.lane(x), ..*note };
                    draw_ghost(canvas, &moved, sheet, 0.6);
                }
            }
            (Some(Edit::Stretch { from, to }), _) => {
                for note in in_view(selection, Millis::ZERO, sheet) {
                    let hold = (note.hold + (to - from)).max(Millis::ZERO);
                    draw_ghost(canvas, &Note { hold, ..*note }, sheet, 0.6);
                }
            }
            (_, Some((Drag::Boxing { .. }, x, began))) => {
                let [x, end] = [x, at.x].map(|x| x.clamp(sheet.wave.x, sheet.lanes.right()));
                let area = band(
                    Rect { x: x.min(end), w: (end - x).abs(), ..sheet.lanes },
                    sheet.y(began),
                    at.y,
                );
                canvas.rect(area, CYAN.fade(0.14));
                outline(canvas, area, 1.0, CYAN);
            }
            (_, None) if sheet.lanes.contains(at) && !self.playback.is_playing() => {
                let time = self.snapped(sheet.time(at.y));
                match self.note_at(at, sheet) {
                    Some(note) => outline(canvas, inset(shape(&note, sheet).0, -2.0), 1.0, WHITE),
                    None if self.pointer.selects => {}
                    None => {
                        draw_ghost(canvas, &note_between(sheet.lane(at.x), time, time), sheet, 0.3)
                    }
                }
            }
            _ => {}
        }
    }

    /// The cursor's time, and each change of tempo that has room for its label.
    fn draw_labels(&self, canvas: &mut Canvas, sheet: &Sheet) {
        let mut label = |words: &dyn Display, y: f32, color: Color| {
            let style = Style::new(TINY, color).bold();
            let width = crate::ui::text_width(words, style) + 10.0;
            canvas.card(Rect::new(sheet.wave.x + 3.0, y - 10.0, width, 20.0), NIGHT, color);
            canvas.text(words, vec2(sheet.wave.x + 8.0, y), style);
        };
        let (tempos, mut last) = (self.draft().tempos(), f32::MAX);
        let later = &tempos.tempos()[tempos.index_at(*sheet.span().start())..];
        for tempo in later.iter().take_while(|tempo| tempo.start <= *sheet.span().end()) {
            let y = sheet.y(tempo.start);
            // One that starts at the cursor has its label just beyond the cursor's.
            let is_at_line = (y - sheet.line).abs() < LABEL_HEIGHT;
            let y = if is_at_line { sheet.line + LABEL_HEIGHT * sheet.pitch.signum() } else { y };
            let is_inside = (sheet.wave.y + 12.0..sheet.wave.bottom() - 12.0).contains(&y);
            if is_inside && (y - last).abs() >= LABEL_HEIGHT {
                label(&bpm(tempo.milli_bpm()), y, PINK);
                last = y;
            }
        }
        label(&exact_time(self.cursor), sheet.line, CYAN);
    }

    /// The whole song: how dense each part is, the selection, and the part that is in view.
    fn draw_overview(&self, canvas: &mut Canvas, sheet: &Sheet) {
        let (area, density) = (sheet.overview, &self.figures.density);
        canvas.card(area, NIGHT.fade(0.94), VIOLET.fade(0.7));
        let tallest = f32::from(density.iter().copied().max().unwrap_or(0).max(1));
        let length = self.song.analysis.duration.0 as f32 / density.len() as f32;
        for (index, &count) in density.iter().enumerate() {
            let [from, to] =
                [index, index + 1].map(|at| sheet.overview_y(Millis((at as f32 * length) as i32)));
            let share = f32::from(count) / tallest;
            let across = Rect { x: area.x + 4.0, w: (area.w - 8.0) * share, ..area };
            canvas.rect(band(across, from, to), VIOLET.mix(PINK, share).fade(0.8));
        }
        if let Some((first, last)) =
            self.editor.selection().first().zip(self.editor.selection().last())
        {
            let edge = Rect { x: area.right() - 4.0, w: 3.0, ..area };
            canvas.rect(
                inset(band(edge, sheet.overview_y(first.time), sheet.overview_y(last.time)), -0.5),
                WHITE,
            );
        }
        let (from, to) = sheet.span().into_inner();
        canvas.rect(band(area, sheet.overview_y(from), sheet.overview_y(to)), CYAN.fade(0.25));
        rule(canvas, area, sheet.overview_y(self.cursor), 2.0, CYAN);
    }
}
