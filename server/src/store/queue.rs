//! The queue for quick matches.
//!
//! A search is one row that its player renews by asking again, at any node. Nothing holds a
//! connection or a timer for it.

use pulsegrid_shared::protocol::{League, Player, Queue, RoomCode};
use pulsegrid_shared::{PlayerId, Timestamp};
use sqlx::Row;

use super::columns::{from_json, league, league_name, number, optional, player, to_json};
use super::{Result, Store};
use crate::limits::{ANYONE_AFTER, REACH_POINTS, SEARCH_SILENCE};

/// A player who is waiting for a quick match.
#[derive(Clone)]
pub(crate) struct Searcher {
    pub(crate) player: Player,
    pub(crate) queue: Queue,
    pub(crate) rating: i32,
    pub(crate) since: Timestamp,
    /// Once a rival is found.
    pub(crate) room: Option<RoomCode>,
}

/// A search that was last renewed at this time or before is over.
fn silent_since(now: Timestamp) -> i64 {
    now.0 - i64::from(SEARCH_SILENCE.0)
}

impl Store {
    /// Begins a search, or keeps one going. A change of queue begins anew.
    pub(crate) async fn renew_search(
        &self,
        player: &Player,
        queue: Queue,
        rating: i32,
        now: Timestamp,
    ) -> Result<Searcher> {
        let rows = sqlx::query(
            "INSERT INTO searches (player_id, league, queue, rating, since, renewed_at)
             VALUES ($1, $2, $3, $4, $5, $5)
             ON CONFLICT (player_id) DO UPDATE SET queue = $3, rating = $4, renewed_at = $5,
                 since = CASE WHEN searches.renewed_at > $6 AND searches.queue = $3
                     THEN searches.since ELSE $5 END,
                 room_code = CASE WHEN searches.renewed_at > $6 THEN searches.room_code END
             RETURNING since, room_code",
        )
        .bind(player.id.to_string())
        .bind(league_name(player.league))
        .bind(to_json(&queue)?)
        .bind(i64::from(rating))
        .bind(now.0)
        .bind(silent_since(now))
        .fetch_all(&self.writer)
        .await?;
        let row = rows.first().ok_or(sqlx::Error::RowNotFound)?;
        let (since, room) = (Timestamp(row.try_get("since")?), optional(row, "room_code")?);
        Ok(Searcher { player: player.clone(), queue, rating, since, room })
    }

    /// How many others are waiting in each queue that has any.
    pub(crate) async fn waiting_besides(
        &self,
        player: PlayerId,
        now: Timestamp,
    ) -> Result<Vec<(League, Queue, u32)>> {
        let rows = sqlx::query(
            "SELECT league, queue, CAST(COUNT(*) AS BIGINT) AS waiting FROM searches
             WHERE room_code IS NULL AND renewed_at > $1 AND player_id <> $2 GROUP BY league, queue",
        )
        .bind(silent_since(now))
        .bind(player.to_string())
        .fetch_all(&self.readers)
        .await?;
        let counted =
            |row| Ok((league(row)?, from_json(row.try_get("queue")?)?, number(row, "waiting")?));
        rows.iter().map(counted).collect()
    }

    /// The nearest rival whom both would accept, and of equals the longest waiting. There is none
    /// for a player who is no longer waiting.
    pub(crate) async fn rival_for(
        &self,
        own: &Searcher,
        now: Timestamp,
    ) -> Result<Option<Searcher>> {
        let row = sqlx::query(
            "SELECT other.player_id AS player_id, name, other.league AS league,
                 other.rating AS rating, other.since AS since
             FROM searches AS own
                 JOIN searches AS other ON other.league = own.league AND other.queue = own.queue
                 JOIN players ON id = other.player_id
             WHERE own.player_id = $1 AND own.queue = $2 AND own.room_code IS NULL
                 AND other.player_id <> $1 AND other.room_code IS NULL AND other.renewed_at > $3
                 AND ($4 - own.since >= $5
                     OR ABS(own.rating - other.rating) <= $6 + $7 * (($4 - own.since) / 1000))
                 AND ($4 - other.since >= $5
                     OR ABS(own.rating - other.rating) <= $6 + $7 * (($4 - other.since) / 1000))
             ORDER BY ABS(own.rating - other.rating), other.since LIMIT 1",
        )
        .bind(own.player.id.to_string())
        .bind(to_json(&own.queue)?)
        .bind(silent_since(now))
        .bind(now.0)
        .bind(i64::from(ANYONE_AFTER.0))
        .bind(i64::from(REACH_POINTS.0))
        .bind(i64::from(REACH_POINTS.1))
        .fetch_optional(&self.readers)
        .await?;
        let Some(row) = row else { return Ok(None) };
        let (rating, since) = (number(&row, "rating")?, Timestamp(row.try_get("since")?));
        Ok(Some(Searcher { player: player(&row)?, queue: own.queue, rating, since, room: None }))
    }

    /// Gives a room to both players, or to neither if one of them no longer waits in that queue.
    pub(crate) async fn settle_searches(
        &self,
        mut players: [PlayerId; 2],
        queue: Queue,
        room: RoomCode,
    ) -> Result<bool> {
        // In one order, so that two nodes which chose the same pair cannot wait for each other.
        players.sort();
        let mut transaction = self.writer.begin().await?;
        for player in players {
            let settled = sqlx::query(
                "UPDATE searches SET room_code = $1
                 WHERE player_id = $2 AND queue = $3 AND room_code IS NULL",
            )
            .bind(room.to_string())
            .bind(player.to_string())
            .bind(to_json(&queue)?)
            .execute(&mut *transaction)
            .await?;
            if settled.rows_affected() == 0 {
                return Ok(false);
            }
        }
        transaction.commit().await.map(|()| true)
    }

    /// The room that a player's search has found, if it has.
    pub(crate) async fn found_room(&self, player: PlayerId) -> Result<Option<RoomCode>> {
        let query = sqlx::query("SELECT room_code FROM searches WHERE player_id = $1");
        let row = query.bind(player.to_string()).fetch_optional(&self.readers).await?;
        row.map_or(Ok(None), |row| optional(&row, "room_code"))
    }

    /// Ends a player's search, and gives the room that it had found.
    pub(crate) async fn end_search(&self, player: PlayerId) -> Result<Option<RoomCode>> {
        let query = sqlx::query("DELETE FROM searches WHERE player_id = $1 RETURNING room_code");
        let rows = query.bind(player.to_string()).fetch_all(&self.writer).await?;
        rows.first().map_or(Ok(None), |row| optional(row, "room_code"))
    }

    pub(crate) async fn forget_silent_searches(&self, now: Timestamp) -> Result<()> {
        let query = sqlx::query("DELETE FROM searches WHERE renewed_at <= $1");
        query.bind(silent_since(now)).execute(&self.writer).await.map(drop)
    }
}
