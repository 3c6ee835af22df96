//! Large leaderboards for tests and benchmarks, entered by the same code as real scores.

use pulsegrid_shared::protocol::Player;
use pulsegrid_shared::{LeaderboardId, RunId, Timestamp};

use super::accounts::insert_player;
use super::entries::{self, NewEntry, Place};
use super::{Result, Store};
use crate::app::random;

impl Store {
    /// Gives each player, who is added if they are new, an entry with no run behind it. Before
    /// each, `gap` other runs are taken to have arrived.
    pub(crate) async fn fill(
        &self,
        leaderboard: LeaderboardId,
        scores: &[(Player, u32)],
        gap: u32,
    ) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        let arrivals = i64::from(gap + 1) * scores.len() as i64;
        let last: Vec<i64> = sqlx::query_scalar(
            "UPDATE leaderboards SET runs = runs + $2 WHERE id = $1 RETURNING runs",
        )
        .bind(leaderboard.to_string())
        .bind(arrivals)
        .fetch_all(&mut *transaction)
        .await?;
        let mut arrival = (last.first().ok_or(sqlx::Error::RowNotFound)? - arrivals) as u32;
        for (player, score) in scores {
            arrival += gap + 1;
            insert_player(&mut transaction, player, Timestamp(0)).await?;
            let entry = NewEntry {
                leaderboard,
                league: player.league,
                player: player.id,
                place: Place::new(*score, arrival),
                run: RunId(random()),
                set_at: Timestamp(0),
            };
            entries::enter(&mut transaction, &entry).await?;
        }
        transaction.commit().await
    }
}
