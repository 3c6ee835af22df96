//! Plays the song that the selection has come to rest on.

use std::sync::Arc;

use pulsegrid_shared::Millis;

use crate::platform::Moment;
use crate::platform::task::Task;
use crate::screens::Context;
use crate::services::library::{Facts, LibraryEntry, Origin};
use crate::services::song::{self, Song};

/// Long enough that scrolling past a song does not start it.
const REST: Millis = Millis(200);

#[derive(Default)]
pub(super) struct Preview {
    /// The key of the selected song, and since when it has been selected.
    selected: Option<u64>,
    pub(super) since: Moment,
    has_started: bool,
    excerpt: Task<anyhow::Result<Arc<Song>>>,
}

impl Preview {
    /// Something else may have played meanwhile.
    pub(super) fn restart(&mut self) {
        self.has_started = false;
    }

    pub(super) fn has_rested(&self, now: Moment) -> bool {
        now >= self.since + REST
    }

    pub(super) fn update(&mut self, entry: Option<&LibraryEntry>, context: &mut Context) {
        let selected = entry.map(|entry| entry.key);
        if selected != self.selected {
            *self = Self { selected, since: context.now, ..Self::default() };
        }
        // A file that cannot be read gets its mark from the scan.
        if let Some(Ok(song)) = self.excerpt.poll() {
            context.music.preview(&song);
        }
        let is_due = !self.has_started && self.has_rested(context.now);
        let Some(entry) = entry.filter(|entry| is_due && entry.trouble().is_none()) else { return };
        match (&entry.origin, entry.record.song, entry.facts()) {
            (Origin::BuiltIn(id), ..) => context.music.preview_composed(*id),
            (Origin::File(path), Some(id), Some(facts)) => {
                let chosen = entry.record.pack.as_ref().and_then(|pack| pack.preview);
                let highlight =
                    chosen.filter(|&start| start < facts.duration).unwrap_or(facts.highlight);
                let facts = Facts { highlight, ..facts.clone() };
                self.excerpt = Task::spawn(song::excerpt(path.clone(), id, facts));
            }
            _ => return,
        }
        self.has_started = true;
    }
}
