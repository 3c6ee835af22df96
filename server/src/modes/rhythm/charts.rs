//! Charting songs: once for all who ask, and apart from the judging of runs.

use std::sync::Arc;

use axum::body::Bytes;
use pulsegrid_shared::audio::{Analysis, BeatFix};
use pulsegrid_shared::import::{self, ImportedChart};
use pulsegrid_shared::protocol::{ErrorCode, Song};
use pulsegrid_shared::rhythm::{Chart, ChartError, Generator};
use pulsegrid_shared::run::{Content, Course};
use pulsegrid_shared::{Difficulty, LaneCount, Seed, SongId};

use crate::cache::Cache;
use crate::http::{Refusal, Result};
use crate::limits::{CHART_JOBS, LONG_SONG};
use crate::picked::Picked;
use crate::songs::{self, AnalysisKey, Songs};
use crate::workers::{Workers, half_the_cores};

const NOT_A_PERSONS_CHART: &str = "only a person's chart can be sent, and with no modifiers";
const CACHE_BYTES: u64 = 8 << 20;

/// Generates songs' charts, and keeps those that it has lately made.
pub(crate) struct Charts {
    songs: Arc<Songs>,
    made: Cache<(AnalysisKey, LaneCount, Difficulty, Seed, BeatFix), Picked>,
    pub(crate) long_song_workers: Workers,
}

impl Charts {
    pub(crate) fn new(songs: &Arc<Songs>) -> Self {
        let long_song_workers = Workers::new(half_the_cores(), CHART_JOBS);
        Self { songs: Arc::clone(songs), made: Cache::new(CACHE_BYTES), long_song_workers }
    }

    /// A chart on its own leaderboard. The caller has checked that the player may have the song.
    pub(crate) async fn get(
        &self,
        song: &Song,
        lanes: LaneCount,
        difficulty: Difficulty,
        seed: Seed,
        beat: BeatFix,
    ) -> Result<Picked> {
        let workers = if song.duration > LONG_SONG {
            &self.long_song_workers
        } else {
            &self.songs.generators
        };
        let make = async {
            let (own, slot) = (song.clone(), workers.reserve()?);
            let generate = move |analysis: Analysis| {
                chart(
                    &own,
                    &Generator::new(own.id, &beat.apply(&analysis)),
                    lanes,
                    difficulty,
                    seed,
                )
            };
            let picked = match song.id {
                SongId::Composed(id) => {
                    slot.run(move || generate(songs::composed(id)?.1.analysis())).await?
                }
                SongId::File(_) => {
                    let generate = move |json: Bytes| {
                        generate(serde_json::from_slice(&json).map_err(Refusal::internal)?)
                    };
                    slot.run_on(self.songs.analysis_json(song.id), generate).await?
                }
            };
            let bytes = picked.course.content().memory_bytes();
            Ok((picked, bytes))
        };
        let key = (self.songs.analysis_key(song.id).await?, lanes, difficulty, seed, beat);
        let mut picked = self.made.get(key, make).await?;
        // Each player has their own name for a file.
        (picked.summary.song, picked.summary.beat) = (Some(song.clone()), beat);
        Ok(picked)
    }

    /// Aligns people's charts with a song, just as a player's game does.
    pub(crate) async fn align(
        &self,
        song: &Song,
        charts: Vec<ImportedChart>,
    ) -> Result<Vec<Picked>> {
        let (json, song) = (self.songs.analysis_json(song.id).await?, song.clone());
        let align = move || {
            let analysis: Analysis = serde_json::from_slice(&json).map_err(Refusal::internal)?;
            let aligned = |chart| of_song(&song, Chart::imported(song.id, &analysis, chart));
            charts.iter().map(aligned).collect()
        };
        self.songs.generators.run(align).await
    }

    /// A person's chart as a player sent it, but with the windows that its rating here chooses.
    pub(crate) async fn adopt(&self, song: Song, sent: Course) -> Result<Picked> {
        let adopt = move || {
            let (chart, credit) = match (sent.content(), sent.variant().credit) {
                (Content::Rhythm(chart), Some(credit)) if sent.modifiers().is_none() => {
                    (chart, credit)
                }
                _ => return Err(Refusal::new(ErrorCode::Malformed, NOT_A_PERSONS_CHART)),
            };
            if chart.end() > song.duration + import::AFTER_SONG {
                return Err(Refusal::new(
                    ErrorCode::Malformed,
                    "the chart goes on long after its song",
                ));
            }
            let own = Chart::by_person(song.id, chart.lanes(), credit, chart.notes().to_vec());
            of_song(&song, own.and_then(|own| own.with_beats(chart.beats().to_vec())))
        };
        self.songs.generators.run(adopt).await
    }
}

/// Charts a song, to rank on the course's own leaderboard. This is work for a worker.
pub(super) fn chart(
    song: &Song,
    generator: &Generator,
    lanes: LaneCount,
    difficulty: Difficulty,
    seed: Seed,
) -> Result<Picked> {
    of_song(song, generator.chart(lanes, difficulty, seed))
}

fn of_song(song: &Song, chart: std::result::Result<Chart, ChartError>) -> Result<Picked> {
    let mut picked = Picked::new(chart.map_err(|error| match error {
        ChartError::NotGenerated => Refusal::new(ErrorCode::Malformed, error),
        _ => Refusal::new(ErrorCode::BadAudio, error),
    })?);
    picked.summary.song = Some(song.clone());
    Ok(picked)
}
