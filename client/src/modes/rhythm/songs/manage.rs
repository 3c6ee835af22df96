//! Taking songs and folders out of the library. Nothing here touches the player's files.

use std::path::Path;
use std::sync::Arc;

use pulsegrid_shared::words;

use super::details::tail;
use crate::screens::dialog::Dialog;
use crate::screens::{Context, Frame, Go, Handlers, Screen};
use crate::services::library::{Library, LibraryEntry};
use crate::ui::prelude::*;

struct Manage {
    /// The song that was selected.
    song: Option<Arc<LibraryEntry>>,
}

pub(super) fn open(song: Option<Arc<LibraryEntry>>) -> Box<dyn Screen> {
    Box::new(Manage { song })
}

fn songs(count: usize) -> String {
    words::count(count as u32, "song")
}

/// A row that changes the library and goes back.
fn action(label: String, detail: &str, change: impl Fn(&Library) + 'static) -> Node {
    item(label, detail, GOLD).id(detail).does(move |context| {
        change(&context.library);
        Go::Back
    })
}

fn confirm_removal(place: &Path, count: usize) -> Box<dyn Screen> {
    let text = format!(
        "{}\n\nThis takes {} off the list. The files and your scores stay.",
        tail(place),
        songs(count)
    );
    let place = place.to_owned();
    let remove = move |context: &mut Context| {
        context.library.remove(&place);
        Go::Back
    };
    Dialog::new("Remove this?", text).choice("Keep", |_| Go::Back).choice("Remove", remove).open()
}

impl Screen for Manage {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let contents = context.library.contents();
        let (missing, hidden) = (contents.missing, contents.choices.hidden.len());
        let remark = match &contents.gap {
            Some(gap) => text(words::sentence(gap), BODY, ORANGE),
            None if contents.choices.added.is_empty() => {
                text("You have added no music yet.", BODY, TEXT)
            }
            None => text("Removing never deletes a file or a score.", BODY, TEXT),
        };
        let remove = self.song.as_ref().and_then(|song| {
            let path = song.path().filter(|path| !contents.within(path).is_empty())?.to_owned();
            let label = format!("Remove “{}”", song.title);
            Some(action(label, "The selected song", move |library| library.remove(&path)))
        });
        let places = contents.choices.added.iter().map(|place| {
            let (count, place) = (contents.within(place).len(), place.clone());
            let row = item(tail(&place), songs(count), if count == 0 { RED } else { CYAN });
            row.id(&place).hint("Remove").does(move |_| confirm_removal(&place, count))
        });
        let forget = action(
            format!("Forget {}", songs(missing)),
            "Missing from the disk",
            Library::forget_missing,
        );
        let label = format!("Bring back {}", songs(hidden));
        let restore = action(label, "Removed from these folders", Library::restore_hidden);
        let rows =
            col![remove, (missing > 0).then_some(forget), (hidden > 0).then_some(restore), places];
        let body = col![remark.centered(), rows.scrolls("rows")].gap(14.0).max_width(780.0);
        Frame::new("Library").aside(songs(contents.files)).around(body, ui, context)
    }
}
