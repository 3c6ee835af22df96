//! Choosing one of a song's five charts, beside its leaderboard, and what to do with it.

mod beat;
mod bests;
mod controls;
mod fixtures;
mod rung;
#[cfg(all(test, feature = "embedded-server"))]
mod tests;

use std::sync::Arc;

use beat::BeatSwitches;
use controls::{Action, Controls};
pub(super) use fixtures::FIXTURES;
use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::protocol::{CourseSummary, Daily};
pub(super) use rung::Rung;

use super::flow::{self, Purpose};
use super::leaderboard::{self, LeaderboardPanel};
use super::songs::{self, Cover};
use super::{Go, Screen};
use crate::game::Context;
use crate::online::Failure;
use crate::platform::Moment;
use crate::platform::input::{Event, Nav, Touch};
use crate::platform::task::Task;
use crate::song::Song;
use crate::ui::chrome::inset;
use crate::ui::theme::{BODY, DIFFICULTIES, MUTED, ORANGE, PADDING, SMALL, TITLE, WHITE};
use crate::ui::{Canvas, List, Page, Style, format};

const SONG_PANEL_HEIGHT: f32 = 214.0;
const BUTTON_HEIGHT: f32 = 44.0;
const GAP: f32 = 16.0;

struct Difficulties {
    song: Arc<Song>,
    rungs: Vec<Rung>,
    purpose: Purpose,
    /// The daily that this is, and when it ends.
    daily: Option<(Daily, Moment)>,
    song_panel: Rect,
    list: List,
    controls: Controls,
    beat: BeatSwitches,
    /// What was pressed while the song was being charted on another beat.
    put_off: Option<Action>,
    leaderboard: LeaderboardPanel,
    /// The server's own charts. Its generator may be another version, and then so are their ids.
    served: Task<Result<Vec<CourseSummary>, Failure>>,
    was_online: bool,
}

/// `rungs` is not empty.
pub(super) fn open(
    song: Arc<Song>,
    rungs: Vec<Rung>,
    purpose: Purpose,
    daily: Option<(Daily, Moment)>,
    context: &Context,
) -> Box<dyn Screen> {
    Box::new(build(song, rungs, purpose, daily, context))
}

fn build(
    song: Arc<Song>,
    rungs: Vec<Rung>,
    purpose: Purpose,
    daily: Option<(Daily, Moment)>,
    context: &Context,
) -> Difficulties {
    tracing::info!("charted {}", song.title);
    let mut list = List::column(context.page.left, 51.5, rungs.len());
    list.select(rungs.partition_point(|rung| rung.difficulty < context.profile().difficulty));
    let mut screen = Difficulties {
        beat: BeatSwitches::new(&song),
        controls: Controls::new(&song, purpose),
        song,
        rungs,
        purpose,
        daily,
        song_panel: Rect::default(),
        list,
        put_off: None,
        leaderboard: LeaderboardPanel::new(context.page.right),
        served: Task::default(),
        was_online: context.connection.session().is_ok(),
    };
    screen.ask_for_charts(context);
    screen
}

impl Difficulties {
    fn rung(&self) -> &Rung {
        &self.rungs[self.list.selected()]
    }

    /// A daily comes with its leaderboards, and a server knows nothing of an unranked file.
    fn ask_for_charts(&mut self, context: &Context) {
        if let (Ok(session), None, None) =
            (context.connection.session(), &self.daily, &self.song.unranked)
        {
            let (api, song, beat) = (session.api.clone(), self.song.id, self.song.beat());
            self.served = Task::spawn(async move { api.charts(song, beat).await });
        }
    }

    fn adopt(&mut self, charts: &[CourseSummary], context: &Context) {
        let (shown, beat) = (self.rung().offer.leaderboard, self.song.beat());
        for rung in &mut self.rungs {
            if let Some(chart) = charts
                .iter()
                .find(|chart| (chart.difficulty, chart.beat) == (Some(rung.difficulty), beat))
            {
                rung.offer.leaderboard = chart.leaderboard_id;
            }
        }
        if self.rung().offer.leaderboard != shown {
            self.leaderboard.load(self.rung().offer.leaderboard, context);
        }
    }

    fn act(&mut self, action: Action, context: &mut Context) -> Go {
        let Rung { difficulty, offer, .. } = &self.rungs[self.list.selected()];
        context.profile_mut().difficulty = *difficulty;
        Go::Push(match action {
            Action::Beat(switch) => {
                self.beat.press(switch, &self.song, context);
                return Go::Stay;
            }
            _ if self.beat.is_ahead_of(&self.song) => {
                self.put_off = Some(action);
                return Go::Stay;
            }
            Action::Bests => bests::open(&self.song, &self.rungs),
            Action::Play | Action::Race => flow::take(offer.clone(), self.purpose),
            Action::Practice => super::practice::open(Arc::clone(&self.song), *difficulty, context),
            Action::Leaderboard => leaderboard::open(
                offer.leaderboard,
                format!("{} · {}", offer.title, offer.full_label()),
            ),
            Action::Ghost if context.profile().best(offer.leaderboard).is_none() => {
                context.notify("play this chart first: its ghost is your best run");
                return Go::Stay;
            }
            Action::Ghost => flow::race_best(offer.clone(), context),
        })
    }

