//! Which node has each room, what anyone may know of it, and who has been guessing at codes.

use std::sync::Arc;

use pulsegrid_shared::protocol::{RoomCode, RoomListing};
use pulsegrid_shared::{PlayerId, Timestamp};
use sqlx::Row;

use super::columns::{from_json, number, optional_json, to_json};
use super::nodes::{Node, node};
use super::{Result, Store};

/// What anyone may know of a room that is not private.
#[derive(PartialEq)]
pub(crate) struct PublicRoom {
    pub(crate) listing: RoomListing,
    /// Where it sorts in the list of rooms, lowest first. `None` if it is not listed.
    pub(crate) list_order: Option<i64>,
}

/// A change to a room's row.
pub(crate) enum RoomChange {
    /// It is private if it has no [`PublicRoom`].
    Open(Option<Arc<PublicRoom>>),
    Closed,
}

impl Store {
    /// Makes a node's changes in one commit, and gives the codes that are another node's.
    pub(crate) async fn change_rooms(
        &self,
        node: &str,
        changes: &[(RoomCode, RoomChange)],
    ) -> Result<Vec<RoomCode>> {
        let (mut transaction, mut taken) = (self.writer.begin().await?, Vec::new());
        for (code, change) in changes {
            let RoomChange::Open(public) = change else {
                let query = sqlx::query("DELETE FROM rooms WHERE code = $1 AND node_id = $2");
                query.bind(code.to_string()).bind(node).execute(&mut *transaction).await?;
                continue;
            };
            let written = sqlx::query(
                "INSERT INTO rooms (code, node_id, listing, list_order) VALUES ($1, $2, $3, $4)
                 ON CONFLICT (code) DO UPDATE
                     SET listing = excluded.listing, list_order = excluded.list_order
                     WHERE rooms.node_id = excluded.node_id",
            )
            .bind(code.to_string())
            .bind(node)
            .bind(public.as_ref().map(|public| to_json(&public.listing)).transpose()?)
            .bind(public.as_ref().and_then(|public| public.list_order))
            .execute(&mut *transaction)
            .await?;
            taken.extend((written.rows_affected() == 0).then_some(*code));
        }
        transaction.commit().await.map(|()| taken)
    }

    /// The other running node that has this room, and the room's listing unless it is private.
    pub(crate) async fn room_elsewhere(
        &self,
        own: &str,
        code: RoomCode,
    ) -> Result<Option<(Node, Option<RoomListing>)>> {
        let row = sqlx::query(
            "SELECT id, address, url, draining, listing
             FROM rooms JOIN nodes ON id = node_id, database_time
             WHERE code = $1 AND id <> $2 AND leased_until > millis",
        )
        .bind(code.to_string())
        .bind(own)
        .fetch_optional(&self.readers)
        .await?;
        row.map(|row| Ok((node(&row)?, optional_json(&row, "listing")?))).transpose()
    }

    /// The first of the rooms that other running nodes list.
    pub(crate) async fn listed_elsewhere(
        &self,
        own: &str,
        most: usize,
    ) -> Result<Vec<RoomListing>> {
        let rows = sqlx::query(
            "SELECT listing FROM rooms
             WHERE list_order IS NOT NULL AND node_id IN
                 (SELECT id FROM nodes, database_time WHERE id <> $1 AND leased_until > millis)
             ORDER BY list_order, code LIMIT $2",
        )
        .bind(own)
        .bind(most as i64)
        .fetch_all(&self.readers)
        .await?;
        rows.iter().map(|row| from_json(row.try_get("listing")?)).collect()
    }

    /// A count that began at `forgiven` or before is over.
    pub(crate) async fn wrong_codes(&self, player: PlayerId, forgiven: Timestamp) -> Result<u32> {
        let row = sqlx::query("SELECT tries FROM wrong_codes WHERE player_id = $1 AND since > $2")
            .bind(player.to_string())
            .bind(forgiven.0)
            .fetch_optional(&self.readers)
            .await?;
        row.map_or(Ok(0), |row| number(&row, "tries"))
    }

    pub(crate) async fn add_wrong_code(
        &self,
        player: PlayerId,
        now: Timestamp,
        forgiven: Timestamp,
    ) -> Result<()> {
        sqlx::query(
            "INSERT INTO wrong_codes (player_id, tries, since)
             SELECT id, 1, $2 FROM players WHERE id = $1
             ON CONFLICT (player_id) DO UPDATE SET
                 tries = CASE WHEN wrong_codes.since > $3 THEN wrong_codes.tries + 1 ELSE 1 END,
                 since = CASE WHEN wrong_codes.since > $3 THEN wrong_codes.since ELSE $2 END",
        )
        .bind(player.to_string())
        .bind(now.0)
        .bind(forgiven.0)
        .execute(&self.writer)
        .await
        .map(drop)
    }

    pub(crate) async fn forget_wrong_codes(&self, forgiven: Timestamp) -> Result<()> {
        let query = sqlx::query("DELETE FROM wrong_codes WHERE since <= $1");
        query.bind(forgiven.0).execute(&self.writer).await.map(drop)
    }
}
