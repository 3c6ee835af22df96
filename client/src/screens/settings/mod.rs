//! The settings, in tabs, and the screens that find or test some of them.

pub(super) mod calibrate;
pub(super) mod capture;
pub(super) mod input_test;
mod tabs;
pub(super) mod welcome;

use macroquad::prelude::Rect;
pub(super) use tabs::field_lines;
use tabs::{TABS, Tab};
pub(crate) use welcome::{mistyped_settings, welcome};

use super::form::{Form, Line};
use super::{Fixture, Go, Screen};
use crate::game::Context;
use crate::platform::audio::{OutputDevice, list_devices};
use crate::platform::input::{Device, Event, Maker, Nav, Touch};
use crate::platform::task::{self, Task};
use crate::synth::Cue;
use crate::ui::theme::{BODY, PINK, TEXT};
use crate::ui::{Canvas, List, Page, Row, Style};

const TAB_HEIGHT: f32 = 44.0;
const HELP_HEIGHT: f32 = 58.0;

pub(super) const FIXTURES: &[Fixture] = &[
    Fixture::new("settings-timing", |context| on_tab(0, context)),
    Fixture::new("settings-keys", |context| on_tab(1, context)),
    Fixture::new("settings-pad", |context| {
        (context.controls.device, context.controls.maker) = (Device::Pad, Maker::PlayStation);
        on_tab(2, context)
    }),
    Fixture::new("settings-sound", |context| on_tab(3, context)),
    Fixture::new("settings-display", |context| on_tab(4, context)),
];

fn on_tab(index: usize, context: &mut Context) -> Box<dyn Screen> {
    Fixture::after(open(context), vec![Event::Nav(Nav::Switch); index], context)
}

struct SettingsScreen {
    tabs: List,
    form: Form,
    outputs: Vec<OutputDevice>,
    listing: Task<Vec<OutputDevice>>,
}

pub(super) fn open(context: &Context) -> Box<dyn Screen> {
    Box::new(SettingsScreen {
        tabs: List::buttons(Rect::default(), TABS.len()),
        form: Form::new(&TABS[0].0.lines(&[], context)),
        outputs: Vec::new(),
        listing: Task::default(),
    })
}

fn form_area(page: &Page) -> Rect {
    let top = TAB_HEIGHT + 14.0;
    Rect { y: page.column.y + top, h: page.column.h - top - HELP_HEIGHT + 6.0, ..page.column }
}

impl SettingsScreen {
    fn tab(&self) -> Tab {
        TABS[self.tabs.selected()].0
    }

    fn lines(&self, context: &Context) -> Vec<Line<()>> {
        self.tab().lines(&self.outputs, context)
    }

    /// The tab that the event turns to, if any.
    fn turn(&self, event: &Event) -> Option<usize> {
        match *event {
            Event::Nav(Nav::Switch) => Some((self.tabs.selected() + 1) % TABS.len()),
            Event::Nav(Nav::Erase) => Some((self.tabs.selected() + TABS.len() - 1) % TABS.len()),
            Event::Pointer(Touch::Press, at) => {
                self.tabs.rows().find(|(_, area)| area.contains(at)).map(|(index, _)| index)
            }
            _ => None,
        }
    }
}

impl Screen for SettingsScreen {
    fn arrange(&mut self, page: &Page) {
        self.tabs.place(Rect { h: TAB_HEIGHT, ..page.column });
        self.form.place(form_area(page));
    }

    fn shown(&mut self, context: &mut Context) {
        tracing::info!("in the settings");
        context.music.ensure_background();
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        if let Some(index) = self.turn(event) {
            self.tabs.select(index);
            self.form = Form::new(&self.lines(context));
            self.arrange(&context.page);
            context.audio().cue(Cue::Move);
            if self.tab() == Tab::Sound {
                self.listing = Task::spawn(task::blocking(list_devices));
            }
            return Go::Stay;
        }
        let lines = self.lines(context);
        let change = self.form.handle(event, &lines, context);
        change.map_or(Go::Stay, |(line, number)| line.respond(number, &mut (), context))
    }

    fn update(&mut self, _: &mut Context) -> Go {
        if let Some(outputs) = self.listing.poll() {
            self.outputs = outputs;
        }
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let (lines, form) = (self.lines(context), form_area(&context.page));
        let aside =
            context.settings_trouble().map_or("", |_| "Not saved: settings.toml has a problem");
        canvas.heading("Settings", aside);
        self.tabs.draw(canvas, |index| Row { color: PINK, ..Row::new(TABS[index].1) });
        self.form.draw(canvas, &lines);
        let help = Rect { y: form.bottom(), h: HELP_HEIGHT, ..form };
        canvas.paragraph(self.form.help(&lines), help, Style::new(BODY, TEXT).centered());
        let hints = [self.form.hint(&lines), (Nav::Switch, "Next tab"), (Nav::Back, "Back")];
        canvas.hints(&hints);
    }
}
