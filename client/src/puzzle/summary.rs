//! How each board of a puzzle run went, worked out from its replay for the results screen.

use macroquad::prelude::{Color, Rect, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::puzzle::{self, Level, Points, Tally};
use pulsegrid_shared::run::{Judge, Judgment, Replay, State};

use crate::ui::theme::{BLUE, BODY, CYAN, GOLD, GREEN, MUTED, PINK, RED, SMALL, TEXT, Tint};
use crate::ui::{Canvas, Style, format};

/// The parts of a board's points, from the bottom of its column up, and then what is taken off.
const PARTS: [(&str, Color); 5] =
    [("Level", CYAN), ("Time", BLUE), ("Par", GOLD), ("Clean", GREEN), ("Mistakes", RED)];
/// A short run's columns are no wider than this many would be.
const LEAST_COLUMNS: usize = 5;

struct Solved {
    level: Level,
    took: Millis,
    parts: [u32; PARTS.len()],
}

pub(crate) struct Summary {
    boards: Vec<Solved>,
}

/// Each count's name and colour, the count, and what it is out of. The course had `boards`.
pub(crate) fn counts(tally: &Tally, boards: u32) -> Vec<((&'static str, Color), u32, u32)> {
    let retries = tally.undos.saturating_add(tally.restarts);
    let (done, slips) = (tally.completed.max(1), tally.mistakes().max(retries).max(20));
    vec![
        (("Boards", CYAN), tally.completed, boards),
        (("At par", GOLD), tally.at_par, done),
        (("Clean", GREEN), tally.clean, done),
        (("Mistakes", RED), tally.mistakes(), slips),
        (("Retries", MUTED), retries, slips),
    ]
}

impl Summary {
    pub(crate) fn new(replay: &Replay) -> Self {
        let (mut judge, mut boards) = (Judge::new(&replay.course, replay.play.rate), Vec::new());
        for &next in &replay.play.moves {
            let mut completed = None;
            _ = judge.apply(next, |judgment| {
                if let Judgment::Puzzle(puzzle::Judgment::Complete { level, points, .. }) = judgment
                {
                    completed = Some((level, points));
                }
            });
            if let (Some((level, points)), State::Puzzle(state)) = (completed, judge.state()) {
                let Points { level: base, time, par, clean, penalty } = points;
                let took = next.at - state.attempt().appeared();
                boards.push(Solved { level, took, parts: [base, time, par, clean, penalty] });
            }
        }
        Self { boards }
    }

    /// `grown` goes from 0 to 1 as the plots are revealed.
    pub(crate) fn draw(&self, canvas: &mut Canvas, area: Rect, grown: f32) {
        let Some(fastest) = self.boards.iter().min_by_key(|board| board.took) else {
            canvas.text(
                "No board was completed.",
                area.center(),
                Style::new(BODY, MUTED).centered(),
            );
            return;
        };
        canvas.caption("Points by level", area.point() + vec2(0.0, 10.0));
        let points = Rect { y: area.y + 28.0, h: area.h * 0.58 - 100.0, ..area };
        self.draw_points(canvas, points, grown);
        for (index, (name, color)) in PARTS.into_iter().enumerate() {
            let at = vec2(area.x + area.w * (index as f32 + 0.5) / 5.0, points.bottom() + 38.0);
            let total: u32 = self.boards.iter().map(|board| board.parts[index]).sum();
            let sign = if color == RED && total > 0 { "−" } else { "" };
            canvas.text(name, at, Style::new(SMALL - 2.0, color).bold().centered());
            let figure = format!("{sign}{}", format::number(total));
            canvas.text(&figure, at + vec2(0.0, 19.0), Style::new(SMALL, TEXT).centered());
        }

        let top = area.y + area.h * 0.58 + 16.0;
        canvas.caption("Time by level", vec2(area.x, top));
        let slowest = self.boards.iter().map(|board| board.took).fold(Millis(1), Millis::max);
        let range = format!("{:.1} to {:.1} seconds", seconds(fastest.took), seconds(slowest));
        canvas.text(&range, vec2(area.right(), top), Style::new(SMALL, TEXT).right());
        let times = Rect { y: top + 18.0, h: area.bottom() - top - 42.0, ..area };
        self.columns(canvas, times, |canvas, board, column| {
            let height = column.h * grown * seconds(board.took) / seconds(slowest);
            let bar = Rect { y: column.bottom() - height, h: height, ..column };
            canvas.shade_down(bar, PINK, PINK.fade(0.35));
        });
    }

    fn draw_points(&self, canvas: &mut Canvas, area: Rect, grown: f32) {
        let gross = |board: &Solved| board.parts[..4].iter().sum::<u32>();
        let scale = area.h * grown / self.boards.iter().map(gross).fold(1, u32::max) as f32;
        self.columns(canvas, area, |canvas, board, column| {
            let mut y = column.bottom();
            for (points, (_, color)) in board.parts.into_iter().zip(PARTS).take(4) {
                let height = points as f32 * scale;
                y -= height;
                canvas.shade_down(Rect { y, h: height, ..column }, color, color.fade(0.6));
            }
            canvas.rect(Rect { y, h: board.parts[4] as f32 * scale, ..column }, RED);
        });
    }

    /// Draws a column for each board, with as many of their levels below as have room.
    fn columns(&self, canvas: &mut Canvas, area: Rect, draw: impl Fn(&mut Canvas, &Solved, Rect)) {
        let step = area.w / self.boards.len().max(LEAST_COLUMNS) as f32;
        let style = Style::new(SMALL - 3.0, MUTED).centered();
        let widest = self.boards.last().map(|board| board.level.to_string()).unwrap_or_default();
        let labelled_every = ((canvas.text_width(&widest, style) + 8.0) / step).ceil() as usize;
        for (index, board) in self.boards.iter().enumerate() {
            let column = Rect { x: area.x + step * (index as f32 + 0.12), w: step * 0.76, ..area };
            draw(canvas, board, column);
            if index % labelled_every == 0 {
                let at = vec2(column.center().x, area.bottom() + 12.0);
                canvas.text(board.level, at, style);
            }
        }
    }
}

fn seconds(time: Millis) -> f32 {
    time.0 as f32 / 1000.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::profile::samples;

    #[test]
    fn the_boards_add_up_to_the_runs_score_and_time() {
        let replay = samples::replay(&samples::boards(), 600);
        let (boards, outcome) = (Summary::new(&replay).boards, replay.verify().unwrap());
        let net = |board: &Solved| board.parts[..4].iter().sum::<u32>() - board.parts[4];
        assert!(boards.len() > 1);
        assert_eq!(boards.iter().map(net).sum::<u32>(), outcome.score);
        let time: i32 = boards.iter().map(|board| (board.took + puzzle::PAUSE).0).sum();
        assert_eq!(Millis(time) - puzzle::PAUSE, outcome.time_needed);
    }
}
