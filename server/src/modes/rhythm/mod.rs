//! Rhythm on the server: charts of songs, and a run's timing on its page.

mod charts;
mod plots;

pub(crate) use charts::Charts;
use charts::chart;
use maud::Markup;
use pulsegrid_shared::protocol::DailySeeds;
use pulsegrid_shared::rhythm::{Generator, TimingSummary};
use pulsegrid_shared::run::{Course, Play, Tally};
use pulsegrid_shared::words::{number, percent};
use pulsegrid_shared::{ComposedId, Difficulty, LaneCount, Seed};

use super::{Figure, ServerMode};
use crate::http::Result;
use crate::picked::Picked;
use crate::songs;

/// For a race that names no difficulty: Hard.
const RACE_DIFFICULTY: Difficulty = Difficulty::ALL[2];

pub(super) struct Rhythm;

impl ServerMode for Rhythm {
    fn daily_courses(&self, seeds: DailySeeds) -> Result<Vec<Picked>> {
        let (song, composition) = songs::composed(ComposedId::full(seeds.song))?;
        let generator = Generator::new(song.id, &composition.analysis());
        let charts = LaneCount::GENERATED.into_iter().rev().flat_map(|lanes| {
            Difficulty::ALL.map(|difficulty| chart(&song, &generator, lanes, difficulty, Seed(0)))
        });
        charts.collect()
    }

    fn race_course(
        &self,
        seed: Seed,
        difficulty: Option<Difficulty>,
        lanes: LaneCount,
        seconds: u16,
    ) -> Result<Picked> {
        let (song, composition) =
            songs::composed(ComposedId { seconds, ..ComposedId::full(seed) })?;
        let generator = Generator::new(song.id, &composition.analysis());
        chart(&song, &generator, lanes, difficulty.unwrap_or(RACE_DIFFICULTY), Seed(0))
    }

    fn rating_tint(&self) -> &'static str {
        "pink"
    }

    fn figures(&self, tally: &Tally) -> Vec<Figure> {
        let Tally::Rhythm(tally) = tally else { return Vec::new() };
        vec![
            ("Accuracy", percent(tally.accuracy), "plain"),
            (
                if tally.is_full_combo() { "Full combo" } else { "Best combo" },
                number(tally.max_combo),
                "plain",
            ),
            (
                "Holds kept",
                format!("{}/{}", tally.holds_kept, tally.holds_kept + tally.holds_dropped),
                "cyan",
            ),
            ("No note", number(tally.stray), "plain"),
            ("Perfect", number(tally.perfect), "gold"),
            ("Great", number(tally.great), "green"),
            ("Good", number(tally.good), "blue"),
            ("Miss", number(tally.miss), "red"),
        ]
    }

    fn plots(&self, course: &Course, play: &Play) -> Option<Markup> {
        Some(plots::timing(&TimingSummary::of(course, play)?, course.content().span()?))
    }
}
