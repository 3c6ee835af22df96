//! The panel beside the score: how the run went, its leaderboard, and a race's order.

use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::run::{Content, Replay, Standing};

use crate::game::Context;
use crate::platform::input::{Event, Nav, Touch};
use crate::screens::leaderboard::LeaderboardPanel;
use crate::screens::standings;
use crate::screens::tiles::Tabs;
use crate::synth::Cue;
use crate::ui::chrome::inset;
use crate::ui::theme::{GOLD, GREEN, PADDING, SMALL};
use crate::ui::{Canvas, List, Style};
use crate::{puzzle, rhythm};

const OFFER_HEIGHT: f32 = 36.0;

#[derive(Clone, Copy)]
enum Tab {
    /// With the player's last standing.
    Race(Standing),
    Summary,
    Leaderboard,
}

enum Summary {
    Rhythm(rhythm::Summary),
    Puzzle(puzzle::Summary),
}

pub(super) struct Details {
    tabs: Tabs<Tab>,
    area: Rect,
    summary: Summary,
    pub(super) leaderboard: LeaderboardPanel,
    /// The error that the audio offset could be rid of, and whether that has been done.
    correction: Option<(Millis, bool)>,
}

impl Details {
    pub(super) fn new(replay: &Replay, raced: Option<Standing>, has_leaderboard: bool) -> Self {
        let (name, correction, summary) = match replay.course.content() {
            Content::Rhythm(chart) => {
                let summary = rhythm::Summary::new(chart, &replay.play);
                ("Timing", summary.correction(), Summary::Rhythm(summary))
            }
            Content::Puzzle(_) => ("Boards", None, Summary::Puzzle(puzzle::Summary::new(replay))),
        };
        let tabs = [
            raced.map(|standing| ("Race", Tab::Race(standing))),
            Some((name, Tab::Summary)),
            has_leaderboard.then_some(("Leaderboard", Tab::Leaderboard)),
        ];
        Self {
            tabs: Tabs::new(tabs.into_iter().flatten().collect(), 0),
            area: Rect::default(),
            summary,
            leaderboard: LeaderboardPanel::new(Rect::default()),
            // Errors in practice are at another speed, or are the tutorial's waits.
            correction: correction.filter(|_| has_leaderboard).map(|error| (error, false)),
        }
    }

    pub(super) fn place(&mut self, area: Rect) {
        self.area = self.tabs.place(area);
        self.leaderboard.place(self.area);
    }

    pub(super) fn offers_correction(&self) -> bool {
        matches!((self.tabs.current(), self.correction), (Tab::Summary, Some((_, false))))
    }

    /// Whether `event` is a press on the leaderboard.
    pub(super) fn opens_leaderboard(&self, event: &Event) -> bool {
        matches!(self.tabs.current(), Tab::Leaderboard) && is_press(event, self.area)
    }

    pub(super) fn handle(&mut self, event: &Event, context: &mut Context) {
        let accepts = *event == Event::Nav(Nav::Erase) || is_press(event, self.offer_area());
        if let Some((error, _)) = self.correction.filter(|_| accepts && self.offers_correction()) {
            context.settings_mut().timing.correct(error);
            context.audio().cue(Cue::Confirm);
            self.correction = Some((error, true));
        }
        self.tabs.handle(event, context.audio());
    }

    fn offer_area(&self) -> Rect {
        let inner = inset(self.area, PADDING - 8.0);
        Rect { y: inner.bottom() - OFFER_HEIGHT, h: OFFER_HEIGHT, ..inner }
    }

    /// `grown` goes from 0 to 1 as the plots are revealed.
    pub(super) fn draw(&self, canvas: &mut Canvas, grown: f32, context: &Context) {
        self.tabs.draw(canvas);
        match self.tabs.current() {
            Tab::Leaderboard => self.leaderboard.draw(canvas),
            Tab::Race(own) => standings::draw_result(canvas, self.area, own, context),
            Tab::Summary => {
                canvas.panel(self.area);
                let inner = inset(self.area, PADDING);
                let taken = self.correction.map_or(0.0, |_| OFFER_HEIGHT);
                let plots = Rect { y: inner.y - 6.0, h: inner.h + 12.0 - taken, ..inner };
                match &self.summary {
                    Summary::Rhythm(summary) => summary.draw(canvas, plots, grown, context),
                    Summary::Puzzle(summary) => summary.draw(canvas, plots, grown),
                }
                self.draw_correction(canvas);
            }
        }
    }

    fn draw_correction(&self, canvas: &mut Canvas) {
        let Some((error, is_done)) = self.correction else { return };
        let (area, lateness) = (self.offer_area(), rhythm::lateness(error));
        if is_done {
            let text = format!("The offsets now allow for playing {lateness}.");
            canvas.text(&text, area.center(), Style::new(SMALL, GREEN).bold().centered());
            return;
        }
        List::plate(canvas, area, GOLD, false);
        let at = vec2(area.x + 8.0, area.center().y);
        let used = canvas.control(Nav::Erase, at) + 12.0;
        let text = format!("You play {lateness}: correct the offset");
        canvas.text(
            &text,
            at + vec2(used, 0.0),
            Style::new(SMALL, GOLD).bold().within(area.w - used - 16.0),
        );
    }
}

fn is_press(event: &Event, area: Rect) -> bool {
    matches!(*event, Event::Pointer(Touch::Press, at) if area.contains(at))
}
