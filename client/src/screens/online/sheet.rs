//! A card that says how something stands, beside what can be done about it.

use macroquad::prelude::{Color, Rect, Vec2, vec2};

use crate::game::Context;
use crate::platform::input::{Event, Nav};
use crate::screens::{Go, Screen};
use crate::ui::chrome::inset;
use crate::ui::symbols::ring;
use crate::ui::theme::{BODY, CYAN, MUTED, PADDING, SMALL, TEXT, TITLE, Tint, VIOLET, WHITE};
use crate::ui::{Canvas, List, Page, Row, Style};

const ROW: f32 = 56.0;
const FACT: f32 = 36.0;
const GAP: f32 = 16.0;
/// The card's height on the tall page, where the choices are under it.
const TALL_CARD: f32 = 430.0;

/// What the screen shows now. It is made afresh in every frame, so that it is never out of date.
pub(super) struct Sheet {
    pub(super) heading: &'static str,
    pub(super) title: String,
    pub(super) status: (String, Color),
    pub(super) facts: Vec<(&'static str, String)>,
    pub(super) text: String,
    pub(super) choices: Vec<Choice>,
}

impl Sheet {
    /// Gives where the text ends.
    fn draw_card(&self, canvas: &mut Canvas, area: Rect) -> f32 {
        let Self { title, status: (status, color), facts, text, .. } = self;
        let style = |size| Style::new(size, WHITE).bold();
        let size = if canvas.text_width(title, style(TITLE)) > area.w { BODY } else { TITLE };
        canvas.text(title, vec2(area.x, area.y + 16.0), style(size).within(area.w));
        let lamp = vec2(area.x + 6.0, area.y + 58.0);
        canvas.halo(lamp, Vec2::splat(16.0), color.light(0.6));
        canvas.fill(&ring::<13>(lamp, Vec2::splat(5.0), 0.0), *color);
        canvas.text(status, lamp + vec2(18.0, 0.0), Style::new(BODY, *color).bold());
        let mut y = area.y + 88.0;
        for (name, value) in facts {
            canvas.rect(Rect { y, h: 1.0, ..area }, VIOLET.fade(0.25));
            let middle = y + FACT / 2.0;
            let used = canvas.text(name, vec2(area.x, middle), Style::new(SMALL, MUTED));
            let style = Style::new(BODY, TEXT).right().within(area.w - used - GAP);
            canvas.text(value, vec2(area.right(), middle), style);
            y += FACT;
        }
        canvas.rect(Rect { y, h: 1.0, ..area }, VIOLET.fade(0.25));
        let rest = Rect { y: y + GAP, h: area.bottom() - y, ..area };
        rest.y + canvas.paragraph(text, rest, Style::new(BODY, MUTED))
    }
}

pub(super) struct Choice {
    pub(super) label: String,
    detail: String,
    color: Color,
    act: Box<dyn Fn(&mut Context) -> Go>,
}

impl Choice {
    pub(super) fn new(
        label: impl ToString,
        detail: impl ToString,
        act: impl Fn(&mut Context) -> Go + 'static,
    ) -> Self {
        Self {
            label: label.to_string(),
            detail: detail.to_string(),
            color: CYAN,
            act: Box::new(act),
        }
    }

    /// One that leads to another screen.
    pub(super) fn opens(
        label: impl ToString,
        detail: impl ToString,
        open: impl Fn(&Context) -> Box<dyn Screen> + 'static,
    ) -> Self {
        Self::new(label, detail, move |context| Go::Push(open(context)))
    }

    /// One that changes something, and stays on the screen.
    pub(super) fn does(
        label: impl ToString,
        detail: impl ToString,
        change: impl Fn(&mut Context) + 'static,
    ) -> Self {
        Self::new(label, detail, move |context| {
            change(context);
            Go::Stay
        })
    }

    pub(super) fn colored(self, color: Color) -> Self {
        Self { color, ..self }
    }
}

struct SheetScreen {
    describe: Box<dyn Fn(&Context) -> Sheet>,
    sheet: Sheet,
    list: List,
    card: Rect,
}

pub(super) fn open(
    describe: impl Fn(&Context) -> Sheet + 'static,
    context: &Context,
) -> Box<dyn Screen> {
    let (sheet, card) = (describe(context), Rect::default());
    let list = List::column(card, ROW, sheet.choices.len());
    Box::new(SheetScreen { describe: Box::new(describe), sheet, list, card })
}

impl SheetScreen {
    /// The selection stays with its choice, if that is still on offer.
    fn refresh(&mut self, context: &Context) {
        let before = std::mem::replace(&mut self.sheet, (self.describe)(context));
        let (choices, selected) = (&self.sheet.choices, self.list.selected());
        let label = before.choices.get(selected).map(|choice| &choice.label);
        let same = choices.iter().position(|choice| Some(&choice.label) == label);
        self.list.set_length(choices.len());
        self.list.select(same.unwrap_or(if choices.len() == before.choices.len() {
            selected
        } else {
            0
        }));
    }
}

impl Screen for SheetScreen {
    fn shown(&mut self, context: &mut Context) {
        context.connection.refresh();
        self.refresh(context);
    }

    fn arrange(&mut self, page: &Page) {
        let all = page.content();
        let (card, list) = if page.is_tall {
            let below = TALL_CARD + GAP;
            (Rect { h: TALL_CARD, ..all }, Rect { y: all.y + below, h: all.h - below, ..all })
        } else {
            let half = Rect { w: (all.w - PADDING) / 2.0, ..all };
            (half, Rect { x: half.right() + PADDING, ..half })
        };
        self.card = card;
        self.list.place(list);
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        let chosen = self.list.handle(event, context.audio());
        let go = chosen.map_or(Go::Stay, |index| (self.sheet.choices[index].act)(context));
        self.refresh(context);
        go
    }

    fn update(&mut self, context: &mut Context) -> Go {
        self.refresh(context);
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, _: &Context) {
        let (sheet, choices) = (&self.sheet, &self.sheet.choices);
        canvas.heading(sheet.heading, "");
        let inner = inset(self.card, PADDING + 6.0);
        // Beside the choices, the card ends with its text or with them.
        let end = canvas.unseen(|canvas| sheet.draw_card(canvas, inner)) + PADDING + 6.0;
        let end = self.list.rows().map(|(_, row)| row.bottom()).fold(end, f32::max);
        canvas.panel(Rect { h: self.card.h.min(end - self.card.y), ..self.card });
        sheet.draw_card(canvas, inner);
        self.list.draw(canvas, |index| {
            let Choice { label, detail, color, .. } = &choices[index];
            Row {
                detail: if detail.is_empty() { " " } else { detail },
                color: *color,
                ..Row::new(label)
            }
        });
        canvas.hints(&[(Nav::Confirm, "Choose"), (Nav::Back, "Back")]);
    }
}