    fn draw_song(&self, canvas: &mut Canvas) {
        let (song, rung, inner) = (&self.song, self.rung(), inset(self.song_panel, PADDING));
        canvas.panel(self.song_panel);
        let picture = Rect { w: 136.0, h: 84.0, ..inner };
        Cover::of(&song.title).draw(canvas, picture, 0.5, 0.0);
        let width = inner.w - picture.w - GAP;
        let top = picture.y + if song.unranked.is_some() { 14.0 } else { 24.0 };
        let line = |down: f32| vec2(picture.right() + GAP, top + down);
        canvas.text(&song.title, line(0.0), Style::new(TITLE, WHITE).bold().within(width));
        let facts =
            format::song_facts(&song.byline, song.analysis.milli_bpm, song.analysis.duration);
        canvas.text(&facts, line(35.0), Style::new(BODY, MUTED).within(width));
        if let Some(reason) = &song.unranked {
            canvas.text(
                format!("Unranked: {reason}"),
                line(61.0),
                Style::new(SMALL, ORANGE).within(width),
            );
        }
        // All difficulties share one scale, so that a harder chart looks it.
        let tallest = self.rungs.iter().flat_map(|rung| &rung.density).max().copied().unwrap_or(0);
        let graph = Rect { y: inner.bottom() - 70.0, h: 74.0, ..inner };
        songs::draw_density(
            canvas,
            graph,
            &rung.density,
            tallest.into(),
            DIFFICULTIES[rung.difficulty.index()],
        );
    }
}

impl Screen for Difficulties {
    fn arrange(&mut self, page: &Page) {
        let below = |area: Rect, by: f32| Rect { y: area.y + by, h: area.h - by, ..area };
        // On the tall page the charts grow at the leaderboard's cost.
        let (row, button) = (page.target(51.5), page.target(BUTTON_HEIGHT));
        let grown = (row - 51.5) * self.rungs.len() as f32;
        let (left, right) =
            (Rect { h: page.left.h + grown, ..page.left }, below(page.right, grown));
        self.song_panel = Rect { h: SONG_PANEL_HEIGHT, ..page.left };
        self.list.place_rows(below(left, SONG_PANEL_HEIGHT + GAP), row);
        // The buttons stay beside the charts that they act on.
        let taken = self.controls.height(button) + GAP;
        let (buttons, down, board) = match page.is_tall {
            true => (right, 1.0, below(right, taken)),
            false => (below(right, right.h - button), -1.0, Rect { h: right.h - taken, ..right }),
        };
        self.controls.place(Rect { h: button, ..buttons }, down);
        self.leaderboard.place(board);
    }

    fn shown(&mut self, context: &mut Context) {
        self.beat.stop_click(&self.song, context);
        self.leaderboard.load(self.rung().offer.leaderboard, context);
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        if matches!(event, Event::Nav(Nav::Switch) | Event::Pointer(..)) {
            self.leaderboard.handle(event, context);
        }
        if let Some(action) = self.controls.handle(event, context.audio()) {
            return self.act(action, context);
        }
        // A pointer on its way to a button crosses other rows, so only a press selects one.
        let before = self.list.selected();
        let is_pressed = matches!(event, Event::Nav(_) | Event::Pointer(Touch::Press, _))
            && self.list.handle(event, context.audio()).is_some();
        if self.list.selected() != before {
            self.leaderboard.load(self.rung().offer.leaderboard, context);
        } else if is_pressed {
            return self.act(self.controls.first(), context);
        }
        Go::Stay
    }

    fn back(&mut self, context: &mut Context) -> Go {
        self.beat.stop_click(&self.song, context);
        Go::Back
    }

    fn update(&mut self, context: &mut Context) -> Go {
        self.leaderboard.update(context);
        if let Some(recharted) = self.beat.update(&self.song, context) {
            ((self.song, self.rungs), self.served) = (recharted, Task::default());
            self.leaderboard.load(self.rung().offer.leaderboard, context);
            self.ask_for_charts(context);
        }
        if let Some(action) = self.put_off.take() {
            return self.act(action, context);
        }
        match self.served.poll() {
            Some(Ok(charts)) => self.adopt(&charts, context),
            Some(Err(failure)) => context.connection.report(&failure, context.now),
            None => {}
        }
        let is_online = context.connection.session().is_ok();
        if !std::mem::replace(&mut self.was_online, is_online) && is_online {
            if let Some(again) = flow::rank_again(&self.song, self.purpose, context) {
                context.profile_mut().difficulty = self.rung().difficulty;
                return Go::Replace(again);
            }
            self.ask_for_charts(context);
        }
        match &self.daily {
            // The server's next day has another song.
            Some((daily, ends))
                if daily.remaining > Millis::ZERO && context.now > *ends + Millis(1000) =>
            {
                Go::Replace(flow::daily(None))
            }
            _ => Go::Stay,
        }
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        match &self.daily {
            Some((daily, _)) if daily.remaining == Millis::ZERO => {
                canvas.heading("Daily", &format!("{} · over, so unranked", daily.date));
            }
            Some((daily, ends)) => {
                let local = if daily.local { " · local" } else { "" };
                let left = format::length(ends.since(context.now));
                canvas.heading("Daily", &format!("{}{local} · {left} left", daily.date));
            }
            None => canvas.heading("Difficulty", format::beat_fix(self.song.beat()).unwrap_or("")),
        }
        self.draw_song(canvas);
        let profile = context.profile();
        self.list.draw_each(canvas, |canvas, index, area| {
            self.rungs[index].draw(canvas, area, profile, index == self.list.selected());
        });
        self.leaderboard.draw(canvas);
        let has_ghost = profile.best(self.rung().offer.leaderboard).is_some();
        self.controls.draw(canvas, &self.beat, has_ghost);
        let hints = [
            (Nav::Confirm, self.controls.selected().names().1),
            (Nav::Right, "More"),
            (Nav::Switch, "League"),
            (Nav::Back, "Back"),
        ];
        canvas.hints(&hints);
    }
}
