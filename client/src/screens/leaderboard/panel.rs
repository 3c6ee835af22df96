//! A small panel that fetches and shows the top of one leaderboard.

use pulsegrid_shared::protocol::{Leaderboard, LeaderboardEntry, League, View};
use pulsegrid_shared::{LeaderboardId, words};

use super::line;
use crate::screens::fetch::Fetch;
use crate::screens::{Context, Handlers, Screen};
use crate::ui::prelude::*;

/// The top entries of a leaderboard, and the player's own.
pub(crate) struct LeaderboardPanel {
    id: Option<LeaderboardId>,
    league: League,
    pub(super) top: Fetch<Leaderboard>,
}

impl LeaderboardPanel {
    pub(crate) fn new() -> Self {
        Self { id: None, league: League::People, top: Fetch::default() }
    }

    pub(crate) fn load(&mut self, id: LeaderboardId, context: &Context) {
        let league = self.league;
        self.id = Some(id);
        self.top = Fetch::new(context, move |api| async move { api.leaderboard(id, league).await });
    }

    pub(crate) fn update(&mut self, context: &mut Context) {
        self.top.update(context);
    }

    /// Shows at most `rows` entries. `find` gives this panel again, from its screen.
    pub(crate) fn view<S: Screen>(&self, rows: usize, find: fn(&mut S) -> &mut Self) -> Node {
        let leagues = line::leagues(self.league).on(move |screen, context| {
            let this = find(screen);
            if let Some(id) = this.id {
                this.league = line::other(this.league);
                this.load(id, context);
            }
        });
        let top = self.top.get().filter(|top| !top.entries.is_empty());
        let total = top.map(|top| text(words::number(top.total), SMALL, MUTED));
        let body = match (top, self.top.get()) {
            (Some(top), _) => entries(top, rows),
            (None, Some(_)) => text(line::emptiness(self.league, View::Top), BODY, MUTED),
            (None, None) => text(self.top.problem().unwrap_or_default(), BODY, MUTED),
        };
        panel(col![row![caption("Leaderboard"), total, spacer(), leagues].gap(12.0), body].gap(2.0))
            .pad(PADDING, 10.0)
    }
}

/// The player's own entry is in the last row if it is further down.
fn entries(top: &Leaderboard, rows: usize) -> Node {
    let line = |entry: &LeaderboardEntry| {
        let is_own = top.own.as_ref().is_some_and(|own| own.player_id == entry.player_id);
        line::entry(entry, is_own, false).height(33.0).painted(move |canvas, area| match is_own {
            true => canvas.shade_across(
                Rect { x: area.x - 8.0, w: area.w + 16.0, ..area },
                CYAN.fade(0.25),
                CYAN.fade(0.06),
            ),
            false => canvas.rect(Rect { h: 1.0, ..area }, VIOLET.fade(0.14)),
        })
    };
    let below = top.own.as_ref().filter(|own| own.rank as usize > rows);
    let first = top.entries.iter().take(rows - usize::from(below.is_some()));
    col![col![first.map(line)].gap(0.0).scrolls("top entries"), below.map(line)].gap(0.0)
}
