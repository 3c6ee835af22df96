//! Finding an audio file, folder by folder, with any device.

use std::io;
use std::path::PathBuf;

use macroquad::prelude::vec2;

use super::flow::{self, Purpose};
use super::{Go, Screen};
use crate::game::Context;
use crate::platform::files::{self, Entry};
use crate::platform::input::{Event, Nav};
use crate::platform::task::{self, Task};
use crate::song::Source;
use crate::ui::theme::{BODY, COLUMN, CYAN, GOLD, SCREEN, TEXT};
use crate::ui::{Canvas, List, Row, Style, format};

struct Files {
    purpose: Purpose,
    folder: PathBuf,
    /// The folder that was left to get here, which is selected if it is in this one.
    came_from: PathBuf,
    listing: Task<io::Result<Vec<Entry>>>,
    /// The folder above, if there is one, and then the folder's own entries.
    entries: Vec<Entry>,
    remark: Option<String>,
    list: List,
}

pub(super) fn open(purpose: Purpose, context: &Context) -> Box<dyn Screen> {
    let mut screen = Files {
        purpose,
        folder: PathBuf::new(),
        came_from: PathBuf::new(),
        listing: Task::default(),
        entries: Vec::new(),
        remark: None,
        list: List::column(COLUMN, 40.0, 0),
    };
    screen.enter(context.profile().song_folder.clone().unwrap_or_else(files::music_folder));
    Box::new(screen)
}

impl Files {
    fn enter(&mut self, folder: PathBuf) {
        self.came_from = std::mem::replace(&mut self.folder, folder.clone());
        self.listing = Task::spawn(task::blocking(move || files::list(&folder)));
        (self.entries, self.remark) = (Vec::new(), None);
        self.list.set_length(0);
    }

    fn show(&mut self, listing: io::Result<Vec<Entry>>) {
        self.remark = match &listing {
            Ok(entries) => entries.is_empty().then(|| "There are no songs or folders here.".into()),
            Err(error) => Some(format::sentence(&format!("this folder cannot be read: {error}"))),
        };
        let above = self.folder.parent().map(|path| Entry {
            name: "Up one folder".into(),
            path: path.into(),
            is_folder: true,
        });
        let first = usize::from(above.is_some());
        self.entries = above.into_iter().chain(listing.unwrap_or_default()).collect();
        self.list.set_length(self.entries.len());
        let left = self.entries.iter().skip(first).position(|entry| entry.path == self.came_from);
        self.list.select(first + left.unwrap_or(0));
    }
}

impl Screen for Files {
    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        if let Some(index) = self.list.handle(event, context.audio()) {
            let Entry { path, is_folder, .. } = self.entries[index].clone();
            if !is_folder {
                // The profile is JSON, which cannot hold a path that is not Unicode.
                context.profile_mut().song_folder = self.folder.to_str().map(PathBuf::from);
                return Go::Push(flow::load_song(Source::File(path), self.purpose));
            }
            self.enter(path);
        }
        match (event, self.folder.parent()) {
            (Event::Nav(Nav::Erase | Nav::Left), Some(above)) => self.enter(above.into()),
            // Typing a letter goes to the next entry that starts with it.
            (Event::Text(letter), _) => {
                let (letter, count) = (letter.to_lowercase().to_string(), self.entries.len());
                let mut after = (1..=count).map(|step| (self.list.selected() + step) % count);
                if let Some(index) =
                    after.find(|&i| self.entries[i].name.to_lowercase().starts_with(&letter))
                {
                    self.list.select(index);
                }
            }
            _ => {}
        }
        Go::Stay
    }

    fn update(&mut self, _: &mut Context) -> Go {
        if let Some(listing) = self.listing.poll() {
            self.show(listing);
        }
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        canvas.heading("Your music", &self.folder.to_string_lossy());
        self.list.draw(canvas, |index| match &self.entries[index] {
            Entry { name, is_folder: true, .. } => {
                Row { label: name, detail: "Folder", color: GOLD }
            }
            Entry { name, .. } => Row { label: name, detail: "Song", color: CYAN },
        });
        if let Some(remark) = &self.remark {
            let at = vec2(SCREEN.x / 2.0, COLUMN.y + 80.0);
            canvas.text(remark, at, Style::new(BODY, TEXT).centered().within(SCREEN.x - 200.0));
        }
        let hints = [(Nav::Confirm, "Open"), (Nav::Erase, "Up one folder"), (Nav::Back, "Back")];
        canvas.hints(context.controls.device, &hints);
    }
}
