//! A message, with a few things to do about it.

use macroquad::prelude::{Rect, vec2};

use super::{Fixture, Go, Screen};
use crate::game::Context;
use crate::platform::input::{Event, Nav};
use crate::ui::theme::{BODY, PINK, TEXT};
use crate::ui::{Canvas, List, Page, Row, Style, format};

const INSET: f32 = 40.0;
/// The room above the text for the title, and below it for the buttons.
const AROUND_TEXT: (f32, f32) = (88.0, 96.0);

pub(super) const FIXTURES: &[Fixture] = &[
    Fixture::new("dialog", |_| {
        let text = "曲/böse ’x’ 🎵.MP3 cannot be played: the file ends in the middle of a frame.\n\n\
                    Ночной город · Νυχτερινή πόλη · 夜のドライブ · 밤의 도시\n\
                    مدينة الليل (2024)\nעיר הלילה";
        Dialog::new("Cannot play this", text.into())
            .choice("Play a composed track", |_| Go::Back)
            .choice("Back", |_| Go::Back)
            .open()
    }),
    Fixture::new("dialog-failure", |_| {
        Dialog::failure("No race", "there is no room with that code")
    }),
];

type Response = Box<dyn Fn(&mut Context) -> Go>;

pub(super) struct Dialog {
    title: &'static str,
    text: String,
    choices: Vec<(&'static str, Response)>,
    buttons: List,
    panel: Rect,
}

impl Dialog {
    pub(super) fn new(title: &'static str, text: String) -> Self {
        let panel = Rect::default();
        Self { title, text, choices: Vec::new(), buttons: List::buttons(panel, 1), panel }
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
        self.buttons.set_length(self.choices.len());
        Box::new(self)
    }
}

impl Screen for Dialog {
    fn arrange(&mut self, page: &Page) {
        // The panel is as tall as its text is likely to be, with a line to spare.
        let width = page.centered(780.0, 0.0).w - 2.0 * INSET;
        let per_line = (width / (BODY * 0.56)) as usize;
        let lines: usize = self.text.lines().map(|line| line.len() / per_line + 1).sum();
        let grown = page.target(46.0) - 46.0;
        let height = AROUND_TEXT.0 + (lines + 1) as f32 * BODY * 1.45 + AROUND_TEXT.1 + grown;
        self.panel = page.centered(780.0, height.min(page.column.h));
        let row = Rect::new(
            self.panel.x + INSET,
            self.panel.bottom() - 80.0 - grown,
            width,
            46.0 + grown,
        );
        // A lone button keeps the width of one of two.
        let is_lone = self.choices.len() == 1;
        self.buttons.place(if is_lone {
            Rect { x: row.center().x, w: row.w / 2.0, ..row }
        } else {
            row
        });
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        let chosen = self.buttons.handle(event, context.audio());
        chosen.map_or(Go::Stay, |index| self.choices[index].1(context))
    }

    fn draw(&self, canvas: &mut Canvas, _: &Context) {
        let (panel, (above, below)) = (self.panel, AROUND_TEXT);
        let text = Rect::new(
            panel.x + INSET,
            panel.y + above,
            panel.w - 2.0 * INSET,
            panel.h - above - below,
        );
        canvas.panel(panel);
        canvas.lettering(
            self.title,
            vec2(text.x, panel.y + 52.0),
            Style::new(24.0, PINK).within(text.w),
        );
        canvas.paragraph(&self.text, text, Style::new(BODY, TEXT));
        self.buttons.draw(canvas, |index| Row::new(self.choices[index].0));
        canvas.hints(&[(Nav::Confirm, "Choose"), (Nav::Back, "Back")]);
    }
}
