//! Work on all of one player's rows: banning, lifting a ban, and deleting the account.
//!
//! Years of play are too much for one transaction, which would keep everyone else from writing. So
//! the player is marked first, and the rest is done in slices, by whichever process finds the mark.

use std::time::{Duration, Instant};

use pulsegrid_shared::PlayerId;
use sqlx::{Any, AnyConnection, Transaction};

use super::accounts::{end_tokens, lock_player};
use super::columns::from_text;
use super::{FILES, RECOUNTS, Result, Store, audio, copies, entries, pruning, take_turn};

/// How long a transaction goes on before it lets others write.
const SLICE: Duration = Duration::from_millis(50);
/// Another process waits for SQLite's lock by trying now and then, so it needs a gap to find.
const PAUSE: Duration = Duration::from_millis(15);
/// Tickets or places that one statement deletes.
const ROWS_AT_ONCE: i64 = 25;

/// Their leaderboard entries must be recomputed after a ban, or after it is lifted.
const REVIEW: &str = "review";
const DELETE: &str = "delete";

impl Store {
    /// Lifting a ban gives the player back the places that their runs earn.
    pub(crate) async fn set_banned(&self, player: PlayerId, is_banned: bool) -> Result<()> {
        sqlx::query(
            "UPDATE players SET banned = $2, pending_task = $3 WHERE id = $1 AND COALESCE(pending_task, '') <> $4",
        )
        .bind(player.to_string())
        .bind(i64::from(is_banned))
        .bind(REVIEW)
        .bind(DELETE)
        .execute(&self.writer)
        .await?;
        if is_banned {
            // A banned bot's name must not come back when its account is deleted.
            let forget = sqlx::query("DELETE FROM race_bots WHERE bot_id = $1");
            forget.bind(player.to_string()).execute(&self.writer).await?;
        }
        self.recompute_player(player).await
    }

    /// Deletes all of the player's data, and releases the audio that only they had kept. They are
    /// hidden and signed out from the start.
    pub(crate) async fn delete_player(&self, player: PlayerId) -> Result<()> {
        self.begin_deleting(player).await?;
        self.finish_deleting(player).await
    }

    pub(crate) async fn begin_deleting(&self, player: PlayerId) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        let mark = sqlx::query("UPDATE players SET banned = 1, pending_task = $2 WHERE id = $1");
        mark.bind(player.to_string()).bind(DELETE).execute(&mut *transaction).await?;
        end_tokens(&mut transaction, player, None).await?;
        let forget = sqlx::query("DELETE FROM passwords WHERE player_id = $1");
        forget.bind(player.to_string()).execute(&mut *transaction).await?;
        transaction.commit().await
    }

    /// Finishes what a process that stopped had begun. One that fails holds up no other.
    pub(crate) async fn finish_player_tasks(&self) -> Result<()> {
        let marked =
            sqlx::query_as("SELECT id, pending_task FROM players WHERE pending_task IS NOT NULL");
        let marked: Vec<(String, String)> = marked.fetch_all(&self.readers).await?;
        for (player, task) in marked {
            let finished = match task.as_str() {
                DELETE => self.finish_deleting(from_text(&player)?).await,
                _ => self.recompute_player(from_text(&player)?).await,
            };
            if let Err(error) = finished {
                tracing::warn!("cannot yet {task} the player {player}: {error}");
            }
        }
        Ok(())
    }

    async fn recompute_player(&self, player: PlayerId) -> Result<()> {
        // In order, so that two of these cannot wait for each other's leaderboards. Standings have
        // no runs. Only a ban empties those, and first, so that the recounts of the rest come after.
        let played = sqlx::query_scalar(
            "SELECT leaderboard_id FROM (
                 SELECT leaderboard_id, 1 AS has_run FROM runs WHERE player_id = $1
                 UNION ALL SELECT leaderboard_id, 0 FROM entries WHERE player_id = $1
                     AND (SELECT banned FROM players WHERE id = $1) = 1
             ) AS played GROUP BY leaderboard_id ORDER BY MAX(has_run), leaderboard_id",
        );
        // From here on, no recount enters a banned player anywhere new.
        let mut slice = Slice::begin(self, player).await?;
        let played: Vec<String> =
            played.bind(player.to_string()).fetch_all(&mut *slice.transaction).await?;
        for leaderboard in played {
            entries::recompute(&mut slice.transaction, from_text(&leaderboard)?, player).await?;
            slice = slice.renew().await?;
        }
        let done = sqlx::query(
            "UPDATE players SET pending_task = NULL WHERE id = $1 AND pending_task = $2",
        );
        done.bind(player.to_string()).bind(REVIEW).execute(&mut *slice.transaction).await?;
        slice.transaction.commit().await
    }

    async fn finish_deleting(&self, player: PlayerId) -> Result<()> {
        self.recompute_player(player).await?;
        let mut slice = Slice::begin(self, player).await?;
        while delete_some(&mut slice.transaction, player).await? {
            slice = slice.renew().await?;
        }
        let delete = sqlx::query("DELETE FROM players WHERE id = $1").bind(player.to_string());
        delete.execute(&mut *slice.transaction).await?;
        slice.transaction.commit().await
    }
}

