//! The lines of an endless floor, as much of them as is on the screen.

use macroquad::math::{Vec2, vec2};

use super::{Projection, Scroll};

/// Lane lines start at this scale. Any nearer the horizon they would merge and shimmer.
const FARTHEST: f32 = 0.02;

/// The lines of the endless floor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Floor {
    /// Its near line is the bottom of the screen.
    pub(crate) view: Projection,
    pub(crate) scroll: Scroll,
    /// From the vanishing point to each side of the screen.
    pub(crate) half_width: f32,
    /// A cell's width on the near line.
    pub(crate) cell: f32,
    /// How many cross lines there are, and how many lane lines to each side.
    pub(crate) rows: u16,
    pub(crate) columns: u16,
}

impl Floor {
    /// Each line across the floor, from the horizon down, with the scale there.
    pub(crate) fn cross_lines(self) -> impl Iterator<Item = ([Vec2; 2], f32)> {
        (0..self.rows).map(move |row| {
            let scale = Projection::cross_line(f32::from(row) + self.scroll.offset().y, self.rows);
            let middle = self.view.point(0.0, scale);
            ([-1.0, 1.0].map(|side| middle + vec2(side * self.half_width, 0.0)), scale)
        })
    }

    /// Each line along the floor, from the horizon to where it leaves the screen, with a strength
    /// that falls from 1 in the middle to 0 at the outermost, so that none appears abruptly.
    pub(crate) fn lane_lines(self) -> impl Iterator<Item = ([Vec2; 2], f32)> {
        let columns = i32::from(self.columns);
        (-columns..columns).map(move |column| {
            let cells = column as f32 + self.scroll.offset().x;
            let leaves = (self.half_width / (cells * self.cell).abs()).min(1.0);
            let ends = [FARTHEST.min(leaves), leaves]
                .map(|scale| self.view.point(cells * self.cell, scale));
            (ends, 1.0 - cells.abs() / columns as f32)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn floor(cells: Vec2) -> Floor {
        let (view, mut scroll) =
            (Projection { vanishing: vec2(640.0, 200.0), near_y: 600.0 }, Scroll::default());
        scroll.travel(cells);
        Floor { view, scroll, half_width: 640.0, cell: 160.0, rows: 4, columns: 8 }
    }

    #[test]
    fn cross_lines_come_nearer_along_the_cube() {
        let ys: Vec<f32> = floor(vec2(0.0, 7.5)).cross_lines().map(|(ends, _)| ends[0].y).collect();
        assert_eq!(ys, [0.5_f32, 1.5, 2.5, 3.5].map(|row| 200.0 + 400.0 * (row / 4.0).powi(3)));
    }

    #[test]
    fn lane_lines_end_a_cell_apart_on_the_bottom_edge_or_else_at_a_side() {
        let ends: Vec<Vec2> =
            floor(vec2(-2.75, 0.0)).lane_lines().map(|(ends, _)| ends[1]).collect();
        let (bottom, sides): (Vec<Vec2>, Vec<Vec2>) = ends.iter().partition(|end| end.y == 600.0);
        assert!(bottom.iter().map(|end| end.x).eq((0..8).map(|cell| 40.0 + 160.0 * cell as f32)));
        assert!(
            sides.len() == 8
                && sides.iter().all(|end| ((end.x - 640.0).abs() - 640.0).abs() < 0.01)
        );
    }
}
