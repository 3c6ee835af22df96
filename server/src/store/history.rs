//! What players have done: their runs, and their days.

use pulsegrid_shared::protocol::{Cursor, Date, Player, Unranked};
use pulsegrid_shared::run::Tally;
use pulsegrid_shared::{LeaderboardId, PlayerId, RunId, Timestamp};
use sqlx::Row;
use sqlx::any::AnyRow;

use super::columns::{self, from_json, number, optional_json, parsed, to_json};
use super::{Result, Store};

/// A run without its moves.
pub(crate) struct PastRun {
    pub(crate) id: RunId,
    pub(crate) player: Player,
    pub(crate) leaderboard: LeaderboardId,
    /// Its place among its player's runs.
    pub(crate) cursor: Cursor,
    pub(crate) score: u32,
    pub(crate) tally: Tally,
    pub(crate) unranked: Option<Unranked>,
    pub(crate) flag: Option<String>,
    pub(crate) received_at: Timestamp,
}

/// The runs of a banned player are shown nowhere.
macro_rules! select_runs {
    ($rest:literal) => {
        concat!(
            "SELECT runs.id, player_id, name, league, leaderboard_id, number, score, tally,
                    unranked, flag, received_at
             FROM runs JOIN players ON players.id = player_id WHERE banned = 0 AND ",
            $rest
        )
    };
}

impl Store {
    pub(crate) async fn past_run(&self, id: RunId) -> Result<Option<PastRun>> {
        let query = sqlx::query(select_runs!("runs.id = $1")).bind(id.to_string());
        query.fetch_optional(&self.readers).await?.as_ref().map(past_run).transpose()
    }

    /// The latest first. Those of private events come only `with_private`.
    pub(crate) async fn past_runs(
        &self,
        player: PlayerId,
        with_private: bool,
        after: Option<Cursor>,
        limit: u32,
    ) -> Result<Vec<PastRun>> {
        let query = select_runs!(
            "player_id = $1 AND number < $2
                 AND (SELECT is_private FROM leaderboards WHERE id = leaderboard_id) <= $4
             ORDER BY number DESC LIMIT $3"
        );
        let rows = sqlx::query(query)
            .bind(player.to_string())
            .bind(after.map_or(i64::MAX, |cursor| cursor.0))
            .bind(i64::from(limit))
            .bind(i64::from(with_private))
            .fetch_all(&self.readers)
            .await?;
        rows.iter().map(past_run).collect()
    }

    /// Flagged runs that still rank, the latest first.
    pub(crate) async fn flagged_runs(&self, limit: u32) -> Result<Vec<PastRun>> {
        let query = select_runs!(
            "flag IS NOT NULL AND unranked IS NULL ORDER BY received_at DESC LIMIT $1"
        );
        let rows = sqlx::query(query).bind(i64::from(limit)).fetch_all(&self.readers).await?;
        rows.iter().map(past_run).collect()
    }

    /// The days on whose daily the player ranks, or played their one attempt without scoring, in order.
    pub(crate) async fn days_played(&self, player: PlayerId) -> Result<Vec<Date>> {
        let rows = sqlx::query(
            "SELECT date FROM entries CROSS JOIN leaderboards
             WHERE player_id = $1 AND id = leaderboard_id AND date IS NOT NULL
             UNION SELECT date FROM first_tickets CROSS JOIN leaderboards
             WHERE player_id = $1 AND id = leaderboard_id AND date IS NOT NULL
                 AND (SELECT unranked FROM runs WHERE ticket_id = first_tickets.ticket_id) IN ($2, $3)
             ORDER BY date",
        )
        .bind(player.to_string())
        .bind(to_json(&Unranked::NoPoints)?)
        .bind(to_json(&Unranked::Late)?)
        .fetch_all(&self.readers)
        .await?;
        rows.iter().map(|row| parsed(row, "date")).collect()
    }

    /// How many tickets the player took, on its day, for each daily leaderboard of these days.
    pub(crate) async fn attempts(
        &self,
        player: PlayerId,
        [first, last]: [Date; 2],
    ) -> Result<Vec<(Date, LeaderboardId, u32)>> {
        let rows = sqlx::query(
            "SELECT date, leaderboard_id, COUNT(*) AS attempts FROM leaderboards CROSS JOIN tickets
             WHERE date BETWEEN $2 AND $3 AND leaderboard_id = leaderboards.id AND player_id = $1
                 AND unranked IS NULL
             GROUP BY date, leaderboard_id",
        )
        .bind(player.to_string())
        .bind(first.to_string())
        .bind(last.to_string())
        .fetch_all(&self.readers)
        .await?;
        let read = |row| {
            Ok((parsed(row, "date")?, parsed(row, "leaderboard_id")?, number(row, "attempts")?))
        };
        rows.iter().map(read).collect()
    }
}

fn past_run(row: &AnyRow) -> Result<PastRun> {
    Ok(PastRun {
        id: parsed(row, "id")?,
        player: columns::player(row)?,
        leaderboard: parsed(row, "leaderboard_id")?,
        cursor: Cursor(row.try_get("number")?),
        score: number(row, "score")?,
        tally: from_json(row.try_get("tally")?)?,
        unranked: optional_json(row, "unranked")?,
        flag: row.try_get("flag")?,
        received_at: Timestamp(row.try_get("received_at")?),
    })
}
