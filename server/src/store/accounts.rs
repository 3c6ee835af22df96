//! Players and their tokens.

use pulsegrid_shared::protocol::{Player, PlayerName, Token};
use pulsegrid_shared::{PlayerId, Timestamp};

use super::columns::{league, league_name, parsed};
use super::{Result, Store};

impl Store {
    /// Returns false, and stores nothing, if the name is taken.
    pub(crate) async fn add_player(
        &self,
        player: &Player,
        token: &Token,
        now: Timestamp,
    ) -> Result<bool> {
        let mut transaction = self.writer.begin().await?;
        let added = sqlx::query(
            "INSERT INTO players (id, name, name_key, league, created_at)
             VALUES ($1, $2, $3, $4, $5) ON CONFLICT (name_key) DO NOTHING",
        )
        .bind(player.id.to_string())
        .bind(player.name.as_str())
        .bind(name_key(&player.name))
        .bind(league_name(player.league))
        .bind(now.0)
        .execute(&mut *transaction)
        .await?;
        if added.rows_affected() == 0 {
            return Ok(false);
        }
        sqlx::query("INSERT INTO tokens (hash, player_id, created_at) VALUES ($1, $2, $3)")
            .bind(token_hash(token))
            .bind(player.id.to_string())
            .bind(now.0)
            .execute(&mut *transaction)
            .await?;
        transaction.commit().await?;
        Ok(true)
    }

    /// Returns false if another player has the name.
    pub(crate) async fn rename_player(&self, id: PlayerId, name: &PlayerName) -> Result<bool> {
        let renamed = sqlx::query("UPDATE players SET name = $1, name_key = $2 WHERE id = $3")
            .bind(name.as_str())
            .bind(name_key(name))
            .bind(id.to_string())
            .execute(&self.writer)
            .await;
        match renamed {
            Err(sqlx::Error::Database(error)) if error.is_unique_violation() => Ok(false),
            other => other.map(|_| true),
        }
    }

    pub(crate) async fn player_with(&self, token: &Token) -> Result<Option<Player>> {
        let row = sqlx::query(
            "SELECT id, name, league FROM tokens JOIN players ON id = player_id WHERE hash = $1",
        )
        .bind(token_hash(token))
        .fetch_optional(&self.readers)
        .await?;
        let Some(row) = row else { return Ok(None) };
        let (id, name) = (parsed(&row, "id")?, parsed(&row, "name")?);
        Ok(Some(Player { id, name, league: league(&row)? }))
    }
}

/// Going by way of upper case also joins letters with two lower cases, such as σ and ς.
fn name_key(name: &PlayerName) -> String {
    name.as_str().to_lowercase().to_uppercase().to_lowercase()
}

/// A token is 256 random bits, so a fast hash with no salt is enough.
fn token_hash(token: &Token) -> String {
    blake3::hash(token.reveal().as_bytes()).to_string()
}
