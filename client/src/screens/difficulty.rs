//! Choosing one of a song's five charts, beside its leaderboard.

use std::sync::Arc;

use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::protocol::{Daily, Pick};
use pulsegrid_shared::rhythm::{Chart, Difficulty};

use super::flow::{self, Offer, Purpose};
use super::leaderboard::LeaderboardPanel;
use super::{Go, Screen};
use crate::game::Context;
use crate::platform::Moment;
use crate::platform::input::{Event, Nav};
use crate::song::Song;
use crate::ui::theme::{
    BODY, DIFFICULTIES, LEFT_COLUMN, MUTED, ORANGE, PADDING, RIGHT_COLUMN, SMALL, TITLE, Tint,
    WHITE,
};
use crate::ui::{Canvas, List, Row, Style, format};

const SONG_PANEL: Rect = Rect { h: 214.0, ..LEFT_COLUMN };
/// The density graph has this many bars.
const BARS: usize = 72;

/// One chart on offer, with what the screen says about it.
pub(super) struct Rung {
    difficulty: Difficulty,
    offer: Offer,
    detail: String,
    /// How many notes start in each stretch of the song.
    density: [u16; BARS],
}

impl Rung {
    pub(super) fn new(song: &Arc<Song>, chart: Chart, daily: Option<&Daily>) -> Self {
        let (difficulty, notes) = (chart.difficulty(), chart.notes());
        let mut density = [0; BARS];
        for note in notes {
            let bar = note.time.0 as usize * BARS / song.analysis.duration.0.max(1) as usize;
            density[bar.min(BARS - 1)] += 1;
        }
        let detail = format!("{} notes · rated {}", notes.len(), chart.rating());
        let mut offer = Offer::of_chart(song, chart);
        let mut courses = daily.into_iter().flat_map(|daily| &daily.courses);
        if let Some(course) = courses.find(|course| course.difficulty == Some(difficulty)) {
            offer.pick = Some(Pick::Daily { difficulty });
            offer.leaderboard = course.leaderboard_id;
            offer.label = format!("Daily · {}", offer.label);
        }
        Self { difficulty, offer, detail, density }
    }
}

struct Difficulties {
    song: Arc<Song>,
    rungs: Vec<Rung>,
    purpose: Purpose,
    /// The daily that this is, and when it ends.
    daily: Option<(Daily, Moment)>,
    list: List,
    leaderboard: LeaderboardPanel,
}

/// `rungs` is not empty.
pub(super) fn open(
    song: Arc<Song>,
    rungs: Vec<Rung>,
    purpose: Purpose,
    daily: Option<(Daily, Moment)>,
    context: &Context,
) -> Box<dyn Screen> {
    let top = SONG_PANEL.bottom() + 16.0;
    let area = Rect { y: top, h: LEFT_COLUMN.bottom() - top, ..SONG_PANEL };
    let mut list = List::column(area, 51.5, rungs.len());
    list.select(rungs.partition_point(|rung| rung.difficulty < context.profile().difficulty));

    Box::new(Difficulties {
        song,
        rungs,
        purpose,
        daily,
        list,
        leaderboard: LeaderboardPanel::new(RIGHT_COLUMN),
    })
}

impl Difficulties {
    fn rung(&self) -> &Rung {
        &self.rungs[self.list.selected()]
    }

    fn draw_song(&self, canvas: &mut Canvas) {
        let (song, rung) = (&self.song, self.rung());
        let (left, width) = (SONG_PANEL.x + PADDING, SONG_PANEL.w - 2.0 * PADDING);
        let line = |down: f32| vec2(left, SONG_PANEL.y + down);
        canvas.panel(SONG_PANEL);
        canvas.text(&song.title, line(38.0), Style::new(TITLE, WHITE).bold().within(width));
        let facts =
            format::song_facts(&song.byline, song.analysis.milli_bpm, song.analysis.duration);
        canvas.text(&facts, line(74.0), Style::new(BODY, MUTED).within(width));
        if let Some(reason) = &song.unranked {
            canvas.text(
                &format!("Unranked: {reason}"),
                line(100.0),
                Style::new(SMALL, ORANGE).within(width),
            );
        }
        // All difficulties share one scale, so that a harder chart looks it.
        let tallest = self.rungs.iter().flat_map(|rung| rung.density).max().unwrap_or(0).max(1);
        let (color, step) = (DIFFICULTIES[rung.difficulty.index()], width / BARS as f32);
        for (bar, &count) in rung.density.iter().enumerate() {
            let height = 2.0 + 76.0 * f32::from(count) / f32::from(tallest);
            let corner = line(SONG_PANEL.h - PADDING) + vec2(step * bar as f32, -height);
            canvas.shade_down(
                Rect::new(corner.x, corner.y, step - 2.0, height),
                color,
                color.fade(0.25),
            );
        }
    }
}

impl Screen for Difficulties {
    fn shown(&mut self, context: &mut Context) {
        context.music.preview(&self.song);
        self.leaderboard.load(self.rung().offer.leaderboard, context);
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        self.leaderboard.handle(event, context);
        let before = self.list.selected();
        if self.list.handle(event, context.audio()).is_some() {
            context.profile_mut().difficulty = self.rung().difficulty;
            return Go::Push(flow::take(self.rung().offer.clone(), self.purpose));
        }
        if self.list.selected() != before {
            self.leaderboard.load(self.rung().offer.leaderboard, context);
        }
        Go::Stay
    }

    fn update(&mut self, context: &mut Context) -> Go {
        self.leaderboard.update(context);
        match self.daily {
            // The server's next day has another song.
            Some((_, ends)) if context.now > ends + Millis(1000) => Go::Replace(flow::daily()),
            _ => Go::Stay,
        }
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        match &self.daily {
            Some((daily, ends)) => {
                let (local, left) =
                    (if daily.local { " · local" } else { "" }, ends.since(context.now));
                canvas.heading(
                    "Daily",
                    &format!("{}{local} · {} left", daily.date, format::length(left)),
                );
            }
            None => canvas.heading("Difficulty", ""),
        }
        self.draw_song(canvas);
        self.list.draw(canvas, |index| {
            let Rung { difficulty, detail, .. } = &self.rungs[index];
            Row { label: difficulty.name(), detail, color: DIFFICULTIES[difficulty.index()] }
        });
        self.leaderboard.draw(canvas);
        let action = if self.purpose.is_race() { "Race on this" } else { "Play" };
        let hints = [(Nav::Confirm, action), (Nav::Switch, "People or bots"), (Nav::Back, "Back")];
        canvas.hints(context.controls.device, &hints);
    }
}
