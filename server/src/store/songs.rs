//! Analysed files, who sent them, and which are the library's.
//!
//! A song is a sound, and may have several files. Each player gets the names and the audio of their
//! own or the library's, since tags can say who bought a file.

use std::collections::HashSet;

use pulsegrid_shared::audio::ANALYSIS_VERSION;
use pulsegrid_shared::protocol::Song;
use pulsegrid_shared::{CourseId, FileHash, Millis, PlayerId, SongId, SoundHash, Timestamp};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::columns::{number, parsed};
use super::{FILES, Result, Store, audio, recounts, take_turn};

/// Whether a row of `files` has the song `$1`. Older courses name their song by a file's own hash.
macro_rules! has_song {
    () => {
        "files.sound = COALESCE((SELECT sound FROM files AS named WHERE named.hash = $1),
             (SELECT sound FROM former_songs WHERE former_songs.hash = $1), $1)"
    };
}

/// A file's tags and analysis, by this build's analyser.
pub(crate) struct AnalyzedFile {
    pub(crate) sound: SoundHash,
    pub(crate) title: Option<String>,
    pub(crate) artist: Option<String>,
    pub(crate) duration: Millis,
    pub(crate) milli_bpm: u32,
    /// As JSON.
    pub(crate) analysis: String,
}

impl Store {
    /// The version of the file's analysis, if it has one.
    pub(crate) async fn analysis_version(&self, hash: FileHash) -> Result<Option<i64>> {
        let query = sqlx::query_scalar("SELECT analysis_version FROM files WHERE hash = $1");
        query.bind(hash.to_string()).fetch_optional(&self.readers).await
    }

    /// That of the newest analysis of any of the song's files.
    pub(crate) async fn song_analysis_version(&self, song: SoundHash) -> Result<Option<i64>> {
        let query = sqlx::query_scalar(concat!(
            "SELECT MAX(analysis_version) FROM files WHERE ",
            has_song!()
        ));
        query.bind(song.to_string()).fetch_one(&self.readers).await
    }

