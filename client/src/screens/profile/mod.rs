//! The player's own page: level, statistics, history, bests, achievements, awards and themes.

mod achievements;
mod awards;
pub(super) mod fixtures;
mod history;
mod overview;
mod runs;
mod statistics;
#[cfg(test)]
mod tests;
mod themes;

use history::History;
pub(super) use overview::level_bar;
use pulsegrid_shared::protocol::Award;
use pulsegrid_shared::words;
pub(crate) use runs::Runs;

use super::fetch::Fetch;
use super::{Context, Frame, Go, Handlers, Screen};
use crate::platform::IN_BROWSER;
use crate::platform::input::Nav;
use crate::services::profile::Record;
use crate::ui::{Input, Node, Ui, col, tabs};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Tab {
    #[default]
    Overview,
    Statistics,
    History,
    Bests,
    Achievements,
    Awards,
    Themes,
}

const TABS: [(&str, Tab); 7] = [
    ("Overview", Tab::Overview),
    ("Statistics", Tab::Statistics),
    ("History", Tab::History),
    ("Bests", Tab::Bests),
    ("Achievements", Tab::Achievements),
    ("Awards", Tab::Awards),
    ("Themes", Tab::Themes),
];

#[derive(Default)]
struct ProfileScreen {
    tab: Tab,
    history: History,
    bests: Runs,
    awards: Fetch<Vec<Award>>,
}

pub(super) fn open() -> Box<dyn Screen> {
    Box::<ProfileScreen>::default()
}

pub(crate) fn figure(count: u64) -> String {
    words::number(u32::try_from(count).unwrap_or(u32::MAX))
}

/// `1,250 (83%)`
pub(crate) fn share(count: u64, of: u64) -> String {
    match (100 * count).checked_div(of) {
        Some(percent) => format!("{} ({percent}%)", figure(count)),
        None => figure(count),
    }
}

impl ProfileScreen {
    fn list_bests(&mut self, context: &Context) {
        let mut records: Vec<&Record> = context.profile.career().records.values().collect();
        records.sort_by_cached_key(|Record { run, .. }| {
            let chart = run.chart.map(|chart| (chart.difficulty, chart.seed));
            (chart.is_some(), run.title.to_lowercase(), chart, std::cmp::Reverse(run.score))
        });
        self.bests.rows = records.into_iter().cloned().collect();
    }
}

impl Screen for ProfileScreen {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let heading = tabs(TABS.map(|(name, _)| name), self.tab as usize)
            .steps_by(Nav::Left, Nav::Right, "Next tab")
            .shortcut(Nav::Switch, Input::Step(1), "")
            .on_input(|this: &mut Self, input, _| {
                this.tab = TABS[input.pick(this.tab as usize, TABS.len())].1
            });
        let content = match self.tab {
            Tab::Overview => {
                overview::view(&self.history.runs.rows, ui, context).or_scrolls("overview")
            }
            Tab::Statistics => statistics::view(ui, context).or_scrolls("statistics"),
            Tab::History => {
                let words = ["Your run", "Every run that you finish is listed here."];
                self.history.runs.view(words, |this: &mut Self| &mut this.history.runs, ui, context)
            }
            Tab::Bests => {
                let words = ["Your best", "Finish a run with no aids to set a best."];
                self.bests.view(words, |this: &mut Self| &mut this.bests, ui, context)
            }
            Tab::Achievements => achievements::view(&context.profile),
            Tab::Awards => awards::view(&self.awards),
            Tab::Themes => themes::view(&context.profile),
        };
        let kept = match self.tab {
            Tab::Awards => "by this server",
            _ if IN_BROWSER => "in this browser",
            _ => "on this computer, for every server",
        };
        let body = col![heading, content.grow()].gap(10.0);
        Frame::new("Profile").aside(format!("Kept {kept}")).around(body, ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        context.music.ensure_background();
        self.list_bests(context);
        self.awards.replace(context, |api| async move { api.awards(api.me().await?.id).await });
    }

    fn update(&mut self, context: &mut Context) -> Go {
        self.history.update(context);
        self.awards.update(context);
        Go::Stay
    }
}
