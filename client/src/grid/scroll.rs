//! The floor's travel, kept within one cell so that it never loses precision.

use macroquad::math::Vec2;

/// How far into a cell the floor has moved, sideways (`x`) and forward (`y`), each from 0 to 1.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Scroll(Vec2);

impl Scroll {
    pub(crate) fn travel(&mut self, cells: Vec2) {
        self.0 = (self.0 + cells).rem_euclid(Vec2::ONE);
    }

    pub(crate) fn offset(self) -> Vec2 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use macroquad::math::vec2;

    use super::*;

    #[test]
    fn a_small_step_still_shows_after_a_day_of_travel() {
        let mut scroll = Scroll::default();
        for _ in 0..24 * 60 * 60 * 60 {
            scroll.travel(vec2(-1.0 / 64.0, 3.0 / 64.0));
        }
        scroll.travel(vec2(-0.25, 0.0001));
        assert_eq!(scroll.offset(), vec2(0.75, 0.0001));
    }
}
