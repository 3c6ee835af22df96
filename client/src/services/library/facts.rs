//! What the song screen says about a song, small enough to keep for every file.

use pulsegrid_shared::audio::Analysis;
use pulsegrid_shared::rhythm::{self, Chart, ChartError};
use pulsegrid_shared::run::Course;
use pulsegrid_shared::{Difficulty, LeaderboardId, Millis, Seed, SongId};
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
    pub(crate) milli_bpm: u32,
    /// Where its liveliest part starts.
    pub(crate) highlight: Millis,
    /// Each standard chart's rating, in tenths.
    pub(crate) ratings: [u16; 5],
    pub(crate) density: Vec<u16>,
    /// Where each of those charts ranks. It is empty until this version has heard the song.
    #[serde(default)]
    pub(crate) leaderboards: Vec<LeaderboardId>,
}

impl Facts {
    pub(crate) fn of(song: SongId, analysis: &Analysis) -> Result<Self, ChartError> {
        let early = analysis.sections.iter().filter(|part| part.start <= LATEST_PREVIEW);
        let liveliest = early.rev().max_by_key(|part| part.intensity);
        let mut facts = Self {
            duration: analysis.duration,
            milli_bpm: analysis.milli_bpm,
            highlight: liveliest.map_or(Millis::ZERO, |part| part.start),
            ratings: [0; 5],
            density: Vec::new(),
            leaderboards: Vec::new(),
        };
        for difficulty in Difficulty::ALL {
            let chart = rhythm::generate(song, analysis, difficulty, Seed(0))?;
            facts.ratings[difficulty.index()] = chart.rating().tenths();
            if difficulty == GRAPHED {
                facts.density = density(&chart, analysis.duration);
            }
            facts.leaderboards.push(Course::from(chart).id().into());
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
