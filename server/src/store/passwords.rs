//! Hashes of passwords, and the guesses made at them.

use pulsegrid_shared::protocol::Token;
use pulsegrid_shared::{PlayerId, Timestamp};
use sqlx::AnyConnection;

use super::accounts::{end_tokens, has_token, insert_token, lock_player};
use super::{Result, Store};
use crate::limits::{GUESS_PERIOD, GUESSES};

/// Whether a guess at a password may be checked.
pub(crate) enum Guess {
    NoPassword,
    /// The guess is counted, and may be checked against this hash.
    Allowed(String),
    TooMany,
}

impl Store {
    /// Counts a guess before it is checked, so that many made at once gain nothing.
    pub(crate) async fn count_guess(&self, player: PlayerId, now: Timestamp) -> Result<Guess> {
        let hashes: Vec<String> = sqlx::query_scalar(
            "UPDATE passwords SET
                 guesses = CASE WHEN guessed_at <= $2 THEN 1 ELSE guesses + 1 END,
                 guessed_at = CASE WHEN guessed_at <= $2 THEN $3 ELSE guessed_at END
             WHERE player_id = $1 AND (guessed_at <= $2 OR guesses < $4) RETURNING hash",
        )
        .bind(player.to_string())
        .bind(now.0 - i64::from(GUESS_PERIOD.0))
        .bind(now.0)
        .bind(i64::from(GUESSES))
        .fetch_all(&self.writer)
        .await?;
        if let Some(hash) = hashes.into_iter().next() {
            return Ok(Guess::Allowed(hash));
        }
        let hash = hash_of(&mut *self.readers.acquire().await?, player).await?;
        Ok(if hash.is_some() { Guess::TooMany } else { Guess::NoPassword })
    }

    /// Adds a token for someone who knew the password, unless its hash has changed meanwhile.
    pub(crate) async fn add_session(
        &self,
        player: PlayerId,
        checked_hash: &str,
        token: &Token,
        now: Timestamp,
    ) -> Result<bool> {
        let mut transaction = self.writer.begin().await?;
        lock_player(&mut transaction, player).await?;
        let forgiven = sqlx::query(
            "UPDATE passwords SET guesses = 0, guessed_at = 0 WHERE player_id = $1 AND hash = $2",
        )
        .bind(player.to_string())
        .bind(checked_hash)
        .execute(&mut *transaction)
        .await?;
        if forgiven.rows_affected() == 0 {
            return Ok(false);
        }
        insert_token(&mut transaction, player, token, now).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// Sets a password and ends every token but `own`. Returns false if the old hash has changed,
    /// or `own` has been ended, meanwhile.
    pub(crate) async fn change_password(
        &self,
        player: PlayerId,
        (checked_hash, hash): (Option<&str>, &str),
        own: &Token,
    ) -> Result<bool> {
        let mut transaction = self.writer.begin().await?;
        lock_player(&mut transaction, player).await?;
        if hash_of(&mut transaction, player).await?.as_deref() != checked_hash
            || !has_token(&mut transaction, own).await?
        {
            return Ok(false);
        }
        set_hash(&mut transaction, player, hash).await?;
        end_tokens(&mut transaction, player, Some(own)).await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// Sets a password and ends every token.
    pub(crate) async fn reset_password(&self, player: PlayerId, hash: &str) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        lock_player(&mut transaction, player).await?;
        set_hash(&mut transaction, player, hash).await?;
        end_tokens(&mut transaction, player, None).await?;
        transaction.commit().await
    }
}

async fn hash_of(connection: &mut AnyConnection, player: PlayerId) -> Result<Option<String>> {
    let query = sqlx::query_scalar("SELECT hash FROM passwords WHERE player_id = $1");
    query.bind(player.to_string()).fetch_optional(connection).await
}

async fn set_hash(connection: &mut AnyConnection, player: PlayerId, hash: &str) -> Result<()> {
    sqlx::query(
        "INSERT INTO passwords (player_id, hash) VALUES ($1, $2)
         ON CONFLICT (player_id) DO UPDATE SET hash = excluded.hash, guesses = 0, guessed_at = 0",
    )
    .bind(player.to_string())
    .bind(hash)
    .execute(connection)
    .await
    .map(drop)
}
