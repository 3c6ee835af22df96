//! Where things on the floor appear on the screen.

use macroquad::math::{Vec2, vec2};

/// A pinhole view of a flat floor.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Projection {
    /// Where parallel lines meet, on the horizon.
    pub(crate) vanishing: Vec2,
    /// The screen's y of the near line, where sizes are true.
    pub(crate) near_y: f32,
}

impl Projection {
    /// The floor point `across` from the centre line, where sizes are multiplied by `scale`.
    /// This is `x = x_center + X·f/Z` and `y = y_horizon + Y·f/Z`, with `scale` for `f/Z`.
    pub(crate) fn point(&self, across: f32, scale: f32) -> Vec2 {
        self.vanishing + vec2(across, self.near_y - self.vanishing.y) * scale
    }

    /// The scale of the floor at the screen's `y`.
    pub(crate) fn scale_at(&self, y: f32) -> f32 {
        (y - self.vanishing.y) / (self.near_y - self.vanishing.y)
    }

    /// The scale at `depth`: 1 at depth 0, the near line, and 0 at depth 1, the vanishing point.
    /// This is `1 / (1 + depth·strength)`, rescaled so that both ends are exact.
    pub(crate) fn scale_for(depth: f32, strength: f32) -> f32 {
        (1.0 - depth) / (1.0 + depth * strength).max(f32::EPSILON)
    }

    /// The scale at cross line `index` of `count`. A fractional index is a line on its way.
    pub(crate) fn cross_line(index: f32, count: u16) -> f32 {
        (index / f32::from(count)).powi(3)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VIEW: Projection = Projection { vanishing: vec2(640.0, 200.0), near_y: 600.0 };

    #[test]
    fn a_path_runs_exactly_from_the_vanishing_point_to_the_near_line() {
        for strength in [0.0, 1.5, 8.0] {
            assert_eq!(VIEW.point(-300.0, Projection::scale_for(1.0, strength)), VIEW.vanishing);
            assert_eq!(
                VIEW.point(-300.0, Projection::scale_for(0.0, strength)),
                vec2(340.0, 600.0)
            );
        }
    }

    #[test]
    fn the_scale_is_the_pinhole_scale_stretched_to_both_ends() {
        let pinhole = |depth: f32| 1.0 / (1.0 + depth * 3.0);
        let stretched = (pinhole(0.4) - pinhole(1.0)) / (1.0 - pinhole(1.0));
        assert!((Projection::scale_for(0.4, 3.0) - stretched).abs() < 1e-6);
    }

    #[test]
    fn cross_lines_are_spaced_by_the_cube() {
        let ys =
            [0.0, 1.0, 2.0, 4.0].map(|index| VIEW.point(0.0, Projection::cross_line(index, 4)).y);
        assert_eq!(ys, [200.0, 206.25, 250.0, 600.0]);
    }
}
