//! What the song screen says about a song, small enough to keep for every file.

use pulsegrid_shared::audio::Analysis;
use pulsegrid_shared::import::ImportedChart;
use pulsegrid_shared::rhythm::{Chart, ChartError, Generator};
use pulsegrid_shared::run::{Content, Course, Credit, Rate};
use pulsegrid_shared::{Difficulty, LaneCount, LeaderboardId, Millis, Seed, SongId};
use serde::{Deserialize, Serialize};

/// A density graph has this many bars.
const BARS: usize = 64;
/// Reaching a preview means decoding all before it, so in a long mix it starts no later than this.
const LATEST_PREVIEW: Millis = Millis::from_seconds(180);
/// The chart whose density stands for the song's: busy enough to follow the music closely.
const GRAPHED: Difficulty = Difficulty::ALL[3];

/// A song's tempo, length and charts, as the list shows them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Facts {
    pub(crate) duration: Millis,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_cut_short: bool,
    pub(crate) milli_bpm: u32,
    /// Where its liveliest part starts.
    pub(crate) highlight: Millis,
    /// Each standard chart's rating, in tenths: by difficulty for eight lanes, then six, then four.
    pub(crate) ratings: Vec<u16>,
    pub(crate) density: Vec<u16>,
    /// Where each of those charts ranks. It is empty until this version has heard the song.
    #[serde(default)]
    pub(crate) leaderboards: Vec<LeaderboardId>,
}

/// One of a song's imported charts, as the list shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct ChartFacts {
    pub(crate) credit: Credit,
    pub(crate) lanes: LaneCount,
    /// In tenths.
    pub(crate) rating: u16,
    /// That of its timing windows.
    pub(crate) difficulty: Difficulty,
    /// Where it ranks, which is known once its song has been opened.
    pub(crate) leaderboard: Option<LeaderboardId>,
}

impl ChartFacts {
    /// By lanes and then rating. A rating needs neither the song nor the alignment with it.
    pub(super) fn of_imported(charts: &[ImportedChart]) -> Vec<Self> {
        Self::sorted(
            charts.iter().filter_map(|chart| Self::of(&Chart::unaligned(chart).ok()?, None)),
        )
    }

    /// The same for charts that are aligned.
    pub(crate) fn of_courses<'a>(courses: impl Iterator<Item = &'a Course>) -> Vec<Self> {
        Self::sorted(courses.filter_map(|course| match course.content() {
            Content::Rhythm(chart) => Self::of(chart, Some(course.id().into())),
            _ => None,
        }))
    }

    fn of(chart: &Chart, leaderboard: Option<LeaderboardId>) -> Option<Self> {
        let (rating, difficulty) =
            (chart.rating(Rate::NORMAL).tenths(), chart.window_set().difficulty());
        Some(Self {
            credit: chart.credit()?.clone(),
            lanes: chart.lanes(),
            rating,
            difficulty,
            leaderboard,
        })
    }

    fn sorted(charts: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut charts: Vec<Self> = charts.collect();
        charts.sort_by_key(|chart| (chart.lanes, chart.rating));
        charts
    }
}

/// An imported chart's course, aligned with its song, and how many slips were mended in all.
pub(crate) fn aligned(
    song: SongId,
    analysis: &Analysis,
    imported: &ImportedChart,
) -> Result<(Course, u32), ChartError> {
    let chart = Chart::imported(song, analysis, imported)?;
    let mended = imported.slips_with(chart.notes().len());
    Ok((chart.into(), mended))
}

impl Facts {
    /// Whether it has every lane count's charts, which an earlier version's lack.
    pub(crate) fn has_charts(&self) -> bool {
        self.ratings.len() == LaneCount::GENERATED.len() * Difficulty::ALL.len()
    }

    /// A standard chart's rating and leaderboard, on the nearest lanes that songs are charted for.
    pub(crate) fn chart(
        &self,
        lanes: LaneCount,
        difficulty: Difficulty,
    ) -> Option<(u16, Option<LeaderboardId>)> {
        let fewer = (LaneCount::EIGHT.get() - lanes.nearest_generated().get()) / 2;
        let index = fewer * Difficulty::ALL.len() + difficulty.index();
        self.has_charts().then(|| (self.ratings[index], self.leaderboards.get(index).copied()))
    }

    pub(crate) fn of(song: SongId, analysis: &Analysis) -> Result<Self, ChartError> {
        let early = analysis.sections.iter().filter(|part| part.start <= LATEST_PREVIEW);
        let liveliest = early.rev().max_by_key(|part| part.intensity);
        let mut facts = Self {
            duration: analysis.duration,
            is_cut_short: analysis.is_cut_short,
            milli_bpm: analysis.milli_bpm,
            highlight: liveliest.map_or(Millis::ZERO, |part| part.start),
            ratings: Vec::new(),
            density: Vec::new(),
            leaderboards: Vec::new(),
        };
        let generator = Generator::new(song, analysis);
        for lanes in LaneCount::GENERATED.into_iter().rev() {
            for difficulty in Difficulty::ALL {
                let chart = generator.chart(lanes, difficulty, Seed(0))?;
                facts.ratings.push(chart.rating(Rate::NORMAL).tenths());
                if difficulty == GRAPHED && lanes.is_default() {
                    facts.density = density(&chart, analysis.duration);
                }
                facts.leaderboards.push(Course::from(chart).id().into());
            }
        }
        Ok(facts)
    }
}

/// How many notes start in each equal stretch of the song.
pub(crate) fn density(chart: &Chart, duration: Millis) -> Vec<u16> {
    let mut bars = vec![0; BARS];
    for note in chart.notes() {
        let bar = i64::from(note.time.0) * BARS as i64 / i64::from(duration.0.max(1));
        bars[(bar as usize).min(BARS - 1)] += 1;
    }
    bars
}
