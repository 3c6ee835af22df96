//! Editing with the mouse or a finger.

use pulsegrid_shared::Millis;
use pulsegrid_shared::rhythm::draft::Edit;
use pulsegrid_shared::rhythm::{Lane, Note};

use super::EditorScreen;
use super::keys::note_between;
use super::sheet::Sheet;
use crate::platform::input::Touch;
use crate::screens::Context;
use crate::ui::prelude::*;

/// A press is on a note that is this near, above or below.
const GRAB: f32 = 11.0;
/// A press that strays no further than this is a click.
const SLOP: f32 = 9.0;
/// A drag that is this near the top or the bottom scrolls.
const EDGE: f32 = 14.0;
/// Each second, it does so by this many times its distance into that edge.
const EDGE_SPEED: f32 = 14.0;

/// What a drag is doing.
#[derive(Clone, Copy)]
pub(super) enum Drag {
    Placing(Lane, Millis),
    /// The selection, held by this note.
    Moving(Note),
    /// The selection's ends, held by this note's.
    Stretching(Note),
    /// Selecting in a box, which may add to the selection.
    Boxing {
        adds: bool,
    },
    /// Pulling the waveform along.
    Scrolling,
    /// Going through the song on the overview.
    Seeking,
}

#[derive(Default)]
pub(super) struct Pointer {
    /// Whether a drag on an empty place selects, where it would otherwise place a note.
    pub(super) selects: bool,
    /// Where it is and the sheet's area, as last seen.
    pub(super) seen: Option<(Vec2, Rect)>,
    /// What it is doing, and where across the sheet and at what time it began.
    pub(super) drag: Option<(Drag, f32, Millis)>,
}

impl Pointer {
    pub(super) fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub(super) fn let_go(&mut self) {
        (self.seen, self.drag) = (None, None);
    }
}

impl EditorScreen {
    /// The note of a lane that covers a time or is within `reach` of it. Of several it is the nearest.
    pub(super) fn note_near(&self, lane: Lane, time: Millis, reach: Millis) -> Option<Note> {
        let notes = self.draft().notes();
        let earlier = &notes[..notes.partition_point(|note| note.time <= time + reach)];
        let in_lane = earlier.iter().rev().filter(|note| note.lane == lane);
        let near = in_lane.take_while(|note| note.end() + reach >= time);
        near.min_by_key(|note| (note.time - time).max(time - note.end())).copied()
    }

    pub(super) fn note_at(&self, at: Vec2, sheet: &Sheet) -> Option<Note> {
        let note = self.note_near(sheet.lane(at.x), sheet.time(at.y), sheet.length(GRAB));
        note.filter(|_| sheet.lanes.contains(at))
    }

    pub(super) fn point(&mut self, input: Input, context: &mut Context) {
        let Input::Pointer(touch, at, area) = input else { return };
        let sheet = self.sheet(area, context);
        self.pointer.seen = Some((at, area));
        if touch == Touch::Press {
            self.pointer.drag = Some((self.grab(at, &sheet), at.x, sheet.time(at.y)));
        }
        match self.pointer.drag {
            Some((Drag::Seeking, ..)) => {
                self.playback.stop(context);
                self.seek(self.snapped(sheet.overview_time(at.y)), context);
            }
            Some((Drag::Scrolling, _, held)) => {
                self.playback.stop(context);
                self.seek(sheet.time(sheet.line) + held - sheet.time(at.y), context);
                self.shown.0 = self.cursor.0.into();
            }
            _ => {}
        }
        if touch == Touch::Release {
            self.release(at, &sheet, context);
        }
    }

    fn grab(&mut self, at: Vec2, sheet: &Sheet) -> Drag {
        let adds = self.keys.has_shift() || self.keys.has_control();
        if at.x > sheet.lanes.right() {
            return Drag::Seeking;
        }
        if at.x < sheet.lanes.x && !adds {
            return Drag::Scrolling;
        }
        (self.mark, self.passage) = (None, None);
        match self.note_at(at, sheet) {
            Some(note) if !adds => {
                if !self.editor.is_selected(&note) {
                    self.editor.select(|other, _| *other == note);
                }
                let [to_start, to_end] =
                    [note.time, note.end()].map(|it| (sheet.y(it) - at.y).abs());
                if to_end < to_start.min(2.0 * GRAB) {
                    Drag::Stretching(note)
                } else {
                    Drag::Moving(note)
                }
            }
            None if !adds && !self.pointer.selects => {
                Drag::Placing(sheet.lane(at.x), self.snapped(sheet.time(at.y)))
            }
            _ => Drag::Boxing { adds },
        }
    }

