//! The settings, in tabs, and the screens that find or test some of them.

mod calibrate;
mod capture;
mod field;
mod fixtures;
mod input_test;
mod preview;
mod tabs;
mod taps;
mod welcome;

pub(crate) use field::field_lines;
pub(super) use fixtures::FIXTURES;
use preview::Preview;
use tabs::{TABS, Tab};
pub(crate) use welcome::{Open, first_steps, mistyped_settings, note_first_visit, welcome};

use super::{Context, Frame, Go, Handlers, Screen};
use crate::platform::audio::{OutputDevice, list_devices};
use crate::platform::input::Nav;
use crate::platform::task::{self, Task};
use crate::ui::prelude::*;

#[derive(Default)]
struct SettingsScreen {
    /// Which of [`TABS`] is open.
    tab: usize,
    outputs: Vec<OutputDevice>,
    listing: Task<Vec<OutputDevice>>,
    preview: Preview,
}

pub(super) fn open() -> Box<dyn Screen> {
    Box::<SettingsScreen>::default()
}

/// A form, the preview of what it sets, and the help for its line.
fn beside_preview(form: Node, preview: Node, help: Node, ui: &Ui) -> Node {
    let help = col![help].pad(12.0, 4.0).plate(MUTED);
    match ui.is_tall {
        true => col![preview.height(ui.size.x / 2.0), form, help].gap(12.0).grow(),
        false => {
            let shown = col![preview.height(ui.size.x / 4.4), help];
            row![form.share(0.56), shown.share(0.44).min_width(0.0)].gap(PADDING).stretch().grow()
        }
    }
}

impl SettingsScreen {
    fn change_tab(&mut self, input: Input, _: &mut Context) -> Go {
        self.tab = input.pick(self.tab, TABS.len());
        if TABS[self.tab].1 == Tab::Sound {
            self.listing = Task::spawn(task::blocking(list_devices));
        }
        // No control has this id, so the first one gets the focus.
        Go::Focus(Id::default())
    }
}

impl Screen for SettingsScreen {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let heading = tabs(TABS.map(|(name, _)| name), self.tab)
            .shortcut(Nav::Switch, Input::Step(1), "Next tab")
            .shortcut(Nav::Erase, Input::Step(-1), "")
            .on_input(Self::change_tab);
        let form = TABS[self.tab].1.lines(&self.outputs, ui, context).scrolls(self.tab).grow();
        let (below, width) = if ui.is_short { (27.0, 1000.0) } else { (54.0, 800.0) };
        let help = text(form.focused_help(ui), BODY, TEXT).centered().min_height(below);
        let aside =
            context.settings.trouble().map_or("", |_| "Not saved: settings.toml has a problem");
        let body = match TABS[self.tab].1 {
            Tab::Field => {
                let preview = col![].drawn_by(|this: &Self, canvas, area, context| {
                    this.preview.draw(canvas, area, context)
                });
                col![heading, beside_preview(form, preview, help, ui)].gap(12.0)
            }
            _ => col![heading, form, help].gap(12.0).max_width(width),
        };
        Frame::new("Settings").aside(aside).around(body, ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        tracing::info!("in the settings");
        context.music.ensure_background();
    }

    fn update(&mut self, context: &mut Context) -> Go {
        if TABS[self.tab].1 == Tab::Field {
            self.preview.update(context);
        }
        if let Some(outputs) = self.listing.poll() {
            self.outputs = outputs;
        }
        Go::Stay
    }
}
