//! Entering a line of text: typed, pasted, or picked from keys on the screen with a pad or pointer.
//! A finger in a browser gets the browser's text field instead, and with it the system's keyboard.

mod keys;

use keys::Key;
use pulsegrid_shared::words;

use super::{Context, Fixture, Frame, Go, Handlers, Screen};
use crate::platform::audio::Cue;
use crate::platform::input::{Event, Nav};
use crate::platform::text_field::{Keyboard, TextField};
use crate::platform::{IN_BROWSER, clipboard};
use crate::ui::prelude::*;
use crate::ui::text_width;

pub(super) const FIXTURES: &[Fixture] = &[
    Fixture::new("entry", |_| {
        let question = Question::new("Your name", "How leaderboards show you", 24);
        question.starting_with("Pilot 1984").ask(|_, _| Ok(Go::Back))
    }),
    Fixture::new("entry-refused", |context| {
        let question =
            Question::new("Server", "Its address, or an invite", 200).kind(Kind::Address);
        let mut screen = question.ask(|_, _| Err("that is not a server's address".into()));
        let typed = "https://a-rather-long-name.example.org:7878/pulsegrid/join/K7MQ2".chars();
        typed.for_each(|character| _ = screen.handle(&Event::Text(character), context));
        screen
    })
    .after(&[Nav::Confirm]),
];

/// What sort of text is asked for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Text,
    /// Shown as dots.
    Secret,
    Address,
    /// The screen has keys for just these characters, and what is typed is shown in capitals.
    Code(&'static str),
}

/// What is being asked for.
pub(crate) struct Question {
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
    pub(crate) fn new(title: &'static str, help: impl Into<String>, longest: usize) -> Self {
        Self { title, help: help.into(), longest, kind: Kind::Text, text: String::new() }
    }

    pub(crate) fn kind(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    /// The first new character replaces this text.
    pub(crate) fn starting_with(self, text: impl Into<String>) -> Self {
        Self { text: text.into(), ..self }
    }

    fn check_length(&self, text: &str) -> Result<(), String> {
        match text.chars().nth(self.longest) {
            Some(_) => Err(format!("it can be at most {} characters long", self.longest)),
            None => Ok(()),
        }
    }

    pub(crate) fn ask(
        self,
        answer: impl Fn(&str, &mut Context) -> Result<Go, String> + 'static,
    ) -> Box<dyn Screen> {
        let mut layers = keys::ALL.to_vec();
        match self.kind {
            Kind::Text => {}
            Kind::Secret | Kind::Address => layers.rotate_left(1),
            Kind::Code(alphabet) => layers = vec![alphabet],
        }
        let answer = Box::new(answer);
        Box::new(TextEntry {
            question: self,
            answer,
            untouched: true,
            problem: None,
            layers,
            has_browser_field: false,
        })
    }
}

struct TextEntry {
    question: Question,
    answer: Answer,
    /// Whether the text is still the one that it opened with.
    untouched: bool,
    problem: Option<String>,
    /// The sets of keys on the screen, of which the first is shown.
    layers: Vec<&'static str>,
    /// Whether the browser's text field takes the place of those keys.
    has_browser_field: bool,
}

impl TextEntry {
    fn add(&mut self, new: &str) -> Result<(), String> {
        let kept = if self.untouched { "" } else { self.question.text.as_str() };
        let text = format!("{kept}{new}");
        self.question.check_length(&text)?;
        self.question.text = text;
        Ok(())
    }

    /// Follows the browser's field. Of a text that is too long, enough is kept for Done to refuse it.
    fn replace(&mut self, text: &str) {
        let kept: String = text.chars().take(self.question.longest + 1).collect();
        self.problem = self.question.check_length(&kept).err().map(|it| words::sentence(&it));
        (self.question.text, self.untouched) = (kept.replace(char::is_control, " "), false);
    }

    fn submit(&self, context: &mut Context) -> Result<Go, String> {
        self.question.check_length(&self.question.text)?;
        (self.answer)(&self.question.text, context)
    }

