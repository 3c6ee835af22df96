//! How each board of a puzzle run went, worked out from its replay for the results screen.

use std::rc::Rc;

use pulsegrid_shared::puzzle::{self, Level, Points, Tally};
use pulsegrid_shared::run::{Judge, Judgment, Replay, State};
use pulsegrid_shared::{Millis, words};

use crate::ruleset::Count;
use crate::ui::prelude::*;
use crate::ui::text_width;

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

/// The boards that a run completed.
pub(super) struct Boards {
    boards: Vec<Solved>,
}

/// The course had `boards`.
pub(super) fn counts(tally: &Tally, boards: u32) -> Vec<Count> {
    let retries = tally.undos.saturating_add(tally.restarts);
    let (done, slips) = (tally.completed.max(1), tally.mistakes().max(retries).max(20));
    let rows = [
        (("Boards", CYAN), tally.completed, boards),
        (("At par", GOLD), tally.at_par, done),
        (("Clean", GREEN), tally.clean, done),
        (("Mistakes", RED), tally.mistakes(), slips),
        (("Retries", MUTED), retries, slips),
    ];
    rows.map(|((name, color), count, out_of)| Count { name, color, count, out_of }).into()
}

impl Boards {
    pub(super) fn new(replay: &Replay) -> Self {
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
    pub(super) fn view(self: &Rc<Self>, grown: f32) -> Node {
        let Some(fastest) = self.boards.iter().map(|board| board.took).min() else {
            return col![text("No board was completed.", BODY, MUTED).centered()].midway();
        };
        let plot = |draw: fn(&Self, &mut Canvas, Rect, f32)| {
            let this = Rc::clone(self);
            // The levels are written under the columns.
            picture(move |canvas, area| {
                draw(&this, canvas, Rect { h: area.h - 20.0, ..area }, grown)
            })
            .min_height(80.0)
            .grow()
        };
        let totals = PARTS.into_iter().enumerate().map(|(index, (name, color))| {
            let total: u32 = self.boards.iter().map(|board| board.parts[index]).sum();
            let sign = if color == RED && total > 0 { "−" } else { "" };
            col![
                text(name, TINY, color).bold(),
                text(format!("{sign}{}", words::number(total)), SMALL, TEXT)
            ]
            .gap(0.0)
            .centered()
            .share(1.0)
        });
        let mut range =
            vec![format!("{:.1}", seconds(fastest)), format!("{:.1}", seconds(self.slowest()))];
        range.dedup();
        let range = format!("{} seconds", range.join(" to "));
        let range = text(range, SMALL, TEXT);
        col![
            caption("Points by level"),
            plot(Self::draw_points),
            row![totals],
            row![caption("Time by level"), range].spread(),
            plot(Self::draw_times)
        ]
    }

    fn slowest(&self) -> Millis {
        self.boards.iter().map(|board| board.took).fold(Millis(1), Millis::max)
    }

    fn draw_times(&self, canvas: &mut Canvas, area: Rect, grown: f32) {
        let scale = area.h * grown / seconds(self.slowest());
        self.columns(canvas, area, |canvas, board, column| {
            let height = scale * seconds(board.took);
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
        let labelled_every = ((text_width(&widest, style) + 8.0) / step).ceil() as usize;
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
    use crate::services::profile::fixtures;

    #[test]
    fn the_boards_add_up_to_the_runs_score_and_time() {
        let replay = fixtures::replay(&fixtures::boards(), 600);
        let (boards, outcome) = (Boards::new(&replay).boards, replay.verify().unwrap());
        let net = |board: &Solved| board.parts[..4].iter().sum::<u32>() - board.parts[4];
        assert!(boards.len() > 1);
        assert_eq!(boards.iter().map(net).sum::<u32>(), outcome.score);
        let time: i32 = boards.iter().map(|board| (board.took + puzzle::PAUSE).0).sum();
        assert_eq!(Millis(time) - puzzle::PAUSE, outcome.time_needed);
    }
}
