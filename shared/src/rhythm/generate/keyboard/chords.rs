//! Makes jumps (two notes) of the accents, and hands (three) of the greatest.

use super::{Row, by_merit};
use crate::rhythm::generate::grid::Step;
use crate::{Difficulty, Millis};

/// Rows a second in hundredths, and the percentage of chords that people's charts have at that pace.
/// A slow chart is for a beginner, and a very fast one is a stream with no time for more.
const USUAL_SHARES: [(i64, i64); 7] =
    [(0, 3), (250, 4), (400, 9), (500, 14), (570, 30), (680, 42), (1200, 34)];
/// The highest percentage, by difficulty.
const MOST_SHARES: [i64; 5] = [5, 7, 11, 16, 50];
/// A song with few clear accents has this percentage of the usual share, and one with many this.
const FEWEST_AND_MOST: (usize, usize) = (85, 115);
const CLEAR_ACCENT: i32 = 900;
/// The percentage of rows beyond which a third of further chords are hands.
const HANDS_FROM: usize = 22;
/// Two chords are at least this far apart, by difficulty. A jumpstream has a single note between.
const CHORD_GAPS: [Millis; 5] = [Millis(800), Millis(500), Millis(300), Millis(220), Millis(135)];
/// A longer gap between rows is a pause, and counts as only this long towards the pace.
const LONGEST_GAP: Millis = Millis(1000);

pub(super) fn add(rows: &mut [Row], difficulty: Difficulty) {
    let ranked = by_merit(rows, |index| accent(rows, index));
    let usual = rows.len() * usual_share(rows).min(MOST_SHARES[difficulty.index()]) as usize;
    let clear = ranked.partition_point(|&(_, accent)| accent >= CLEAR_ACCENT);
    let count = clear.clamp(usual * FEWEST_AND_MOST.0 / 10_000, usual * FEWEST_AND_MOST.1 / 10_000);
    let hands = count.saturating_sub(rows.len() * HANDS_FROM / 100) / 3;
    let mut made = 0;
    for (index, _) in ranked {
        let near = &rows[index.saturating_sub(1)..(index + 2).min(rows.len())];
        let is_too_close = |other: &Row| {
            other.size > 1
                && (other.time() - rows[index].time()).abs() < CHORD_GAPS[difficulty.index()]
        };
        if made < count && !near.iter().any(is_too_close) {
            let is_hand = made < hands && rows[index].sound.step <= Step::Beat;
            rows[index].size = if is_hand { 3 } else { 2 };
            made += 1;
        }
    }
}

fn usual_share(rows: &[Row]) -> i64 {
    let gaps = rows.windows(2).map(|pair| (pair[1].time() - pair[0].time()).min(LONGEST_GAP));
    let pace = 100_000 * rows.len() as i64 / gaps.map(|gap| i64::from(gap.0)).sum::<i64>().max(1);
    let between = USUAL_SHARES.windows(2).find(|pair| pace < pair[1].0).map(|pair| {
        let [(slow, low), (fast, high)] = [pair[0], pair[1]];
        low + (high - low) * (pace - slow) / (fast - slow)
    });
    between.unwrap_or(USUAL_SHARES[USUAL_SHARES.len() - 1].1)
}

/// An accent is strong, on a strong beat, and has a cymbal or the drums and the tune together.
fn accent(rows: &[Row], index: usize) -> Option<i32> {
    let sound = &rows[index].sound;
    let place = match sound.step {
        Step::Downbeat if sound.bar % 4 == 0 => 450,
        Step::Downbeat => 330,
        Step::MidBar => 260,
        Step::Beat => 240,
        Step::Half => 80,
        Step::Third | Step::Quarter => 0,
        Step::Fine | Step::Loose => return None,
    };
    let breadth = sound.onset.bands.iter().map(|&band| i32::from(band)).sum::<i32>() / 4;
    let parts = sound.onset.parts;
    let together = i32::from(parts.drums) + i32::from(parts.drums.min(parts.lead));
    let loudness = (breadth + sound.echo) / 2 + 3 * i32::from(parts.crash);
    Some(place + loudness + together + sound.intensity / 4)
}
