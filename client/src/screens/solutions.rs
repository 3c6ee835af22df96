//! After a puzzle run: how each board that missed par can be drawn at par.

use std::sync::Arc;

use macroquad::prelude::Rect;

use super::{Fixture, Go, Screen};
use crate::game::Context;
use crate::platform::Moment;
use crate::platform::input::{Event, Nav};
use crate::profile::samples;
use crate::puzzle::Missed;
use crate::ui::theme::CYAN;
use crate::ui::{Canvas, List, Page, Row};

const ROW_HEIGHT: f32 = 58.0;
const GAP: f32 = 20.0;

pub(super) const FIXTURES: &[Fixture] = &[Fixture::new("solutions", |context| {
    let missed = Missed::all_of(&samples::replay(&samples::boards(), 500));
    let screen = Fixture::after(open(missed.into(), context), [Event::Nav(Nav::Up)], context);
    context.now = context.now + pulsegrid_shared::Millis(20_000);
    screen
})];

struct Solutions {
    boards: Arc<[Missed]>,
    /// Each board's row: its level, and how the run did on it.
    rows: Vec<[String; 2]>,
    list: List,
    picture: Rect,
    /// When the picture began to be drawn.
    began: Moment,
}

/// `boards` has at least one.
pub(super) fn open(boards: Arc<[Missed]>, context: &Context) -> Box<dyn Screen> {
    let row = |missed: &Missed| {
        let took =
            missed.strokes.map_or("not finished".into(), |count| format!("you took {count}"));
        [
            format!("Level {}", missed.board().level()),
            format!("Par {}, {took}", missed.board().par()),
        ]
    };
    Box::new(Solutions {
        rows: boards.iter().map(row).collect(),
        list: List::column(context.page.right, ROW_HEIGHT, boards.len()),
        picture: Rect::default(),
        began: context.now,
        boards,
    })
}

impl Screen for Solutions {
    fn arrange(&mut self, page: &Page) {
        let content = page.content();
        let side = content.w.min(content.h);
        self.picture = Rect { w: side, h: side, ..content };
        let rest = match page.is_tall {
            true => Rect { y: content.y + side + GAP, h: content.h - side - GAP, ..content },
            false => Rect { x: content.x + side + GAP, w: content.w - side - GAP, ..content },
        };
        self.list.place_rows(rest, page.target(ROW_HEIGHT));
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        let before = self.list.selected();
        if self.list.handle(event, context.audio()).is_some() || self.list.selected() != before {
            self.began = context.now;
        }
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        canvas.heading("Solutions", "Each stroke starts at a ring");
        let seconds = context.now.seconds_since(self.began);
        self.boards[self.list.selected()].draw(canvas, self.picture, seconds);
        self.list.draw(canvas, |index| {
            let [label, detail] = &self.rows[index];
            Row { label, detail, color: CYAN }
        });
        canvas.hints(&[(Nav::Confirm, "Draw it again"), (Nav::Back, "Back")]);
    }
}
