//! Choices in rows and columns, and a row of tabs.

use macroquad::prelude::{Rect, vec2};

use super::focus::{Focus, cells};
use crate::platform::audio::Audio;
use crate::platform::input::{Event, Nav, Touch};
use crate::synth::Cue;
use crate::ui::theme::{BODY, CYAN, MUTED, PANEL, SMALL, TEXT, Tint, VIOLET, WHITE};
use crate::ui::{Canvas, List, Style};

const GAP: f32 = 10.0;

pub(super) struct Tiles(Focus<usize>);

impl Default for Tiles {
    fn default() -> Self {
        Self(Focus::in_rows(0))
    }
}

impl Tiles {
    /// Fills `area` with `count` tiles. Those of a short last row are wider.
    pub(super) fn place(&mut self, area: Rect, count: usize, columns: usize) {
        let rows = cells(area, 1, count.div_ceil(columns)).enumerate();
        let places =
            rows.flat_map(|(row, area)| cells(area, columns.min(count - row * columns), 1));
        self.0.place(places.enumerate());
    }

    /// Moves the selection, and gives the choice if the event made one.
    pub(super) fn handle(&mut self, event: &Event, audio: &Audio) -> Option<usize> {
        self.0.handle(event, audio)
    }

    pub(super) fn draw<'a>(&self, canvas: &mut Canvas, label: impl Fn(usize) -> &'a str) {
        for (index, area, is_selected) in self.0.each() {
            List::plate(canvas, area, CYAN, is_selected);
            let ink = if is_selected { WHITE } else { TEXT.mix(canvas.colors.mood.muted, 0.3) };
            let fits =
                canvas.text_width(label(index), Style::new(BODY, ink).bold()) <= area.w - GAP;
            let size = if fits { BODY } else { SMALL + 1.0 };
            let style = Style::new(size, ink).bold().centered().within(area.w - GAP);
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
                if let Some(index) = self.places.iter().position(|area| area.contains(at)) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arrows_reach_every_tile_of_an_uneven_grid_and_go_round() {
        let (mut tiles, audio) = (Tiles::default(), Audio::unplugged());
        tiles.place(Rect::new(0.0, 0.0, 300.0, 100.0), 5, 3);
        let path =
            [Nav::Right, Nav::Right, Nav::Down, Nav::Down, Nav::Right, Nav::Up, Nav::Up, Nav::Left];
        let visited = path.map(|nav| {
            tiles.handle(&Event::Nav(nav), &audio);
            tiles.0.selected
        });
        assert_eq!(visited, [1, 2, 4, 2, 3, 0, 3, 2]);
        assert_eq!(tiles.handle(&Event::Pointer(Touch::Press, vec2(120.0, 90.0)), &audio), Some(3));
    }
}
