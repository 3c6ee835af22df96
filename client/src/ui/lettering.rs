//! The game's display face: slanted neon capitals, drawn as lines so that they scale and glow.

use macroquad::math::{Vec2, vec2};

use super::theme::{Tint, WHITE};
use super::{Canvas, Style};

/// Capitals stand on a grid this many units tall.
const HEIGHT: f32 = 6.0;
const TRACKING: f32 = 2.1;
const SLANT: f32 = 0.18;
const WEIGHT: f32 = 0.86;
const MOST_POINTS: usize = 18;

/// A character's width, and its strokes: runs of `xy` digit pairs, with `y` going down.
fn glyph(character: char) -> (f32, &'static str) {
    match character.to_ascii_uppercase() {
        'A' => (4.0, "060110304146 0444"),
        'B' => (4.0, "06003041423344453606 0333"),
        'C' => (4.0, "4130100105163645"),
        'D' => (4.0, "00304145360600"),
        'E' => (4.0, "40000646 0333"),
        'F' => (4.0, "400006 0333"),
        'G' => (4.0, "41301001051636454323"),
        'H' => (4.0, "0006 4046 0343"),
        'I' => (0.0, "0006"),
        'J' => (4.0, "4045361605"),
        'K' => (4.0, "0006 401346 0313"),
        'L' => (3.6, "000646"),
        'M' => (6.0, "0600336066"),
        'N' => (4.0, "06004640"),
        'O' | '0' => (4.0, "103041453616050110"),
        'P' => (4.0, "06003041423303"),
        'Q' => (4.0, "103041453616050110 2446"),
        'R' => (4.0, "06003041423303 2346"),
        'S' => (4.0, "413010010213334445361605"),
        'T' => (4.0, "0040 2026"),
        'U' => (4.0, "000516364540"),
        'V' => (4.0, "002640"),
        'W' => (6.0, "0006336660"),
        'X' => (4.0, "0046 4006"),
        'Y' => (4.0, "002340 2326"),
        'Z' => (4.0, "00400646"),
        '1' => (4.0, "112026 1636"),
        '2' => (4.0, "01103041423313040646"),
        '3' => (4.0, "0110304142334445361605 2333"),
        '4' => (4.0, "000444 3136"),
        '5' => (4.0, "400002324345361605"),
        '6' => (4.0, "30100105163645443303"),
        '7' => (4.0, "00404116"),
        '8' => (4.0, "103041423313020110 1304051636454433"),
        '9' => (4.0, "16364541301001021343"),
        ',' => (0.4, "0607"),
        '.' => (0.0, "06"),
        ':' => (0.0, "02 05"),
        '!' => (0.0, "0004 06"),
        '?' => (4.0, "0110304142332324 26"),
        '\'' => (0.0, "0001"),
        '-' => (3.0, "0333"),
        '+' => (4.0, "0343 2125"),
        '%' => (4.0, "4006 0001 4546"),
        '#' => (4.0, "1115 3135 0242 0444"),
        '/' => (3.0, "3006"),
        _ => (2.0, ""),
    }
}

impl Canvas {
    /// Draws capitals and digits whose height is the style's size, and gives their width.
    pub(crate) fn lettering(&mut self, text: &str, at: Vec2, style: Style) -> f32 {
        let unit = style.size / HEIGHT;
        let width = (text.chars().map(|c| glyph(c).0 + TRACKING).sum::<f32>() - TRACKING) * unit;
        let start = at - vec2(width * style.anchor, 0.0);
        let (color, weight) = (style.color, unit * WEIGHT);
        let core = color.mix(WHITE.fade(color.a), 0.55);
        // All the glow goes down first, so that none lies over a neighbouring stroke.
        let mut pen = start;
        for (width, strokes) in text.chars().map(glyph) {
            let radii = vec2(width / 2.0 + 4.5, HEIGHT * 1.25) * unit;
            let light = color.light(if width < 1.0 || strokes.is_empty() { 0.0 } else { 0.26 });
            self.halo(pen + vec2(width * unit / 2.0, 0.0), radii, light);
            pen.x += (width + TRACKING) * unit;
        }
        trace(text, start, unit, |path| self.stroke(path, weight * 1.2 + 1.0, color.fade(0.55)));
        trace(text, start, unit, |path| self.stroke(path, weight * 0.8, core));
        width
    }
}

fn trace(text: &str, mut pen: Vec2, unit: f32, mut draw: impl FnMut(&[Vec2])) {
    for (width, strokes) in text.chars().map(glyph) {
        for stroke in strokes.split_whitespace() {
            let mut path = [Vec2::ZERO; MOST_POINTS];
            let pairs = stroke.as_bytes().as_chunks::<2>().0;
            for (point, pair) in path.iter_mut().zip(pairs) {
                let [x, y] = pair.map(|digit| f32::from(digit - b'0'));
                let rise = HEIGHT / 2.0 - y;
                *point = pen + vec2(x + rise * SLANT, -rise) * unit;
            }
            // A single point is a dot.
            if pairs.len() == 1 {
                path[1] = path[0] + vec2(SLANT, -1.0) * unit * 0.1;
            }
            draw(&path[..pairs.len().max(2)]);
        }
        pen.x += (width + TRACKING) * unit;
    }
}
