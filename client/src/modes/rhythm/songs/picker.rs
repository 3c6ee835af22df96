//! Finding a file or a folder to add to the library, with any device.

use std::cell::Cell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use pulsegrid_shared::{import, words};

use super::details::tail;
use crate::platform::clipboard;
use crate::platform::files::{self, FolderEntry};
use crate::platform::input::{Event, Nav};
use crate::platform::task::{self, Task};
use crate::screens::text_entry::{self, Question};
use crate::screens::{Context, Frame, Go, Handlers, Screen, flow};
use crate::services::library::legible;
use crate::ui::prelude::*;

/// Right goes this many rows on, for a long folder on a pad.
const LEAP: isize = 10;

/// In characters: the most that Linux takes.
const LONGEST_PATH: usize = 4096;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    AddFolder,
    Type,
    Up,
    Folder,
    Song,
}

/// One row of the picker.
pub(super) struct Choice {
    kind: Kind,
    name: String,
    path: PathBuf,
}

/// A folder, and what is in it.
#[derive(Default)]
pub(super) struct Picker {
    pub(super) folder: PathBuf,
    /// The folder that was left to get here, which is selected if it is in this one.
    came_from: PathBuf,
    listing: Task<(Vec<Choice>, Option<String>)>,
    choices: Vec<Choice>,
    remark: Option<String>,
    selected: usize,
    /// Where the entry screen leaves a path.
    typed: Rc<Cell<Option<PathBuf>>>,
    /// Whether that path is a file's. A drive on the network can take seconds to say.
    checking: Task<(io::Result<bool>, PathBuf)>,
}

pub(super) fn open(context: &Context) -> Box<dyn Screen> {
    let mut picker = Picker::default();
    picker.enter(context.profile.song_folder.clone().unwrap_or_else(files::music_folder));
    Box::new(picker)
}

/// What can be chosen in `folder`, and why that is so little if it is.
pub(super) fn choices(
    folder: &Path,
    listing: io::Result<Vec<FolderEntry>>,
) -> (Vec<Choice>, Option<String>) {
    let is_offered = |entry: &FolderEntry| entry.is_folder || files::is_addable(&entry.path);
    let listing = listing.map(|entries| entries.into_iter().filter(is_offered).collect::<Vec<_>>());
    let remark = match &listing {
        Ok(entries) => entries.is_empty().then(|| "There are no songs or folders here.".into()),
        Err(error) => Some(words::sentence(&format!("this folder cannot be read: {error}"))),
    };
    let choice = |kind, name: &str, path: &Path| Choice {
        kind,
        name: legible(name.as_ref()),
        path: path.into(),
    };
    let mut choices = Vec::new();
    choices
        .extend(listing.is_ok().then(|| choice(Kind::AddFolder, "Add this whole folder", folder)));
    choices.push(choice(Kind::Type, "Type a path", folder));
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

/// A path as people type it, or as file managers copy it: in quotes, or as a `file:` link.
fn typed_path(text: &str, home: Option<PathBuf>) -> PathBuf {
    let text = text.trim();
    let unquoted =
        ['"', '\''].iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote));
    let path = Path::new(unquoted.unwrap_or(text));
    #[cfg(not(target_family = "wasm"))]
    if let Some(Ok(file)) = url::Url::parse(text)
        .ok()
        .filter(|url| url.scheme() == "file")
        .map(|url| url.to_file_path())
    {
        return file;
    }
    home.zip(path.strip_prefix("~").ok()).map_or(path.into(), |(home, rest)| home.join(rest))
}

impl Picker {
    fn enter(&mut self, folder: PathBuf) {
        self.came_from = std::mem::replace(&mut self.folder, folder.clone());
        self.listing = Task::spawn(task::blocking(move || choices(&folder, files::list(&folder))));
        self.show((Vec::new(), None));
    }

    pub(super) fn show(&mut self, listing: (Vec<Choice>, Option<String>)) {
        (self.choices, self.remark) = listing;
        let is_left =
            |choice: &Choice| choice.kind == Kind::Folder && choice.path == self.came_from;
        // Never the row that adds, so that one press too many on the way down adds nothing.
        let first =
            || self.choices.iter().position(|c| matches!(c.kind, Kind::Folder | Kind::Song));
        self.selected = self
            .choices
            .iter()
            .position(is_left)
            .or_else(first)
            .unwrap_or(self.choices.len().saturating_sub(1));
    }

    fn add(&self, path: PathBuf, context: &mut Context) -> Go {
        // The profile is JSON, which cannot hold a path that is not Unicode.
        context.profile.song_folder = self.folder.to_str().map(PathBuf::from);
        context.library.add(vec![path]);
        Go::Back
    }