    /// The edit that letting go here would make.
    pub(super) fn dragged(&self, at: Vec2, sheet: &Sheet) -> Option<Edit> {
        let (drag, _, began) = self.pointer.drag?;
        let by = sheet.time(at.y) - began;
        // A note that is only moved sideways keeps its time, even off the grid.
        let moved =
            |time| if by.abs() > sheet.length(SLOP) { self.snapped(time + by) } else { time };
        Some(match drag {
            Drag::Placing(lane, from) if by.abs() > sheet.length(2.0 * SLOP) => {
                Edit::Place(note_between(lane, from, self.snapped(began + by)))
            }
            Drag::Placing(lane, from) => Edit::Place(note_between(lane, from, from)),
            Drag::Moving(note) => {
                let lanes = sheet.lane(at.x).index() as i32 - note.lane.index() as i32;
                Edit::Move { from: note.time, to: moved(note.time), lanes }
            }
            Drag::Stretching(note) => Edit::Stretch { from: note.end(), to: moved(note.end()) },
            Drag::Boxing { .. } | Drag::Scrolling | Drag::Seeking => return None,
        })
    }

    fn release(&mut self, at: Vec2, sheet: &Sheet, context: &mut Context) {
        if let Some(edit) = self.dragged(at, sheet) {
            self.edit(edit, context);
        }
        match self.pointer.drag.take() {
            Some((Drag::Boxing { adds }, x, began)) => self.select_box((x, began), at, adds, sheet),
            Some((Drag::Scrolling, ..)) => self.seek(self.snapped(self.cursor), context),
            _ => {}
        }
        if context.controls.is_touch {
            self.pointer.seen = None;
        }
    }

    /// A box as small as a click adds the note under it, or takes it out.
    fn select_box(&mut self, (x, began): (f32, Millis), to: Vec2, adds: bool, sheet: &Sheet) {
        if vec2(x, sheet.y(began)).distance(to) <= SLOP {
            let clicked = self.note_at(to, sheet);
            return self.editor.select(|note, was| (was && adds) != (Some(*note) == clicked));
        }
        let lanes = sheet.lane(x.min(to.x))..=sheet.lane(x.max(to.x));
        // A box on the waveform alone takes every lane.
        let is_beside = x.max(to.x) < sheet.lanes.x;
        let times = began.min(sheet.time(to.y))..=began.max(sheet.time(to.y));
        self.editor.select(|note, was| {
            was && adds || times.contains(&note.time) && (is_beside || lanes.contains(&note.lane))
        });
        self.passage = self.editor.selection().is_empty().then_some(times);
    }

    /// Removes the note under the pointer, with the rest of the selection if it is in that.
    pub(super) fn remove_pointed(&mut self, context: &mut Context) {
        let seen = self.pointer.seen.filter(|_| !self.pointer.is_dragging());
        if let Some(note) = seen.and_then(|(at, area)| self.note_at(at, &self.sheet(area, context)))
        {
            let is_selected = self.editor.is_selected(&note);
            self.edit(if is_selected { Edit::Delete } else { Edit::Remove(note) }, context);
        }
    }

    pub(super) fn scroll_at_edge(&mut self, seconds: f32, context: &mut Context) {
        let (Some((at, area)), Some((drag, ..))) = (self.pointer.seen, self.pointer.drag) else {
            return;
        };
        let beyond =
            at.y - at.y.clamp(area.y + EDGE, area.bottom().max(area.y + 2.0 * EDGE) - EDGE);
        if beyond != 0.0
            && !matches!(drag, Drag::Scrolling | Drag::Seeking)
            && !self.playback.is_playing()
        {
            let by = beyond * EDGE_SPEED * seconds.min(0.1) / self.sheet(area, context).pitch;
            self.seek(self.cursor + Millis(by as i32), context);
        }
    }
}
