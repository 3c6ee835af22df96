//! Sets a line of text: which glyphs, in what order, how wide, and where a long one breaks.

use std::collections::HashMap;
use std::fmt::{Display, Write};

use unicode_bidi::ParagraphBidiInfo;
use unicode_linebreak::{BreakOpportunity, linebreaks};

use super::fonts::{Fonts, Glyph, Word, is_mark};

/// In characters: more than fit across any page. The rest of a longer line is not looked at.
const LONGEST_LINE: usize = 400;
/// In characters. A longer word, as in a script without spaces, is shaped in parts.
const LONGEST_WORD: usize = 16;
/// Lines whose pieces are remembered: several screens of them.
const MOST_REMEMBERED: usize = 4096;

/// A part of a line that is drawn as one glyph.
enum Piece {
    /// A character of the built-in typeface that stands alone.
    Plain(char),
    Shaped(Word),
}

/// Turns text into glyphs. A line of plain characters allocates nothing.
pub(super) struct Typesetter {
    pub(super) fonts: Fonts,
    /// The line that was set last: its text, and from the left each glyph and its width in ems.
    pub(super) text: String,
    pub(super) glyphs: Vec<(Option<Glyph>, f32)>,
    pub(super) is_cut: bool,
    /// The pieces of other lines from the left, and whether those lines start at the right.
    remembered: HashMap<String, (Vec<Piece>, bool)>,
}

impl Typesetter {
    pub(super) fn new() -> Self {
        Self {
            fonts: Fonts::new(),
            text: String::with_capacity(4 * LONGEST_LINE),
            glyphs: Vec::with_capacity(LONGEST_LINE + 1),
            is_cut: false,
            remembered: HashMap::new(),
        }
    }

    /// Sets `text`, ending in an ellipsis if it is wider than `room`. Widths are in ems.
    pub(super) fn set(&mut self, text: &dyn Display, bold: bool, room: f32) -> f32 {
        self.text.clear();
        write!(self.text, "{text}").ok();
        if let Some((end, _)) = self.text.char_indices().nth(LONGEST_LINE) {
            self.text.truncate(end);
        }
        let from_right = self.find_glyphs(bold);
        let mut width: f32 = self.glyphs.iter().map(|(_, advance)| advance).sum();
        // Text that was measured to fit must not be cut for a rounding error.
        self.is_cut = width > room + 0.01;
        if self.is_cut {
            let ellipsis = self.fonts.plain('…', bold);
            width += ellipsis.1;
            while width > room && !self.glyphs.is_empty() {
                width -= self.glyphs.remove(if from_right { 0 } else { self.glyphs.len() - 1 }).1;
            }
            self.glyphs.insert(if from_right { 0 } else { self.glyphs.len() }, ellipsis);
        }
        width
    }

    /// Says whether the line starts at the right.
    fn find_glyphs(&mut self, bold: bool) -> bool {
        let Self { fonts, text, glyphs, remembered, .. } = self;
        glyphs.clear();
        if text.chars().all(|character| fonts.is_plain(character)) {
            glyphs.extend(text.chars().map(|character| fonts.plain(character, bold)));
            return false;
        }
        if !remembered.contains_key(text) {
            if remembered.len() == MOST_REMEMBERED {
                remembered.clear();
            }
            remembered.insert(text.clone(), pieces(text, fonts));
        }
        let (pieces, from_right) = &remembered[text];
        glyphs.extend(pieces.iter().map(|piece| match piece {
            Piece::Plain(character) => fonts.plain(*character, bold),
            Piece::Shaped(word) => fonts.shaped(word, bold),
        }));
        *from_right
    }

    /// Where the first line of `text` ends if it may be `room` wide, unless there is no text.
    pub(super) fn line_end(&mut self, text: &str, bold: bool, room: f32) -> Option<usize> {
        let (mut start, mut width) = (0, 0.0);
        for (end, kind) in linebreaks(text) {
            let word = &text[start..end];
            // The spaces after a word may hang over the edge.
            if width + self.set(&word.trim_end(), bold, f32::INFINITY) > room + 0.01 {
                return Some(if start > 0 { start } else { self.split(word, bold, room) });
            }
            if kind == BreakOpportunity::Mandatory {
                return Some(end);
            }
            (start, width) = (end, width + self.set(&word, bold, f32::INFINITY));
        }
        None
    }

