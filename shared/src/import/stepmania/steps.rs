//! A StepMania chart's notes: bars parted by commas, each of equal rows with a character a lane.

use super::timing::{ROWS_PER_BEAT, Timing};
use crate::import::chart::Draft;

const ROWS_PER_BAR: f64 = 4.0 * ROWS_PER_BEAT;

/// A row's character for each lane. What follows one in brackets is a key sound or an attack.
fn lanes(row: &str) -> impl Iterator<Item = char> {
    let mut is_inside = false;
    row.chars().filter(move |&character| {
        let is_lane = !is_inside && !"[{<".contains(character) && !character.is_whitespace();
        is_inside = "[{<".contains(character) || is_inside && !"]}>".contains(character);
        is_lane
    })
}

fn rows(bar: &str) -> impl Iterator<Item = &str> {
    bar.lines().map(str::trim).filter(|row| !row.is_empty())
}

/// How many lanes its first row has.
pub(super) fn width(steps: &str) -> usize {
    steps.split(',').flat_map(rows).next().map_or(0, |row| lanes(row).count())
}

/// Adds the notes to `draft`. An error says why they cannot be read.
pub(super) fn read(steps: &str, timing: &Timing, draft: &mut Draft) -> Result<(), String> {
    // For each lane, when the hold that is open there began, and whether it is played.
    let mut open: Vec<Option<(f64, bool)>> = vec![None; width(steps)];
    for (bar, text) in steps.split(',').enumerate() {
        let count = rows(text).count() as f64;
        for (index, row) in rows(text).enumerate() {
            // A row that is cut or joined would move every note of its bar.
            if lanes(row).count() != open.len() {
                return Err(format!("a row of bar {} does not have {} lanes", bar + 1, open.len()));
            }
            let place = ROWS_PER_BAR * bar as f64 + ROWS_PER_BAR * index as f64 / count;
            for (lane, character) in lanes(row).enumerate().filter(|&(_, it)| it != '0') {
                let (time, is_played) = timing.time(place);
                match character {
                    // A lift is a tap.
                    '1' | 'L' if is_played => draft.add(lane, time, time),
                    // A roll is a hold.
                    '2' | '4' => end_unclosed(open[lane].replace((time, is_played)), lane, draft),
                    '3' => match open[lane].take() {
                        Some((start, true)) => draft.add(lane, start, time),
                        Some((_, false)) => {}
                        None => draft.mended += 1,
                    },
                    'M' => draft.left_out.mines += u32::from(is_played),
                    'K' => draft.left_out.key_sounds = true,
                    '1' | 'L' | 'F' | 'A' => {}
                    _ => draft.mended += 1,
                }
            }
            draft.left_out.key_sounds |= row.contains('[');
        }
    }
    open.into_iter().enumerate().for_each(|(lane, hold)| end_unclosed(hold, lane, draft));
    Ok(())
}

/// A hold that has no end becomes a tap.
fn end_unclosed(hold: Option<(f64, bool)>, lane: usize, draft: &mut Draft) {
    if let Some((start, true)) = hold {
        draft.add(lane, start, start);
        draft.mended += 1;
    }
}
