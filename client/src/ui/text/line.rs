//! Sets a line of text: which glyphs, in what order, and how wide.

use std::collections::HashMap;
use std::fmt::{Display, Write};

use unicode_bidi::{BidiClass, ParagraphBidiInfo, bidi_class};

use super::fonts::{Fonts, Glyph};

/// In characters: more than fit across any page. The rest of a longer line is not looked at.
const LONGEST_LINE: usize = 400;
/// Right-to-left lines whose order is remembered: several screens of them.
const MOST_REORDERED: usize = 512;

pub(in crate::ui) struct Typesetter {
    pub(super) fonts: Fonts,
    /// The line that was set last, from the left, with each glyph's width in ems.
    pub(super) glyphs: Vec<(Option<Glyph>, f32)>,
    text: String,
    /// Lines with right-to-left letters as they are shown, and whether they start at the right.
    reordered: HashMap<String, (String, bool)>,
}

impl Typesetter {
    pub(in crate::ui) fn new() -> Self {
        Self {
            fonts: Fonts::new(),
            glyphs: Vec::with_capacity(LONGEST_LINE + 1),
            text: String::with_capacity(4 * LONGEST_LINE),
            reordered: HashMap::new(),
        }
    }

    /// Sets `text`, ending in an ellipsis if it is wider than `room`. Widths are in ems.
    pub(super) fn set(&mut self, text: &dyn Display, bold: bool, room: f32) -> f32 {
        self.text.clear();
        write!(self.text, "{text}").ok();
        if let Some((end, _)) = self.text.char_indices().nth(LONGEST_LINE) {
            self.text.truncate(end);
        }
        let (shown, from_right) = match self.text.chars().any(is_right_to_left) {
            true => {
                if !self.reordered.contains_key(&self.text) {
                    if self.reordered.len() == MOST_REORDERED {
                        self.reordered.clear();
                    }
                    self.reordered.insert(self.text.clone(), reorder(&self.text));
                }
                let (shown, from_right) = &self.reordered[&self.text];
                (shown, *from_right)
            }
            false => (&self.text, false),
        };
        self.glyphs.clear();
        self.glyphs.extend(shown.chars().map(|character| self.fonts.glyph(character, bold)));
        let mut width: f32 = self.glyphs.iter().map(|(_, advance)| advance).sum();
        // Text that was measured to fit must not be cut for a rounding error.
        if width > room + 0.01 {
            let ellipsis = self.fonts.glyph('…', bold);
            width += ellipsis.1;
            while width > room && !self.glyphs.is_empty() {
                width -= self.glyphs.remove(if from_right { 0 } else { self.glyphs.len() - 1 }).1;
            }
            self.glyphs.insert(if from_right { 0 } else { self.glyphs.len() }, ellipsis);
        }
        width
    }

    /// The start of `text` that makes a line no wider than `room`. It is at least one character.
    pub(super) fn first_line<'a>(&mut self, text: &'a str, bold: bool, room: f32) -> &'a str {
        let mut width = 0.0;
        let over = text.char_indices().find(|&(index, character)| {
            width += self.fonts.glyph(character, bold).1;
            index > 0 && character != ' ' && width > room
        });
        let Some((end, _)) = over else { return text };
        text[..end]
            .rsplit_once(' ')
            .filter(|(words, _)| !words.is_empty())
            .map_or(&text[..end], |(words, _)| words)
    }
}

fn is_right_to_left(character: char) -> bool {
    !character.is_ascii() && matches!(bidi_class(character), BidiClass::R | BidiClass::AL)
}

/// Joins Arabic letters, and puts the line in order from the left.
fn reorder(text: &str) -> (String, bool) {
    let joined = ar_reshaper::reshape_line(text);
    let paragraph = ParagraphBidiInfo::new(&joined, None);
    let (levels, runs) = paragraph.visual_runs(0..joined.len());
    let mut shown = String::new();
    for run in runs {
        match levels[run.start].is_rtl() {
            true => shown.extend(joined[run].chars().rev().map(mirrored)),
            false => shown.push_str(&joined[run]),
        }
    }
    (shown, paragraph.paragraph_level.is_rtl())
}

fn mirrored(character: char) -> char {
    const PAIRS: [char; 10] = ['(', ')', '[', ']', '{', '}', '<', '>', '«', '»'];
    PAIRS.iter().position(|&other| other == character).map_or(character, |index| PAIRS[index ^ 1])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arabic_is_joined_and_runs_from_the_right() {
        assert_eq!(reorder("بيت (12)"), ("(12) \u{fe96}\u{fef4}\u{fe91}".into(), true));
        assert_eq!(reorder("by שיר"), ("by ריש".into(), false));
    }

    #[test]
    fn any_text_is_cut_to_its_room() {
        let mut setter = Typesetter::new();
        for text in ["Midnight Horizon", "曲/böse ’x’ 🎵", "أغنية\nطويلة جدا", "a\0\u{202e}\u{301}"]
        {
            let width = setter.set(&text.repeat(200), false, 6.0);
            assert!((4.5..=6.0).contains(&width), "{text}: {width}");
        }
    }

    #[test]
    fn lines_break_between_words_or_else_anywhere() {
        let mut setter = Typesetter::new();
        assert_eq!(setter.first_line("one two three", false, 4.5), "one two");
        assert_eq!(setter.first_line("0000000000", false, 2.0), "000");
        assert_eq!(setter.first_line("曲曲", false, 0.0), "曲");
    }
}
