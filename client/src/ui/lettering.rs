//! The game's display face: slanted neon capitals, drawn as lines so that they scale and glow.

use std::fmt::{Display, Write};

use macroquad::math::{Vec2, vec2};

use super::theme::{Tint, WHITE};
use super::{Canvas, Style};

/// Capitals stand on a grid this many units tall.
const HEIGHT: f32 = 6.0;
const TRACKING: f32 = 2.1;
const SLANT: f32 = 0.18;
const WEIGHT: f32 = 1.12;
const MOST_POINTS: usize = 18;

/// A character's width, and its strokes: runs of `xy` digit pairs, with `y` going down.
fn glyph(character: char) -> Option<(f32, &'static str)> {
    Some(match character.to_ascii_uppercase() {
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
        'L' => (4.0, "000646"),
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
        '\'' | '’' => (0.0, "0001"),
        '-' | '−' | '–' => (3.0, "0333"),
        '+' => (4.0, "0343 2125"),
        '%' => (4.0, "4006 0001 4546"),
        '#' => (4.0, "1115 3135 0242 0444"),
        '/' => (3.0, "3006"),
        '(' => (1.0, "10010516"),
        ')' => (1.0, "00111506"),
        '·' => (0.0, "03"),
        '×' => (3.0, "0235 3205"),
        ' ' => (1.4, ""),
        _ => return None,
    })
}

/// The width of a line on the letters' grid, if the face has all its characters.
fn grid_width(line: &str) -> Option<f32> {
    let units: Option<f32> = line.chars().map(|c| Some(glyph(c)?.0 + TRACKING)).sum();
    units.map(|units| (units - TRACKING).max(0.0))
}

/// The bold text that stands in for a line with other characters.
fn substitute(style: Style) -> Style {
    Style { size: style.size * 1.3, ..style }.bold()
}

pub(super) fn lettering_width(line: &str, style: Style) -> f32 {
    let in_text = || super::text_width(line, substitute(style));
    grid_width(line).map_or_else(in_text, |units| units * style.size / HEIGHT)
}

impl Canvas {
    /// Draws capitals and digits whose height is the style's size, and gives their width. A line
    /// with other characters is set in bold text instead.
    pub(crate) fn lettering(&mut self, text: impl Display, at: Vec2, style: Style) -> f32 {
        let mut line = std::mem::take(&mut self.letters);
        line.clear();
        write!(line, "{text}").ok();
        let width = match grid_width(&line) {
            Some(units) => {
                let unit = (style.size / HEIGHT).min(style.max_width / units);
                self.draw_letters(&line, at - vec2(units * unit * style.anchor, 0.0), unit, style);
                #[cfg(test)]
                self.note_text(&line, at, vec2(units, HEIGHT) * unit, style, false);
                units * unit
            }
            None => self.text(&line, at, substitute(style)),
        };
        self.letters = line;
        width
    }

    fn draw_letters(&mut self, text: &str, start: Vec2, unit: f32, style: Style) {
        let (color, letters) = (self.colors.ink(style.color), text.chars().filter_map(glyph));
        // All the glow goes down first, so that none lies over a neighbouring stroke.
        let mut pen = start;
        for (width, strokes) in letters.clone() {
            if width >= 1.0 && !strokes.is_empty() {
                let radii = vec2(width / 2.0 + 5.0, HEIGHT * 1.2) * unit;
                self.halo(pen + vec2(width * unit / 2.0, 0.0), radii, color.light(0.24));
            }
            pen.x += (width + TRACKING) * unit;
        }
        // Strokes are laid upright, cut level at the top and the foot, and only then slanted.
        let (first, reach) = (self.mesh.vertices.len(), (HEIGHT + WEIGHT) / 2.0 * unit);
        let mut pen = start - vec2(0.0, HEIGHT / 2.0 * unit);
        for (width, strokes) in letters {
            let below = if strokes.ends_with('7') { 2.0 * unit } else { 0.0 };
            self.between(start.y - reach, start.y + reach + below, |canvas| {
                trace(strokes, pen, unit, |path| canvas.stroke(path, unit * WEIGHT, color));
            });
            pen.x += (width + TRACKING) * unit;
        }
        let (middle, reach) = (self.to_pixels(start).y, reach / self.pixel);
        let [top, foot] =
            [0.85, 0.0].map(|white| self.bytes(color.mix(WHITE.fade(color.a), white)));
        for vertex in &mut self.mesh.vertices[first..] {
            let rise = middle - vertex.at.y;
            vertex.at.x += rise * SLANT;
            let paleness = (0.5 + 0.5 * rise / reach).clamp(0.0, 1.0);
            let solid = f32::from(vertex.color[3]) / f32::from(foot[3].max(1));
            for channel in 0..3 {
                let paler =
                    f32::from(top[channel].saturating_sub(foot[channel])) * paleness * solid;
                vertex.color[channel] = vertex.color[channel].saturating_add(paler as u8);
            }
        }
    }
}

fn trace(strokes: &str, corner: Vec2, unit: f32, mut draw: impl FnMut(&[Vec2])) {
    for stroke in strokes.split_ascii_whitespace() {
        let mut path = [Vec2::ZERO; MOST_POINTS];
        let pairs = stroke.as_bytes().as_chunks::<2>().0;
        for (point, pair) in path.iter_mut().zip(pairs) {
            *point = corner + Vec2::from(pair.map(|digit| f32::from(digit - b'0'))) * unit;
        }
        // A single point is a dot.
        if pairs.len() == 1 {
            path[1] = path[0] - vec2(0.0, unit * 0.1);
        }
        draw(&path[..pairs.len().max(2)]);
    }
}
