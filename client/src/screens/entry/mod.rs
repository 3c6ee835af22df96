//! Entering a line of text: typed, pasted, or picked from keys on the screen with a pad or pointer.

mod keys;

use keys::{Key, Keys};
use macroquad::prelude::{Rect, vec2};

use super::{Fixture, Go, Screen};
use crate::game::Context;
use crate::platform::clipboard;
use crate::platform::input::{Event, Nav};
use crate::synth::Cue;
use crate::ui::theme::{BODY, CYAN, ORANGE, PADDING, Tint, WHITE};
use crate::ui::{Canvas, Page, Style, format};

pub(super) const FIXTURES: &[Fixture] = &[
    Fixture::new("entry", |_| {
        let question = Question::new("Your name", "How leaderboards show you", 24);
        question.starting_with("Pilot 1984").ask(|_, _| Ok(Go::Back))
    }),
    Fixture::new("entry-refused", |context| {
        let question =
            Question::new("Server", "Its address, or an invite", 200).kind(Kind::Address);
        let screen = question.ask(|_, _| Err("that is not a server's address".into()));
        let typed = "https://a-rather-long-name.example.org:7878/pulsegrid/join/K7MQ2".chars();
        Fixture::after(screen, typed.map(Event::Text).chain([Event::Nav(Nav::Confirm)]), context)
    }),
];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Text,
    /// Shown as dots.
    Secret,
    Address,
    /// The screen has keys for just these characters, and what is typed is shown in capitals.
    Code(&'static str),
}

/// What is being asked for.
pub(super) struct Question {
    title: &'static str,
    help: String,
    /// In characters.
    longest: usize,
    kind: Kind,
    text: String,
}

/// Takes the text, or says what is wrong with it.
type Answer = Box<dyn Fn(&str, &mut Context) -> Result<Go, String>>;

impl Question {
    pub(super) fn new(title: &'static str, help: impl Into<String>, longest: usize) -> Self {
        Self { title, help: help.into(), longest, kind: Kind::Text, text: String::new() }
    }

    pub(super) fn kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// The first new character replaces this text.
    pub(super) fn starting_with(self, text: impl Into<String>) -> Self {
        Self { text: text.into(), ..self }
    }

    pub(super) fn ask(
        self,
        answer: impl Fn(&str, &mut Context) -> Result<Go, String> + 'static,
    ) -> Box<dyn Screen> {
        let mut layers = keys::ALL.to_vec();
        match self.kind {
            Kind::Text => {}
            Kind::Secret | Kind::Address => layers.rotate_left(1),
            Kind::Code(alphabet) => layers = vec![alphabet],
        }
        Box::new(Entry {
            question: self,
            answer: Box::new(answer),
            untouched: true,
            problem: None,
            keys: Keys::new(layers),
            field: Rect::default(),
        })
    }
}

struct Entry {
    question: Question,
    answer: Answer,
    /// Whether the text is still the one that it opened with.
    untouched: bool,
    problem: Option<String>,
    keys: Keys,
    field: Rect,
}

impl Entry {
    fn add(&mut self, new: &str) -> Result<(), String> {
        let Question { text, longest, .. } = &mut self.question;
        let kept = if self.untouched { "" } else { text.as_str() };
        if kept.chars().chain(new.chars()).nth(*longest).is_some() {
            return Err(format!("it can be at most {longest} characters long"));
        }
        *text = format!("{kept}{new}");
        Ok(())
    }

    fn press(&mut self, key: Key, context: &mut Context) -> Go {
        let result = match key {
            Key::Character(character) => self.add(character.encode_utf8(&mut [0; 4])),
            Key::Paste => match clipboard::paste().filter(|text| !text.trim().is_empty()) {
                Some(text) => self.add(&text.trim().replace(char::is_control, " ")),
                None => Err("there is no text to paste".into()),
            },
            Key::Erase => Ok(_ = self.question.text.pop()),
            Key::Done | Key::NextLayer => match (self.answer)(&self.question.text, context) {
                Ok(go) => return go,
                Err(problem) => Err(problem),
            },
        };
        self.untouched &= result.is_err();
        self.problem = result.err().map(|problem| format::sentence(&problem));
        context.audio().cue(if self.problem.is_some() { Cue::Refuse } else { Cue::Move });
        Go::Stay
    }

    fn draw_text(&self, canvas: &mut Canvas, context: &Context) {
        let (Question { text, kind, .. }, center) = (&self.question, self.field.center());
        let text = match kind {
            Kind::Secret => "•".repeat(text.chars().count()),
            // A pasted link is no code.
            Kind::Code(_) if !text.contains('/') => text.to_ascii_uppercase(),
            _ => text.clone(),
        };
        let size = if text.chars().count() > 24 { 23.0 } else { 36.0 };
        let style = Style::new(size, WHITE).bold().centered();
        // The end, where the caret is, stays in view.
        let mut ends = text.char_indices().map(|(at, _)| &text[at..]);
        let room = self.field.w - 3.0 * PADDING;
        let shown = ends.find(|end| canvas.text_width(end, style) <= room).unwrap_or_default();
        let cut = if shown.len() < text.len() { "…" } else { "" };
        let width = canvas.text(format_args!("{cut}{shown}"), center, style);
        if self.untouched {
            let corner = center - vec2(width / 2.0, 23.0);
            canvas.rect(Rect::new(corner.x, corner.y, width, 46.0), CYAN.light(0.25));
        }
        let blink = (context.now.0 / 500_000 % 2) as f32;
        let caret = Rect::new(center.x + width / 2.0 + 5.0, center.y - 19.0, 3.0, 38.0);
        canvas.rect(caret, CYAN.fade(0.2 + blink));
    }
}

impl Screen for Entry {
    fn arrange(&mut self, page: &Page) {
        let (top, height) = if page.is_tall { (300.0, 440.0) } else { (146.0, 280.0) };
        self.field = Rect { y: top, ..page.centered(720.0, 84.0) };
        self.keys.place(Rect { y: top + 176.0, h: height, ..self.field });
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        if matches!(event, Event::Text(_) | Event::Paste) {
            // Somebody who types expects Enter to finish.
            self.keys.select_done();
        }
        let key = match *event {
            Event::Text(typed) => Some(Key::Character(typed)),
            Event::Paste => Some(Key::Paste),
            Event::Nav(Nav::Erase) => Some(Key::Erase),
            Event::Nav(Nav::Switch) => Some(Key::Done),
            _ => self.keys.handle(event),
        };
        key.map_or(Go::Stay, |key| self.press(key, context))
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        canvas.heading(self.question.title, "");
        canvas.panel(self.field);
        self.draw_text(canvas, context);
        let (remark, style) = match &self.problem {
            Some(problem) => (problem, Style::new(BODY, ORANGE).bold()),
            None => (&self.question.help, Style::new(BODY, WHITE)),
        };
        let area = Rect { y: self.field.bottom() + 16.0, h: 70.0, ..self.field };
        canvas.paragraph(remark, area, style.centered());
        self.keys.draw(canvas);
        let hints = [(Nav::Switch, "Done"), (Nav::Erase, "Erase"), (Nav::Back, "Back")];
        canvas.hints(&hints);
    }
}
