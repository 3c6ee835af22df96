//! The successes that rooms saw as they were raced. Times here are on the steady clock.

use std::collections::BTreeMap;

use pulsegrid_shared::race::Sightings;
use pulsegrid_shared::run::{pack_times, read_times};
use pulsegrid_shared::{Millis, PlayerId, RaceId, Timestamp};
use sqlx::AnyConnection;

use super::bulk_values::{Cell, for_rows};
use super::columns::damaged;
use super::{Result, Store};

impl Store {
    /// Storing a stretch twice changes nothing, and nor does one of an account that has gone.
    pub(crate) async fn add_sightings(&self, stretches: &[(RaceId, Sightings)]) -> Result<()> {
        let cells = |(race, stretch): &(RaceId, Sightings)| {
            let mut bytes = pack_times(stretch.successes.iter().map(|success| success.at));
            bytes.extend(pack_times(stretch.successes.iter().map(|success| success.seen_at)));
            vec![
                Cell::text(stretch.player),
                Cell::text(race),
                Cell::integer(stretch.first),
                Cell::integer(stretch.starts_at.0),
                Cell::Bytes(Some(bytes)),
            ]
        };
        let rows: Vec<_> = stretches.iter().map(cells).collect();
        let sql = "INSERT INTO sightings SELECT * FROM {values}
            WHERE (SELECT 1 FROM players WHERE id = column1) = 1 ON CONFLICT DO NOTHING";
        let mut transaction = self.writer.begin().await?;
        for_rows(&mut transaction, sql, rows).await?;
        transaction.commit().await
    }
}

/// When the room saw each of a racer's successes, by the move's own time.
pub(super) async fn of(
    connection: &mut AnyConnection,
    player: PlayerId,
    race: RaceId,
) -> Result<BTreeMap<Millis, Timestamp>> {
    let query = sqlx::query_as(
        "SELECT starts_at, successes FROM sightings WHERE player_id = $1 AND race_id = $2",
    );
    let query = query.bind(player.to_string()).bind(race.to_string());
    let stretches: Vec<(i64, Vec<u8>)> = query.fetch_all(connection).await?;
    let mut seen = BTreeMap::new();
    for (starts_at, bytes) in stretches {
        let columns = &mut &bytes[..];
        let mut column = || read_times(columns).map_err(damaged);
        let (made_at, seen_at) = (column()?, column()?);
        seen.extend(
            made_at.into_iter().zip(seen_at.into_iter().map(|at| Timestamp(starts_at) + at)),
        );
    }
    Ok(seen)
}
