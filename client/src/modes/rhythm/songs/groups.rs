//! Choosing which group of songs is listed.

use std::cell::Cell;
use std::rc::Rc;

use pulsegrid_shared::words;

use crate::screens::{Context, Frame, Go, Handlers, Screen};
use crate::services::library::{SongFilter, View};
use crate::ui::prelude::*;

struct Groups {
    /// Each with how many songs it has.
    groups: Vec<(SongFilter, usize)>,
    shown: SongFilter,
    chosen: Rc<Cell<Option<SongFilter>>>,
}

/// The choice is left in `chosen`.
pub(super) fn open(view: &View, chosen: Rc<Cell<Option<SongFilter>>>) -> Box<dyn Screen> {
    Box::new(Groups { groups: view.filters(), shown: view.shown_filter().clone(), chosen })
}

impl Screen for Groups {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let rows = self.groups.iter().enumerate().map(|(index, (group, count))| {
            let songs = words::count(*count as u32, "song");
            let row = match group {
                SongFilter::Playlist(name) => item(name, format!("Playlist · {songs}"), PINK),
                SongFilter::Favourites | SongFilter::Recent => item(group.name(), songs, GOLD),
                _ => item(group.name(), songs, CYAN),
            };
            row.id(index).preferred(*group == self.shown).on(move |this: &mut Self, _| {
                this.chosen.set(Some(this.groups[index].0.clone()));
                Go::Back
            })
        });
        Frame::new("Show").around(col![rows].scrolls("rows").max_width(780.0), ui, context)
    }
}
