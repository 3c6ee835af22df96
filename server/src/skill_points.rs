//! How runs become a figure of skill, in hundredths on the scale of charts' ratings.

/// The percentage of a chart's rating that a run shows at some accuracies, with straight lines
/// between them. A player's skill is the rating that they can play at 93%.
const CURVE: [(u32, u32); 5] = [(5000, 0), (8000, 70), (9300, 100), (9700, 106), (10_000, 112)];
/// The best run of each of so many songs counts.
pub(crate) const SONGS_COUNTED: usize = 20;
/// Each of those weighs this percentage of the one before.
const DECAY: u64 = 85;
/// None of them counts for less than this percentage of the best, even if it is still to be played.
/// So a first run gives a fair guess, and no run ever lowers the figure.
const FLOOR: u32 = 60;

/// A skill that makes a newcomer's race rating the usual 1500, and the points for each 1.00 more.
const USUAL_SKILL: i32 = 800;
const RATING_PER_SKILL: i32 = 30;
/// Skill is only a guess at how somebody races, so it moves that rating by no more than this.
const MOST_RATING_SHIFT: i32 = 500;

/// The skill that a run shows. `rating` is in tenths, and `accuracy` in hundredths of a percent.
pub(crate) fn of_run(rating: u16, accuracy: u16) -> u32 {
    let accuracy = u32::from(accuracy).clamp(CURVE[0].0, CURVE[CURVE.len() - 1].0);
    let after = CURVE.partition_point(|&(at, _)| at < accuracy).max(1);
    let ((from, low), (to, high)) = (CURVE[after - 1], CURVE[after]);
    let percent_times_width = low * (to - accuracy) + high * (accuracy - from);
    (u64::from(rating) * u64::from(percent_times_width) / u64::from(10 * (to - from))) as u32
}

/// A player's skill, from the best run of each of their songs, best first.
pub(crate) fn combine(best: &[u32]) -> u32 {
    let floor = best.first().map_or(0, |first| first * FLOOR / 100);
    let (mut weight, mut weights, mut sum) = (1_000_000, 0, 0);
    for place in 0..SONGS_COUNTED {
        sum += weight * u64::from(best.get(place).map_or(floor, |&run| run.max(floor)));
        weights += weight;
        weight = weight * DECAY / 100;
    }
    (sum / weights) as u32
}

/// How far above the usual a newcomer with this skill starts in races.
pub(crate) fn rating_shift(skill: u32) -> i32 {
    let shift = (skill.cast_signed() - USUAL_SKILL) * RATING_PER_SKILL / 100;
    shift.clamp(-MOST_RATING_SHIFT, MOST_RATING_SHIFT)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_shows_its_charts_rating_at_93_percent_and_more_with_each_step_of_accuracy() {
        assert_eq!(
            [0, 5000, 8000, 9300, 10_000].map(|it| of_run(200, it)),
            [0, 0, 1400, 2000, 2240]
        );
        assert!((0..10_000).all(|accuracy| of_run(137, accuracy) <= of_run(137, accuracy + 1)));
    }

    #[test]
    fn twenty_equal_runs_give_their_figure_and_no_further_run_lowers_one() {
        assert_eq!((combine(&[]), combine(&[1000]), combine(&[1000; 25])), (0, 662, 1000));
        let mut runs = Vec::new();
        for step in 1..200 {
            let before = combine(&runs);
            runs.push(step * 7919 % 3000);
            runs.sort_by_key(|&run| std::cmp::Reverse(run));
            assert!(combine(&runs) >= before, "{runs:?}");
        }
    }
}
