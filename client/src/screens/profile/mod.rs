//! The player's own page: level, statistics, history, bests, achievements and themes.

mod achievements;
pub(super) mod fixtures;
mod history;
mod overview;
mod runs;
mod statistics;
#[cfg(test)]
mod tests;
mod themes;

use macroquad::prelude::Rect;

use super::tiles::Tabs;
use super::{Go, Screen};
use crate::game::Context;
use crate::platform::IN_BROWSER;
use crate::platform::input::{Event, Nav};
use crate::profile::{ACHIEVEMENTS, Record};
use crate::ui::{Canvas, List, Page, Theme};
use history::History;
pub(super) use overview::draw_level;
pub(super) use runs::Runs;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tab {
    Overview,
    Statistics,
    History,
    Bests,
    Achievements,
    Themes,
}

const TABS: [(&str, Tab); 6] = [
    ("Overview", Tab::Overview),
    ("Statistics", Tab::Statistics),
    ("History", Tab::History),
    ("Bests", Tab::Bests),
    ("Achievements", Tab::Achievements),
    ("Themes", Tab::Themes),
];

struct ProfileScreen {
    tabs: Tabs<Tab>,
    area: Rect,
    history: History,
    bests: Runs,
    achievements: List,
    themes: List,
}

pub(super) fn open() -> Box<dyn Screen> {
    Box::new(ProfileScreen::new(Tab::Overview))
}

impl ProfileScreen {
    fn new(tab: Tab) -> Self {
        Self {
            tabs: Tabs::new(TABS.into(), tab as usize),
            area: Rect::default(),
            history: History::default(),
            bests: Runs::default(),
            achievements: List::column(Rect::default(), achievements::ROW, ACHIEVEMENTS.len()),
            themes: List::column(Rect::default(), themes::ROW, Theme::ALL.len()),
        }
    }

    fn list_bests(&mut self, context: &Context) {
        let mut records: Vec<&Record> = context.profile().career().records.values().collect();
        records.sort_by_cached_key(|Record { run, .. }| {
            let chart = run.chart.map(|chart| (chart.difficulty, chart.seed));
            (chart.is_some(), run.title.to_lowercase(), chart, std::cmp::Reverse(run.score))
        });
        self.bests.set(records.into_iter().cloned().collect());
    }
}

impl Screen for ProfileScreen {
    fn arrange(&mut self, page: &Page) {
        self.area = self.tabs.place(page.content());
        for list in [
            &mut self.history.runs.list,
            &mut self.bests.list,
            &mut self.achievements,
            &mut self.themes,
        ] {
            list.place(self.area);
        }
    }

    fn shown(&mut self, context: &mut Context) {
        context.music.ensure_background();
        self.list_bests(context);
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        match event {
            Event::Nav(Nav::Left) => self.tabs.step(-1, context.audio()),
            Event::Nav(Nav::Right) => self.tabs.step(1, context.audio()),
            _ => self.tabs.handle(event, context.audio()),
        }
        match self.tabs.current() {
            Tab::Overview | Tab::Statistics => {}
            Tab::History => return self.history.runs.handle(event, "Your run", context),
            Tab::Bests => return self.bests.handle(event, "Your best", context),
            Tab::Achievements => _ = self.achievements.handle(event, context.audio()),
            Tab::Themes => {
                if let Some(index) = self.themes.handle(event, context.audio()) {
                    themes::choose(index, context);
                }
            }
        }
        Go::Stay
    }

    fn update(&mut self, context: &mut Context) -> Go {
        self.history.update(context);
        Go::Stay
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let (profile, area) = (context.profile(), self.area);
        let kept = if IN_BROWSER {
            "Kept in this browser"
        } else {
            "Kept on this computer, for every server"
        };
        canvas.heading("Profile", kept);
        self.tabs.draw(canvas);
        let mut action = None;
        match self.tabs.current() {
            Tab::Overview => overview::draw(canvas, area, &self.history.runs.rows, context),
            Tab::Statistics => statistics::draw(canvas, area, profile.career(), &context.page),
            Tab::History => {
                action = self.history.runs.draw(
                    canvas,
                    area,
                    "Every run that you finish is listed here.",
                )
            }
            Tab::Bests => {
                action = self.bests.draw(canvas, area, "Finish a run with no aids to set a best.")
            }
            Tab::Achievements => achievements::draw(canvas, &self.achievements, profile.career()),
            Tab::Themes => {
                themes::draw(canvas, &self.themes, profile);
                action = Some("Use");
            }
        }
        let hints = [
            Some((Nav::Right, "Next tab")),
            action.map(|action| (Nav::Confirm, action)),
            Some((Nav::Back, "Back")),
        ];
        canvas.hints(&hints.into_iter().flatten().collect::<Vec<_>>());
    }
}
