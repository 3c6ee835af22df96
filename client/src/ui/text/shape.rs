//! The picture of a character or a word: read from a font, and turned into pixels at any size.

use ab_glyph_rasterizer::{Rasterizer, point};
use macroquad::math::{Rect, Vec2, vec2};
use ttf_parser::{Face, GlyphId, OutlineBuilder, RasterImageFormat};

/// An emoji is taken from the font's set of bitmaps that is nearest to this many pixels an em.
const BITMAP_SIZE: u16 = 64;

/// Lengths are in ems from the pen's place on the baseline, with `y` going down.
#[derive(Default)]
pub(super) struct Shape {
    pub(super) advance: f32,
    pub(super) bounds: Rect,
    /// Each is a cubic curve's four points.
    curves: Vec<[Vec2; 4]>,
    /// Coverage that fills `bounds`, and its width, if the font has no outlines.
    bitmap: Option<(Vec<u8>, usize)>,
}

impl Shape {
    /// Room for any letter of the built-in typeface, so that reading one allocates nothing.
    pub(super) fn reusable() -> Self {
        Self { curves: Vec::with_capacity(512), ..Self::default() }
    }

    /// Becomes a glyph's outline.
    pub(super) fn read_outline(&mut self, face: &Face, glyph: GlyphId) {
        self.curves.clear();
        self.advance = 0.0;
        self.add_outline(face, glyph, Vec2::ZERO, advance(face, glyph));
    }

    /// Adds a glyph at `offset` from the end of those before it, and moves the end on by `advance`.
    pub(super) fn add_outline(&mut self, face: &Face, glyph: GlyphId, offset: Vec2, advance: f32) {
        let (em, first) = (vec2(1.0, -1.0) / f32::from(face.units_per_em()), self.curves.len());
        let mut pen = Pen { curves: &mut self.curves, em, start: Vec2::ZERO, at: Vec2::ZERO };
        face.outline_glyph(glyph, &mut pen);
        for point in self.curves[first..].as_flattened_mut() {
            *point += offset + vec2(self.advance, 0.0);
        }
        let points = self.curves.as_flattened().iter().copied();
        let low = points.clone().reduce(Vec2::min).unwrap_or_default();
        let size = points.reduce(Vec2::max).unwrap_or_default() - low;
        (self.advance, self.bounds) =
            (self.advance + advance, Rect::new(low.x, low.y, size.x, size.y));
    }

    pub(super) fn has_outline(&self) -> bool {
        !self.curves.is_empty()
    }

    /// A colour emoji, in shades of one ink so that it matches the text around it.
    pub(super) fn from_bitmap(face: &Face, glyph: GlyphId) -> Option<Self> {
        let image = face.glyph_raster_image(glyph, BITMAP_SIZE);
        let image = image.filter(|image| image.format == RasterImageFormat::PNG)?;
        let mut decoder = png::Decoder::new(image.data);
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        let mut reader = decoder.read_info().ok()?;
        let mut bytes = vec![0; reader.output_buffer_size()];
        let frame = reader.next_frame(&mut bytes).ok()?;
        let coverage = bytes.chunks_exact(frame.color_type.samples()).filter_map(|pixel| {
            let (&alpha, color) = pixel.split_last()?;
            Some((u32::from(alpha) * (255 + u32::from(*color.iter().max()?)) / 510) as u8)
        });
        let width = frame.width as f32 / frame.height as f32 * 1.1;
        Some(Self {
            advance: width,
            bounds: Rect::new(0.0, -0.9, width, 1.1),
            curves: Vec::new(),
            bitmap: Some((coverage.collect(), frame.width as usize)),
        })
    }

    /// From the picture that a browser has drawn.
    #[cfg(target_family = "wasm")]
    pub(super) fn from_picture((coverage, width): (Vec<u8>, usize)) -> Self {
        let advance = width as f32 / (coverage.len() / width) as f32 * 1.25;
        let bounds = Rect::new(0.0, -1.0, advance, 1.25);
        Self { advance, bounds, curves: Vec::new(), bitmap: Some((coverage, width)) }
    }

    /// Calls `plot` with the coverage of each pixel of `rasterizer`, with the pen at `origin`.
    pub(super) fn paint(
        &self,
        rasterizer: &mut Rasterizer,
        size: f32,
        origin: Vec2,
        mut plot: impl FnMut(u32, u32, f32),
    ) {
        for curve in &self.curves {
            let [a, b, c, d] = curve.map(|at| origin + at * size).map(|at| point(at.x, at.y));
            rasterizer.draw_cubic(a, b, c, d);
        }
        rasterizer.for_each_pixel_2d(|x, y, coverage| {
            let corner = (vec2(x as f32, y as f32) - origin) / size;
            plot(x, y, coverage.max(self.bitmap_coverage(corner, 1.0 / size)));
        });
    }

    /// The mean of a few samples of the square at `corner`.
    fn bitmap_coverage(&self, corner: Vec2, side: f32) -> f32 {
        let Some((coverage, width)) = &self.bitmap else { return 0.0 };
        let pixels = vec2(*width as f32, (coverage.len() / width) as f32);
        let samples = (0..16_u8).filter_map(|sample| {
            let at = corner + (vec2((sample % 4).into(), (sample / 4).into()) + 0.5) * side / 4.0;
            let pixel = (at - self.bounds.point()) / self.bounds.size() * pixels;
            let inside = pixel.cmpge(Vec2::ZERO).all() && pixel.cmplt(pixels).all();
            inside.then(|| f32::from(coverage[pixel.y as usize * width + pixel.x as usize]))
        });
        samples.sum::<f32>() / (16.0 * 255.0)
    }
}

pub(super) fn advance(face: &Face, glyph: GlyphId) -> f32 {
    f32::from(face.glyph_hor_advance(glyph).unwrap_or(0)) / f32::from(face.units_per_em())
}

struct Pen<'a> {
    curves: &'a mut Vec<[Vec2; 4]>,
    em: Vec2,
    start: Vec2,
    at: Vec2,
}

impl Pen<'_> {
    fn curve(&mut self, first: Vec2, second: Vec2, to: Vec2) {
        self.curves.push([self.at, first, second, to].map(|point| point * self.em));
        self.at = to;
    }
}

impl OutlineBuilder for Pen<'_> {
    fn move_to(&mut self, x: f32, y: f32) {
        (self.start, self.at) = (vec2(x, y), vec2(x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.curve(self.at, vec2(x, y), vec2(x, y));
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        let (control, to) = (vec2(x1, y1), vec2(x, y));
        self.curve(control.lerp(self.at, 1.0 / 3.0), control.lerp(to, 1.0 / 3.0), to);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.curve(vec2(x1, y1), vec2(x2, y2), vec2(x, y));
    }

    fn close(&mut self) {
        if self.at != self.start {
            self.line_to(self.start.x, self.start.y);
        }
    }
}