    /// Where to break a word that is wider than `room`: after at least one character.
    fn split(&mut self, word: &str, bold: bool, room: f32) -> usize {
        let places = word.char_indices().skip(1).filter(|&(_, next)| !is_mark(next));
        let mut places = places.map(|(place, _)| place);
        let first = places.next().unwrap_or(word.len());
        let fitting =
            places.take_while(|&end| self.set(&&word[..end], bold, f32::INFINITY) <= room);
        fitting.last().unwrap_or(first)
    }
}

/// Splits a line into pieces, and puts them in order from the left.
fn pieces(text: &str, fonts: &Fonts) -> (Vec<Piece>, bool) {
    let paragraph = ParagraphBidiInfo::new(text, None);
    let (levels, runs) = paragraph.visual_runs(0..text.len());
    let mut pieces = Vec::new();
    for run in runs {
        let (is_right_to_left, first) = (levels[run.start].is_rtl(), pieces.len());
        let mut rest = &text[run];
        while !rest.is_empty() {
            let piece;
            (piece, rest) = rest.split_at(piece_end(rest, fonts));
            pieces.push(match piece.parse() {
                Ok(character) if fonts.is_plain(character) => {
                    Piece::Plain(if is_right_to_left { mirrored(character) } else { character })
                }
                _ => Piece::Shaped(Word::new(piece, is_right_to_left)),
            });
        }
        if is_right_to_left {
            pieces[first..].reverse();
        }
    }
    (pieces, paragraph.paragraph_level.is_rtl())
}

/// The first piece is a plain character with any marks on it, or a word of other characters.
fn piece_end(text: &str, fonts: &Fonts) -> usize {
    let word_end = linebreaks(text).next().map_or(text.len(), |(end, _)| end);
    let starts_plain = text.starts_with(|first| fonts.is_plain(first));
    let starts_next = |&(count, (_, next)): &(usize, (usize, char))| {
        !is_mark(next) && (starts_plain || fonts.is_plain(next) || count >= LONGEST_WORD)
    };
    let next = text[..word_end].char_indices().enumerate().skip(1).find(starts_next);
    next.map_or(word_end, |(_, (place, _))| place)
}

fn mirrored(character: char) -> char {
    const PAIRS: [char; 10] = ['(', ')', '[', ']', '{', '}', '<', '>', '«', '»'];
    PAIRS.iter().position(|&other| other == character).map_or(character, |index| PAIRS[index ^ 1])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::Style;
    use crate::ui::theme::WHITE;

    fn order(text: &str) -> String {
        let show = |piece| match piece {
            Piece::Plain(character) => String::from(character),
            Piece::Shaped(word) => format!("<{}>", word.text),
        };
        pieces(text, &Fonts::new()).0.into_iter().map(show).collect()
    }

    #[test]
    fn words_of_other_scripts_are_shaped_whole_and_ordered_from_the_left() {
        assert_eq!(order("بيت (12)"), "(12) <بيت>");
        assert_eq!(order("by שיר ערש"), "by <ערש> <שיר>");
        assert_eq!(order("e\u{301}t 夜の नमस्ते"), "<e\u{301}>t <夜><の> <नमस्ते>");
        assert_eq!(order("👩\u{200d}🚀🎵"), "<👩\u{200d}🚀><🎵>");
    }

    #[test]
    fn any_text_is_cut_to_its_room() {
        let mut setter = Typesetter::new();
        for text in ["Midnight Horizon", "曲/böse ’x’ 🎵", "أغنية\nطويلة جدا", "a\0\u{202e}\u{301}"]
        {
            let width = setter.set(&text.repeat(200), false, 9.0);
            assert!((4.5..=9.0).contains(&width), "{text}: {width}");
        }
    }

    #[test]
    fn lines_break_where_unicode_allows_or_else_anywhere() {
        let lines =
            |text, room| Vec::from_iter(super::super::lines(text, Style::new(1.0, WHITE), room));
        assert_eq!(lines("one two three\n\nfour", 4.5), ["one two", "three", "", "four"]);
        assert_eq!(lines("0000000", 2.0), ["000", "000", "0"]);
        assert_eq!(lines("曲曲曲。", 2.5), ["曲曲", "曲。"]);
        assert_eq!(lines("", 2.0), [""; 0]);
    }
}
