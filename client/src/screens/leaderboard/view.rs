//! How the full leaderboard looks, and what its controls do.

use pulsegrid_shared::protocol::{Date, Leaderboard, LeaderboardEntry, View};
use pulsegrid_shared::words;

use super::{LeaderboardScreen, actions, line};
use crate::platform::input::Nav;
use crate::screens::fetch::Fetch;
use crate::screens::{Context, Go, Handlers, flow};
use crate::services::online::{Destination, Listing};
use crate::ui::Ends;
use crate::ui::prelude::*;

const VIEWS: [(&str, View); 3] =
    [("Top", View::Top), ("Around me", View::Around), ("Followed", View::Followed)];
const ENTRIES: &str = "entries";

type Action = fn(&mut LeaderboardScreen, LeaderboardEntry, &mut Context) -> Go;

impl LeaderboardScreen {
    /// The tabs, and the list under them.
    pub(super) fn entries(&self, ui: &Ui) -> Node {
        let Listing { league, view, .. } = self.pages.listing;
        let open = VIEWS.iter().position(|(_, other)| *other == view).unwrap_or(0);
        let views = tabs(VIEWS.map(|(name, _)| name), open)
            .grow()
            .when(self.entry().is_none() || ui.is_focused(ENTRIES), |tabs| {
                tabs.steps_by(Nav::Left, Nav::Right, "Next view")
            });
        let views = views.on_input(move |screen: &mut Self, input, context| {
            screen.list(league, VIEWS[input.pick(open, VIEWS.len())].1, context);
        });
        let leagues = line::leagues(league)
            .on(move |screen: &mut Self, context| screen.list(line::other(league), view, context));
        let list = match self.pages.joined.get() {
            Some(page) if !page.entries.is_empty() => self.rows(ui, page),
            Some(_) => message(line::emptiness(league, view)),
            None => message(self.pages.joined.problem().unwrap_or("Fetching…")),
        };
        col![row![views, leagues].gap(PADDING), list].gap(10.0)
    }

    fn rows(&self, ui: &Ui, page: &Leaderboard) -> Node {
        let rows = Rows {
            count: page.entries.len(),
            selected: self.selected,
            // The ends of what has been fetched so far may not be those of the leaderboard.
            ends: if page.previous.is_some() || page.next.is_some() {
                Ends::Stop
            } else {
                Ends::Wrap
            },
            takes_two_presses: true,
            anchor: self.entry().map(|entry| Id::of(entry.run_id)),
            ..Rows::default()
        };
        let list = ui.list(ENTRIES, rows, &|index| {
            let entry = &page.entries[index];
            let row =
                line::entry(entry, self.is_own(entry), self.is_followed(entry)).pad(PADDING, 0.0);
            row.plate(if ui.is_focused(ENTRIES) { CYAN } else { VIOLET })
                .lit(index == self.selected)
        });
        list.hint("Actions").on_input(|screen: &mut Self, input, _| {
            screen.selected = input.pick(screen.selected, 1);
            if matches!(input, Input::Choose(_)) { Go::Focus(Id::of(0)) } else { Go::Stay }
        })
    }

    /// The selected entry, and what can be done with it.
    pub(super) fn details(&self, ui: &Ui) -> Node {
        let Some((page, entry)) = self.pages.joined.get().zip(self.entry()) else { return col![] };
        let follow = match (self.is_own(entry), self.is_followed(entry)) {
            (true, _) => ("Follow", "This is you", DISABLED),
            (_, true) => ("Unfollow", "Followed", CYAN),
            _ => ("Follow", "On every leaderboard", CYAN),
        };
        let ghost = if self.is_of_event { "Earns no points" } else { "On the same course" };
        let actions: [(_, Action); 5] = [
            (("Watch", "The replay", CYAN), |_, entry, _| {
                actions::with_replay(entry.run_id, flow::watch_replay)
            }),
            (("Race ghost", ghost, CYAN), |_, entry, _| {
                actions::with_replay(entry.run_id, move |replay| {
                    flow::race_ghost(replay, entry.name.to_string())
                })
            }),
            (("Verify", "Judge its moves here", CYAN), |screen, entry, context| {
                let (run, request) = (entry.run_id, move |api| actions::verify(api, entry.clone()));
                screen.verification = Some((run, Fetch::new(context, request)));
                Go::Stay
            }),
            (follow, |screen, entry, context| {
                screen.toggle_follow(entry, context);
                Go::Stay
            }),
            (("Copy link", "To its web page", CYAN), |_, entry, context| {
                flow::copy_link(Destination::Run(entry.run_id), context);
                Go::Stay
            }),
        ];
        let buttons = (0..).zip(actions).map(|(index, ((label, detail, color), act)): (i32, _)| {
            let node =
                if ui.is_phone() { button(label, color) } else { item(label, detail, color) };
            node.id(index).on(move |screen: &mut Self, context| {
                screen.entry().cloned().map_or(Go::Stay, |entry| act(screen, entry, context))
            })
        });
        let back = (!ui.is_focused(ENTRIES))
            .then(|| shortcut(Nav::Back, "Entries").does(|_| Go::Focus(Id::of(ENTRIES))));
        let buttons = grid(if ui.is_phone() { 3 } else { 1 }, GAP, buttons);
        col![self.card(page, entry).grow(), buttons, back].gap(14.0)
    }

    fn card(&self, page: &Leaderboard, entry: &LeaderboardEntry) -> Node {
        let color = line::rank_color(entry.rank).mix(TEXT, 0.2);
        let rank = lettering(format!("#{}", words::number(entry.rank)), 30.0, color);
        let among =
            format!("of {} · top {}%", words::number(page.total), entry.top_percent(page.total));
        let gap = match page.own.as_ref().map(|own| own.score) {
            None => String::new(),
            Some(_) if self.is_own(entry) => " · your best".into(),
            Some(own) if own == entry.score => " · level with you".into(),
            Some(own) => {
                let side = if entry.score > own { "ahead of" } else { "behind" };
                format!(" · {} {side} you", words::number(own.abs_diff(entry.score)))
            }
        };
        let check = self.verification.as_ref().filter(|(run, _)| *run == entry.run_id);
        let (verdict, color) = match check.map(|(_, check)| (check.get(), check.problem())) {
            Some((Some(Ok(said)), _)) => (said.as_str(), GREEN),
            Some((Some(Err(said)), _)) => (said.as_str(), ORANGE),
            Some((None, problem)) => (problem.unwrap_or("Judging its moves…"), MUTED),
            None => ("", MUTED),
        };
        let card = col![
            row![rank, text(among, SMALL, MUTED)].gap(18.0),
            text(&entry.name, TITLE, WHITE).bold().one_line(),
            lettering(words::number(entry.score), 26.0, CYAN),
            text(format!("Set on {}{gap}", Date::of(entry.set_at)), SMALL, MUTED),
            text(verdict, SMALL, color).bold()
        ];
        panel(card.gap(6.0).midway())
    }
}
