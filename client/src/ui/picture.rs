//! Paints a canvas's frame in memory, as the graphics card would, for screenshots and tests.

use macroquad::math::{Vec2, Vec3, Vec4};

use super::Canvas;
use super::images::{TEXTURE_ORIGIN, TEXTURE_SIZE};
use super::mesh::Vertex;
use super::text::ATLAS_SIDE;

/// A canvas, painted in memory.
pub(crate) struct Picture {
    pub(crate) width: usize,
    /// Red, green and blue from 0 to 1, row by row.
    pub(crate) pixels: Vec<Vec3>,
}

impl Picture {
    pub(crate) fn of(canvas: &Canvas) -> Self {
        let size = (canvas.view.window() * canvas.density).round().as_uvec2();
        let pixels =
            vec![canvas.colors.theme.night.to_vec().truncate(); (size.x * size.y) as usize];
        let mut picture = Self { width: size.x as usize, pixels };
        for triangle in canvas.mesh.indices.as_chunks::<3>().0 {
            let corners = triangle.map(|index| canvas.mesh.vertices[index as usize]);
            picture.paint(corners, canvas);
        }
        picture
    }

    pub(crate) fn height(&self) -> usize {
        self.pixels.len() / self.width
    }

    pub(crate) fn to_png(&self) -> Result<Vec<u8>, png::EncodingError> {
        let (mut file, mut bytes) = (Vec::new(), Vec::with_capacity(3 * self.pixels.len()));
        for pixel in &self.pixels {
            let pixel = *pixel * 255.0 + 0.5;
            bytes.extend_from_slice(&[pixel.x as u8, pixel.y as u8, pixel.z as u8]);
        }
        let mut encoder = png::Encoder::new(&mut file, self.width as u32, self.height() as u32);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(&bytes)?;
        writer.finish()?;
        Ok(file)
    }

    /// Covers the pixels whose centres are inside. Of two triangles that share an edge, one gets each.
    fn paint(&mut self, mut corners: [Vertex; 3], canvas: &Canvas) {
        corners.sort_by(|a, b| a.at.y.total_cmp(&b.at.y));
        let [top, middle, bottom] = corners.map(|corner| corner.at);
        let (first, second) = (middle - top, bottom - top);
        let area = first.perp_dot(second);
        if !area.is_normal() {
            return;
        }
        // A value at the top corner, and how it changes with x and with y.
        let plane = |[a, b, c]: [Vec4; 3]| {
            let (b, c) = ((b - a) / area, (c - a) / area);
            (a, b * second.y - c * first.y, c * first.x - b * second.x)
        };
        let color = plane(corners.map(|corner| Vec4::from(corner.color.map(f32::from)) / 255.0));
        let texel = plane(corners.map(|corner| corner.texel.extend(0.0).extend(0.0)));
        let (is_image, atlas) = (corners[0].is_of_image(), &canvas.atlas.coverage);
        let is_glyph = texel.1.x != 0.0;
        let cross = |from: Vec2, to: Vec2, y: f32| {
            from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y)
        };
        let pixel = |edge: f32, most: usize| ((edge - 0.5).ceil() as usize).min(most);
        for row in pixel(top.y, self.height())..pixel(bottom.y, self.height()) {
            let y = row as f32 + 0.5;
            let short = if y < middle.y { cross(top, middle, y) } else { cross(middle, bottom, y) };
            let long = cross(top, bottom, y);
            let (left, right) =
                (pixel(short.min(long), self.width), pixel(short.max(long), self.width));
            let start = |(at_top, across, down): (Vec4, Vec4, Vec4)| {
                at_top + across * (left as f32 + 0.5 - top.x) + down * (y - top.y)
            };
            let (mut paint, mut place) = (start(color), start(texel));
            for pixel in &mut self.pixels[row * self.width..][left..right] {
                let mut ink = paint;
                if is_image {
                    let at = (place.truncate().truncate() - TEXTURE_ORIGIN).as_uvec2();
                    let rgba = canvas
                        .images
                        .pixels
                        .as_chunks::<4>()
                        .0
                        .get((at.y * TEXTURE_SIZE.x + at.x) as usize);
                    ink *= rgba.map_or(Vec4::ZERO, |rgba| Vec4::from(rgba.map(f32::from)) / 255.0);
                    place += texel.1;
                } else if is_glyph {
                    let coverage = atlas.get(place.y as usize * ATLAS_SIDE + place.x as usize);
                    ink *= coverage.map_or(0.0, |&coverage| f32::from(coverage) / 255.0);
                    place += texel.1;
                }
                *pixel = (*pixel * (1.0 - ink.w) + ink.truncate()).min(Vec3::ONE);
                paint += color.1;
            }
        }
    }
}
