//! Taking scores and players off the leaderboards.

use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::{Unranked, ladder_leaderboard};
use sqlx::AnyConnection;

use super::accounts::lock_player;
use super::columns::{parsed, to_json};
use super::{FILES, PastRun, Result, Store, audio, entries, pruning, take_turn};

/// Well under what either database takes as parameters.
const PLAYERS_A_QUERY: usize = 500;

impl Store {
    /// The run stops ranking, and its player's next best takes its place.
    pub(crate) async fn remove_score(&self, run: &PastRun) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        lock_player(&mut transaction, run.player.id).await?;
        sqlx::query("UPDATE runs SET unranked = $2 WHERE id = $1 AND unranked IS NULL")
            .bind(run.id.to_string())
            .bind(to_json(&Unranked::Removed)?)
            .execute(&mut *transaction)
            .await?;
        entries::review(&mut transaction, run.leaderboard, run.player.id).await?;
        transaction.commit().await
    }

    pub(crate) async fn banned_among(&self, players: &[PlayerId]) -> Result<Vec<PlayerId>> {
        let mut banned = Vec::new();
        for some in players.chunks(PLAYERS_A_QUERY) {
            let places: Vec<_> = (1..=some.len()).map(|place| format!("${place}")).collect();
            let text = format!(
                "SELECT id FROM players WHERE banned <> 0 AND id IN ({})",
                places.join(",")
            );
            let query = sqlx::query(sqlx::AssertSqlSafe(text)).persistent(false);
            let query = some.iter().fold(query, |query, player| query.bind(player.to_string()));
            for row in query.fetch_all(&self.readers).await? {
                banned.push(parsed(&row, "id")?);
            }
        }
        Ok(banned)
    }

    /// Lifting a ban gives the player back the places that their runs earn.
    pub(crate) async fn set_banned(&self, player: PlayerId, is_banned: bool) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        set_banned(&mut transaction, player, is_banned).await?;
        transaction.commit().await
    }

    /// Deletes all that is the player's, and lets go of the audio that only they had kept.
    pub(crate) async fn delete_player(&self, player: PlayerId) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        // Two at once would each leave a file or a race for the other to remove.
        take_turn(&mut transaction, FILES).await?;
        set_banned(&mut transaction, player, true).await?;
        let files: Vec<String> =
            sqlx::query_scalar("DELETE FROM uploads WHERE player_id = $1 RETURNING file_hash")
                .bind(player.to_string())
                .fetch_all(&mut *transaction)
                .await?;
        for hash in &files {
            audio::release(&mut transaction, hash).await?;
            sqlx::query(
                "DELETE FROM files WHERE hash = $1
                 AND NOT EXISTS (SELECT 1 FROM uploads WHERE file_hash = $1)
                 AND NOT EXISTS (SELECT 1 FROM library WHERE file_hash = $1)",
            )
            .bind(hash)
            .execute(&mut *transaction)
            .await?;
        }
        let ladders: Vec<String> = sqlx::query_scalar(
            "SELECT course_id FROM tickets WHERE player_id = $1 AND leaderboard_id = $2",
        )
        .bind(player.to_string())
        .bind(ladder_leaderboard().to_string())
        .fetch_all(&mut *transaction)
        .await?;
        let delete = sqlx::query("DELETE FROM players WHERE id = $1").bind(player.to_string());
        delete.execute(&mut *transaction).await?;
        pruning::drop_unused_courses(&mut transaction, ladders).await?;
        transaction.commit().await
    }
}

async fn set_banned(
    connection: &mut AnyConnection,
    player: PlayerId,
    is_banned: bool,
) -> Result<()> {
    sqlx::query("UPDATE players SET banned = $2 WHERE id = $1")
        .bind(player.to_string())
        .bind(i64::from(is_banned))
        .execute(&mut *connection)
        .await?;
    // In order, so that two of these cannot wait for each other's leaderboards.
    let played = sqlx::query(
        "SELECT leaderboard_id FROM runs WHERE player_id = $1
         UNION SELECT leaderboard_id FROM entries WHERE player_id = $1 ORDER BY leaderboard_id",
    )
    .bind(player.to_string())
    .fetch_all(&mut *connection)
    .await?;
    for row in played {
        entries::review(connection, parsed(&row, "leaderboard_id")?, player).await?;
    }
    Ok(())
}
