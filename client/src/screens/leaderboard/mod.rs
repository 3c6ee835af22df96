//! Leaderboards: a small panel for other screens, and a screen of their own.

mod actions;
mod draw;
mod fixtures;
mod line;
mod pages;
mod panel;
#[cfg(all(test, feature = "embedded-server"))]
mod tests;

use macroquad::prelude::Rect;
use pulsegrid_shared::protocol::{Entry, League, Player, View};
use pulsegrid_shared::{LeaderboardId, RunId};

use super::fetch::Fetch;
use super::tiles::Tabs;
use super::{Go, Screen, flow};
use crate::game::Context;
use crate::online::{Destination, Failure, Listing};
use crate::platform::input::{Event, Nav, Touch};
use crate::platform::task::Task;
use crate::synth::Cue;
use crate::ui::{Canvas, List, Page};
use actions::Action;
pub(super) use fixtures::FIXTURES;
use pages::{Growth, Pages};
pub(super) use panel::LeaderboardPanel;

const VIEWS: [(&str, View); 3] =
    [("Top", View::Top), ("Around me", View::Around), ("Followed", View::Followed)];
const ROW: f32 = 39.0;
/// For a finger.
const TALL_ROW: f32 = 59.0;
const ACTION_ROW: f32 = 42.0;
/// The height of the card about the selected entry.
const CARD: f32 = 262.0;
const LEAGUES_WIDTH: f32 = 170.0;

struct Full {
    title: String,
    pages: Pages,
    views: Tabs<View>,
    rows: List,
    actions: List,
    /// Whether the keys move among the selected entry's actions, and not among the entries.
    is_acting: bool,
    /// Whether the pointer chose it, so that the wheel goes on scrolling the entries.
    was_clicked: bool,
    follows: Fetch<Vec<Player>>,
    following: Task<Result<(), Failure>>,
    verification: Option<(RunId, Fetch<Result<String, String>>)>,
    leagues: Rect,
    list: Rect,
    card: Rect,
}

/// `title` says what is ranked.
pub(super) fn open(id: LeaderboardId, title: String) -> Box<dyn Screen> {
    Box::new(Full::new(id, title))
}

impl Full {
    fn new(id: LeaderboardId, title: String) -> Self {
        let area = Rect::default();
        Self {
            title,
            pages: Pages::idle(Listing { id, league: League::People, view: View::Top }),
            views: Tabs::new(VIEWS.into(), 0),
            rows: List::column(area, ROW, 0),
            actions: List::column(area, ACTION_ROW, Action::ALL.len()),
            is_acting: false,
            was_clicked: false,
            follows: Fetch::default(),
            following: Task::default(),
            verification: None,
            leagues: area,
            list: area,
            card: area,
        }
    }

    fn entry(&self) -> Option<&Entry> {
        self.pages.entries().get(self.rows.selected())
    }

    fn is_followed(&self, entry: &Entry) -> bool {
        self.follows.get().into_iter().flatten().any(|player| player.id == entry.player_id)
    }

    fn list(&mut self, league: League, context: &Context) {
        let listing = Listing { league, view: self.views.current(), ..self.pages.listing };
        (self.pages, self.is_acting) = (Pages::new(listing, context), false);
        self.rows.set_length(0);
    }

    /// Selects the player's own entry in the view that is about it, with rows to both sides.
    fn start_rows(&mut self) {
        let (entries, own) =
            (self.pages.entries(), self.pages.joined.get().and_then(|page| page.own.as_ref()));
        let own = own.filter(|_| self.pages.listing.view == View::Around);
        let row =
            own.and_then(|own| entries.iter().position(|entry| entry.player_id == own.player_id));
        self.rows.set_length(entries.len());
        let half = self.rows.rows().count() / 2;
        self.rows.select(row.map_or(0, |row| row + half));
        self.rows.select(row.unwrap_or(0));
    }

    /// Whether `event` would go round from an end of the rows that is not an end of the list.
    fn would_wrap(&self, event: &Event) -> bool {
        let Some(page) = self.pages.joined.get() else { return false };
        let is_whole = page.previous.is_none() && page.next.is_none();
        match event {
            Event::Nav(Nav::Up) => !is_whole && self.rows.selected() == 0,
            Event::Nav(Nav::Down) => !is_whole && self.rows.selected() + 1 == page.entries.len(),
            _ => false,
        }
    }