    fn ask_for_path(&self, start: &str) -> Go {
        let (typed, folder) = (Rc::clone(&self.typed), self.folder.clone());
        let question = Question::new("Path", "A folder to open, or a song to add", LONGEST_PATH);
        let start: String =
            start.chars().take(LONGEST_PATH).filter(|it| !it.is_control()).collect();
        Go::Push(question.kind(text_entry::Kind::Address).starting_with(start).ask(
            move |text, _| {
                typed.set(Some(folder.join(typed_path(text, std::env::home_dir()))));
                Ok(Go::Back)
            },
        ))
    }

    /// Goes to the next entry that starts with `letter`.
    fn seek(&mut self, letter: char) {
        let (letter, count) = (letter.to_lowercase().to_string(), self.choices.len());
        let mut after = (1..=count).map(|step| (self.selected + step) % count);
        let starts_so = |&index: &usize| {
            let Choice { kind, name, .. } = &self.choices[index];
            matches!(kind, Kind::Folder | Kind::Song) && name.to_lowercase().starts_with(&letter)
        };
        if let Some(index) = after.find(starts_so) {
            self.selected = index;
        }
    }

    fn respond(&mut self, input: Input, context: &mut Context) -> Go {
        let Some(last) = self.choices.len().checked_sub(1) else { return Go::Stay };
        self.selected = match input {
            Input::Step(by) => self.selected.saturating_add_signed(LEAP * by as isize).min(last),
            _ => input.pick(self.selected, last + 1),
        };
        let Choice { kind, path, .. } = &self.choices[self.selected];
        match (input, kind) {
            (Input::Choose(_), Kind::AddFolder | Kind::Song) => {
                return self.add(path.clone(), context);
            }
            (Input::Choose(_), Kind::Type) => return self.ask_for_path(""),
            (Input::Choose(_), Kind::Up | Kind::Folder) => self.enter(path.clone()),
            _ => {}
        }
        Go::Stay
    }

    fn go_up(&mut self, _: &mut Context) {
        if let Some(above) = self.folder.parent() {
            self.enter(above.into());
        }
    }
}

impl Screen for Picker {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let rows = Rows { count: self.choices.len(), selected: self.selected, ..Rows::default() };
        let list = ui.list("files", rows, &|index| {
            let Choice { kind, name, path } = &self.choices[index];
            match kind {
                Kind::AddFolder => item(name, "With the folders inside it", GREEN),
                Kind::Type => item(name, "Or paste one", GOLD),
                Kind::Up => item(name, "", GOLD),
                Kind::Folder => item(name, "Folder", GOLD),
                Kind::Song if import::is_audio(path) => item(name, "Song", CYAN),
                Kind::Song if import::is_other_audio(path) => item(name, "Cannot play", RED),
                Kind::Song => item(name, "Charts", PINK),
            }
        });
        let opens = self
            .choices
            .get(self.selected)
            .is_some_and(|choice| matches!(choice.kind, Kind::Type | Kind::Up | Kind::Folder));
        let list = list.hint(if opens { "Open" } else { "Add" }).steps("");
        let body = col![
            list.on_input(Self::respond),
            self.remark.as_ref().map(|remark| text(remark, BODY, TEXT).centered()),
            shortcut(Nav::Switch, "Add all here")
                .on(|this: &mut Self, context| this.add(this.folder.clone(), context)),
            shortcut(Nav::Erase, "Up").on(Self::go_up),
        ];
        Frame::new("Add music").aside(tail(&self.folder)).around(body.max_width(780.0), ui, context)
    }

    fn handle(&mut self, event: &Event, _: &mut Context) -> Go {
        match *event {
            Event::Paste => return self.ask_for_path(&clipboard::paste().unwrap_or_default()),
            Event::Text(letter) => self.seek(letter),
            _ => {}
        }
        Go::Stay
    }

    fn dropped(&mut self, paths: Vec<PathBuf>, context: &mut Context) -> Go {
        flow::take_drop(paths, false, context, |_| Go::Back)
    }

    fn update(&mut self, context: &mut Context) -> Go {
        if let Some(path) = self.typed.take() {
            self.checking = Task::spawn(task::blocking(move || {
                (files::resolve(&path).map(|real| files::stamp(&real).is_ok()), path)
            }));
        }
        match self.checking.poll() {
            Some((Ok(true), file)) => return self.add(file, context),
            Some((Ok(false), folder)) => self.enter(folder),
            Some((Err(error), path)) => {
                self.remark = Some(format!("Cannot open {}: {error}", legible(path.as_os_str())));
            }
            None => {}
        }
        if let Some(listing) = self.listing.poll() {
            self.show(listing);
        }
        Go::Stay
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_read_however_it_was_copied() {
        for text in
            ["/a/My 曲", " \"/a/My 曲\"", "'/a/My 曲' ", "~/My 曲", "file:///a/My%20%E6%9B%B2"]
        {
            assert_eq!(typed_path(text, Some("/a".into())), Path::new("/a/My 曲"), "{text}");
        }
        assert_eq!(typed_path("~live's", Some("/a".into())), Path::new("~live's"));
    }
}
