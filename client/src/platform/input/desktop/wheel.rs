//! Adding up a touchpad's many small movements into the notches of a wheel.

/// The part of a notch that has been turned, and not yet reported.
#[derive(Default)]
pub(super) struct Wheel(f32);

impl Wheel {
    /// Takes a turn in notches, and gives how many whole ones that completes, with its sign.
    pub(super) fn turn(&mut self, notches: f32) -> i32 {
        // Turning back answers at once, without first undoing what was left over.
        if notches * self.0 < 0.0 {
            self.0 = 0.0;
        }
        self.0 += notches;
        let whole = self.0.trunc();
        self.0 -= whole;
        whole as i32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_swipe_of_many_small_steps_moves_as_far_as_their_sum() {
        let mut wheel = Wheel::default();
        let rows: i32 = (0..100).map(|_| wheel.turn(3.0 / 120.0)).sum();
        assert_eq!(rows, 2);
    }

    #[test]
    fn every_whole_notch_counts_even_after_a_little_the_other_way() {
        let mut wheel = Wheel::default();
        let turns = [1.0, 0.0, 3.0, 0.75, -1.0, -0.5, -0.5];
        assert_eq!(turns.map(|notches| wheel.turn(notches)), [1, 0, 3, 0, -1, 0, -1]);
    }
}
