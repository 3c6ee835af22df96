//! The keys on the screen, for a pad or a pointer.

use macroquad::prelude::{Rect, vec2};

use crate::platform::input::{Event, Nav, Touch};
use crate::ui::theme::{BODY, CYAN, GOLD, GREEN, ORANGE, SMALL, TEXT};
use crate::ui::{Canvas, List, Style};

const COLUMNS: usize = 10;
const GAP: f32 = 8.0;
/// Together they hold all of printable ASCII, so that any password or address can be entered.
pub(super) const ALL: [&str; 3] = [
    "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_. ",
    "abcdefghijklmnopqrstuvwxyz0123456789:/. ",
    "!?@#$%&*+=()[]{}<>/\\:;,.'\"`^~|-_ ",
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Key {
    Character(char),
    NextLayer,
    Paste,
    Erase,
    Done,
}

pub(super) struct Keys {
    layers: Vec<&'static str>,
    /// The present layer's characters fill rows, and the other keys share a row under them.
    keys: Vec<Key>,
    characters: usize,
    selected: usize,
    pub(super) area: Rect,
}

impl Keys {
    pub(super) fn new(layers: Vec<&'static str>) -> Self {
        let mut keys =
            Self { layers, keys: Vec::new(), characters: 0, selected: 0, area: Rect::default() };
        keys.fill();
        keys.select_done();
        keys
    }

    pub(super) fn select_done(&mut self) {
        self.selected = self.keys.len() - 1;
    }

    /// Gives the key that the event pressed, if it is not one that only changes the keys.
    pub(super) fn handle(&mut self, event: &Event) -> Option<Key> {
        let count = self.keys.len();
        match *event {
            Event::Nav(Nav::Left) => self.selected = (self.selected + count - 1) % count,
            Event::Nav(Nav::Right) => self.selected = (self.selected + 1) % count,
            Event::Nav(nav @ (Nav::Up | Nav::Down)) => self.change_row(nav == Nav::Down),
            Event::Nav(Nav::Confirm) => return self.press(),
            Event::Pointer(Touch::Press, at) => {
                self.selected = (0..count).find(|&index| self.place(index).contains(at))?;
                return self.press();
            }
            _ => {}
        }
        None
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        for (index, key) in self.keys.iter().enumerate() {
            let mut letter = [0; 4];
            let (label, color) = match key {
                Key::Character(' ') => ("Space", CYAN),
                Key::Character(character) => (&*character.encode_utf8(&mut letter), CYAN),
                Key::NextLayer => (&self.layers[1][..3], GOLD),
                Key::Paste => ("Paste", GOLD),
                Key::Erase => ("Erase", ORANGE),
                Key::Done => ("Done", GREEN),
            };
            let (area, size) = (self.place(index), if label == "Space" { SMALL } else { BODY });
            List::plate(canvas, area, color, index == self.selected);
            canvas.text(label, area.center(), Style::new(size, TEXT).bold().centered());
        }
    }

    fn fill(&mut self) {
        self.keys = self.layers[0].chars().map(Key::Character).collect();
        self.characters = self.keys.len();
        self.keys.extend((self.layers.len() > 1).then_some(Key::NextLayer));
        self.keys.extend([Key::Paste, Key::Erase, Key::Done]);
    }

    fn press(&mut self) -> Option<Key> {
        let key = self.keys[self.selected];
        if key != Key::NextLayer {
            return Some(key);
        }
        self.layers.rotate_left(1);
        self.fill();
        self.selected = self.characters;
        None
    }

    fn place(&self, index: usize) -> Rect {
        let (column, row, columns) = match index.checked_sub(self.characters) {
            None => (index % COLUMNS, index / COLUMNS, COLUMNS),
            Some(wide) => {
                (wide, self.characters.div_ceil(COLUMNS), self.keys.len() - self.characters)
            }
        };
        let step = vec2((self.area.w + GAP) / columns as f32, (self.area.h + GAP) / 5.0);
        let corner = self.area.point() + step * vec2(column as f32, row as f32);
        Rect::new(corner.x, corner.y, step.x - GAP, step.y - GAP)
    }

    /// Selects the nearest key in the next row up or down, going round at the ends.
    fn change_row(&mut self, down: bool) {
        let from = self.place(self.selected).center();
        let distance = |index: &usize| {
            let offset = self.place(*index).center() - from;
            let ahead = if down { offset.y } else { -offset.y };
            (ahead <= 0.0, ahead as i32, offset.x.abs() as i32)
        };
        self.selected = (0..self.keys.len()).min_by_key(distance).unwrap_or(self.selected);
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_printable_ascii_character_has_a_key() {
        let missing: String = (' '..='~').filter(|&c| !super::ALL.concat().contains(c)).collect();
        assert_eq!(missing, "");
    }
}
