//! Which objects the audio store holds, for whom, and which to evict to make room.
//!
//! An object with no `file_hash` is being written or, once its `used_at` is 0, awaits deletion.
//! Whatever changes who keeps what takes the [`FILES`] turn.

use pulsegrid_shared::{FileHash, PlayerId, Timestamp};
use sqlx::AnyConnection;

use super::songs::{insert_listing, insert_upload};
use super::{FILES, Result, Store, take_turn};
use crate::limits::{AUDIO_IN_USE, AUDIO_LIFE, AUDIO_WRITING};

/// The most audio to keep, in bytes. The library counts towards neither limit.
#[derive(Clone, Copy)]
pub(crate) struct Quotas {
    pub(crate) account: i64,
    pub(crate) overall: i64,
}

/// A request to keep a file's audio.
pub(crate) struct Claim<'a> {
    /// `None` for the library.
    pub(crate) player: Option<PlayerId>,
    pub(crate) hash: FileHash,
    pub(crate) name: &'a str,
    pub(crate) bytes: i64,
    /// What to call the object, if one is needed.
    pub(crate) object: &'a str,
    pub(crate) quotas: Quotas,
    pub(crate) now: Timestamp,
}

/// The answer to a [`Claim`].
#[derive(PartialEq, Eq)]
pub(crate) enum Claimed {
    Kept,
    /// There is room: write the object, and claim again.
    Reserved,
    AccountFull,
    ServerFull,
}

/// The audio that quotas count.
macro_rules! not_listed {
    () => {
        "NOT EXISTS (SELECT 1 FROM library WHERE library.file_hash = audio.file_hash)"
    };
}

/// Whether an event that is not over has the file's song, which keeps it from being evicted.
macro_rules! in_event {
    () => {
        "EXISTS (SELECT 1 FROM courses JOIN event_courses ON course_id = courses.id
            JOIN events ON events.id = event_id
            WHERE courses.file_hash IN (audio.file_hash,
                (SELECT sound FROM files WHERE hash = audio.file_hash)) AND closed_at IS NULL)"
    };
}

impl Store {
    /// Evicts what it must, least recently used first, unless even that leaves too little room.
    pub(crate) async fn claim_audio(&self, claim: &Claim<'_>, is_written: bool) -> Result<Claimed> {
        let Claim { player, hash, name, bytes, object, now, .. } = *claim;
        let mut transaction = self.writer.begin().await?;
        take_turn(&mut transaction, FILES).await?;
        if let Some(player) = player
            && !make_room_in_account(&mut transaction, player, claim).await?
        {
            return Ok(Claimed::AccountFull);
        }
        match (touch(&mut transaction, hash, now).await?, is_written) {
            (true, false) => {}
            // Another upload of the file got there first.
            (true, true) => abandon(&mut transaction, object).await?,
            (false, true) => {
                sqlx::query(
                    "UPDATE audio SET file_hash = $2 WHERE object = $1 AND used_at > 0 RETURNING 1",
                )
                .bind(object)
                .bind(hash.to_string())
                .fetch_one(&mut *transaction)
                .await?;
            }
            (false, false) => {
                if player.is_some() && !make_room(&mut transaction, claim).await? {
                    return Ok(Claimed::ServerFull);
                }
                sqlx::query("INSERT INTO audio (object, bytes, used_at) VALUES ($1, $2, $3)")
                    .bind(object)
                    .bind(bytes)
                    .bind(now.0)
                    .execute(&mut *transaction)
                    .await?;
                transaction.commit().await?;
                return Ok(Claimed::Reserved);
            }
        }
        match player {
            Some(player) => insert_upload(&mut transaction, player, hash, name, true, now).await?,
            None => insert_listing(&mut transaction, hash, name).await?,
        }
        transaction.commit().await?;
        Ok(Claimed::Kept)
    }

    /// Gives up an object that was reserved, unless it has been kept after all.
    pub(crate) async fn abandon_object(&self, object: &str) -> Result<()> {
        abandon(&mut *self.writer.acquire().await?, object).await
    }

    /// The object that holds a file, and how long it should be.
    pub(crate) async fn object_of(&self, hash: FileHash) -> Result<Option<(String, i64)>> {
        let query = sqlx::query_as("SELECT object, bytes FROM audio WHERE file_hash = $1");
        query.bind(hash.to_string()).fetch_optional(&self.readers).await
    }

    pub(crate) async fn note_audio_use(&self, hash: FileHash, now: Timestamp) -> Result<()> {
        touch(&mut *self.writer.acquire().await?, hash, now).await.map(drop)
    }

