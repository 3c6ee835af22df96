//! Choosing a song: the album, the player's files and the server's, in one list.

mod details;
mod fixtures;
mod groups;
mod manage;
mod options;
mod picker;
mod playing_on;
mod preview;
mod row;
mod served;
#[cfg(all(test, feature = "embedded-server"))]
mod tests;
mod toolbar;

use std::cell::Cell;
use std::path::PathBuf;
use std::rc::Rc;

pub(super) use details::density;
pub(super) use fixtures::{FIXTURES, play_some};
use preview::Preview;
use pulsegrid_shared::words;
use served::Served;

use super::loading::{self, Purpose};
use crate::platform::clipboard;
use crate::platform::input::{Device, Event, Nav};
use crate::screens::{Context, Frame, Go, Handlers, Screen, flow, text_entry};
use crate::services::library::{SongFilter, View};
use crate::ui::prelude::*;

/// Longer than anybody types to find a song.
const LONGEST_QUERY: usize = 60;
/// The list's name as a control.
const LIST: &str = "songs";
/// The songs this many rows to each side of the selected one are scanned first.
const NEARBY: usize = 6;

struct Songs {
    purpose: Purpose,
    view: View,
    preview: Preview,
    served: Served,
    /// Where the entry screen leaves a search.
    entered: Rc<Cell<Option<String>>>,
    /// Where the list of groups leaves the one that was chosen.
    group: Rc<Cell<Option<SongFilter>>>,
    /// Whether the list is to take the focus back from the toolbar.
    wants_focus: bool,
}

pub(super) fn open(purpose: Purpose) -> Box<dyn Screen> {
    Box::new(Songs::new(purpose))
}

impl Songs {
    fn new(purpose: Purpose) -> Self {
        let (view, preview, served, entered, group, wants_focus) = Default::default();
        Self { purpose, view, preview, served, entered, group, wants_focus }
    }

    fn choose(&mut self, context: &mut Context) -> Go {
        let Some(entry) = self.view.current() else { return Go::Stay };
        if let Some(rating) = self.view.band().first_in(entry, context.profile.lanes) {
            context.profile.rating = rating;
        }
        Go::Push(loading::load_listed(&entry.origin, self.purpose))
    }

    fn ask_for_query(&self) -> Box<dyn Screen> {
        let (entered, help) =
            (Rc::clone(&self.entered), "Any part of a title, an artist, an album or a folder");
        let question = text_entry::Question::new("Search", help, LONGEST_QUERY);
        question.starting_with(self.view.query()).ask(move |text, _| {
            entered.set(Some(text.into()));
            Ok(Go::Back)
        })
    }

    fn edit_query(&mut self, edit: impl FnOnce(&mut String)) -> Go {
        let mut query = self.view.query().to_owned();
        edit(&mut query);
        self.view.search(query.trim_start().chars().take(LONGEST_QUERY).collect());
        Go::Focus(Id::of(LIST))
    }

    /// One press selects a song, so that it can be heard, and another chooses it.
    fn list(&self, ui: &Ui, context: &Context) -> Node {
        let (view, current) = (&self.view, self.view.current());
        let anchor = current.map(|entry| Id::of(entry.key));
        let rows = Rows {
            count: view.len(),
            selected: view.selected(),
            height: 58.0,
            takes_two_presses: true,
            anchor,
            ..Rows::default()
        };
        let list = ui.list(LIST, rows, &|index| {
            view.row(index).map_or(col![], |entry| {
                row::view(entry, ui.is_focused(LIST), context).lit(index == rows.selected)
            })
        });
        let list = list.preferred(true).steps("Jump");
        let list = list.on_input(|this: &mut Self, input, context| {
            match input {
                Input::Step(by) => this.view.leap(by > 0),
                Input::Select(index) => this.view.select(index),
                Input::Choose(_) => return this.choose(context),
                _ => {}
            }
            Go::Stay
        });
        let [place, count] = [view.selected() + 1, view.len()].map(|n| words::number(n as u32));
        let heading = current.map(|entry| {
            let group = text(view.group(entry), SMALL, CYAN).bold().one_line().share(1.0);
            row![group, text(format!("{place} of {count}"), SMALL, TEXT).rigid()]
        });
        col![heading, list].gap(4.0)
    }
}

