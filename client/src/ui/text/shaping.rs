//! Shapes words with HarfRust, each in the first font that has all its letters.

use harfrust::{Buffer, Direction, Font, ShapeOptions, ShaperFont};
use macroquad::math::vec2;
use ttf_parser::{Face, GlyphId};

use super::fonts::{BUILT_IN, Word, is_mark};
use super::shape::Shape;
use crate::platform::fonts;

/// Each word comes with whether it is bold. This reads the disk, so it is for a task.
pub(super) fn shape_all(words: &[(Word, bool)]) -> Vec<Option<Shape>> {
    let built_in = |(word, bold): &(Word, bool)| {
        let bytes = BUILT_IN[usize::from(*bold)];
        let face = Face::parse(bytes, 0).ok().filter(|face| has_letters(face, word))?;
        shape(word, &face, &Font::new(bytes, 0)?)
    };
    let mut shapes: Vec<_> = words.iter().map(built_in).collect();
    if shapes.iter().any(Option::is_none) {
        fonts::search(|bytes, index| {
            let Ok(face) = Face::parse(bytes, index) else { return false };
            // The shaper needs its own copy, so only a font that is of use is given to it.
            let font = std::cell::LazyCell::new(|| Font::new(bytes.to_vec(), index));
            for ((word, _), found) in words.iter().zip(&mut shapes) {
                if found.is_none() && has_letters(&face, word) {
                    *found = font.as_ref().and_then(|font| shape(word, &face, font));
                }
            }
            shapes.iter().all(Option::is_some)
        });
    }
    shapes
}

fn has_letters(face: &Face, word: &Word) -> bool {
    word.text.chars().all(|character| is_mark(character) || face.glyph_index(character).is_some())
}

fn shape(word: &Word, face: &Face, font: &Font) -> Option<Shape> {
    let mut buffer = Buffer::new();
    buffer.push_str(&word.text);
    buffer.set_direction(if word.is_right_to_left {
        Direction::RightToLeft
    } else {
        Direction::LeftToRight
    });
    buffer.guess_segment_properties();
    harfrust::shape(&ShaperFont::new(font), &mut buffer, ShapeOptions::new()).ok()?;
    let (mut whole, em) = (Shape::default(), f32::from(face.units_per_em()));
    let glyphs = buffer.glyph_infos().iter().map(|info| GlyphId(info.glyph_id as u16));
    // Glyph 0 is the box for a mark that the font lacks, which is better left out.
    for (glyph, place) in
        glyphs.clone().zip(buffer.glyph_positions()).filter(|(glyph, _)| glyph.0 != 0)
    {
        let offset = vec2(place.x_offset as f32, -place.y_offset as f32) / em;
        whole.add_outline(face, glyph, offset, place.x_advance as f32 / em);
    }
    match whole.has_outline() {
        true => Some(whole),
        false => glyphs.into_iter().find_map(|glyph| Shape::from_bitmap(face, glyph)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn widths<const N: usize>(words: [&str; N], is_right_to_left: bool) -> [Option<f32>; N] {
        let shapes = shape_all(&words.map(|word| (Word::new(word, is_right_to_left), false)));
        std::array::from_fn(|index| shapes[index].as_ref().map(|shape| shape.advance))
    }

    #[test]
    fn an_accent_sits_on_its_letter_and_a_character_that_no_font_has_gives_nothing() {
        let [accented, bare, missing] = widths(["x\u{301}", "x", "\u{10fffe}"], false);
        assert_eq!((accented, bare.is_some(), missing), (bare, true, None));
    }

    #[test]
    #[ignore = "needs installed fonts for Chinese, Arabic and emoji"]
    fn installed_fonts_join_arabic_letters_and_the_parts_of_an_emoji() {
        let [word, letter] = widths(["ببب", "ب"], true).map(Option::unwrap);
        assert!(word < 2.0 * letter, "{word} and {letter}");
        let [joined, single, _] = widths(["👩\u{200d}🚀", "🎵", "曲"], false).map(Option::unwrap);
        assert!(joined < 1.5 * single, "{joined} and {single}");
    }
}
