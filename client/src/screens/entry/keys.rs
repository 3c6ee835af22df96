//! The keys on the screen, for a pad or a pointer.

use macroquad::prelude::Rect;

use crate::platform::input::{Event, Touch};
use crate::screens::focus::{Focus, cells};
use crate::ui::theme::{BODY, CYAN, GOLD, GREEN, ORANGE, SMALL, TEXT};
use crate::ui::{Canvas, List, Style};

const COLUMNS: usize = 10;
const ROWS: usize = 5;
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
    /// The first is shown. Its characters fill rows, and the other keys share a row under them.
    layers: Vec<&'static str>,
    focus: Focus<Key>,
    area: Rect,
}

impl Keys {
    pub(super) fn new(layers: Vec<&'static str>) -> Self {
        Self { layers, focus: Focus::in_rows(Key::Done), area: Rect::default() }
    }

    pub(super) fn place(&mut self, area: Rect) {
        let characters = self.layers[0].chars().map(Key::Character);
        let others = [Key::NextLayer, Key::Paste, Key::Erase, Key::Done];
        let others = &others[usize::from(self.layers.len() == 1)..];
        let last_row = cells(area, 1, ROWS).nth(characters.clone().count().div_ceil(COLUMNS));
        let wide = last_row.into_iter().flat_map(|row| cells(row, others.len(), 1));
        let letters = characters.zip(cells(area, COLUMNS, ROWS));
        self.focus.place(letters.chain(others.iter().copied().zip(wide)));
        self.area = area;
    }

    pub(super) fn select_done(&mut self) {
        self.focus.selected = Key::Done;
    }

    /// Gives the key that the event pressed, if it is not one that only changes the keys.
    pub(super) fn handle(&mut self, event: &Event) -> Option<Key> {
        // A nudged mouse must not take Enter away from Done.
        if matches!(event, Event::Pointer(Touch::Move, _)) {
            return None;
        }
        let key = self.focus.handle_silently(event)?;
        if key != Key::NextLayer {
            return Some(key);
        }
        self.layers.rotate_left(1);
        self.place(self.area);
        None
    }

    pub(super) fn draw(&self, canvas: &mut Canvas) {
        for (key, area, is_selected) in self.focus.each() {
            let mut letter = [0; 4];
            let (label, color) = match key {
                Key::Character(' ') => ("Space", CYAN),
                Key::Character(character) => (&*character.encode_utf8(&mut letter), CYAN),
                Key::NextLayer => (&self.layers[1][..3], GOLD),
                Key::Paste => ("Paste", GOLD),
                Key::Erase => ("Erase", ORANGE),
                Key::Done => ("Done", GREEN),
            };
            let size = if label == "Space" { SMALL } else { BODY };
            List::plate(canvas, area, color, is_selected);
            canvas.text(label, area.center(), Style::new(size, TEXT).bold().centered());
        }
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
