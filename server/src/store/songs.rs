//! Analysed files, and who sent them.

use pulsegrid_shared::audio::{ANALYSIS_VERSION, Analysis};
use pulsegrid_shared::protocol::Song;
use pulsegrid_shared::{FileHash, Millis, PlayerId, SongId, Timestamp};
use sqlx::Row;

use super::columns::number;
use super::{Document, Result, Store};

/// All that follows from a file's bytes, by this build's analyser.
pub(crate) struct AnalyzedFile {
    pub(crate) title: Option<String>,
    pub(crate) artist: Option<String>,
    pub(crate) duration: Millis,
    pub(crate) milli_bpm: u32,
    pub(crate) analysis: Document<Analysis>,
}

impl Store {
    pub(crate) async fn has_current_analysis(&self, hash: FileHash) -> Result<bool> {
        let row = sqlx::query("SELECT 1 FROM files WHERE hash = $1 AND analysis_version >= $2")
            .bind(hash.to_string())
            .bind(i64::from(ANALYSIS_VERSION))
            .fetch_optional(&self.readers)
            .await?;
        Ok(row.is_some())
    }

    /// Replaces only an analysis of an earlier version, so that a file's charts stay the same.
    pub(crate) async fn add_file(&self, hash: FileHash, file: AnalyzedFile) -> Result<()> {
        sqlx::query(
            "INSERT INTO files
                 (hash, title, artist, duration_ms, milli_bpm, analysis_version, analysis)
             VALUES ($1, $2, $3, $4, $5, $6, $7)
             ON CONFLICT (hash) DO UPDATE SET
                 title = excluded.title, artist = excluded.artist,
                 duration_ms = excluded.duration_ms, milli_bpm = excluded.milli_bpm,
                 analysis_version = excluded.analysis_version, analysis = excluded.analysis
             WHERE files.analysis_version < excluded.analysis_version",
        )
        .bind(hash.to_string())
        .bind(file.title)
        .bind(file.artist)
        .bind(i64::from(file.duration.0))
        .bind(i64::from(file.milli_bpm))
        .bind(i64::from(ANALYSIS_VERSION))
        .bind(file.analysis.0)
        .execute(&self.writer)
        .await?;
        Ok(())
    }

    pub(crate) async fn analysis(&self, hash: FileHash) -> Result<Document<Analysis>> {
        sqlx::query_scalar("SELECT analysis FROM files WHERE hash = $1")
            .bind(hash.to_string())
            .fetch_one(&self.readers)
            .await
            .map(Document::stored)
    }

    /// Once kept, a file stays kept: a room may be playing it.
    pub(crate) async fn add_upload(
        &self,
        player: PlayerId,
        hash: FileHash,
        name: &str,
        kept: bool,
        now: Timestamp,
    ) -> Result<()> {
        sqlx::query(
            "INSERT INTO uploads (player_id, file_hash, name, kept, sent_at)
             VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (player_id, file_hash) DO UPDATE SET
                 name = excluded.name, kept = uploads.kept | excluded.kept,
                 sent_at = excluded.sent_at",
        )
        .bind(player.to_string())
        .bind(hash.to_string())
        .bind(name)
        .bind(i64::from(kept))
        .bind(now.0)
        .execute(&self.writer)
        .await?;
        Ok(())
    }

    /// The file as this player sent it, if they did.
    pub(crate) async fn upload(&self, player: PlayerId, hash: FileHash) -> Result<Option<Song>> {
        let row = sqlx::query(
            "SELECT COALESCE(title, name) AS title, artist, duration_ms, milli_bpm, kept
             FROM uploads JOIN files ON hash = file_hash WHERE player_id = $1 AND file_hash = $2",
        )
        .bind(player.to_string())
        .bind(hash.to_string())
        .fetch_optional(&self.readers)
        .await?;
        let Some(row) = row else { return Ok(None) };
        Ok(Some(Song {
            id: SongId::File(hash),
            title: row.try_get("title")?,
            artist: row.try_get("artist")?,
            duration: Millis(number(&row, "duration_ms")?),
            milli_bpm: number(&row, "milli_bpm")?,
            playable_in_rooms: row.try_get::<i64, _>("kept")? != 0,
        }))
    }
}
