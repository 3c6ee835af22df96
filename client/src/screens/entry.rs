//! Entering a name or a code: typed, or picked from keys on the screen with a pad or pointer.

use macroquad::prelude::{Rect, vec2};

use super::{Go, Screen};
use crate::game::Context;
use crate::platform::input::{Event, Nav, Touch};
use crate::synth::Cue;
use crate::ui::theme::{BODY, CYAN, GREEN, ORANGE, SCREEN, TEXT, Tint, WHITE};
use crate::ui::{Canvas, List, Style, format};

const FIELD: Rect = Rect { x: SCREEN.x / 2.0 - 330.0, y: 150.0, w: 660.0, h: 84.0 };
const COLUMNS: usize = 10;

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Character(char),
    Erase,
    Done,
}

/// What is being asked for.
pub(super) struct Question {
    pub(super) title: &'static str,
    pub(super) help: &'static str,
    /// The characters on the screen's keys.
    pub(super) keys: &'static str,
    /// Whether only those characters may be typed, in either case.
    pub(super) keys_only: bool,
    pub(super) longest: usize,
    /// Takes the text, or says what is wrong with it.
    pub(super) answer: fn(&str) -> Result<Go, String>,
}

struct Entry {
    question: Question,
    text: String,
    /// Whether the text is still the one that it opened with, which the first new character replaces.
    untouched: bool,
    problem: Option<String>,
    keys: Vec<Key>,
    selected: usize,
}

pub(super) fn open(question: Question, text: String) -> Box<dyn Screen> {
    let keys: Vec<_> =
        question.keys.chars().map(Key::Character).chain([Key::Erase, Key::Done]).collect();
    Box::new(Entry {
        question,
        text,
        untouched: true,
        problem: None,
        selected: keys.len() - 1,
        keys,
    })
}

impl Entry {
    /// The characters fill rows, and the last two keys share a row under them.
    fn area(&self, index: usize) -> Rect {
        let (characters, step) =
            (self.keys.len() - 2, vec2((FIELD.w + 8.0) / COLUMNS as f32, 56.0));
        let (column, row, span) = match index.checked_sub(characters) {
            None => (index % COLUMNS, index / COLUMNS, 1),
            Some(wide) => (wide * COLUMNS / 2, characters.div_ceil(COLUMNS), COLUMNS / 2),
        };
        let corner = vec2(FIELD.x, 300.0) + step * vec2(column as f32, row as f32);
        Rect::new(corner.x, corner.y, step.x * span as f32 - 8.0, step.y - 8.0)
    }

    /// Selects the nearest key in the next row up or down, going round at the ends.
    fn change_row(&mut self, down: bool) {
        let from = self.area(self.selected).center();
        let distance = |index: &usize| {
            let offset = self.area(*index).center() - from;
            let ahead = if down { offset.y } else { -offset.y };
            (ahead <= 0.0, ahead as i32, offset.x.abs() as i32)
        };
        self.selected = (0..self.keys.len()).min_by_key(distance).unwrap_or(self.selected);
    }

    fn press(&mut self, key: Key, context: &Context) -> Go {
        self.problem = None;
        if std::mem::take(&mut self.untouched) && matches!(key, Key::Character(_)) {
            self.text.clear();
        }
        match key {
            Key::Character(character) if self.text.chars().count() < self.question.longest => {
                self.text.push(character);
            }
            Key::Character(_) => return Go::Stay,
            Key::Erase => _ = self.text.pop(),
            Key::Done => match (self.question.answer)(&self.text) {
                Ok(go) => return go,
                Err(problem) => self.problem = Some(format::sentence(&problem)),
            },
        }
        context.audio().cue(if self.problem.is_some() { Cue::Refuse } else { Cue::Move });
        Go::Stay
    }
}

impl Screen for Entry {
    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        let count = self.keys.len();
        match *event {
            Event::Text(typed) => {
                // Somebody who types expects Enter to finish.
                self.selected = count - 1;
                let Question { keys, keys_only, .. } = self.question;
                let typed = if keys_only { typed.to_ascii_uppercase() } else { typed };
                if !keys_only || keys.contains(typed) {
                    return self.press(Key::Character(typed), context);
                }
            }
            Event::Nav(Nav::Erase) => return self.press(Key::Erase, context),
            Event::Nav(Nav::Switch) => return self.press(Key::Done, context),
            Event::Nav(Nav::Confirm) => return self.press(self.keys[self.selected], context),
            Event::Nav(Nav::Left) => self.selected = (self.selected + count - 1) % count,
            Event::Nav(Nav::Right) => self.selected = (self.selected + 1) % count,
            Event::Nav(nav @ (Nav::Up | Nav::Down)) => self.change_row(nav == Nav::Down),
            Event::Pointer(Touch::Press, at) => {
                if let Some(index) = (0..count).find(|&index| self.area(index).contains(at)) {
                    self.selected = index;
                    return self.press(self.keys[index], context);
                }
            }
            _ => {}
        }
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        canvas.heading(self.question.title, self.question.help);
        canvas.panel(FIELD);
        let style = Style::new(36.0, WHITE).bold().centered().within(FIELD.w - 60.0);
        let width = canvas.text(&self.text, FIELD.center(), style);
        if self.untouched {
            let corner = FIELD.center() - vec2(width / 2.0, 23.0);
            canvas.rect(Rect::new(corner.x, corner.y, width, 46.0), CYAN.light(0.25));
        }
        let caret = FIELD.center() + vec2(width / 2.0 + 5.0, -19.0);
        let blink = (context.now.0 / 500_000 % 2) as f32;
        canvas.rect(Rect::new(caret.x, caret.y, 3.0, 38.0), CYAN.fade(0.2 + blink));
        if let Some(problem) = &self.problem {
            let at = vec2(SCREEN.x / 2.0, FIELD.bottom() + 32.0);
            canvas.text(problem, at, Style::new(BODY, ORANGE).bold().centered());
        }
        for (index, key) in self.keys.iter().enumerate() {
            let (label, color) = match key {
                Key::Character(' ') => ("Space".into(), CYAN),
                Key::Character(character) => (character.to_string(), CYAN),
                Key::Erase => ("Erase".into(), ORANGE),
                Key::Done => ("Done".into(), GREEN),
            };
            let area = self.area(index);
            List::plate(canvas, area, color, index == self.selected);
            let size = if *key == Key::Character(' ') { 15.0 } else { BODY };
            canvas.text(&label, area.center(), Style::new(size, TEXT).bold().centered());
        }
        let hints = [(Nav::Switch, "Done"), (Nav::Erase, "Erase"), (Nav::Back, "Back")];
        canvas.hints(context.controls.device, &hints);
    }
}
