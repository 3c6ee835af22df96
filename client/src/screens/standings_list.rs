//! A list of players by their points: an event's standings, or the ranking by skill.

use pulsegrid_shared::protocol::{Standings, StandingsEntry, skill_text};
use pulsegrid_shared::words;

use super::fetch::Fetch;
use super::leaderboard::rank_color;
use super::pages::{Growth, Pages};
use super::{Context, Handlers, Screen};
use crate::services::online::StandingsListing;
use crate::ui::Ends;
use crate::ui::prelude::*;

const ROWS: &str = "standings";

/// It loads more as it is scrolled.
pub(super) struct StandingsList {
    pages: Pages<StandingsListing>,
    selected: usize,
}

impl StandingsList {
    /// Asks for nothing until [`Self::show`].
    pub(super) fn idle(listing: StandingsListing) -> Self {
        Self { pages: Pages::idle(listing), selected: 0 }
    }

    /// For a fixture.
    pub(super) fn ready(listing: StandingsListing, standings: Standings) -> Self {
        let mut list = Self::idle(listing);
        list.pages.joined = Fetch::ready(standings);
        list
    }

    pub(super) fn show(&mut self, listing: StandingsListing, context: &Context) {
        *self = Self { pages: Pages::new(listing, context), selected: 0 };
    }

    /// Brings it up to date, unless the player has scrolled down it.
    pub(super) fn refresh(&mut self, context: &Context) {
        if self.selected == 0 {
            self.pages.refresh(context);
        }
    }

    pub(super) fn update(&mut self, context: &mut Context) {
        if let Some(Growth::Fresh) = self.pages.update(self.selected, context) {
            self.selected = self.selected.min(self.pages.entries().len().saturating_sub(1));
        }
    }

    /// `own` finds it in its screen. The player's own entry stays in view under a long list.
    pub(super) fn view<S: Screen>(
        &self,
        ui: &Ui,
        if_empty: &str,
        own: fn(&mut S) -> &mut Self,
    ) -> Node {
        let page = match self.pages.joined.get() {
            Some(page) if !page.entries.is_empty() => page,
            Some(_) => return message(if_empty),
            None => return message(self.pages.joined.problem().unwrap_or("Fetching…")),
        };
        let is_own = |entry: &StandingsEntry| {
            page.own.as_ref().is_some_and(|own| own.player_id == entry.player_id)
        };
        let rows = Rows {
            count: page.entries.len(),
            selected: self.selected,
            ends: Ends::Stop,
            ..Rows::default()
        };
        let list = ui.list(ROWS, rows, &|index| {
            let entry = &page.entries[index];
            self.line(entry, is_own(entry)).plate(if is_own(entry) { CYAN } else { VIOLET })
        });
        let list = list.hint("").on_input(move |screen: &mut S, input, _| {
            if let Input::Select(index) | Input::Choose(index) = input {
                own(screen).selected = index;
            }
        });
        let is_near_top = page.entries.iter().take(3).any(is_own);
        let pinned = page.own.as_ref().filter(|_| !is_near_top);
        col![list, pinned.map(|own| self.line(own, true).min_height(40.0).card(PANEL, CYAN))]
    }

    fn line(&self, entry: &StandingsEntry, is_own: bool) -> Node {
        let ink = if is_own { CYAN } else { TEXT };
        let (points, division) = match self.pages.listing {
            StandingsListing::Skill(_) => (skill_text(entry.points), None),
            StandingsListing::Event(_, shown) => {
                (words::number(entry.points), entry.division.filter(|_| shown.is_none()))
            }
        };
        row![
            text(words::number(entry.rank), BODY, rank_color(entry.rank))
                .bold()
                .min_width(34.0)
                .rigid(),
            text(&entry.name, BODY, ink).one_line(),
            spacer(),
            division.map(|it| text(it.name(), SMALL, DIFFICULTIES[it.index()]).rigid()),
            text(points, BODY, ink).bold().right().min_width(92.0).rigid(),
        ]
        .gap(12.0)
        .pad(PADDING, 0.0)
    }
}
