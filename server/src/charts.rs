//! Charting songs: once for all who ask, and apart from the judging of runs.

use axum::body::Bytes;
use pulsegrid_shared::audio::{Analysis, BeatFix};
use pulsegrid_shared::protocol::Song;
use pulsegrid_shared::rhythm::Difficulty;
use pulsegrid_shared::{Seed, SongId};

use crate::app::App;
use crate::cache::Cache;
use crate::courses::{self, Picked};
use crate::http::{Refusal, Result};
use crate::limits::{CHART_JOBS, LONG_SONG};
use crate::recent_courses::memory_of;
use crate::songs;
use crate::workers::Workers;

const CHART_BYTES: u64 = 8 << 20;
/// Room for the analyses of two of the longest songs.
const ANALYSIS_BYTES: u64 = 16 << 20;

/// A song and, for a file, the version of its analysis: a newer analyser may replace that.
type Analysed = (SongId, Option<i64>);

/// The threads that chart songs, and what they have lately made.
pub(crate) struct Charts {
    charts: Cache<(Analysed, Difficulty, Seed, BeatFix), Picked>,
    analyses: Cache<Analysed, Bytes>,
    pub(crate) workers: Workers,
    pub(crate) long_song_workers: Workers,
}

impl Charts {
    pub(crate) fn new(threads: usize) -> Self {
        Self {
            charts: Cache::new(CHART_BYTES),
            analyses: Cache::new(ANALYSIS_BYTES),
            workers: Workers::new(threads, CHART_JOBS),
            long_song_workers: Workers::new(threads, CHART_JOBS),
        }
    }

    /// A chart on its own leaderboard. The caller has checked that the player may have the song.
    pub(crate) async fn chart(
        &self,
        app: &App,
        song: &Song,
        difficulty: Difficulty,
        seed: Seed,
        beat: BeatFix,
    ) -> Result<Picked> {
        let workers =
            if song.duration > LONG_SONG { &self.long_song_workers } else { &self.workers };
        let make = async {
            let (own, place) = (song.clone(), workers.reserve()?);
            let chart =
                move |heard: Analysis| courses::chart(own, &beat.apply(&heard), difficulty, seed);
            let picked = match song.id {
                SongId::Composed(id) => {
                    place.run(move || chart(songs::composed(id)?.1.analysis())).await?
                }
                SongId::File(_) => {
                    let chart = move |json: Bytes| {
                        chart(serde_json::from_slice(&json).map_err(Refusal::internal)?)
                    };
                    place.run_on(self.analysis(app, song.id), chart).await?
                }
            };
            let bytes = memory_of(&picked.course);
            Ok((picked, bytes))
        };
        let key = (analysed(app, song.id).await?, difficulty, seed, beat);
        let mut picked = self.charts.get(key, make).await?;
        // Each player has their own name for a file.
        (picked.summary.song, picked.summary.beat) = (Some(song.clone()), beat);
        Ok(picked)
    }

    /// A song's analysis, as JSON. The caller has checked that the player may have the song.
    pub(crate) async fn analysis(&self, app: &App, song: SongId) -> Result<Bytes> {
        let make = async {
            let json = match song {
                SongId::File(hash) => app.store.analysis(hash).await?.ok_or_else(songs::gone)?,
                SongId::Composed(id) => {
                    let json =
                        |analysis| serde_json::to_string(&analysis).map_err(Refusal::internal);
                    self.workers.run(move || json(songs::composed(id)?.1.analysis())).await?
                }
            };
            let bytes = json.len();
            Ok((json.into(), bytes))
        };
        self.analyses.get(analysed(app, song).await?, make).await
    }
}

async fn analysed(app: &App, song: SongId) -> Result<Analysed> {
    let SongId::File(hash) = song else { return Ok((song, None)) };
    Ok((song, Some(app.store.analysis_version(hash).await?.ok_or_else(songs::gone)?)))
}
