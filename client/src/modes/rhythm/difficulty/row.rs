//! One of a song's charts, as a row of the difficulty screen.

use std::sync::Arc;

use pulsegrid_shared::protocol::{Daily, Pick};
use pulsegrid_shared::rhythm::{ChartError, Rating};
use pulsegrid_shared::{Difficulty, Millis, Seed, words};

use crate::modes::rhythm::Charts;
use crate::screens::flow::PlayRequest;
use crate::services::library;
use crate::services::profile::Profile;
use crate::services::song::Song;
use crate::ui::prelude::*;

/// What is shown of a chart, and how to play it.
pub(crate) struct ChartRow {
    pub(super) difficulty: Difficulty,
    pub(super) request: PlayRequest,
    rating: Rating,
    notes: usize,
    /// How many notes start in each stretch of the song.
    pub(super) density: Vec<u16>,
}

impl ChartRow {
    /// The song's standard chart at each difficulty.
    pub(crate) fn all(song: &Arc<Song>, daily: Option<&Daily>) -> Result<Vec<Self>, ChartError> {
        Difficulty::ALL.into_iter().map(|difficulty| Self::new(song, difficulty, daily)).collect()
    }

    fn new(
        song: &Arc<Song>,
        difficulty: Difficulty,
        daily: Option<&Daily>,
    ) -> Result<Self, ChartError> {
        let chart = song.chart(difficulty, Seed(0))?;
        let (rating, notes) = (chart.rating(), chart.notes().len());
        let density = library::density(&chart, song.analysis.duration);
        let mut request = song.request(chart);
        if let Some(daily) = daily
            && let Some(course) = daily.courses.iter().find(|c| c.difficulty == Some(difficulty))
        {
            request.pick = Some(match daily.remaining {
                Millis::ZERO => Pick::PastDaily { date: daily.date, difficulty: Some(difficulty) },
                _ => Pick::Daily { difficulty },
            });
            request.leaderboard = course.leaderboard_id;
        }
        Ok(Self { difficulty, request, rating, notes, density })
    }

    pub(super) fn view(&self, profile: &Profile) -> Node {
        let color = DIFFICULTIES[self.difficulty.index()];
        let other =
            self.request.song.as_ref().and_then(|song| profile.song_best(song.id, self.difficulty));
        let best = match (profile.best(self.request.leaderboard), other) {
            (Some(best), _) => {
                let score = text(words::number(best.score), BODY, TEXT).bold().right();
                let score =
                    col![score, best.full_combo.then(|| text("Full combo", TINY, color).right())]
                        .gap(0.0);
                row![
                    score.share(1.0),
                    lettering(best.grade.name(), 20.0, best.grade.color()).centered().width(40.0)
                ]
            }
            (None, Some(other)) => {
                text(format!("{} on another chart", words::number(other.score)), SMALL, MUTED)
                    .right()
            }
            (None, None) => text("Not played", SMALL, MUTED).right(),
        };
        let row = row![
            text(self.rating, LARGE, color).bold().centered().width(52.0),
            text(self.difficulty.name(), LARGE, TEXT).bold().width(104.0),
            text(words::count(self.notes as u32, "note"), SMALL, MUTED).rigid(),
            best.share(1.0),
        ];
        row.pad(PADDING - 4.0, 0.0).plate(color)
    }
}
