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
use super::tiles::Tabs;
use super::{Fixture, Go, Screen};
use crate::game::Context;
use crate::platform::audio::{OutputDevice, list_devices};
use crate::platform::input::{Device, Event, Maker, Nav};
use crate::platform::task::{self, Task};
use crate::ui::theme::{BODY, TEXT};
use crate::ui::{Canvas, Page, Style};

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
    tabs: Tabs<Tab>,
    form: Form,
    outputs: Vec<OutputDevice>,
    listing: Task<Vec<OutputDevice>>,
}

pub(super) fn open(context: &Context) -> Box<dyn Screen> {
    Box::new(SettingsScreen {
        tabs: Tabs::new(TABS.into(), 0),
        form: Form::new(&TABS[0].1.lines(&[], context)),
        outputs: Vec::new(),
        listing: Task::default(),
    })
}

fn form_area(page: &Page) -> Rect {
    let top = Tabs::<Tab>::HEIGHT + 18.0;
    Rect { y: page.column.y + top, h: page.column.h - top - HELP_HEIGHT + 6.0, ..page.column }
}

impl SettingsScreen {
    fn lines(&self, context: &Context) -> Vec<Line<()>> {
        self.tabs.current().lines(&self.outputs, context)
    }
}

impl Screen for SettingsScreen {
    fn arrange(&mut self, page: &Page) {
        self.tabs.place(page.column);
        self.form.place(form_area(page), page);
    }

    fn shown(&mut self, context: &mut Context) {
        tracing::info!("in the settings");
        context.music.ensure_background();
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        let before = self.tabs.current();
        match event {
            Event::Nav(Nav::Erase) => self.tabs.step(-1, context.audio()),
            _ => self.tabs.handle(event, context.audio()),
        }
        if self.tabs.current() != before {
            self.form = Form::new(&self.lines(context));
            self.arrange(&context.page);
            if self.tabs.current() == Tab::Sound {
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
        self.tabs.draw(canvas);
        self.form.draw(canvas, &lines);
        let help = Rect { y: form.bottom(), h: HELP_HEIGHT, ..form };
        canvas.paragraph(self.form.help(&lines), help, Style::new(BODY, TEXT).centered());
        let hints = [self.form.hint(&lines), (Nav::Switch, "Next tab"), (Nav::Back, "Back")];
        canvas.hints(&hints);
    }
}
