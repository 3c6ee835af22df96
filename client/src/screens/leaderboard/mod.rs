//! Leaderboards: a small panel for other screens, and a screen of their own.

mod actions;
pub(crate) mod fixtures;
mod line;
mod panel;
#[cfg(all(test, feature = "embedded-server"))]
mod tests;
mod view;

pub(super) use line::rank_color;
pub(crate) use panel::LeaderboardPanel;
use pulsegrid_shared::protocol::{LeaderboardEntry, League, Player, View};
use pulsegrid_shared::{LeaderboardId, RunId};

use super::fetch::Fetch;
use super::pages::{Growth, Pages};
use super::{Context, Frame, Go, Screen};
use crate::platform::task::Task;
use crate::services::online::{Failure, Listing};
use crate::ui::{Node, Ui};

struct LeaderboardScreen {
    title: String,
    is_of_event: bool,
    pages: Pages<Listing>,
    selected: usize,
    follows: Fetch<Vec<Player>>,
    following: Task<Result<(), Failure>>,
    verification: Option<(RunId, Fetch<Result<String, String>>)>,
}

/// `title` says what is ranked.
pub(crate) fn open(id: LeaderboardId, title: String) -> Box<dyn Screen> {
    Box::new(LeaderboardScreen::new(id, title))
}

/// One of an event's leaderboards, on which only the event's own attempts rank.
pub(crate) fn open_of_event(id: LeaderboardId, title: String) -> Box<dyn Screen> {
    Box::new(LeaderboardScreen { is_of_event: true, ..LeaderboardScreen::new(id, title) })
}

impl LeaderboardScreen {
    fn new(id: LeaderboardId, title: String) -> Self {
        let pages = Pages::idle(Listing { id, league: League::People, view: View::Top });
        let (selected, follows, following, verification) = Default::default();
        Self { title, is_of_event: false, pages, selected, follows, following, verification }
    }

    fn entry(&self) -> Option<&LeaderboardEntry> {
        self.pages.entries().get(self.selected)
    }

    fn is_own(&self, entry: &LeaderboardEntry) -> bool {
        let own = self.pages.joined.get().and_then(|page| page.own.as_ref());
        own.is_some_and(|own| own.player_id == entry.player_id)
    }

    fn is_followed(&self, entry: &LeaderboardEntry) -> bool {
        self.follows.get().into_iter().flatten().any(|player| player.id == entry.player_id)
    }

    fn list(&mut self, league: League, view: View, context: &Context) {
        self.pages = Pages::new(Listing { league, view, ..self.pages.listing }, context);
    }

    /// Selects the player's own entry in the view that is about it, and else the first.
    fn select_first(&mut self) {
        let own = self.pages.entries().iter().position(|entry| self.is_own(entry));
        self.selected = own.filter(|_| self.pages.listing.view == View::Around).unwrap_or(0);
    }

    fn toggle_follow(&mut self, entry: LeaderboardEntry, context: &mut Context) {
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

impl Screen for LeaderboardScreen {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let body = ui.panes(0.56, self.entries(ui), self.details(ui));
        Frame::new("Leaderboard").aside(&self.title).around(body, ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        // Somebody who comes back from a replay finds the list as they left it.
        if self.entry().is_none() {
            self.list(self.pages.listing.league, self.pages.listing.view, context);
        }
        self.follows = Fetch::new(context, |api| async move { api.follows().await });
        context.music.ensure_background();
    }

    fn update(&mut self, context: &mut Context) -> Go {
        match self.pages.update(self.selected, context) {
            Some(Growth::Fresh) => self.select_first(),
            Some(Growth::Ahead(count)) => self.selected += count,
            Some(Growth::Behind) | None => {}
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
}
