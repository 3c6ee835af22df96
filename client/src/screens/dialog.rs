//! A message, with a few things to do about it.

use macroquad::prelude::{Rect, vec2};

use super::{Go, Screen};
use crate::game::Context;
use crate::platform::input::{Event, Nav};
use crate::ui::theme::{BODY, PINK, TEXT};
use crate::ui::{Canvas, List, Row, Style, format};

const PANEL: Rect = Rect { x: 260.0, y: 170.0, w: 760.0, h: 350.0 };
const INSET: f32 = 40.0;

type Response = Box<dyn Fn(&mut Context) -> Go>;

pub(super) struct Dialog {
    title: &'static str,
    text: String,
    choices: Vec<(&'static str, Response)>,
    buttons: List,
}

impl Dialog {
    pub(super) fn new(title: &'static str, text: String) -> Self {
        Self { title, text, choices: Vec::new(), buttons: List::buttons(PANEL, 1) }
    }

    /// Says what went wrong, and offers only the way back.
    pub(super) fn failure(title: &'static str, cause: &str) -> Box<dyn Screen> {
        Self::new(title, format::sentence(cause)).choice("Back", |_| Go::Back).open()
    }

    pub(super) fn choice(
        mut self,
        label: &'static str,
        response: impl Fn(&mut Context) -> Go + 'static,
    ) -> Self {
        self.choices.push((label, Box::new(response)));
        self
    }

    pub(super) fn open(mut self) -> Box<dyn Screen> {
        tracing::info!("{}: {}", self.title, self.text.replace('\n', " "));
        let row = Rect::new(PANEL.x + INSET, PANEL.bottom() - 80.0, PANEL.w - 2.0 * INSET, 46.0);
        // A lone button keeps the width of one of two.
        let row = if self.choices.len() == 1 {
            Rect { x: row.center().x, w: row.w / 2.0, ..row }
        } else {
            row
        };
        self.buttons = List::buttons(row, self.choices.len());
        Box::new(self)
    }
}

impl Screen for Dialog {
    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        let chosen = self.buttons.handle(event, context.audio());
        chosen.map_or(Go::Stay, |index| self.choices[index].1(context))
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        canvas.panel(PANEL);
        canvas.lettering(self.title, PANEL.point() + vec2(INSET, 52.0), Style::new(24.0, PINK));
        let text = Rect::new(PANEL.x + INSET, PANEL.y + 88.0, PANEL.w - 2.0 * INSET, 172.0);
        canvas.paragraph(&self.text, text, Style::new(BODY, TEXT));
        self.buttons.draw(canvas, |index| Row::new(self.choices[index].0));
        canvas.hints(context.controls.device, &[(Nav::Confirm, "Choose"), (Nav::Back, "Back")]);
    }
}
