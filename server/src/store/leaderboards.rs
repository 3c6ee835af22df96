//! Pages and ranks.

use pulsegrid_shared::protocol::{Entry, Leaderboard, League};
use pulsegrid_shared::{LeaderboardId, PlayerId, Timestamp};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::columns::{league_name, number, parsed};
use super::{Result, Store};

impl Store {
    /// The top `limit` entries and `viewer`'s own, or `None` if there is no such leaderboard.
    pub(crate) async fn leaderboard(
        &self,
        id: LeaderboardId,
        league: League,
        limit: u32,
        viewer: Option<PlayerId>,
    ) -> Result<Option<Leaderboard>> {
        // One snapshot, so that the page, the total and the rank agree.
        let mut transaction = self.readers.begin().await?;
        let total = sqlx::query(
            "SELECT (SELECT COUNT(*) FROM entries WHERE leaderboard_id = $1 AND league = $2) AS total
             FROM leaderboards WHERE id = $1",
        )
        .bind(id.to_string())
        .bind(league_name(league))
        .fetch_optional(&mut *transaction)
        .await?;
        let Some(total) = total else { return Ok(None) };
        let rows = sqlx::query(
            "SELECT name, score, player_id, run_id, set_at
             FROM entries JOIN players ON players.id = player_id
             WHERE leaderboard_id = $1 AND entries.league = $2
             ORDER BY score DESC, arrival LIMIT $3",
        )
        .bind(id.to_string())
        .bind(league_name(league))
        .bind(i64::from(limit))
        .fetch_all(&mut *transaction)
        .await?;
        let entries =
            (1..).zip(&rows).map(|(rank, row)| entry(rank, row)).collect::<Result<_>>()?;
        let own = match viewer {
            Some(player) => entry_of(&mut transaction, id, league, player).await?,
            None => None,
        };
        transaction.commit().await?;
        Ok(Some(Leaderboard {
            entries,
            total: number(&total, "total")?,
            own,
            ..Leaderboard::default()
        }))
    }

    pub(crate) async fn entry_of(
        &self,
        id: LeaderboardId,
        league: League,
        player: PlayerId,
    ) -> Result<Option<Entry>> {
        entry_of(&mut *self.readers.acquire().await?, id, league, player).await
    }
}

async fn entry_of(
    connection: &mut AnyConnection,
    id: LeaderboardId,
    league: League,
    player: PlayerId,
) -> Result<Option<Entry>> {
    // Two counts, since each is one range of the index and their union is not.
    let row = sqlx::query(
        "SELECT name, score, player_id, run_id, set_at, 1
             + (SELECT COUNT(*) FROM entries AS other
                WHERE other.leaderboard_id = $1 AND other.league = $2 AND other.score > own.score)
             + (SELECT COUNT(*) FROM entries AS other
                WHERE other.leaderboard_id = $1 AND other.league = $2 AND other.score = own.score
                    AND other.arrival < own.arrival) AS place
         FROM entries AS own JOIN players ON players.id = player_id
         WHERE leaderboard_id = $1 AND own.league = $2 AND player_id = $3",
    )
    .bind(id.to_string())
    .bind(league_name(league))
    .bind(player.to_string())
    .fetch_optional(connection)
    .await?;
    row.map(|row| entry(number(&row, "place")?, &row)).transpose()
}

fn entry(rank: u32, row: &AnyRow) -> Result<Entry> {
    Ok(Entry {
        rank,
        name: parsed(row, "name")?,
        score: number(row, "score")?,
        player_id: parsed(row, "player_id")?,
        run_id: parsed(row, "run_id")?,
        set_at: Timestamp(row.try_get("set_at")?),
    })
}
