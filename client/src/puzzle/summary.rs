//! A puzzle run's level and counts, for the results screen.

use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::puzzle::Tally;

use crate::ui::theme::{BODY, CYAN, GOLD, GREEN, MUTED, PINK, RED, SMALL, TEXT};
use crate::ui::{Canvas, Style};

/// `boards` is how many the course had.
pub(crate) fn draw_summary(
    canvas: &mut Canvas,
    area: Rect,
    boards: u32,
    tally: &Tally,
    given_up: bool,
) {
    let badge = vec2(area.x + 92.0, area.y + 66.0);
    let level = tally.highest_level.map_or(0, |level| level.number());
    let size = if level < 100 { 84.0 } else { 36.0 };
    canvas.lettering(&level.to_string(), badge, Style::new(size, PINK).centered());
    canvas.text("Highest level", badge + vec2(0.0, 82.0), Style::new(BODY, TEXT).bold().centered());
    let (ending, color) = match (tally.completed == boards, given_up) {
        (true, _) => ("Every board done", GOLD),
        (_, false) => ("Out of time", MUTED),
        (_, true) => ("Ended early", MUTED),
    };
    canvas.text(ending, badge + vec2(0.0, 108.0), Style::new(SMALL, color).centered());
    let (done, slips) = (tally.completed.max(1), tally.mistakes().max(tally.undos).max(20));
    let rows = [
        (("Boards", CYAN), tally.completed, boards),
        (("At par", GOLD), tally.at_par, done),
        (("Clean", GREEN), tally.clean, done),
        (("Mistakes", RED), tally.mistakes(), slips),
        (("Undos", MUTED), tally.undos, slips),
    ];
    canvas.counts(Rect { x: area.x + 210.0, w: area.w - 210.0, ..area }, rows);
}
