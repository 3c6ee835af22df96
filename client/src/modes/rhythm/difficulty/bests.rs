//! A player's bests on all the charts that a song has had, each of which can be played again.

use std::cmp::Reverse;

use pulsegrid_shared::{LeaderboardId, SongId};

use super::ChartRow;
use crate::screens::profile::Runs;
use crate::screens::{Context, Frame, Screen};
use crate::services::profile::Record;
use crate::services::song::Song;
use crate::ui::{Node, Ui};

struct Bests {
    song: SongId,
    title: String,
    /// Those of the charts on the song's screen.
    current: Vec<LeaderboardId>,
    runs: Runs,
}

pub(super) fn open(song: &Song, charts: &[ChartRow]) -> Box<dyn Screen> {
    let current = charts.iter().map(|chart| chart.request.leaderboard).collect();
    Box::new(Bests { song: song.id, title: song.title.clone(), current, runs: Runs::default() })
}

impl Screen for Bests {
    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let names = ["Your best", "You have no best on this song yet"];
        let runs = self.runs.view(names, |this: &mut Self| &mut this.runs, ui, context);
        Frame::new("Your bests").aside(&self.title).around(runs.max_width(780.0), ui, context)
    }

    fn shown(&mut self, context: &mut Context) {
        context.music.ensure_background();
        let mut records: Vec<Record> = context.profile.records_of(self.song).cloned().collect();
        records.sort_by_key(|best| (best.run.chart.map(|it| it.difficulty), Reverse(best.at)));
        for best in records.iter_mut().filter(|best| self.current.contains(&best.run.leaderboard)) {
            best.run.label += " · current chart";
        }
        self.runs.rows = records;
    }
}
