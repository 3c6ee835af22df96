//! The menu over a paused run.

use macroquad::prelude::{Rect, vec2};

use crate::game::Context;
use crate::platform::Moment;
use crate::platform::input::{Event, Nav};
use crate::ui::theme::{BODY, CYAN, MUTED, NIGHT, SCREEN, Tint};
use crate::ui::{Canvas, List, Row, Style};

#[derive(Clone, Copy)]
pub(super) enum Choice {
    Resume,
    Retry,
    Quit,
}

const CHOICES: [(Choice, &str); 3] =
    [(Choice::Resume, "Resume"), (Choice::Retry, "Start again"), (Choice::Quit, "Give up")];

pub(super) struct PauseMenu {
    list: List,
    opened: Moment,
}

impl PauseMenu {
    pub(super) fn new(now: Moment) -> Self {
        let area = Rect::new(SCREEN.x / 2.0 - 170.0, 310.0, 340.0, 200.0);
        Self { list: List::column(area, 50.0, CHOICES.len()), opened: now }
    }

    pub(super) fn handle(&mut self, event: &Event, context: &Context) -> Option<Choice> {
        match event {
            // Escape is both pause and back, and the frame that opened this has the second to come.
            _ if context.now == self.opened => None,
            Event::Pause | Event::Nav(Nav::Back) => Some(Choice::Resume),
            _ => self.list.handle(event, context.audio()).map(|index| CHOICES[index].0),
        }
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, context: &Context, lost_rank: bool) {
        canvas.rect(canvas.bounds(), NIGHT.fade(0.86));
        canvas.lettering("Paused", vec2(SCREEN.x / 2.0, 210.0), Style::new(44.0, CYAN).centered());
        if lost_rank {
            let remark = "A paused run is unranked. Start again for a ranked one.";
            canvas.text(remark, vec2(SCREEN.x / 2.0, 270.0), Style::new(BODY, MUTED).centered());
        }
        self.list.draw(canvas, |index| Row::new(CHOICES[index].1));
        canvas.hints(context.controls.device, &[(Nav::Confirm, "Choose"), (Nav::Back, "Resume")]);
    }
}