    /// Forgets an object that is missing or damaged, so that its file can be sent again.
    pub(crate) async fn note_lost_object(&self, object: &str) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        take_turn(&mut transaction, FILES).await?;
        let hash = sqlx::query_scalar("SELECT file_hash FROM audio WHERE object = $1").bind(object);
        if let Some(Some::<String>(hash)) = hash.fetch_optional(&mut *transaction).await? {
            evict(&mut transaction, &hash).await?;
        }
        transaction.commit().await
    }

    pub(crate) async fn evict_unused_audio(&self, now: Timestamp) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        take_turn(&mut transaction, FILES).await?;
        for (hash, _) in used_before(&mut transaction, now.0 - AUDIO_LIFE).await? {
            evict(&mut transaction, &hash).await?;
        }
        // Objects that have been unfinished for this long belong to a process that died.
        sqlx::query("UPDATE audio SET used_at = 0 WHERE file_hash IS NULL AND used_at < $1")
            .bind(now.0 - AUDIO_WRITING)
            .execute(&mut *transaction)
            .await?;
        transaction.commit().await
    }

    pub(crate) async fn objects_to_delete(&self) -> Result<Vec<String>> {
        sqlx::query_scalar("SELECT object FROM audio WHERE used_at = 0 AND file_hash IS NULL")
            .fetch_all(&self.readers)
            .await
    }

    pub(crate) async fn note_deleted_object(&self, object: &str) -> Result<()> {
        let query = sqlx::query("DELETE FROM audio WHERE object = $1").bind(object);
        query.execute(&self.writer).await.map(drop)
    }
}

/// Marks a file's audio for deletion if neither the library nor any player has it kept.
pub(super) async fn release(transaction: &mut AnyConnection, hash: &str) -> Result<()> {
    sqlx::query(concat!(
        "UPDATE audio SET file_hash = NULL, used_at = 0 WHERE file_hash = $1
         AND NOT EXISTS (SELECT 1 FROM uploads WHERE file_hash = $1 AND kept = 1) AND ",
        not_listed!()
    ))
    .bind(hash)
    .execute(transaction)
    .await
    .map(drop)
}

async fn make_room_in_account(
    transaction: &mut AnyConnection,
    player: PlayerId,
    claim: &Claim<'_>,
) -> Result<bool> {
    let others: Vec<(String, i64, i64)> = sqlx::query_as(concat!(
        "SELECT audio.file_hash, bytes, CASE WHEN ",
        in_event!(),
        " THEN $3 ELSE used_at END AS last_use
         FROM uploads JOIN audio ON audio.file_hash = uploads.file_hash
         WHERE player_id = $1 AND kept = 1 AND audio.file_hash <> $2 AND ",
        not_listed!(),
        " ORDER BY last_use"
    ))
    .bind(player.to_string())
    .bind(claim.hash.to_string())
    .bind(claim.now.0)
    .fetch_all(&mut *transaction)
    .await?;
    let held: i64 = others.iter().map(|&(_, bytes, _)| bytes).sum();
    let mut excess = held + claim.bytes - claim.quotas.account;
    for (hash, bytes, used_at) in others {
        if excess <= 0 || used_at >= claim.now.0 - AUDIO_IN_USE {
            break;
        }
        sqlx::query("UPDATE uploads SET kept = 0 WHERE player_id = $1 AND file_hash = $2")
            .bind(player.to_string())
            .bind(&hash)
            .execute(&mut *transaction)
            .await?;
        release(transaction, &hash).await?;
        excess -= bytes;
    }
    Ok(excess <= 0)
}

async fn make_room(transaction: &mut AnyConnection, claim: &Claim<'_>) -> Result<bool> {
    let held: i64 = sqlx::query_scalar(concat!(
        "SELECT CAST(COALESCE(SUM(bytes), 0) AS BIGINT) FROM audio WHERE used_at > 0 AND ",
        not_listed!()
    ))
    .fetch_one(&mut *transaction)
    .await?;
    let mut excess = held + claim.bytes - claim.quotas.overall;
    if excess > 0 {
        for (hash, bytes) in used_before(transaction, claim.now.0 - AUDIO_IN_USE).await? {
            evict(transaction, &hash).await?;
            excess -= bytes;
            if excess <= 0 {
                break;
            }
        }
    }
    Ok(excess <= 0)
}

/// Players' files and their sizes, the least recently used first.
async fn used_before(transaction: &mut AnyConnection, time: i64) -> Result<Vec<(String, i64)>> {
    sqlx::query_as(concat!(
        "SELECT file_hash, bytes FROM audio WHERE used_at < $1 AND file_hash IS NOT NULL AND ",
        not_listed!(),
        " AND NOT ",
        in_event!(),
        " ORDER BY used_at"
    ))
    .bind(time)
    .fetch_all(transaction)
    .await
}

/// Those who sent the file may still pick it, but must send it again for a room.
async fn evict(transaction: &mut AnyConnection, hash: &str) -> Result<()> {
    for sql in [
        "UPDATE uploads SET kept = 0 WHERE file_hash = $1",
        "UPDATE audio SET file_hash = NULL, used_at = 0 WHERE file_hash = $1",
    ] {
        sqlx::query(sql).bind(hash).execute(&mut *transaction).await?;
    }
    Ok(())
}

/// Returns whether the file's audio is kept.
async fn touch(connection: &mut AnyConnection, hash: FileHash, now: Timestamp) -> Result<bool> {
    let query = sqlx::query("UPDATE audio SET used_at = $2 WHERE file_hash = $1");
    Ok(query.bind(hash.to_string()).bind(now.0).execute(connection).await?.rows_affected() > 0)
}

async fn abandon(connection: &mut AnyConnection, object: &str) -> Result<()> {
    let query = sqlx::query("UPDATE audio SET used_at = 0 WHERE object = $1 AND file_hash IS NULL");
    query.bind(object).execute(connection).await.map(drop)
}
