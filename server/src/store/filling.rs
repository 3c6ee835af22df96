//! Large leaderboards and long histories for tests and benchmarks, entered by the same code as real scores.

use pulsegrid_shared::protocol::Player;
use pulsegrid_shared::{LeaderboardId, RunId, Timestamp};

use super::bulk_values::{Cell, for_rows};
use super::columns::{from_text, league_name};
use super::entries::{self, NewEntry, SortKey};
use super::name_keys::{look_key, name_key};
use super::{Result, Store};
use crate::secrets::random;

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
            SELECT *, 0 FROM {values} WHERE true ON CONFLICT (id) DO NOTHING";
        for_rows(&mut transaction, sql, scores.iter().map(cells)).await?;
        let entry = |(player, score): &(Player, u32)| {
            arrival += gap + 1;
            NewEntry {
                leaderboard,
                league: player.league,
                player: player.id,
                place: SortKey::new(*score, arrival),
                run: RunId(random()),
                set_at: Timestamp(0),
                replaces: None,
            }
        };
        let entries: Vec<_> = scores.iter().map(entry).collect();
        entries::enter(&mut transaction, &entries).await?;
        transaction.commit().await
    }

    /// Has all entries counted towards standings, which those of [`Self::fill`] otherwise are not.
    #[cfg(feature = "bench")]
    pub(crate) async fn recount_every_entry(&self) -> Result<()> {
        let sql = "INSERT INTO recounts SELECT player_id, leaderboard_id, 0 FROM entries";
        sqlx::query(sql).execute(&self.writer).await.map(drop)
    }

    /// Gives the player of a ranked run this many more like it, each on a course of its own.
    pub(crate) async fn repeat_run(&self, run: RunId, count: u32) -> Result<()> {
        let ids: Vec<_> = (1..=count).map(|number| (RunId(random()), number)).collect();
        let mut transaction = self.writer.begin().await?;
        // The course, leaderboard, ticket and run of each all have one id.
        for insert in [
            "courses (id, packed) SELECT column1, (SELECT packed FROM courses WHERE id = course_id)",
            "leaderboards (id, runs, subject)
                 SELECT column1, 1, (SELECT subject FROM leaderboards WHERE id = leaderboard_id)",
            "tickets (id, player_id, course_id, leaderboard_id, issued_at, expires_at)
                 SELECT column1, player_id, column1, column1, received_at, received_at",
            "runs (id, ticket_id, course_id, player_id, leaderboard_id, number, arrival, moves_hash,
                     score, tally, received_at, copy_keys, moves)
                 SELECT column1, column1, column1, player_id, column1, number + column2, 1,
                     moves_hash, score, tally, received_at, copy_keys, moves",
        ] {
            let sql = format!("INSERT INTO {insert} FROM {{values}} CROSS JOIN runs WHERE id = '{run}'");
            let cells = |&(id, number): &(RunId, u32)| vec![Cell::text(id), Cell::integer(number)];
            for_rows(&mut transaction, &sql, ids.iter().map(cells).collect::<Vec<_>>()).await?;
        }
        let player: String = sqlx::query_scalar(
            "UPDATE players SET runs = runs + $2
             WHERE id = (SELECT player_id FROM runs WHERE id = $1) RETURNING id",
        )
        .bind(run.to_string())
        .bind(i64::from(count))
        .fetch_one(&mut *transaction)
        .await?;
        transaction.commit().await?;
        // This enters each on its leaderboard.
        self.set_banned(from_text(&player)?, false).await
    }
}

fn cells((Player { id, name, league }, _): &(Player, u32)) -> Vec<Cell> {
    let league = league_name(*league).into();
    [id.to_string(), name.to_string(), name_key(name), look_key(name), league]
        .map(Cell::text)
        .into()
}