    /// Replaces only an analysis of an earlier version, and shares one that another file of the song
    /// has, so that a song's charts stay the same.
    pub(crate) async fn add_file(&self, hash: FileHash, file: AnalyzedFile) -> Result<()> {
        let link = sqlx::query(
            "INSERT INTO former_songs SELECT hash, $2 FROM files WHERE hash = $1 AND sound = hash
             ON CONFLICT DO NOTHING",
        );
        link.bind(hash.to_string()).bind(file.sound.to_string()).execute(&self.writer).await?;
        sqlx::query(
            "INSERT INTO files
                 (hash, title, artist, duration_ms, milli_bpm, analysis_version, sound, analysis)
             VALUES ($1, $2, $3, $4, $5, $6, $8, COALESCE(
                 (SELECT analysis FROM files WHERE sound = $8 AND analysis_version = $6 LIMIT 1), $7))
             ON CONFLICT (hash) DO UPDATE SET
                 sound = excluded.sound, title = excluded.title, artist = excluded.artist,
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
        .bind(file.analysis)
        .bind(file.sound.to_string())
        .execute(&self.writer)
        .await?;
        Ok(())
    }

    /// As JSON.
    pub(crate) async fn analysis(&self, song: SoundHash) -> Result<Option<String>> {
        let query = sqlx::query_scalar(concat!(
            "SELECT analysis FROM files WHERE ",
            has_song!(),
            " ORDER BY analysis_version DESC LIMIT 1"
        ));
        query.bind(song.to_string()).fetch_optional(&self.readers).await
    }

    /// Notes that the player has the file, whose audio they do not ask to have kept.
    pub(crate) async fn add_upload(
        &self,
        player: PlayerId,
        hash: FileHash,
        name: &str,
        now: Timestamp,
    ) -> Result<()> {
        insert_upload(&mut *self.writer.acquire().await?, player, hash, name, false, now).await
    }

    /// Gives a file of this player's, or with none of the library's, the names that its charts have
    /// for it. A name that is `None` stays as it is.
    pub(crate) async fn name_song(
        &self,
        player: Option<PlayerId>,
        hash: FileHash,
        [title, artist]: [Option<String>; 2],
    ) -> Result<()> {
        let sql = match player {
            Some(_) => {
                "UPDATE uploads SET title = COALESCE($2, title), artist = COALESCE($3, artist)
                 WHERE file_hash = $1 AND player_id = $4"
            }
            None => {
                "UPDATE library SET title = COALESCE($2, title), artist = COALESCE($3, artist)
                 WHERE file_hash = $1"
            }
        };
        let query = sqlx::query(sql).bind(hash.to_string()).bind(title).bind(artist);
        let query = player.into_iter().fold(query, |query, id| query.bind(id.to_string()));
        query.execute(&self.writer).await.map(drop)
    }

    /// Lists a stored course with a song of the library.
    pub(crate) async fn add_library_chart(&self, hash: FileHash, course: CourseId) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO library_charts (file_hash, course_id) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        );
        let mut transaction = self.writer.begin().await?;
        query.bind(hash.to_string()).bind(course.to_string()).execute(&mut *transaction).await?;
        recounts::add_for_file(&mut transaction, &hash.to_string()).await?;
        transaction.commit().await
    }

    pub(crate) async fn library_charts(&self, song: SoundHash) -> Result<Vec<CourseId>> {
        let query = sqlx::query(concat!(
            "SELECT DISTINCT course_id FROM files JOIN library_charts ON file_hash = hash WHERE ",
            has_song!(),
            " ORDER BY course_id"
        ));
        let rows = query.bind(song.to_string()).fetch_all(&self.readers).await?;
        rows.iter().map(|row| parsed(row, "course_id")).collect()
    }

    /// The song as the library has it, or else as this player sent it, if they did. Of several files,
    /// one whose audio is kept comes first, and then the latest.
    pub(crate) async fn file_for(
        &self,
        player: Option<PlayerId>,
        song: SoundHash,
    ) -> Result<Option<Song>> {
        let row = sqlx::query(concat!(
            "SELECT hash, sound, duration_ms, milli_bpm, COALESCE(kept, 0) AS kept,
                    (SELECT MAX(analysis_version) FROM files AS alike WHERE alike.sound = files.sound)
                        AS analysis_version,
                    COALESCE(library.title, uploads.title, files.title, library.name, uploads.name)
                        AS title,
                    COALESCE(library.artist, uploads.artist, files.artist) AS artist,
                    library.name AS listed
             FROM files LEFT JOIN library ON library.file_hash = hash
             LEFT JOIN uploads ON uploads.file_hash = hash AND player_id = $2
             WHERE COALESCE(library.name, uploads.name) IS NOT NULL AND ",
            has_song!(),
            " ORDER BY library.name IS NULL, COALESCE(kept, 0) DESC, COALESCE(sent_at, 0) DESC, hash LIMIT 1"
        ))
        .bind(song.to_string())
        .bind(player.map(|player| player.to_string()).unwrap_or_default())
        .fetch_optional(&self.readers)
        .await?;
        row.as_ref().map(song_of).transpose()
    }

    /// Takes out all of a song's files. Returns false if there were none.
    pub(crate) async fn remove_from_library(&self, song: SoundHash) -> Result<bool> {
        let mut transaction = self.writer.begin().await?;
        take_turn(&mut transaction, FILES).await?;
        let query = sqlx::query_scalar(concat!(
            "DELETE FROM library WHERE file_hash IN (SELECT hash FROM files WHERE ",
            has_song!(),
            ") RETURNING file_hash"
        ));
        let files: Vec<String> = query.bind(song.to_string()).fetch_all(&mut *transaction).await?;
        for hash in &files {
            audio::release(&mut transaction, hash).await?;
            recounts::add_for_file(&mut transaction, hash).await?;
        }
        transaction.commit().await?;
        Ok(!files.is_empty())
    }

    /// Each song once, by title.
    pub(crate) async fn library(&self) -> Result<Vec<Song>> {
        let (mut files, mut listed) = (self.library_files().await?, HashSet::new());
        files.retain(|file| listed.insert(file.id));
        Ok(files)
    }

    pub(crate) async fn library_files(&self) -> Result<Vec<Song>> {
        let rows = sqlx::query(
            "SELECT hash, sound, COALESCE(library.title, files.title, name) AS title,
                    COALESCE(library.artist, files.artist) AS artist, duration_ms, milli_bpm,
                    analysis_version, CAST(1 AS BIGINT) AS kept, name AS listed
             FROM library JOIN files ON hash = file_hash
             ORDER BY LOWER(COALESCE(library.title, files.title, name)), hash",
        )
        .fetch_all(&self.readers)
        .await?;
        rows.iter().map(song_of).collect()
    }
}

/// A file that was kept stays kept: a room may be playing it.
pub(super) async fn insert_upload(
    connection: &mut AnyConnection,
    player: PlayerId,
    hash: FileHash,
    name: &str,
    kept: bool,
    now: Timestamp,
) -> Result<()> {
    sqlx::query(
        "INSERT INTO uploads (player_id, file_hash, name, kept, sent_at) VALUES ($1, $2, $3, $4, $5)
         ON CONFLICT (player_id, file_hash) DO UPDATE SET
             name = excluded.name, kept = uploads.kept | excluded.kept, sent_at = excluded.sent_at",
    )
    .bind(player.to_string())
    .bind(hash.to_string())
    .bind(name)
    .bind(i64::from(kept))
    .bind(now.0)
    .execute(connection)
    .await
    .map(drop)
}

pub(super) async fn insert_listing(
    connection: &mut AnyConnection,
    hash: FileHash,
    name: &str,
) -> Result<()> {
    sqlx::query(
        "INSERT INTO library (file_hash, name) VALUES ($1, $2)
         ON CONFLICT (file_hash) DO UPDATE SET name = excluded.name",
    )
    .bind(hash.to_string())
    .bind(name)
    .execute(connection)
    .await
    .map(drop)
}

fn song_of(row: &AnyRow) -> Result<Song> {
    let in_library = row.try_get::<Option<&str>, _>("listed")?.is_some();
    Ok(Song {
        id: SongId::File(parsed(row, "sound")?),
        file: Some(parsed(row, "hash")?),
        title: row.try_get("title")?,
        artist: row.try_get("artist")?,
        duration: Millis(number(row, "duration_ms")?),
        milli_bpm: number(row, "milli_bpm")?,
        playable_in_rooms: in_library || row.try_get::<i64, _>("kept")? != 0,
        in_library,
        outdated: row.try_get::<i64, _>("analysis_version")? < i64::from(ANALYSIS_VERSION),
    })
}
