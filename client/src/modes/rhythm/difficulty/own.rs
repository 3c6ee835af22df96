//! Keeps the player's own charts among a song's rows, as they are edited.

use pulsegrid_shared::run::Course;

use super::{Action, Difficulties, Purpose};
use crate::modes::rhythm::drafts::OwnChart;
use crate::platform::task::{self, Task};
use crate::screens::Context;

/// The charts that did not come with the song.
#[derive(Default)]
pub(super) struct Others {
    /// `None` until they have been read.
    own: Option<Vec<OwnChart>>,
    reading: Option<Task<(Vec<OwnChart>, Vec<String>)>>,
    /// The one that a link led to.
    pub(super) linked: Option<Course>,
    /// The one that has just been edited, or when the screen opens any of the player's own.
    pub(super) to_select: Option<Course>,
}

impl Others {
    pub(super) fn own(&self) -> &[OwnChart] {
        self.own.as_deref().unwrap_or_default()
    }

    /// Whether an action must wait for them to be read, since it could get an earlier version of one.
    pub(super) fn holds_up(&self, action: Action) -> bool {
        self.reading.is_some() && (self.own.is_some() || action == Action::Edit)
    }

    pub(super) fn courses(&self) -> Vec<Course> {
        self.own().iter().filter_map(OwnChart::course).chain(self.linked.clone()).collect()
    }
}

impl Difficulties {
    /// A daily lists only its own charts.
    pub(super) fn read_own(&mut self, context: &Context) {
        if self.daily.is_none() {
            let read = task::blocking(OwnChart::list(self.song.id, &context.autosave));
            self.others.reading = Some(Task::spawn(read));
        }
    }

    pub(super) fn follow_own(&mut self, context: &mut Context) {
        let Some((found, troubles)) = self.others.reading.as_mut().and_then(Task::poll) else {
            return;
        };
        let (has_changed, before) = (self.others.own() != found, self.others.own.take());
        match before {
            Some(before) => {
                self.others.to_select =
                    found.iter().find(|own| !before.contains(own)).and_then(OwnChart::course)
            }
            None => {
                troubles.iter().for_each(|trouble| context.report_error(trouble));
                let is_named = matches!(self.purpose, Purpose::Shared(_) | Purpose::Linked(_));
                self.others.to_select =
                    found.iter().filter(|_| !is_named).find_map(OwnChart::course);
            }
        }
        (self.others.own, self.others.reading) = (Some(found), None);
        if has_changed {
            self.ask_for(self.wanted);
        }
    }
}
