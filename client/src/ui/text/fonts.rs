//! Finds each character's shape: in Noto Sans, which is built in, or else in an installed font.

use std::collections::HashMap;

use ttf_parser::{Face, GlyphId};

use super::shape::{self, Shape};
use crate::platform::fonts;
use crate::platform::task::{self, Task};

/// Shapes kept from installed fonts, at about 2 kB each. Everyday Chinese uses about 3,500.
const MOST_BORROWED: usize = 8192;
/// What a character takes up while it is being looked for, in ems.
const UNKNOWN_ADVANCE: f32 = 0.8;
/// The box that stands for a character that no font has.
const MISSING: GlyphId = GlyphId(0);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Glyph {
    BuiltIn { id: u16, bold: bool },
    Borrowed(char),
}

enum Borrowed {
    Sought,
    Found(Shape),
    Missing,
}

pub(super) struct Fonts {
    /// Regular and bold.
    faces: [Face<'static>; 2],
    borrowed: HashMap<char, Borrowed>,
    wanted: Vec<char>,
    search: Option<Task<Vec<(char, Borrowed)>>>,
    scratch: Shape,
}

impl Fonts {
    pub(super) fn new() -> Self {
        Self {
            faces: [notosans::REGULAR_TTF, notosans::BOLD_TTF]
                .map(|bytes| Face::parse(bytes, 0).expect("the built-in typeface is valid")),
            borrowed: HashMap::new(),
            wanted: Vec::new(),
            search: None,
            scratch: Shape::reusable(),
        }
    }

    /// What to draw for `character`, if anything yet, and its width in ems.
    pub(super) fn glyph(&mut self, character: char, bold: bool) -> (Option<Glyph>, f32) {
        let face = &self.faces[usize::from(bold)];
        let built_in =
            |id: GlyphId| (Some(Glyph::BuiltIn { id: id.0, bold }), shape::advance(face, id));
        if is_invisible(character) {
            return (None, 0.0);
        }
        let is_blank = character.is_whitespace() || character.is_control();
        if let Some(id) = face.glyph_index(if is_blank { ' ' } else { character }) {
            return built_in(id);
        }
        let borrowed = self.borrowed.entry(character).or_insert_with(|| {
            self.wanted.push(character);
            Borrowed::Sought
        });
        match borrowed {
            Borrowed::Sought => (None, UNKNOWN_ADVANCE),
            Borrowed::Found(shape) => (Some(Glyph::Borrowed(character)), shape.advance),
            Borrowed::Missing => built_in(MISSING),
        }
    }

    pub(super) fn shape(&mut self, glyph: Glyph) -> Option<&Shape> {
        match glyph {
            Glyph::BuiltIn { id, bold } => {
                self.scratch.read_outline(&self.faces[usize::from(bold)], GlyphId(id));
                Some(&self.scratch)
            }
            Glyph::Borrowed(character) => match self.borrowed.get(&character)? {
                Borrowed::Found(shape) => Some(shape),
                _ => None,
            },
        }
    }

    pub(super) fn is_searching(&self) -> bool {
        self.search.is_some() || !self.wanted.is_empty()
    }

    /// Takes what the last search found, and starts one for what has been wanted since.
    pub(super) fn update(&mut self) {
        if let Some(found) = self.search.as_mut().and_then(Task::poll) {
            self.search = None;
            if self.borrowed.len() > MOST_BORROWED {
                self.borrowed.clear();
            }
            self.borrowed.extend(found);
        }
        if self.search.is_none() && !self.wanted.is_empty() {
            let wanted = std::mem::take(&mut self.wanted);
            self.search = Some(Task::spawn(task::blocking(|| find(wanted))));
        }
    }
}

/// Joiners, direction marks, variation selectors and skin tones, which only modify their neighbours.
fn is_invisible(character: char) -> bool {
    matches!(character, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}'
        | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{1f3fb}'..='\u{1f3ff}' | '\u{e0000}'..='\u{e01ef}')
}

fn find(mut wanted: Vec<char>) -> Vec<(char, Borrowed)> {
    let read = |face: &Face, glyph| {
        let mut shape = Shape::default();
        shape.read_outline(face, glyph).then_some(shape).or_else(|| Shape::from_bitmap(face, glyph))
    };
    let mut found = Vec::new();
    fonts::search(|bytes, index| {
        let Ok(face) = Face::parse(bytes, index) else { return false };
        wanted.retain(|&character| {
            let shape = face.glyph_index(character).and_then(|glyph| read(&face, glyph));
            shape.map(|shape| found.push((character, Borrowed::Found(shape)))).is_none()
        });
        wanted.is_empty()
    });
    found.extend(wanted.into_iter().map(|character| {
        let shape = fonts::picture(character).map(Shape::from_picture);
        (character, shape.map_or(Borrowed::Missing, Borrowed::Found))
    }));
    found
}

#[cfg(test)]
mod tests {
    use pulsegrid_shared::Millis;

    use super::*;

    fn after_searching(text: &str) -> Vec<Option<Glyph>> {
        let mut fonts = Fonts::new();
        loop {
            let glyphs = text.chars().map(|character| fonts.glyph(character, false).0).collect();
            if !fonts.is_searching() {
                return glyphs;
            }
            fonts.update();
            task::block_on(task::sleep(Millis(5)));
        }
    }

    #[test]
    fn a_character_that_no_font_has_is_a_box() {
        assert_eq!(
            after_searching("\u{10fffe}"),
            [Some(Glyph::BuiltIn { id: MISSING.0, bold: false })]
        );
    }

    #[test]
    #[ignore = "needs installed fonts for Chinese, Arabic and emoji"]
    fn other_scripts_and_emoji_are_borrowed_from_the_system() {
        let text = "曲ド\u{fe91}🎵";
        let borrowed: Vec<_> =
            text.chars().map(|character| Some(Glyph::Borrowed(character))).collect();
        assert_eq!(after_searching(text), borrowed);
    }
}
