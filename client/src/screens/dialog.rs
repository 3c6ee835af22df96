//! A message, with a few things to do about it.

use std::rc::Rc;

use pulsegrid_shared::words;

use super::{Context, Fixture, Frame, Go, Handlers, Screen};
use crate::ui::prelude::*;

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

type Response = Rc<dyn Fn(&mut Context) -> Go>;

/// A dialog that is being put together.
pub(crate) struct Dialog {
    title: &'static str,
    text: String,
    choices: Vec<(&'static str, Response)>,
}

impl Dialog {
    pub(crate) fn new(title: &'static str, text: String) -> Self {
        Self { title, text, choices: Vec::new() }
    }

    /// Says what went wrong, and offers only the way back.
    pub(crate) fn failure(title: &'static str, cause: &str) -> Box<dyn Screen> {
        Self::new(title, words::sentence(cause)).choice("Back", |_| Go::Back).open()
    }

    pub(crate) fn choice(
        mut self,
        label: &'static str,
        response: impl Fn(&mut Context) -> Go + 'static,
    ) -> Self {
        self.choices.push((label, Rc::new(response)));
        self
    }

    pub(crate) fn open(self) -> Box<dyn Screen> {
        tracing::info!("{}: {}", self.title, self.text.replace('\n', " "));
        Box::new(self)
    }
}

/// A panel in the middle of the screen.
pub(crate) fn centered_panel(width: f32, content: Node, ui: &Ui) -> Node {
    let margin = if ui.is_phone() { 22.0 } else { 40.0 };
    col![panel(content.gap(18.0)).pad(margin, margin * 0.8).max_width(width)].midway()
}

impl Screen for Dialog {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let buttons = self.choices.iter().map(|(label, response)| {
            let response = Rc::clone(response);
            button(label, CYAN).share(1.0).does(move |context| response(context))
        });
        // A lone button keeps the width of one of two.
        let buttons = row![(self.choices.len() == 1).then(|| spacer().share(1.0)), buttons]
            .gap(14.0)
            .stretch();
        let words = col![text(&self.text, BODY, TEXT)].scrolls("text");
        let content = col![lettering(self.title, 24.0, PINK), words, buttons];
        Frame::new("").around(centered_panel(780.0, content, ui), ui, context)
    }
}