    fn act(&mut self, action: Action, entry: Entry, context: &mut Context) -> Go {
        match action {
            Action::Watch => return actions::with_replay(entry.run_id, flow::watch_replay),
            Action::Race => {
                let race = move |replay| flow::race_ghost(replay, entry.name.to_string());
                return actions::with_replay(entry.run_id, race);
            }
            Action::Verify => {
                let (run, request) = (entry.run_id, move |api| actions::verify(api, entry.clone()));
                self.verification = Some((run, Fetch::new(context, request)));
            }
            Action::Follow => self.toggle_follow(entry, context),
            Action::CopyLink => flow::copy_link(Destination::Run(entry.run_id), context),
        }
        Go::Stay
    }

    fn toggle_follow(&mut self, entry: Entry, context: &mut Context) {
        let session = match context.connection.session() {
            Ok(session) if session.player.id == entry.player_id => return,
            Ok(session) => session.clone(),
            Err(reason) => return context.notify(&format!("cannot follow: {reason}")),
        };
        let on = !self.is_followed(&entry);
        self.following = Task::spawn_to_completion(async move {
            session.api.set_followed(entry.player_id, on).await
        });
    }
}

impl Screen for Full {
    fn shown(&mut self, context: &mut Context) {
        // Somebody who comes back from a replay finds the list as they left it.
        if self.entry().is_none() {
            self.list(self.pages.listing.league, context);
        }
        self.follows = Fetch::new(context, |api| async move { api.follows().await });
        context.music.ensure_background();
    }

    fn arrange(&mut self, page: &Page) {
        let Page { left, right, .. } = *page;
        self.list = self.views.place(Rect { w: left.w - LEAGUES_WIDTH, ..left });
        self.leagues =
            Rect::new(self.list.right(), left.y, LEAGUES_WIDTH, self.list.y - left.y - 10.0);
        self.list.w = left.w;
        self.rows.place_rows(self.list, if page.is_tall { TALL_ROW } else { ROW });
        self.card = Rect { h: CARD, ..right };
        self.actions.place(Rect { y: right.y + CARD + 16.0, h: right.h - CARD - 16.0, ..right });
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        let (league, view, audio) =
            (self.pages.listing.league, self.pages.listing.view, context.audio());
        let is_pointer = matches!(event, Event::Pointer(..));
        match *event {
            Event::Nav(Nav::Left) if self.is_acting => self.is_acting = false,
            Event::Nav(Nav::Up | Nav::Down) if self.was_clicked => self.is_acting = false,
            Event::Nav(Nav::Left) => self.views.step(-1, audio),
            Event::Nav(Nav::Right) if !self.is_acting => self.views.step(1, audio),
            Event::Pointer(Touch::Press, at) if !self.leagues.contains(at) => {
                self.views.handle(event, audio);
            }
            Event::Nav(Nav::Switch) | Event::Pointer(Touch::Press, _) => {
                audio.cue(Cue::Move);
                self.list(line::other(league), context);
            }
            _ => {}
        }
        if self.views.current() != view {
            self.list(league, context);
        }
        let Some(entry) = self.entry().cloned() else { return Go::Stay };
        if (self.is_acting || is_pointer)
            && let Some(index) = self.actions.handle(event, context.audio())
        {
            (self.is_acting, self.was_clicked) = (true, is_pointer);
            return self.act(Action::ALL[index], entry, context);
        }
        // On its way from a chosen row to the actions, the pointer may cross other rows.
        self.is_acting &= !matches!(event, Event::Pointer(Touch::Press, _) | Event::Swipe { .. });
        if !self.is_acting
            && !self.would_wrap(event)
            && self.rows.handle(event, context.audio()).is_some()
        {
            (self.is_acting, self.was_clicked) = (true, is_pointer);
        }
        Go::Stay
    }

    fn back(&mut self, _: &mut Context) -> Go {
        if std::mem::take(&mut self.is_acting) { Go::Stay } else { Go::Back }
    }

    fn update(&mut self, context: &mut Context) -> Go {
        match self.pages.update(self.rows.selected(), context) {
            Some(Growth::Fresh) => self.start_rows(),
            Some(Growth::Ahead(count)) => self.rows.insert_before(count),
            Some(Growth::Behind) => self.rows.set_length(self.pages.entries().len()),
            None => {}
        }
        match self.following.poll() {
            Some(Ok(())) => self.follows.refresh(context),
            Some(Err(failure)) => context.notify(&failure.to_string()),
            None => {}
        }
        self.follows.update(context);
        if let Some((_, verification)) = &mut self.verification {
            verification.update(context);
        }
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, _: &Context) {
        draw::screen(canvas, self);
    }
}
