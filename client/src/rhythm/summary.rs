//! A rhythm run's grade and counts, for the results screen.

use macroquad::prelude::{Color, Rect, vec2};
use pulsegrid_shared::rhythm::{Grade, Tally};

use super::feedback::describe_grade;
use crate::ui::theme::{BLUE, BODY, CYAN, GOLD, GREEN, MUTED, ORANGE, RED, SMALL, TEXT};
use crate::ui::{Canvas, Style, format};

/// The least score for each letter.
const LETTERS: [(u32, &str, Color); 6] = [
    (980_000, "SS", GOLD),
    (930_000, "S", GOLD),
    (850_000, "A", GREEN),
    (720_000, "B", CYAN),
    (550_000, "C", BLUE),
    (0, "D", ORANGE),
];

pub(crate) fn draw_summary(canvas: &mut Canvas, area: Rect, score: u32, tally: &Tally) {
    let badge = vec2(area.x + 92.0, area.y + 66.0);
    if let Some(&(_, letter, color)) = LETTERS.iter().find(|&&(least, ..)| score >= least) {
        canvas.lettering(letter, badge, Style::new(84.0, color).centered());
    }
    let accuracy = format::percent(tally.accuracy);
    canvas.text(&accuracy, badge + vec2(0.0, 82.0), Style::new(BODY, TEXT).bold().centered());
    let (combo, color) = match tally.is_full_combo() {
        true => ("Full combo".into(), GOLD),
        false => (format!("Best combo {}", tally.max_combo), MUTED),
    };
    canvas.text(&combo, badge + vec2(0.0, 108.0), Style::new(SMALL, color).centered());

    let notes = (tally.perfect + tally.great + tally.good + tally.miss).max(1);
    let holds = tally.holds_kept + tally.holds_dropped;
    let rows = [
        (describe_grade(Grade::Perfect), tally.perfect, notes),
        (describe_grade(Grade::Great), tally.great, notes),
        (describe_grade(Grade::Good), tally.good, notes),
        (("Miss", RED), tally.miss, notes),
        (("No note", MUTED), tally.stray, notes),
        (("Holds kept", CYAN), tally.holds_kept, holds),
    ];
    let rows = rows.into_iter().filter(|&(.., of)| of > 0);
    canvas.counts(Rect { x: area.x + 210.0, w: area.w - 210.0, ..area }, rows);
}
