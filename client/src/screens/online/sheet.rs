//! A card that says how something stands, beside what can be done about it.

use crate::screens::{Context, Frame, Screen};
use crate::ui::prelude::*;

/// What the screen shows now. It is made afresh in every frame, so that it is never out of date.
pub(super) struct Sheet {
    pub(super) heading: &'static str,
    pub(super) title: String,
    pub(super) status: (String, Color),
    pub(super) facts: Vec<(&'static str, String)>,
    pub(super) text: String,
    pub(super) choices: Vec<Node>,
}

struct SheetScreen(Box<dyn Fn(&Context) -> Sheet>);

pub(super) fn open(describe: impl Fn(&Context) -> Sheet + 'static) -> Box<dyn Screen> {
    Box::new(SheetScreen(Box::new(describe)))
}

impl Screen for SheetScreen {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let Sheet { heading, title, status: (status, color), facts, text: words, choices } =
            self.0(context);
        let card = panel(col![
            text(&title, if title.chars().count() > 26 { LARGE } else { TITLE }, WHITE).bold(),
            row![dot(5.0, color), text(status, BODY, color).bold()].gap(12.0),
            facts.into_iter().flat_map(|(name, value)| [divider(), fact(name, value)]),
            divider(),
            text(words, BODY, MUTED),
        ]);
        let choices = choices.into_iter().map(|choice| choice.min_height(56.0));
        let body = ui.panes(0.5, col![card.pad(PADDING + 6.0, PADDING)], col![choices]);
        Frame::new(heading).around(body, ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        context.connection.refresh();
    }
}
