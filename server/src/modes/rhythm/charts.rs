//! Charting songs: once for all who ask, and apart from the judging of runs.

use std::sync::Arc;

use axum::body::Bytes;
use pulsegrid_shared::audio::{Analysis, BeatFix};
use pulsegrid_shared::protocol::{ErrorCode, Song};
use pulsegrid_shared::{Difficulty, Seed, SongId, rhythm};

use crate::cache::Cache;
use crate::http::{Refusal, Result};
use crate::limits::{CHART_JOBS, LONG_SONG};
use crate::picked::Picked;
use crate::songs::{self, AnalysisKey, Songs};
use crate::workers::{Workers, half_the_cores};

const CACHE_BYTES: u64 = 8 << 20;

/// Generates songs' charts, and keeps those that it has lately made.
pub(crate) struct Charts {
    songs: Arc<Songs>,
    made: Cache<(AnalysisKey, Difficulty, Seed, BeatFix), Picked>,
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
            let generate =
                move |analysis: Analysis| chart(own, &beat.apply(&analysis), difficulty, seed);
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
        let key = (self.songs.analysis_key(song.id).await?, difficulty, seed, beat);
        let mut picked = self.made.get(key, make).await?;
        // Each player has their own name for a file.
        (picked.summary.song, picked.summary.beat) = (Some(song.clone()), beat);
        Ok(picked)
    }
}

/// Charts a song, to rank on the course's own leaderboard. This is work for a worker.
pub(super) fn chart(
    song: Song,
    analysis: &Analysis,
    difficulty: Difficulty,
    seed: Seed,
) -> Result<Picked> {
    let chart = rhythm::generate(song.id, analysis, difficulty, seed)
        .map_err(|error| Refusal::new(ErrorCode::BadAudio, error))?;
    let mut picked = Picked::new(chart);
    picked.summary.song = Some(song);
    Ok(picked)
}
