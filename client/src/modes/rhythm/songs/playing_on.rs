//! Plays a list of songs one after the other. It is on top only between them, to say what is next.

use std::sync::Arc;

use pulsegrid_shared::Millis;

use super::loading::{self, Purpose};
use crate::platform::Moment;
use crate::screens::dialog::centered_panel;
use crate::screens::{Context, Frame, Go, Handlers, Screen};
use crate::services::library::{LibraryEntry, View};
use crate::ui::prelude::*;

/// Long enough to read the title, and to stop.
const PAUSE: Millis = Millis::from_seconds(4);

pub(super) struct PlayingOn {
    songs: Vec<Arc<LibraryEntry>>,
    next: usize,
    starts_at: Moment,
}

/// The listed songs that can be played, from the selected one.
pub(super) fn open(view: &View, context: &Context) -> Go {
    let playable = view.entries().skip(view.selected()).filter(|entry| entry.trouble().is_none());
    let songs: Vec<_> = playable.cloned().collect();
    if songs.is_empty() { Go::Stay } else { Go::Push(Box::new(PlayingOn::new(songs, context))) }
}

impl PlayingOn {
    pub(super) fn new(songs: Vec<Arc<LibraryEntry>>, context: &Context) -> Self {
        Self { songs, next: 0, starts_at: context.now + PAUSE }
    }

    fn play(&mut self, _: &mut Context) -> Go {
        let Some(entry) = self.songs.get(self.next) else { return Go::Back };
        self.next += 1;
        Go::Push(loading::load_listed(&entry.origin, Purpose::PlayingOn))
    }

    fn skip(&mut self, context: &mut Context) {
        (self.next, self.starts_at) = (self.next + 1, context.now + PAUSE);
    }
}

impl Screen for PlayingOn {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let frame = Frame::new("Up next").back("Stop");
        let Some(entry) = self.songs.get(self.next) else {
            return frame.around(col![], ui, context);
        };
        let names = col![
            text(&entry.title, TITLE, WHITE).bold().one_line(),
            text(entry.byline(), BODY, MUTED).one_line()
        ];
        let art = cover(&entry.title, context.art.get(entry.art())).size(136.0, 84.0);
        let left = self.starts_at.since(context.now).0 as f32 / PAUSE.0 as f32;
        let buttons = row![
            button("Play now", CYAN).share(1.0).on(Self::play),
            button("Skip", CYAN).share(1.0).on(Self::skip),
            button("Stop", CYAN).share(1.0).does(|_| Go::Back),
        ];
        let content = col![
            row![art, names.gap(0.0).share(1.0)].gap(16.0),
            bar(1.0 - left.clamp(0.0, 1.0), 4.0, CYAN),
            buttons.stretch()
        ];
        let frame = frame.aside(format!("{} of {}", self.next + 1, self.songs.len()));
        frame.around(centered_panel(780.0, content, ui), ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        self.starts_at = context.now + PAUSE;
    }

    fn update(&mut self, context: &mut Context) -> Go {
        let is_over = self.next >= self.songs.len();
        if is_over || context.now >= self.starts_at { self.play(context) } else { Go::Stay }
    }
}
