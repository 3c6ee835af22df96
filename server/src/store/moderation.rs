//! Taking scores off the leaderboards, and putting them back.

use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::Unranked;

use super::accounts::lock_player;
use super::columns::{parsed, to_json};
use super::{PastRun, Result, Store, entries};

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
        entries::recompute(&mut transaction, run.leaderboard, run.player.id).await?;
        transaction.commit().await
    }

    /// The run ranks, whatever kept it off.
    pub(crate) async fn restore_score(&self, run: &PastRun) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        lock_player(&mut transaction, run.player.id).await?;
        let restore = sqlx::query("UPDATE runs SET unranked = NULL, flag = NULL WHERE id = $1");
        restore.bind(run.id.to_string()).execute(&mut *transaction).await?;
        entries::recompute(&mut transaction, run.leaderboard, run.player.id).await?;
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
}
