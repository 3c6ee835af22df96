//! What can be done with the selected song: keeping it in lists, and correcting its names.

use std::sync::Arc;

use pulsegrid_shared::protocol::tidy_title;
use pulsegrid_shared::{SongId, words};

use crate::screens::dialog::Dialog;
use crate::screens::text_entry::Question;
use crate::screens::{Context, Frame, Go, Handlers, Screen};
use crate::services::library::{LibraryEntry, ListsChange, Names, SongFilter};
use crate::ui::prelude::*;

/// In characters. A playlist's name has to fit on a button.
const LONGEST_PLAYLIST_NAME: usize = 24;
const LONGEST_NAME: usize = 100;

struct Options {
    entry: Arc<LibraryEntry>,
    song: SongId,
    /// The playlist that the song screen is showing.
    playlist: Option<String>,
}

/// `None` for a file that has not been heard, since lists know a song by its sound.
pub(super) fn screen(entry: &Arc<LibraryEntry>, shown: &SongFilter) -> Option<Box<dyn Screen>> {
    let playlist = if let SongFilter::Playlist(name) = shown { Some(name.clone()) } else { None };
    // Until a file from version 0.1 is heard again, its id is still the one that it had then.
    let song = entry.record.song.filter(|&song| entry.record.former != Some(song))?;
    Some(Box::new(Options { entry: Arc::clone(entry), song, playlist }))
}

fn changing(row: Node, change: ListsChange) -> Node {
    row.does(move |context| context.library.change_lists(change.clone()))
}

impl Options {
    fn playlist_row(&self, name: &str, songs: &[SongId]) -> Node {
        let row = match songs.iter().position(|&listed| listed == self.song) {
            Some(index) => changing(
                item(name, format!("Song {} of {}", index + 1, songs.len()), PINK)
                    .hint("Take it out"),
                ListsChange::RemoveFrom(name.into(), self.song),
            ),
            None => changing(
                item(name, "Not in this playlist", VIOLET).hint("Add it"),
                ListsChange::AddTo(name.into(), self.song),
            ),
        };
        row.id(("playlist", name))
    }

    fn ask_for_playlist(&mut self, _: &mut Context) -> Box<dyn Screen> {
        let song = self.song;
        Question::new("New playlist", "Its name", LONGEST_PLAYLIST_NAME).ask(
            move |name, context| {
                let name = tidy_title(name).ok_or("a playlist needs a name")?;
                context.library.change_lists(ListsChange::AddTo(name, song));
                Ok(Go::Back)
            },
        )
    }

    /// A row that asks for one of the song's names, which `field` picks.
    fn name_row(
        label: &'static str,
        now: &str,
        field: fn(&mut Names) -> &mut Option<String>,
    ) -> Node {
        let now = now.to_owned();
        item(label, &now, CYAN).id(label).hint("Correct").on(move |this: &mut Self, _| {
            let (song, names) = (this.song, this.entry.record.corrected.clone());
            let help = "The file is not changed. Leave this empty to use its own tag.";
            Question::new(label, help, LONGEST_NAME).starting_with(&now).ask(
                move |text, context| {
                    let mut names = names.clone();
                    *field(&mut names) = tidy_title(text);
                    context.library.change_lists(ListsChange::Rename(song, names));
                    Ok(Go::Back)
                },
            )
        })
    }
}

fn confirm_deletion(name: &str, count: usize) -> Box<dyn Screen> {
    let text =
        format!("“{name}” has {}. They stay in your library.", words::count(count as u32, "song"));
    let change = ListsChange::Delete(name.into());
    let delete = move |context: &mut Context| {
        context.library.change_lists(change.clone());
        Go::Back
    };
    Dialog::new("Delete this playlist?", text)
        .choice("Keep", |_| Go::Back)
        .choice("Delete", delete)
        .open()
}

impl Screen for Options {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let lists = &context.library.contents().lists;
        let is_favourite = lists.favourites.contains(&self.song);
        let favourite = item("Favourite", if is_favourite { "Yes" } else { "No" }, GOLD);
        let favourite =
            changing(favourite.hint("Change"), ListsChange::Favourite(self.song, !is_favourite));
        let playlists = lists.playlists.iter().map(|(name, songs)| self.playlist_row(name, songs));
        let new = item("New playlist", "With this song in it", GREEN).on(Self::ask_for_playlist);
        let shown = self
            .playlist
            .as_ref()
            .and_then(|name| Some((name.clone(), lists.playlists.get(name)?.len())));
        let of_shown = shown.map(|(name, count)| {
            let up = item("Move up", format!("In {name}"), CYAN).id("up");
            col![
                changing(up, ListsChange::MoveUp(name.clone(), self.song)),
                item("Delete playlist", &name, RED).does(move |_| confirm_deletion(&name, count))
            ]
        });
        let names = self.entry.path().map(|_| {
            col![
                caption("Names"),
                Self::name_row("Title", &self.entry.title, |names| &mut names.title),
                Self::name_row("Artist", self.entry.byline(), |names| &mut names.artist),
            ]
        });
        let rows =
            col![favourite.id("favourite"), caption("Playlists"), playlists, new, of_shown, names];
        Frame::new("Song").aside(&self.entry.title).around(
            rows.scrolls("rows").max_width(780.0),
            ui,
            context,
        )
    }

    fn update(&mut self, context: &mut Context) -> Go {
        if let Some([latest, ..]) =
            self.entry.path().map(|path| context.library.contents().within(path))
        {
            self.entry = Arc::clone(latest);
        }
        Go::Stay
    }
}
