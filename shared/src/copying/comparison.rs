//! Comparing two runs of one course.

use std::collections::BTreeMap;

use super::{LEAST_SUCCESSES, NUDGE};
use crate::run::Success;
use crate::{Millis, Timestamp};

/// Honest runs agree by chance less often than e to the minus this: once in 10^12 pairs.
const LEAST_EVIDENCE: f64 = 27.6;
/// The share of timings that must agree, counted from the share that would by chance. People err
/// alike on the same notes, so beating chance is not enough.
const LEAST_EXCESS: f64 = 0.75;

/// The times of two runs' moves for one note or edge, on which their timings agree.
pub type Match = [Millis; 2];

/// A success that a room saw as it was raced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sighting {
    /// The move's own time in its run.
    pub at: Millis,
    /// The race's time when the move reached the room.
    pub seen_at: Millis,
}

/// The moves that two runs share, if they share too many for two people to have made them.
/// Shifting all of a run's timings alike hides nothing.
pub fn matches(one: &[Success], other: &[Success]) -> Option<Vec<Match>> {
    let by_target = |run: &[Success]| -> BTreeMap<u32, Success> {
        run.iter().map(|&success| (success.target, success)).collect()
    };
    let (one, other) = (by_target(one), by_target(other));
    let common: Vec<[Success; 2]> =
        one.iter().filter_map(|(target, &own)| Some([own, *other.get(target)?])).collect();
    let independent = Success::independent(common.iter().map(|&[own, _]| own));
    if independent < LEAST_SUCCESSES {
        return None;
    }
    let mut differences: Vec<_> = common.iter().map(|[a, b]| b.timing - a.timing).collect();
    let shift = *differences.select_nth_unstable(common.len() / 2).1;
    let agreeing = common.iter().filter(|[a, b]| (b.timing - a.timing - shift).abs() <= NUDGE);
    let agreeing: Vec<Match> = agreeing.map(|[a, b]| [a.at, b.at]).collect();

    let (share, chance) = (agreeing.len() as f64 / common.len() as f64, chance(&common, shift));
    let is_alike = share >= chance + LEAST_EXCESS * (1.0 - chance);
    let evidence = independent as f64 * divergence(share, chance);
    (is_alike && evidence >= LEAST_EVIDENCE).then_some(agreeing)
}

/// How often any timing of one run agrees with any of the other. Steady players often do.
fn chance(common: &[[Success; 2]], shift: Millis) -> f64 {
    let mut others: Vec<_> = common.iter().map(|[_, other]| other.timing - shift).collect();
    others.sort_unstable();
    let agreeing = common.iter().map(|[one, _]| {
        others.partition_point(|&other| other <= one.timing + NUDGE)
            - others.partition_point(|&other| other < one.timing - NUDGE)
    });
    agreeing.sum::<usize>() as f64 / (common.len() as f64 * common.len() as f64)
}

/// Kullback-Leibler divergence. By Chernoff's bound, n timings reach `share` by chance at most
/// e^(-n × this) of the time.
fn divergence(share: f64, chance: f64) -> f64 {
    let term = |p: f64, q: f64| if p > 0.0 { p * libm::log(p / q) } else { 0.0 };
    term(share, chance) + term(1.0 - share, 1.0 - chance)
}

/// Which of two runs are copies: those most of whose successes the server had already seen the
/// other make. `seen` gives, for run 0 or 1 and a move's time, when the server first saw that move.
/// A tie goes to run 0.
pub fn is_copied(
    shared: &[Match],
    successes: [usize; 2],
    seen: impl Fn(usize, Millis) -> Timestamp,
) -> [bool; 2] {
    let first_in_0 = shared.iter().filter(|&&[a, b]| seen(0, a) <= seen(1, b)).count();
    [2 * (shared.len() - first_in_0) > successes[0], 2 * first_in_0 > successes[1]]
}
