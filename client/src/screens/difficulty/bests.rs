//! A player's bests on all the charts that a song has had, each of which can be played again.

use std::cmp::Reverse;

use macroquad::prelude::Rect;
use pulsegrid_shared::{LeaderboardId, SongId};

use super::Rung;
use crate::game::Context;
use crate::platform::input::{Event, Nav};
use crate::profile::Record;
use crate::screens::profile::Runs;
use crate::screens::{Go, Screen};
use crate::song::Song;
use crate::ui::{Canvas, Page};

struct Bests {
    song: SongId,
    title: String,
    /// Those of the charts on the song's screen.
    current: Vec<LeaderboardId>,
    runs: Runs,
    area: Rect,
}

pub(super) fn open(song: &Song, rungs: &[Rung]) -> Box<dyn Screen> {
    let (runs, area) = Default::default();
    let current = rungs.iter().map(|rung| rung.offer.leaderboard).collect();
    Box::new(Bests { song: song.id, title: song.title.clone(), current, runs, area })
}

impl Screen for Bests {
    fn arrange(&mut self, page: &Page) {
        self.area = page.column;
        self.runs.list.place(self.area);
    }

    fn shown(&mut self, context: &mut Context) {
        context.music.ensure_background();
        let mut records: Vec<Record> = context.profile().records_of(self.song).cloned().collect();
        records.sort_by_key(|best| (best.run.chart.map(|it| it.difficulty), Reverse(best.at)));
        for best in records.iter_mut().filter(|best| self.current.contains(&best.run.leaderboard)) {
            best.run.label += " · current chart";
        }
        self.runs.set(records);
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        self.runs.handle(event, "Your best", context)
    }

    fn draw(&self, canvas: &mut Canvas, _: &Context) {
        canvas.heading("Your bests", &self.title);
        let action = self.runs.draw(canvas, self.area, "You have no best on this song yet");
        canvas.hints(&[(Nav::Confirm, action.unwrap_or_default()), (Nav::Back, "Back")]);
    }
}
