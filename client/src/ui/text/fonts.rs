//! Finds the shapes of text: in Noto Sans, which is built in, or else in an installed font.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use ttf_parser::{Face, GlyphId};
use unicode_bidi::{BidiClass, bidi_class};

use super::shape::{self, Shape};
use crate::platform::task::{self, Task};

/// Regular and bold.
pub(super) const BUILT_IN: [&[u8]; 2] = [notosans::REGULAR_TTF, notosans::BOLD_TTF];
/// Shaped words that are kept, at about 2 kB a character. Everyday Chinese uses about 3,500.
const MOST_SHAPED: usize = 8192;
/// What a character takes up while it is being looked for, in ems.
const UNKNOWN_ADVANCE: f32 = 0.8;
/// The box that stands for a word that no font has.
const MISSING: GlyphId = GlyphId(0);

/// A picture in the atlas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Glyph {
    BuiltIn {
        id: u16,
        bold: bool,
    },
    /// A whole [`Word`], by its key.
    Shaped {
        key: u64,
        bold: bool,
    },
}

/// Characters that must be shaped together.
#[derive(Clone)]
pub(super) struct Word {
    pub(super) text: String,
    pub(super) is_right_to_left: bool,
    key: u64,
}

impl Word {
    pub(super) fn new(text: &str, is_right_to_left: bool) -> Self {
        let mut hasher = DefaultHasher::new();
        (text, is_right_to_left).hash(&mut hasher);
        Self { text: text.into(), is_right_to_left, key: hasher.finish() }
    }
}

enum Shaped {
    Sought,
    Found(Shape),
    Missing,
}

/// The built-in typeface, and the words that have been shaped in the background.
pub(super) struct Fonts {
    faces: [Face<'static>; 2],
    /// Each ASCII character's glyph and width in each face, since most text is ASCII.
    ascii: [[(Option<Glyph>, f32); 128]; 2],
    shaped: HashMap<Glyph, Shaped>,
    wanted: Vec<(Word, bool)>,
    search: Option<Task<Vec<(Glyph, Shaped)>>>,
    /// Counts the searches that have ended.
    pub(super) revision: u32,
    scratch: Shape,
}

impl Fonts {
    pub(super) fn new() -> Self {
        let faces =
            BUILT_IN.map(|bytes| Face::parse(bytes, 0).expect("the built-in typeface is valid"));
        let ascii = [false, true]
            .map(|bold| std::array::from_fn(|code| built_in(&faces, char::from(code as u8), bold)));
        let (shaped, wanted) = Default::default();
        Self { faces, ascii, shaped, wanted, search: None, revision: 0, scratch: Shape::reusable() }
    }

    /// Whether the built-in typeface has it, and it looks the same beside any neighbour.
    pub(super) fn is_plain(&self, character: char) -> bool {
        character.is_ascii()
            || is_blank(character)
            || !is_mark(character)
                && !matches!(bidi_class(character), BidiClass::R | BidiClass::AL)
                && self.faces[0].glyph_index(character).is_some()
    }

    /// What to draw for a plain character, and its width in ems.
    pub(super) fn plain(&self, character: char, bold: bool) -> (Option<Glyph>, f32) {
        let known = self.ascii[usize::from(bold)].get(character as usize).copied();
        known.unwrap_or_else(|| built_in(&self.faces, character, bold))
    }

    /// The same for a word, which has nothing to draw until it has been shaped.
    pub(super) fn shaped(&mut self, word: &Word, bold: bool) -> (Option<Glyph>, f32) {
        let glyph = Glyph::Shaped { key: word.key, bold };
        let letters = word.text.chars().filter(|&character| !is_mark(character)).count();
        if letters == 0 {
            return (None, 0.0);
        }
        let shaped = self.shaped.entry(glyph).or_insert_with(|| {
            self.wanted.push((word.clone(), bold));
            Shaped::Sought
        });
        match shaped {
            Shaped::Sought => (None, UNKNOWN_ADVANCE * letters as f32),
            Shaped::Found(shape) => (Some(glyph), shape.advance),
            Shaped::Missing => built_in(&self.faces, char::MAX, bold),
        }
    }

    pub(super) fn shape(&mut self, glyph: Glyph) -> Option<&Shape> {
        match (glyph, self.shaped.get(&glyph)) {
            (Glyph::BuiltIn { id, bold }, _) => {
                self.scratch.read_outline(&self.faces[usize::from(bold)], GlyphId(id));
                Some(&self.scratch)
            }
            (_, Some(Shaped::Found(shape))) => Some(shape),
            _ => None,
        }
    }

    pub(super) fn is_searching(&self) -> bool {
        self.search.is_some() || !self.wanted.is_empty()
    }

    /// Takes what the last search found, and starts one for what has been wanted since.
    pub(super) fn update(&mut self) {
        if let Some(found) = self.search.as_mut().and_then(Task::poll) {
            (self.search, self.revision) = (None, self.revision + 1);
            if self.shaped.len() > MOST_SHAPED {
                self.shaped.clear();
            }
            self.shaped.extend(found);
        }
        if self.search.is_none() && !self.wanted.is_empty() {
            let wanted = std::mem::take(&mut self.wanted);
            self.search = Some(Task::spawn(task::blocking(|| find(wanted))));
        }
    }
}

fn is_blank(character: char) -> bool {
    character.is_whitespace() || character.is_control()
}

fn built_in(faces: &[Face; 2], character: char, bold: bool) -> (Option<Glyph>, f32) {
    let face = &faces[usize::from(bold)];
    let id = face.glyph_index(if is_blank(character) { ' ' } else { character }).unwrap_or(MISSING);
    (
        Some(Glyph::BuiltIn { id: id.0, bold }).filter(|_| !is_blank(character)),
        shape::advance(face, id),
    )
}

/// Whether it only modifies its neighbours, as accents, joiners, direction marks and skin tones do.
pub(super) fn is_mark(character: char) -> bool {
    bidi_class(character) == BidiClass::NSM
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}'
            | '\u{feff}' | '\u{1f3fb}'..='\u{1f3ff}' | '\u{e0000}'..='\u{e01ef}')
}

fn find(wanted: Vec<(Word, bool)>) -> Vec<(Glyph, Shaped)> {
    #[cfg(not(target_family = "wasm"))]
    let shapes = super::shaping::shape_all(&wanted);
    #[cfg(target_family = "wasm")]
    let shapes = wanted
        .iter()
        .map(|(word, _)| crate::platform::fonts::picture(&word.text).map(Shape::from_picture));
    let found = |((word, bold), shape): (&(Word, bool), Option<Shape>)| {
        (Glyph::Shaped { key: word.key, bold: *bold }, shape.map_or(Shaped::Missing, Shaped::Found))
    };
    wanted.iter().zip(shapes).map(found).collect()
}