/// One of the short transactions that a task is done in.
struct Slice<'a> {
    store: &'a Store,
    player: PlayerId,
    transaction: Transaction<'static, Any>,
    began: Instant,
}

impl<'a> Slice<'a> {
    async fn begin(store: &'a Store, player: PlayerId) -> Result<Self> {
        let mut transaction = store.writer.begin().await?;
        // Two deletions at once would each leave a file or a race for the other to remove.
        take_turn(&mut transaction, FILES).await?;
        take_turn(&mut transaction, RECOUNTS).await?;
        lock_player(&mut transaction, player).await?;
        Ok(Self { store, player, transaction, began: Instant::now() })
    }

    /// Keeps this transaction, or commits it and begins another if its time is up.
    async fn renew(self) -> Result<Self> {
        if self.began.elapsed() < SLICE {
            return Ok(self);
        }
        self.transaction.commit().await?;
        tokio::time::sleep(PAUSE).await;
        Self::begin(self.store, self.player).await
    }
}

/// Returns false once only a few small rows are left, which go with the player's own.
async fn delete_some(transaction: &mut AnyConnection, player: PlayerId) -> Result<bool> {
    Ok(delete_a_file(transaction, player).await?
        || delete_runs(transaction, player).await?
        || delete_tickets(transaction, player).await?
        || delete_places(transaction, player).await?)
}

async fn delete_a_file(transaction: &mut AnyConnection, player: PlayerId) -> Result<bool> {
    let delete = sqlx::query_scalar(
        "DELETE FROM uploads WHERE player_id = $1
             AND file_hash = (SELECT MIN(file_hash) FROM uploads WHERE player_id = $1)
         RETURNING file_hash",
    );
    let hashes: Vec<String> = delete.bind(player.to_string()).fetch_all(&mut *transaction).await?;
    let Some(hash) = hashes.first() else { return Ok(false) };
    audio::release(transaction, hash).await?;
    let forget = sqlx::query(
        "DELETE FROM files WHERE hash = $1
         AND NOT EXISTS (SELECT 1 FROM uploads WHERE file_hash = $1)
         AND NOT EXISTS (SELECT 1 FROM library WHERE file_hash = $1)",
    );
    forget.bind(hash).execute(transaction).await.map(|_| true)
}

async fn delete_runs(transaction: &mut AnyConnection, player: PlayerId) -> Result<bool> {
    let delete = sqlx::query(
        "DELETE FROM runs WHERE id IN (SELECT id FROM runs WHERE player_id = $1 LIMIT $2)
         RETURNING id, copy_keys",
    );
    let delete = delete.bind(player.to_string()).bind(ROWS_AT_ONCE);
    let runs = delete.fetch_all(&mut *transaction).await?;
    for run in &runs {
        copies::unindex(transaction, run).await?;
    }
    Ok(!runs.is_empty())
}

/// A course that nobody else has played goes too.
async fn delete_tickets(transaction: &mut AnyConnection, player: PlayerId) -> Result<bool> {
    let delete = sqlx::query_scalar(
        "DELETE FROM tickets WHERE id IN (SELECT id FROM tickets WHERE player_id = $1 LIMIT $2)
         RETURNING course_id",
    );
    let delete = delete.bind(player.to_string()).bind(ROWS_AT_ONCE);
    let courses: Vec<String> = delete.fetch_all(&mut *transaction).await?;
    pruning::drop_unused_courses(transaction, &courses).await?;
    Ok(!courses.is_empty())
}

async fn delete_places(transaction: &mut AnyConnection, player: PlayerId) -> Result<bool> {
    let delete = sqlx::query(
        "DELETE FROM race_places WHERE player_id = $1
         AND race_id IN (SELECT race_id FROM race_places WHERE player_id = $1 LIMIT $2)",
    );
    let deleted = delete.bind(player.to_string()).bind(ROWS_AT_ONCE).execute(transaction).await?;
    Ok(deleted.rows_affected() > 0)
}
