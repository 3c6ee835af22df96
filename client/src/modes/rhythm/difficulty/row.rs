//! One of a song's charts, as a row of the difficulty screen.

use std::sync::Arc;

use pulsegrid_shared::protocol::{Daily, Pick};
use pulsegrid_shared::rhythm::{ChartError, Generator, Rating};
use pulsegrid_shared::run::{Course, Mode};
use pulsegrid_shared::{Difficulty, Millis, words};

use super::Setup;
use crate::modes::rhythm::charts::{chart_color, modified};
use crate::modes::rhythm::{Charts, Generated, chart_of};
use crate::screens::flow::PlayRequest;
use crate::services::library;
use crate::services::profile::Profile;
use crate::services::song::{Imported, Song};
use crate::ui::prelude::*;

/// What is shown of a chart, and how to play it.
pub(crate) struct ChartRow {
    pub(super) course: Course,
    /// For a person's chart, that of its timing windows.
    pub(super) difficulty: Difficulty,
    pub(crate) request: PlayRequest,
    pub(super) rating: Rating,
    /// What importing it left out or mended.
    pub(super) remarks: Option<String>,
    /// How many notes start in each stretch of the song.
    pub(super) density: Vec<u16>,
}

impl ChartRow {
    /// People's charts of the song, by lanes and rating, and then a generated one at each difficulty.
    /// `others` are people's charts that did not come with the song.
    pub(crate) fn all(
        song: &Arc<Song>,
        setup: Setup,
        daily: Option<&Daily>,
        others: &[Course],
    ) -> Result<Vec<Self>, ChartError> {
        let imported =
            song.imports.charts.iter().map(|Imported { course, left_out, mended, .. }| {
                let remarks = words::import_remarks(*left_out, *mended);
                Self { remarks, ..Self::new(song, modified(course, setup.modifiers)) }
            });
        let mut rows: Vec<Self> = imported.collect();
        for other in others {
            let course = modified(other, setup.modifiers);
            if rows.iter().all(|row| row.course.id() != course.id()) {
                rows.push(Self::new(song, course));
            }
        }
        // The order is the same at every rate, so that the selection stays on its chart.
        rows.sort_by_cached_key(|row| {
            let chart = row.plain();
            (chart_of(&chart).lanes(), chart_of(&chart).rating(Default::default()))
        });
        let (generator, lanes) =
            (Generator::new(song.id, &song.analysis), setup.lanes.nearest_generated());
        for difficulty in Difficulty::ALL {
            let chart =
                Generated { lanes, difficulty, seed: setup.seed, modifiers: setup.modifiers };
            let mut row = Self::new(song, chart.course(&generator)?);
            if let Some(daily) = daily
                && let Some(course) =
                    daily.courses.iter().find(|c| c.difficulty == Some(difficulty))
            {
                row.request.pick = Some(match daily.remaining {
                    Millis::ZERO => Pick::past_daily(daily.date, Mode::Rhythm, difficulty, lanes),
                    _ => Pick::Daily { difficulty, lanes },
                });
                row.request.leaderboard = course.leaderboard_id;
            }
            rows.push(row);
        }
        Ok(rows)
    }

    fn new(song: &Arc<Song>, course: Course) -> Self {
        let chart = chart_of(&course);
        Self {
            difficulty: chart.window_set().difficulty(),
            rating: chart.rating(course.modifiers().rate()),
            density: library::density(chart, song.analysis.duration),
            remarks: None,
            request: song.request(course.clone()),
            course,
        }
    }

    /// Its chart with no modifiers.
    pub(super) fn plain(&self) -> Course {
        modified(&self.course, Default::default())
    }

    pub(super) fn is_by_person(&self) -> bool {
        self.request.persons_chart.is_some()
    }

    /// The rating at the song's own speed, if it is a person's chart.
    pub(super) fn persons_rating(&self) -> Option<u16> {
        self.is_by_person().then(|| chart_of(&self.course).rating(Default::default()).tenths())
    }

    pub(super) fn color(&self) -> Color {
        chart_color(self.difficulty, self.is_by_person().then_some(self.rating.tenths()))
    }

    /// `has_peoples_charts` if people's charts are listed with it.
    pub(super) fn view(&self, profile: &Profile, has_peoples_charts: bool) -> Node {
        let color = self.color();
        let (chart, variant) = (chart_of(&self.course), self.course.variant());
        let other =
            profile.song_best(chart.song(), self.difficulty).filter(|_| variant.is_standard());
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
        let source = match chart.credit() {
            Some(credit) => Some(credit.author().to_owned()).filter(|author| !author.is_empty()),
            None => has_peoples_charts.then(|| "generated".into()),
        };
        let notes = words::count(chart.notes().len() as u32, "note");
        let facts = words::line([Some(format!("{} lanes", chart.lanes())), Some(notes), source]);
        let name = chart.credit().map_or(self.difficulty.name(), |credit| credit.name());
        let about =
            col![text(name, BODY, TEXT).bold().one_line(), text(facts, TINY, MUTED).one_line()];
        let row = row![
            text(self.rating, LARGE, color).bold().centered().width(60.0),
            about.gap(0.0).share(1.5),
            best.share(1.0),
        ];
        row.pad(PADDING - 4.0, 0.0).plate(color)
    }
}
