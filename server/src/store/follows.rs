//! Who follows whom.

use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::Player;
use pulsegrid_shared::protocol::limits::FOLLOWS;

use super::accounts::lock_player;
use super::{Result, Store, columns};

impl Store {
    /// Returns false if the player follows as many others as they may.
    pub(crate) async fn follow(&self, player: PlayerId, followed: PlayerId) -> Result<bool> {
        let mut transaction = self.writer.begin().await?;
        lock_player(&mut transaction, player).await?;
        let others: i64 = sqlx::query_scalar(
            "SELECT COUNT(*) FROM follows WHERE player_id = $1 AND followed_id <> $2",
        )
        .bind(player.to_string())
        .bind(followed.to_string())
        .fetch_one(&mut *transaction)
        .await?;
        if others >= FOLLOWS.into() {
            return Ok(false);
        }
        sqlx::query(
            "INSERT INTO follows (player_id, followed_id) VALUES ($1, $2) ON CONFLICT DO NOTHING",
        )
        .bind(player.to_string())
        .bind(followed.to_string())
        .execute(&mut *transaction)
        .await?;
        transaction.commit().await?;
        Ok(true)
    }

    pub(crate) async fn unfollow(&self, player: PlayerId, followed: PlayerId) -> Result<()> {
        sqlx::query("DELETE FROM follows WHERE player_id = $1 AND followed_id = $2")
            .bind(player.to_string())
            .bind(followed.to_string())
            .execute(&self.writer)
            .await
            .map(drop)
    }

    pub(crate) async fn followed_by(&self, player: PlayerId) -> Result<Vec<Player>> {
        let rows = sqlx::query(
            "SELECT id AS player_id, name, league FROM follows JOIN players ON id = followed_id
             WHERE follows.player_id = $1 AND banned = 0 ORDER BY name_key",
        )
        .bind(player.to_string())
        .fetch_all(&self.readers)
        .await?;
        rows.iter().map(columns::player).collect()
    }
}