    fn press(&mut self, key: Key, context: &mut Context) -> Go {
        let result = match key {
            Key::Character(character) => self.add(character.encode_utf8(&mut [0; 4])),
            Key::Paste => match clipboard::paste().filter(|text| !text.trim().is_empty()) {
                Some(text) => self.add(&text.trim().replace(char::is_control, " ")),
                None => Err("there is no text to paste".into()),
            },
            Key::Erase => Ok(_ = self.question.text.pop()),
            Key::NextLayer => {
                self.layers.rotate_left(1);
                return Go::Stay;
            }
            Key::Done => match self.submit(context) {
                Ok(go) => return go,
                Err(problem) => Err(problem),
            },
        };
        self.untouched &= result.is_err();
        self.problem = result.err().map(|problem| words::sentence(&problem));
        context.audio().cue(if self.problem.is_some() { Cue::Refuse } else { Cue::Move });
        Go::Stay
    }

    fn field(&self, context: &Context) -> Node {
        let Question { text, kind, .. } = &self.question;
        let text = match kind {
            Kind::Secret => "•".repeat(text.chars().count()),
            // A pasted link is no code.
            Kind::Code(_) if !text.contains('/') => text.to_ascii_uppercase(),
            _ => text.clone(),
        };
        let style = Style::new(if text.chars().count() > 24 { 23.0 } else { 36.0 }, WHITE)
            .bold()
            .centered();
        let (is_selected, blink) = (self.untouched, (context.now.0 / 500_000 % 2) as f32);
        picture(move |canvas, area| {
            canvas.panel(area);
            let (shown, center) =
                (end_that_fits(&text, style, area.w - 3.0 * PADDING), area.center());
            let cut = if shown.len() < text.len() { "…" } else { "" };
            let width = canvas.text(format_args!("{cut}{shown}"), center, style);
            let behind = Rect::new(center.x - width / 2.0, center.y - 21.0, width, 42.0);
            if is_selected {
                canvas.rect(behind, CYAN.light(0.25));
            }
            canvas.rect(Rect { x: behind.right() + 5.0, w: 3.0, ..behind }, CYAN.fade(0.2 + blink));
        })
    }
}

/// The end of what is being typed is where the caret is, so that is what stays in view.
pub(crate) fn end_that_fits(text: &str, style: Style, room: f32) -> &str {
    let mut ends = text.char_indices().map(|(at, _)| &text[at..]);
    ends.find(|end| text_width(end, style) <= room).unwrap_or_default()
}

impl Screen for TextEntry {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let remark = match &self.problem {
            Some(problem) => text(problem, BODY, ORANGE).bold(),
            None => text(&self.question.help, BODY, WHITE),
        };
        let (field, below, width) =
            if ui.is_short { (60.0, 0.0, 1000.0) } else { (84.0, 56.0, 720.0) };
        let remark = remark.centered().min_height(below);
        let body = if self.has_browser_field {
            let panel = picture(|canvas, area| canvas.panel(area)).id(TextField::ID);
            let panel = panel.focus(Focus::Never).without_press().height(field).share(1.0);
            let done = button("Done", GREEN).id(Key::Done).silent().width(120.0);
            let done = done.on(|this: &mut Self, context| this.press(Key::Done, context));
            // It is at the top, since the system's keyboard covers the bottom of the page.
            col![row![panel, done].stretch(), remark]
        } else {
            col![self.field(context).height(field), remark, keys::view(ui, &self.layers)].midway()
        };
        Frame::new(self.question.title).around(body.gap(12.0).max_width(width), ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        self.has_browser_field = IN_BROWSER && context.controls.is_touch;
    }

    fn update(&mut self, context: &mut Context) -> Go {
        // A player who picks up a pad needs the keys on the screen.
        self.has_browser_field &= context.controls.is_touch;
        Go::Stay
    }

    fn text_field(&self) -> Option<TextField> {
        let Question { title, kind, text, .. } = &self.question;
        let keyboard = match kind {
            Kind::Text => Keyboard::Text,
            Kind::Secret => Keyboard::Password,
            Kind::Address => Keyboard::Address,
            Kind::Code(_) => Keyboard::Capitals,
        };
        self.has_browser_field.then(|| TextField { label: title, keyboard, text: text.clone() })
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        match *event {
            Event::Text(typed) => self.press(Key::Character(typed), context),
            Event::Paste => self.press(Key::Paste, context),
            Event::TextEdited(ref text) => {
                self.replace(text);
                return Go::Stay;
            }
            Event::TextSubmitted => return self.press(Key::Done, context),
            _ => return Go::Stay,
        };
        // Somebody who types expects Enter to finish.
        Go::Focus(Id::of(Key::Done))
    }
}
