//! Controls that lie anywhere on a screen and come and go, one of them selected.

use macroquad::prelude::{Rect, Vec2, vec2};

use crate::platform::audio::Audio;
use crate::platform::input::{Event, Nav, Touch};
use crate::synth::Cue;

const GAP: f32 = 8.0;

pub(super) struct Focus<T> {
    controls: Vec<(T, Rect)>,
    pub(super) selected: T,
    goes_round: bool,
}

impl<T: Copy + PartialEq> Focus<T> {
    pub(super) fn on(selected: T) -> Self {
        Self { controls: Vec::new(), selected, goes_round: false }
    }

    /// For controls that are placed row by row: left and right follow that order, and every
    /// direction goes round at the end.
    pub(super) fn in_rows(selected: T) -> Self {
        Self { goes_round: true, ..Self::on(selected) }
    }

    /// If the selected control is not among them, the first is selected.
    pub(super) fn place(&mut self, controls: impl IntoIterator<Item = (T, Rect)>) {
        self.controls.clear();
        self.controls.extend(controls);
        if let (None, Some(&(first, _))) = (self.index(), self.controls.first()) {
            self.selected = first;
        }
    }

    /// Each control, where it is, and whether it is selected.
    pub(super) fn each(&self) -> impl Iterator<Item = (T, Rect, bool)> {
        self.controls.iter().map(|&(control, area)| (control, area, control == self.selected))
    }

    /// Moves the selection with a sound, and gives the choice if the event made one.
    pub(super) fn handle(&mut self, event: &Event, audio: &Audio) -> Option<T> {
        let (before, chosen) = (self.selected, self.handle_silently(event));
        if chosen.is_some() || self.selected != before {
            audio.cue(if chosen.is_some() { Cue::Confirm } else { Cue::Move });
        }
        chosen
    }

    pub(super) fn handle_silently(&mut self, event: &Event) -> Option<T> {
        self.selected = match *event {
            Event::Nav(Nav::Left) => self.toward(Vec2::NEG_X)?,
            Event::Nav(Nav::Right) => self.toward(Vec2::X)?,
            Event::Nav(Nav::Up) => self.toward(Vec2::NEG_Y)?,
            Event::Nav(Nav::Down) => self.toward(Vec2::Y)?,
            Event::Nav(Nav::Confirm) => self.index().map(|_| self.selected)?,
            Event::Pointer(Touch::Move | Touch::Press, at) => {
                self.controls.iter().find(|(_, area)| area.contains(at))?.0
            }
            _ => return None,
        };
        matches!(event, Event::Nav(Nav::Confirm) | Event::Pointer(Touch::Press, _))
            .then_some(self.selected)
    }

    fn index(&self) -> Option<usize> {
        self.controls.iter().position(|&(control, _)| control == self.selected)
    }

    /// The control that an arrow leads to.
    pub(super) fn toward(&self, direction: Vec2) -> Option<T> {
        let (index, count) = (self.index()?, self.controls.len());
        if self.goes_round && direction.x != 0.0 {
            let step = if direction.x > 0.0 { 1 } else { count - 1 };
            return Some(self.controls[(index + step) % count].0);
        }
        let from = self.controls[index].1;
        self.nearest(from, direction).or_else(|| {
            let all = self.controls.iter().fold(from, |all, &(_, area)| all.combine_with(area));
            let outside = from.offset(-direction * (all.size() + GAP));
            self.nearest(outside, direction).filter(|_| self.goes_round)
        })
    }

    /// The nearest control wholly on that side, preferring one in line. Of equals it is the first,
    /// or in rows the one most nearly in the same column.
    fn nearest(&self, from: Rect, direction: Vec2) -> Option<T> {
        let distance = |to: Rect| {
            let offset = to.center() - from.center();
            let clear = offset.abs() - (to.size() + from.size()) / 2.0;
            let (along, aside) = (clear.dot(direction.abs()), clear.dot(direction.perp().abs()));
            let off_column = if self.goes_round { offset.x.abs() as u32 } else { 0 };
            (offset.dot(direction) > 0.0 && along >= 0.0)
                .then(|| (aside > 0.0, (along + 4.0 * aside.max(0.0)).round() as u32, off_column))
        };
        let reachable =
            self.controls.iter().filter_map(|&(control, to)| Some((distance(to)?, control)));
        reachable.min_by_key(|&(distance, _)| distance).map(|(_, control)| control)
    }
}

/// The cells of a grid over `area`, row by row.
pub(super) fn cells(area: Rect, columns: usize, rows: usize) -> impl Iterator<Item = Rect> {
    let step = (area.size() + GAP) / vec2(columns as f32, rows as f32);
    (0..columns * rows).map(move |index| {
        let corner = area.point() + step * vec2((index % columns) as f32, (index / columns) as f32);
        Rect::new(corner.x, corner.y, step.x - GAP, step.y - GAP)
    })
}

/// The top `height` of `area`, and what is left below it after a gap.
pub(super) fn split(area: Rect, height: f32) -> (Rect, Rect) {
    let taken = height + GAP;
    (Rect { h: height, ..area }, Rect { y: area.y + taken, h: area.h - taken, ..area })
}
