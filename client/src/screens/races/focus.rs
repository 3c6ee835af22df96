//! Controls that lie anywhere on a screen and come and go, one of them selected.

use macroquad::prelude::{Rect, Vec2, vec2};

use crate::platform::audio::Audio;
use crate::platform::input::{Event, Nav, Touch};
use crate::synth::Cue;

const GAP: f32 = 8.0;

pub(in crate::screens) struct Focus<T> {
    controls: Vec<(T, Rect)>,
    pub(in crate::screens) selected: T,
}

impl<T: Copy + PartialEq> Focus<T> {
    pub(in crate::screens) fn on(selected: T) -> Self {
        Self { controls: Vec::new(), selected }
    }

    /// If the selected control is not among them, the first is selected.
    pub(in crate::screens) fn place(&mut self, controls: impl IntoIterator<Item = (T, Rect)>) {
        self.controls.clear();
        self.controls.extend(controls);
        if let (None, Some(&(first, _))) = (self.area(self.selected), self.controls.first()) {
            self.selected = first;
        }
    }

    /// Each control, where it is, and whether it is selected.
    pub(in crate::screens) fn each(&self) -> impl Iterator<Item = (T, Rect, bool)> {
        self.controls.iter().map(|&(control, area)| (control, area, control == self.selected))
    }

    /// Moves the selection, and gives the choice if the event made one.
    pub(in crate::screens) fn handle(&mut self, event: &Event, audio: &Audio) -> Option<T> {
        let next = match *event {
            Event::Nav(Nav::Left) => self.toward(Vec2::NEG_X)?,
            Event::Nav(Nav::Right) => self.toward(Vec2::X)?,
            Event::Nav(Nav::Up) => self.toward(Vec2::NEG_Y)?,
            Event::Nav(Nav::Down) => self.toward(Vec2::Y)?,
            Event::Nav(Nav::Confirm) => self.area(self.selected).map(|_| self.selected)?,
            Event::Pointer(Touch::Move | Touch::Press, at) => {
                self.controls.iter().find(|(_, area)| area.contains(at))?.0
            }
            _ => return None,
        };
        let chosen = matches!(event, Event::Nav(Nav::Confirm) | Event::Pointer(Touch::Press, _));
        if std::mem::replace(&mut self.selected, next) != next || chosen {
            audio.cue(if chosen { Cue::Confirm } else { Cue::Move });
        }
        chosen.then_some(next)
    }

    fn area(&self, control: T) -> Option<Rect> {
        self.controls.iter().find(|(other, _)| *other == control).map(|&(_, area)| area)
    }

    /// The nearest control wholly on that side, preferring one in line; of equals, the first.
    fn toward(&self, direction: Vec2) -> Option<T> {
        let from = self.area(self.selected)?;
        let distance = |to: Rect| {
            let offset = to.center() - from.center();
            let clear = offset.abs() - (to.size() + from.size()) / 2.0;
            let (along, aside) = (clear.dot(direction.abs()), clear.dot(direction.perp().abs()));
            (offset.dot(direction) > 0.0 && along >= 0.0)
                .then(|| (aside > 0.0, (along + 4.0 * aside.max(0.0)) as u32))
        };
        let reachable =
            self.controls.iter().filter_map(|&(control, to)| Some((distance(to)?, control)));
        reachable.min_by_key(|&(distance, _)| distance).map(|(_, control)| control)
    }
}

/// The cells of a grid over `area`, row by row.
pub(in crate::screens) fn cells(
    area: Rect,
    columns: usize,
    rows: usize,
) -> impl Iterator<Item = Rect> {
    let step = (area.size() + GAP) / vec2(columns as f32, rows as f32);
    (0..columns * rows).map(move |index| {
        let corner = area.point() + step * vec2((index % columns) as f32, (index / columns) as f32);
        Rect::new(corner.x, corner.y, step.x - GAP, step.y - GAP)
    })
}

/// The top `height` of `area`, and what is left below it after a gap.
pub(in crate::screens) fn split(area: Rect, height: f32) -> (Rect, Rect) {
    let taken = height + GAP;
    (Rect { h: height, ..area }, Rect { y: area.y + taken, h: area.h - taken, ..area })
}
