//! Large leaderboards for tests and benchmarks, entered by the same code as real scores.

use pulsegrid_shared::protocol::Player;
use pulsegrid_shared::{LeaderboardId, RunId, Timestamp};

use super::columns::league_name;
use super::entries::{self, NewEntry, Place};
use super::given::{Cell, for_rows};
use super::{Result, Store};
use crate::accounts::likeness::{look_key, name_key};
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
        let sql = "INSERT INTO players (id, name, name_key, look_key, league, created_at)
            SELECT *, 0 FROM {given} WHERE true ON CONFLICT (id) DO NOTHING";
        for_rows(&mut transaction, sql, scores.iter().map(cells)).await?;
        let entry = |(player, score): &(Player, u32)| {
            arrival += gap + 1;
            NewEntry {
                leaderboard,
                league: player.league,
                player: player.id,
                place: Place::new(*score, arrival),
                run: RunId(random()),
                set_at: Timestamp(0),
                replaces: None,
            }
        };
        let entries: Vec<_> = scores.iter().map(entry).collect();
        entries::enter(&mut transaction, &entries).await?;
        transaction.commit().await
    }
}

fn cells((Player { id, name, league }, _): &(Player, u32)) -> Vec<Cell> {
    let league = league_name(*league).into();
    [id.to_string(), name.to_string(), name_key(name), look_key(name), league]
        .map(Cell::text)
        .into()
}