/// How far the scan has got, or how to give it something to do.
fn scan_status(context: &Context) -> String {
    let contents = context.library.contents();
    let [files, heard] =
        [contents.files, contents.files - contents.waiting].map(|n| words::number(n as u32));
    match (contents.files, contents.waiting) {
        (0, _) if contents.is_walking && !contents.choices.added.is_empty() => {
            "Looking for songs…".into()
        }
        (0, _) if context.controls.is_touch => String::new(),
        (0, _) => "Drop your music or chart packs on this window".into(),
        (_, 0) => String::new(),
        _ => format!("Scanned {heard} of {files}"),
    }
}

impl Screen for Songs {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let details = match (self.view.current(), self.view.query()) {
            (Some(entry), _) => {
                details::view(entry, self.view.band(), self.preview.since, ui, context)
                    .on(Self::choose)
                    .id("details")
                    .focus(Focus::Never)
            }
            _ if self.view.is_loading() => col![],
            (None, "") => col![message("There are no songs in this group, at this rating.")],
            (None, query) => {
                col![message(format!("No title, artist or file name here has “{query}”."))]
            }
        };
        let body = col![self.toolbar(ui, context), ui.panes(0.47, details, self.list(ui, context))]
            .gap(10.0);
        let frame = Frame::new(if self.purpose.is_for_others() { "Course" } else { "Songs" })
            .aside(scan_status(context));
        let clears = !self.view.query().is_empty() && !context.controls.is_touch;
        frame.back(if clears { "Clear" } else { "Back" }).around(body, ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        self.preview.restart();
        self.wants_focus = true;
        if self.view.is_loading() {
            self.view = View::new(context.library.contents(), context.library.last_selected);
        }
        if let Some(entered) = self.entered.take() {
            self.edit_query(|query| *query = entered);
        }
        if let Some(group) = self.group.take() {
            self.view.show_only(group);
        }
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        match *event {
            Event::Nav(Nav::Erase) if context.controls.device != Device::Pad => {
                self.edit_query(|query| _ = query.pop())
            }
            Event::Text(character) => self.edit_query(|query| query.push(character)),
            Event::Paste => {
                let pasted = clipboard::paste().unwrap_or_default().replace(char::is_control, " ");
                self.edit_query(|query| query.push_str(&pasted))
            }
            _ => Go::Stay,
        }
    }

    fn back(&mut self, _: &mut Context) -> Go {
        if self.view.query().is_empty() { Go::Back } else { self.edit_query(String::clear) }
    }

    fn dropped(&mut self, paths: Vec<PathBuf>, context: &mut Context) -> Go {
        flow::take_drop(paths, false, context, |_| Go::Stay)
    }

    fn update(&mut self, context: &mut Context) -> Go {
        if let Some(place) = context.library.take_reveal() {
            self.view.reveal(place);
        }
        self.view.set_lanes(context.profile.lanes);
        self.view.update(context.library.contents());
        let (current, selected) = (self.view.current().map(|entry| &**entry), self.view.selected());
        let nearby = (selected.saturating_sub(NEARBY)..=selected + NEARBY)
            .filter_map(|row| self.view.row(row));
        context.library.attend(current.into_iter().chain(nearby.map(|entry| &**entry)));
        context.library.last_selected =
            current.map(|entry| entry.key).or(context.library.last_selected);
        self.preview.update(current, context);
        self.served.update(&mut self.view, self.preview.has_rested(context.now), context);
        if std::mem::take(&mut self.wants_focus) { Go::Focus(Id::of(LIST)) } else { Go::Stay }
    }
}
