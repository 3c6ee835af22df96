//! Finding a file or a folder to add to the library, with any device.

use std::io;
use std::path::{Path, PathBuf};

use macroquad::prelude::vec2;

use super::details::tail;
use crate::game::Context;
use crate::library::legible;
use crate::platform::files::{self, Entry};
use crate::platform::input::{Event, Nav};
use crate::platform::task::{self, Task};
use crate::screens::{Go, Screen, flow};
use crate::ui::theme::{BODY, CYAN, GOLD, GREEN, TEXT};
use crate::ui::{Canvas, List, Page, Row, Style, format};

const ROW: f32 = 40.0;
/// Right goes this many rows on, for a long folder on a pad.
const LEAP: usize = 10;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    AddFolder,
    Up,
    Folder,
    Song,
}

pub(super) struct Choice {
    kind: Kind,
    name: String,
    path: PathBuf,
}

pub(super) struct Picker {
    folder: PathBuf,
    /// The folder that was left to get here, which is selected if it is in this one.
    came_from: PathBuf,
    listing: Task<(Vec<Choice>, Option<String>)>,
    choices: Vec<Choice>,
    remark: Option<String>,
    list: List,
}

pub(super) fn open(context: &Context) -> Box<dyn Screen> {
    let mut picker = Picker::new(PathBuf::new());
    picker.enter(context.profile().song_folder.clone().unwrap_or_else(files::music_folder));
    Box::new(picker)
}

/// What can be chosen in `folder`, and why that is so little if it is.
pub(super) fn choices(
    folder: &Path,
    listing: io::Result<Vec<Entry>>,
) -> (Vec<Choice>, Option<String>) {
    let remark = match &listing {
        Ok(entries) => entries.is_empty().then(|| "There are no songs or folders here.".into()),
        Err(error) => Some(format::sentence(&format!("this folder cannot be read: {error}"))),
    };
    let choice = |kind, name: &str, path: &Path| Choice {
        kind,
        name: legible(name.as_ref()),
        path: path.into(),
    };
    let mut choices = Vec::new();
    choices
        .extend(listing.is_ok().then(|| choice(Kind::AddFolder, "Add this whole folder", folder)));
    match folder.parent() {
        Some(above) => choices.push(choice(Kind::Up, "Up one folder", above)),
        None => choices
            .extend(files::drives().iter().map(|d| choice(Kind::Folder, &d.to_string_lossy(), d))),
    }
    choices.extend(listing.unwrap_or_default().iter().map(|entry| {
        choice(if entry.is_folder { Kind::Folder } else { Kind::Song }, &entry.name, &entry.path)
    }));
    (choices, remark)
}

impl Picker {
    pub(super) fn new(folder: PathBuf) -> Self {
        let (came_from, list) = (PathBuf::new(), List::column(Page::WIDE.column, ROW, 0));
        Self {
            folder,
            came_from,
            listing: Task::default(),
            choices: Vec::new(),
            remark: None,
            list,
        }
    }

    fn enter(&mut self, folder: PathBuf) {
        self.came_from = std::mem::replace(&mut self.folder, folder.clone());
        self.listing = Task::spawn(task::blocking(move || choices(&folder, files::list(&folder))));
        self.show((Vec::new(), None));
    }

    pub(super) fn show(&mut self, listing: (Vec<Choice>, Option<String>)) {
        (self.choices, self.remark) = listing;
        self.list.set_length(self.choices.len());
        let is_left =
            |choice: &Choice| choice.kind == Kind::Folder && choice.path == self.came_from;
        // Never the row that adds, so that one press too many on the way down adds nothing.
        let first =
            || self.choices.iter().position(|c| matches!(c.kind, Kind::Folder | Kind::Song));
        self.list.select(self.choices.iter().position(is_left).or_else(first).unwrap_or(1));
    }

    fn add(&self, path: PathBuf, context: &mut Context) -> Go {
        // The profile is JSON, which cannot hold a path that is not Unicode.
        context.profile_mut().song_folder = self.folder.to_str().map(PathBuf::from);
        context.library.add(vec![path]);
        Go::Back
    }

    /// Goes to the next entry that starts with `letter`.
    fn seek(&mut self, letter: char) {
        let (letter, count) = (letter.to_lowercase().to_string(), self.choices.len());
        let mut after = (1..=count).map(|step| (self.list.selected() + step) % count);
        let starts_so = |&index: &usize| {
            let Choice { kind, name, .. } = &self.choices[index];
            matches!(kind, Kind::Folder | Kind::Song) && name.to_lowercase().starts_with(&letter)
        };
        if let Some(index) = after.find(starts_so) {
            self.list.select(index);
        }
    }
}

impl Screen for Picker {
    fn arrange(&mut self, page: &Page) {
        self.list.place(page.column);
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        let chosen = self.list.handle(event, context.audio()).map(|index| &self.choices[index]);
        match (chosen.map(|choice| (choice.kind, choice.path.clone())), event) {
            (Some((Kind::AddFolder | Kind::Song, path)), _) => return self.add(path, context),
            (Some((Kind::Up | Kind::Folder, path)), _) => self.enter(path),
            (_, Event::Nav(Nav::Switch)) => return self.add(self.folder.clone(), context),
            (_, Event::Nav(Nav::Erase)) => {
                if let Some(above) = self.folder.parent() {
                    self.enter(above.into());
                }
            }
            (_, Event::Nav(Nav::Left)) => {
                self.list.select(self.list.selected().saturating_sub(LEAP))
            }
            (_, Event::Nav(Nav::Right)) => self.list.select(self.list.selected() + LEAP),
            (_, Event::Text(letter)) => self.seek(*letter),
            _ => {}
        }
        Go::Stay
    }

    fn dropped(&mut self, paths: Vec<PathBuf>, context: &mut Context) -> Go {
        flow::take_drop(paths, false, context, || Go::Back)
    }

    fn update(&mut self, _: &mut Context) -> Go {
        if let Some(listing) = self.listing.poll() {
            self.show(listing);
        }
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        canvas.heading("Add music", &tail(&self.folder));
        self.list.draw(canvas, |index| {
            let Choice { kind, name, .. } = &self.choices[index];
            let (detail, color) = match kind {
                Kind::AddFolder => ("With the folders inside it", GREEN),
                Kind::Up => (" ", GOLD),
                Kind::Folder => ("Folder", GOLD),
                Kind::Song => ("Song", CYAN),
            };
            Row { label: name, detail, color }
        });
        if let Some(remark) = &self.remark {
            let column = context.page.column;
            let at = vec2(column.center().x, column.y + 3.0 * ROW);
            canvas.text(remark, at, Style::new(BODY, TEXT).centered().within(column.w));
        }
        let is_folder = |choice: &Choice| matches!(choice.kind, Kind::Up | Kind::Folder);
        let action = if self.choices.get(self.list.selected()).is_some_and(is_folder) {
            "Open"
        } else {
            "Add"
        };
        let hints = [
            (Nav::Confirm, action),
            (Nav::Switch, "Add all here"),
            (Nav::Erase, "Up"),
            (Nav::Back, "Back"),
        ];
        canvas.hints(&hints);
    }
}
