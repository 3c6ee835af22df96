//! Choices in rows and columns, and a row of tabs.

use macroquad::prelude::{Rect, Vec2, vec2};

use crate::platform::audio::Audio;
use crate::platform::input::{Event, Nav, Touch};
use crate::synth::Cue;
use crate::ui::theme::{BODY, CYAN, MUTED, PANEL, SMALL, TEXT, Tint, VIOLET, WHITE};
use crate::ui::{Canvas, List, Style};

const GAP: f32 = 10.0;

#[derive(Default)]
pub(super) struct Tiles {
    places: Vec<Rect>,
    columns: usize,
    pub(super) selected: usize,
}

impl Tiles {
    /// Fills `area` with `count` tiles. Those of a short last row are wider.
    pub(super) fn place(&mut self, area: Rect, count: usize, columns: usize) {
        let height = (area.h + GAP) / count.div_ceil(columns) as f32;
        let place = |index: usize| {
            let (row, column) = (index / columns, index % columns);
            let step = vec2((area.w + GAP) / columns.min(count - row * columns) as f32, height);
            let corner = area.point() + step * vec2(column as f32, row as f32);
            Rect::new(corner.x, corner.y, step.x - GAP, step.y - GAP)
        };
        (self.places, self.columns) = ((0..count).map(place).collect(), columns);
        self.selected = self.selected.min(count - 1);
    }

    /// Moves the selection, and gives the choice if the event made one.
    pub(super) fn handle(&mut self, event: &Event, audio: &Audio) -> Option<usize> {
        let (before, last) = (self.selected, self.places.len().checked_sub(1)?);
        let has_row_below = before / self.columns < last / self.columns;
        self.selected = match *event {
            Event::Nav(Nav::Left) => before.checked_sub(1).unwrap_or(last),
            Event::Nav(Nav::Right) => (before + 1) % (last + 1),
            Event::Nav(Nav::Up) => before.checked_sub(self.columns)?,
            Event::Nav(Nav::Down) if has_row_below => (before + self.columns).min(last),
            Event::Nav(Nav::Confirm) => before,
            Event::Pointer(Touch::Move | Touch::Press, at) => index_at(&self.places, at)?,
            _ => return None,
        };
        let chosen = matches!(event, Event::Nav(Nav::Confirm) | Event::Pointer(Touch::Press, _));
        if chosen || self.selected != before {
            audio.cue(if chosen { Cue::Confirm } else { Cue::Move });
        }
        chosen.then_some(self.selected)
    }

    pub(super) fn draw<'a>(&self, canvas: &mut Canvas, label: impl Fn(usize) -> &'a str) {
        for (index, &area) in self.places.iter().enumerate() {
            List::plate(canvas, area, CYAN, index == self.selected);
            let ink = if index == self.selected {
                WHITE
            } else {
                TEXT.mix(canvas.colors.mood.muted, 0.3)
            };
            let style = Style::new(BODY, ink).bold().centered().within(area.w - GAP);
            canvas.text(label(index), area.center(), style);
        }
    }
}

pub(super) struct Tabs<T> {
    tabs: Vec<(&'static str, T)>,
    places: Vec<Rect>,
    selected: usize,
}

impl<T: Copy> Tabs<T> {
    pub(super) const HEIGHT: f32 = 40.0;

    pub(super) fn new(tabs: Vec<(&'static str, T)>, selected: usize) -> Self {
        Self { tabs, places: Vec::new(), selected }
    }

    /// Lays the tabs along the top of `area`, each as wide as its name needs, and gives the rest.
    pub(super) fn place(&mut self, area: Rect) -> Rect {
        let weights = self.tabs.iter().map(|(name, _)| name.len() as f32 + 4.0);
        let (unit, mut x) = (area.w / weights.clone().sum::<f32>(), area.x);
        let place = |weight: f32| {
            x += weight * unit;
            Rect::new(x - weight * unit, area.y, weight * unit, Self::HEIGHT)
        };
        self.places = weights.map(place).collect();
        Rect { y: area.y + Self::HEIGHT + GAP, h: area.h - Self::HEIGHT - GAP, ..area }
    }

    pub(super) fn current(&self) -> T {
        self.tabs[self.selected].1
    }

    /// The second action goes round them, and a press picks one.
    pub(super) fn handle(&mut self, event: &Event, audio: &Audio) {
        match *event {
            Event::Nav(Nav::Switch) => self.step(1, audio),
            Event::Pointer(Touch::Press, at) => {
                if let Some(index) = index_at(&self.places, at) {
                    self.step(index as isize - self.selected as isize, audio);
                }
            }
            _ => {}
        }
    }

    pub(super) fn step(&mut self, by: isize, audio: &Audio) {
        self.selected = (self.selected as isize + by).rem_euclid(self.tabs.len() as isize) as usize;
        audio.cue(Cue::Move);
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        for (index, (&area, (name, _))) in self.places.iter().zip(&self.tabs).enumerate() {
            let (is_open, base) = (index == self.selected, area.bottom());
            let line = [vec2(area.x, base), vec2(area.right(), base)];
            let mood = canvas.colors.mood;
            let foot = mood.panel.mix(mood.accent, 0.22 * f32::from(is_open));
            canvas.shade_down(area, PANEL.fade(0.9), foot.fade(0.95));
            if is_open {
                canvas.neon(&line, 2.0, CYAN);
            } else {
                canvas.stroke(&line, 1.0, VIOLET.fade(0.6));
            }
            let style = Style::new(SMALL + 1.0, if is_open { WHITE } else { MUTED });
            canvas.text(name, area.center(), style.bold().centered());
        }
    }
}

fn index_at(places: &[Rect], at: Vec2) -> Option<usize> {
    places.iter().position(|area| area.contains(at))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrows_reach_every_tile_of_an_uneven_grid() {
        let (mut tiles, audio) = (Tiles::default(), Audio::unplugged());
        tiles.place(Rect::new(0.0, 0.0, 300.0, 100.0), 5, 3);
        let path =
            [Nav::Up, Nav::Right, Nav::Right, Nav::Down, Nav::Down, Nav::Up, Nav::Left, Nav::Left];
        let visited = path.map(|nav| {
            tiles.handle(&Event::Nav(nav), &audio);
            tiles.selected
        });
        assert_eq!(visited, [0, 1, 2, 4, 4, 1, 0, 4]);
        assert_eq!(tiles.handle(&Event::Pointer(Touch::Press, vec2(120.0, 90.0)), &audio), Some(3));
    }
}
