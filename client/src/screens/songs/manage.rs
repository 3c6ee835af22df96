//! Taking songs and folders out of the library. Nothing here touches the player's files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use macroquad::prelude::{Rect, vec2};

use super::details::tail;
use crate::game::Context;
use crate::library::{Contents, Entry};
use crate::platform::input::{Event, Nav};
use crate::screens::dialog::Dialog;
use crate::screens::{Go, Screen};
use crate::ui::theme::{BODY, CYAN, GOLD, ORANGE, RED, TEXT};
use crate::ui::{Canvas, List, Page, Row, Style, format};

/// Above the list is a line of explanation.
const HEADER: f32 = 40.0;

enum Action {
    RemoveSong(PathBuf),
    ForgetMissing,
    RestoreHidden,
}

struct Manage {
    /// The song that was selected.
    song: Option<Arc<Entry>>,
    contents: Arc<Contents>,
    /// Each with its label and detail. The added places follow them in the list.
    actions: Vec<(Action, String, &'static str)>,
    list: List,
}

pub(super) fn open(song: Option<Arc<Entry>>) -> Box<dyn Screen> {
    let list = List::column(Page::WIDE.column, 44.0, 0);
    Box::new(Manage { song, contents: Arc::default(), actions: Vec::new(), list })
}

fn songs(count: usize) -> String {
    format!("{} song{}", format::number(count as u32), if count == 1 { "" } else { "s" })
}

impl Manage {
    fn follow(&mut self, contents: &Arc<Contents>) {
        self.contents = Arc::clone(contents);
        self.actions.clear();
        if let Some((song, path)) = self.song.as_ref().and_then(|song| Some((song, song.path()?)))
            && !contents.within(path).is_empty()
        {
            let label = format!("Remove “{}”", song.title);
            self.actions.push((Action::RemoveSong(path.into()), label, "The selected song"));
        }
        if contents.missing > 0 {
            let label = format!("Forget {}", songs(contents.missing));
            self.actions.push((Action::ForgetMissing, label, "Missing from the disk"));
        }
        if !contents.choices.hidden.is_empty() {
            let label = format!("Bring back {}", songs(contents.choices.hidden.len()));
            self.actions.push((Action::RestoreHidden, label, "Removed from these folders"));
        }
        self.list.set_length(self.actions.len() + contents.choices.added.len());
    }

    fn place(&self, row: usize) -> Option<&Path> {
        let index = row.checked_sub(self.actions.len())?;
        self.contents.choices.added.iter().nth(index).map(PathBuf::as_path)
    }

    fn confirm_removal(&self, place: &Path) -> Box<dyn Screen> {
        let count = songs(self.contents.within(place).len());
        let text = format!(
            "{}\n\nThis takes {count} off the list. The files and your scores stay.",
            tail(place)
        );
        let place = place.to_owned();
        let remove = move |context: &mut Context| {
            context.library.remove(&place);
            Go::Back
        };
        Dialog::new("Remove this?", text)
            .choice("Keep", |_| Go::Back)
            .choice("Remove", remove)
            .open()
    }
}

impl Screen for Manage {
    fn arrange(&mut self, page: &Page) {
        self.list.place(Rect {
            y: page.column.y + HEADER,
            h: page.column.h - HEADER,
            ..page.column
        });
    }

    fn shown(&mut self, context: &mut Context) {
        self.follow(context.library.contents());
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        let Some(row) = self.list.handle(event, context.audio()) else { return Go::Stay };
        match self.actions.get(row).map(|action| &action.0) {
            Some(Action::RemoveSong(path)) => context.library.remove(path),
            Some(Action::ForgetMissing) => context.library.forget_missing(),
            Some(Action::RestoreHidden) => context.library.restore_hidden(),
            None => return self.place(row).map_or(Go::Stay, |p| Go::Push(self.confirm_removal(p))),
        }
        Go::Back
    }

    fn update(&mut self, context: &mut Context) -> Go {
        if !Arc::ptr_eq(&self.contents, context.library.contents()) {
            self.follow(context.library.contents());
        }
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        canvas.heading("Library", &songs(self.contents.files));
        let (remark, color) = match &self.contents.gap {
            Some(gap) => (format::sentence(gap), ORANGE),
            None if self.contents.choices.added.is_empty() => {
                ("You have added no music yet.".into(), TEXT)
            }
            None => ("Removing never deletes a file or a score.".into(), TEXT),
        };
        let column = context.page.column;
        let at = vec2(column.center().x, column.y + 10.0);
        canvas.text(&remark, at, Style::new(BODY, color).centered().within(column.w));
        self.list.draw_each(canvas, |canvas, row, area| {
            let selected = row == self.list.selected();
            if let Some((_, label, detail)) = self.actions.get(row) {
                List::draw_row(canvas, area, Row { label, detail, color: GOLD }, selected);
            } else if let Some(place) = self.place(row) {
                let count = self.contents.within(place).len();
                let (label, detail) = (&tail(place), &songs(count));
                let color = if count == 0 { RED } else { CYAN };
                List::draw_row(canvas, area, Row { label, detail, color }, selected);
            }
        });
        let action = if self.list.selected() < self.actions.len() { "Choose" } else { "Remove" };
        canvas.hints(&[(Nav::Confirm, action), (Nav::Back, "Back")]);
    }
}
