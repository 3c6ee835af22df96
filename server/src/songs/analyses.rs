//! Songs' analyses as JSON, kept in memory for a while.

use axum::body::Bytes;
use pulsegrid_shared::SongId;

use super::{Songs, composed, gone};
use crate::http::{Refusal, Result};

/// Room for the analyses of two of the longest songs.
pub(super) const CACHE_BYTES: u64 = 16 << 20;

/// A song and, for a file, the version of its analysis: a newer analyser may replace that.
pub(crate) type AnalysisKey = (SongId, Option<i64>);

impl Songs {
    /// The caller has checked that the player may have the song.
    pub(crate) async fn analysis_json(&self, song: SongId) -> Result<Bytes> {
        let make = async {
            let json = match song {
                SongId::File(hash) => self.store.analysis(hash).await?.ok_or_else(gone)?,
                SongId::Composed(id) => {
                    let json =
                        |analysis| serde_json::to_string(&analysis).map_err(Refusal::internal);
                    self.generators.run(move || json(composed(id)?.1.analysis())).await?
                }
            };
            let bytes = json.len();
            Ok((json.into(), bytes))
        };
        self.analyses.get(self.analysis_key(song).await?, make).await
    }

    pub(crate) async fn analysis_key(&self, song: SongId) -> Result<AnalysisKey> {
        let SongId::File(hash) = song else { return Ok((song, None)) };
        Ok((song, Some(self.store.song_analysis_version(hash).await?.ok_or_else(gone)?)))
    }
}
