//! Plays a chart: flawlessly at full skill, and with a person's scatter and slips below it.

use super::{Action, Chart, Lane, Note};
use crate::rng::Rng;
use crate::run::{Rate, Skill};
use crate::{Millis, Seed};

/// How long a tap stays down, unless the next note of its lane comes sooner.
const TAP: Millis = Millis(50);
/// With no skill, each of the three draws that sum to a timing error reaches this far.
const WIDEST_DRAW_MS: i32 = 85;
/// With no skill, this many notes in a thousand are not played.
const MOST_SLIPS: u32 = 250;

pub(crate) fn autoplay(
    chart: &Chart,
    rate: Rate,
    skill: Skill,
    seed: Seed,
) -> Vec<(Millis, Action)> {
    let mut rng = Rng::new(seed, "rhythm autoplay");
    let lack = skill.lack_per_mille();
    let real_reach = Millis((WIDEST_DRAW_MS.unsigned_abs() * lack).div_ceil(1000) as i32);
    let (Millis(reach), tap) = (rate.to_run_time(real_reach), rate.to_run_time(TAP));
    let mut free_at = [Millis::MIN; Lane::COUNT];
    let mut moves = Vec::with_capacity(2 * chart.notes().len());
    for (note, gap) in chart.notes().iter().zip(gaps_to_next(chart)) {
        if rng.chance(MOST_SLIPS * lack * lack / 1_000_000) {
            continue;
        }
        // A sum of uniform draws is bell-shaped, as people's errors are.
        let mut error = || Millis((0..3).map(|_| rng.between(-reach..=reach)).sum());
        let down = (note.time + error()).max(free_at[note.lane.index()]);
        let up = (note.end() + error()).max(down + tap.min(gap - Millis(1)));
        free_at[note.lane.index()] = up + Millis(1);
        moves.extend([(down, Action::Down(note.lane)), (up, Action::Up(note.lane))]);
    }
    moves.sort_by_key(|&(at, _)| at);
    moves
}

/// For each note, the time until the next one of its lane starts.
fn gaps_to_next(chart: &Chart) -> impl Iterator<Item = Millis> {
    let mut next_at = [Millis::MAX; Lane::COUNT];
    let gap =
        |note: &Note| std::mem::replace(&mut next_at[note.lane.index()], note.time) - note.time;
    chart.notes().iter().rev().map(gap).collect::<Vec<_>>().into_iter().rev()
}
