//! After a puzzle run: how each board that missed par can be drawn at par.

use std::rc::Rc;

use pulsegrid_shared::Millis;

use super::Missed;
use crate::platform::Moment;
use crate::screens::{Context, Fixture, Frame, Handlers, Screen};
use crate::services::profile::fixtures;
use crate::ui::prelude::*;

pub(super) const FIXTURES: &[Fixture] = &[Fixture::new("solutions", |context| {
    let boards: Rc<[Missed]> = Missed::all_of(&fixtures::replay(&fixtures::boards(), 500)).into();
    Box::new(Solutions { selected: boards.len() - 1, boards, began: context.now - Millis(20_000) })
})];

struct Solutions {
    boards: Rc<[Missed]>,
    selected: usize,
    /// When the picture began to be drawn.
    began: Moment,
}

/// `boards` has at least one.
pub(super) fn open(boards: Rc<[Missed]>, context: &Context) -> Box<dyn Screen> {
    Box::new(Solutions { boards, selected: 0, began: context.now })
}

impl Solutions {
    fn draw_board(&self, canvas: &mut Canvas, area: Rect, context: &Context) {
        let side = area.size().min_element();
        let square = Rect::new(area.center().x - side / 2.0, area.y, side, side);
        self.boards[self.selected].draw(canvas, square, context.now.seconds_since(self.began));
    }
}

impl Screen for Solutions {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let rows = Rows {
            count: self.boards.len(),
            selected: self.selected,
            height: 58.0,
            ..Rows::default()
        };
        let list = ui.list("boards", rows, &|index| {
            let (board, strokes) = (self.boards[index].board(), self.boards[index].strokes);
            let took = strokes.map_or("not finished".into(), |count| format!("you took {count}"));
            item(format!("Level {}", board.level()), format!("Par {}, {took}", board.par()), CYAN)
        });
        let list = list.hint("Draw it again").on_input(move |this: &mut Self, input, context| {
            (this.selected, this.began) = (input.pick(rows.selected, rows.count), context.now);
        });
        let picture =
            col![].drawn_by(Self::draw_board).when(ui.is_tall, |it| it.height(ui.size.x - 32.0));
        let body = ui.panes(0.48, picture, list);
        Frame::new("Solutions").aside("Each stroke starts at a ring").around(body, ui, context)
    }
}
