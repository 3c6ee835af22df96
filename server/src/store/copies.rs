//! Finding the runs that a new one resembles, and settling which of each pair is the copy.

use std::collections::BTreeMap;
use std::fmt::Write;

use pulsegrid_shared::copying::{self, Match};
use pulsegrid_shared::protocol::{League, Unranked};
use pulsegrid_shared::run::{Course, Examination, Play};
use pulsegrid_shared::{Millis, PlayerId, RaceId, RunId, Timestamp};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::bulk_values::{Cell, for_rows};
use super::columns::{damaged, league, optional, parsed, to_json};
use super::{NewRun, Packed, Result, entries, sightings};
use crate::clock::Moment;

/// Runs that a new one is compared with. Its source shares most of its keys, and comes first.
const MOST_COMPARED: usize = 3;

/// Lists each run under its keys, but for any that an earlier run has.
pub(super) async fn index(connection: &mut AnyConnection, runs: &[(RunId, &[i64])]) -> Result<()> {
    let cells = |(run, keys): &(RunId, &[i64])| {
        keys.iter().map(|&key| vec![Cell::integer(key), id_cell(*run)]).collect::<Vec<_>>()
    };
    let rows: Vec<_> = runs.iter().flat_map(cells).collect();
    let sql = "INSERT INTO copy_keys SELECT * FROM {values} WHERE true ON CONFLICT DO NOTHING";
    for_rows(connection, sql, rows).await.map(drop)
}

fn id_cell(run: RunId) -> Cell {
    Cell::Bytes(Some(run.0.into()))
}

/// A run's keys as its own row has them, so that they can be found again with no second index.
pub(super) fn to_bytes(keys: &[i64]) -> Vec<u8> {
    keys.iter().flat_map(|key| key.to_le_bytes()).collect()
}

/// Takes a run out of the index. `run` has its `id` and `copy_keys`.
pub(super) async fn unindex(connection: &mut AnyConnection, run: &AnyRow) -> Result<()> {
    let (id, keys): (RunId, Vec<u8>) = (parsed(run, "id")?, run.try_get("copy_keys")?);
    let keys = keys.as_chunks().0.iter().map(|&key| i64::from_le_bytes(key));
    let rows: Vec<_> = keys.map(|key| vec![Cell::integer(key), id_cell(id)]).collect();
    let sql = "DELETE FROM copy_keys WHERE copy_key IN ({keys}) AND run = $2";
    for_rows(connection, sql, rows).await.map(drop)
}

/// For each new run, the stored runs that it may be a near copy of, likeliest first.
pub(super) async fn candidates(
    connection: &mut AnyConnection,
    runs: &[NewRun],
) -> Result<Vec<Vec<RunId>>> {
    // One parameter holds every key, since a batch has thousands.
    let mut list = String::new();
    for key in runs.iter().flat_map(|run| &run.signature.look_ups) {
        let _ = write!(list, "{key},");
    }
    list.pop();
    let query = if connection.backend_name() == "PostgreSQL" {
        sqlx::query_as(
            "SELECT copy_key, run FROM copy_keys
             WHERE copy_key = ANY(CAST('{' || $1 || '}' AS BIGINT[]))",
        )
    } else {
        sqlx::query_as(
            "SELECT copy_key, run FROM json_each('[' || $1 || ']') CROSS JOIN copy_keys
             WHERE copy_key = value",
        )
    };
    let found: Vec<(i64, Vec<u8>)> = query.bind(list).fetch_all(connection).await?;
    let found: BTreeMap<_, _> = found.into_iter().collect();
    let rank = |run: &NewRun| {
        let mut shared = BTreeMap::<&[u8], usize>::new();
        for holder in run.signature.look_ups.iter().filter_map(|key| found.get(key)) {
            *shared.entry(holder).or_default() += 1;
        }
        let mut holders: Vec<_> = shared.into_iter().collect();
        holders.sort_by_key(|&(_, keys)| std::cmp::Reverse(keys));
        holders
            .into_iter()
            .take(MOST_COMPARED)
            .map(|(id, _)| id.try_into().map(RunId).map_err(damaged))
            .collect()
    };
    runs.iter().map(rank).collect()
}

/// Says whether `new` is a copy of the stored run `old`. If `old` is the copy, because a room saw
/// the new run's player make its moves first, it stops ranking.
pub(super) async fn check_against(
    connection: &mut AnyConnection,
    new: &NewRun,
    old: RunId,
) -> Result<bool> {
    let row = sqlx::query(
        "SELECT id, player_id, leaderboard_id, received_at, clock_lead, copy_keys, moves,
             (SELECT league FROM players WHERE id = runs.player_id) AS league,
             (SELECT race_id FROM tickets WHERE id = ticket_id) AS race_id,
             (SELECT packed FROM courses WHERE id = course_id) AS course
         FROM runs WHERE id = $1 AND course_id = $2",
    )
    .bind(old.to_string())
    .bind(new.ticket.course.to_string())
    .fetch_optional(&mut *connection)
    .await?;
    let Some(row) = row else { return Ok(false) };
    let course = Packed::stored(row.try_get("course")?);
    let plays = [row.try_get("moves")?, new.play.0.clone()].map(Packed::stored);
    let compared = tokio::task::spawn_blocking(move || compare(&course, &plays));
    let Some((shared, successes)) = compared.await.map_err(damaged)? else { return Ok(false) };

    let player = parsed(&row, "player_id")?;
    let received =
        Moment::with_lead(Timestamp(row.try_get("received_at")?), row.try_get("clock_lead")?);
    // Two nodes' clocks may differ a little, but the stored run did come first.
    let received = [received.steady, new.received.steady.max(received.steady)];
    let seen = [
        seen_in_race(connection, player, optional(&row, "race_id")?).await?,
        seen_in_race(connection, new.ticket.player, new.ticket.race).await?,
    ];
    let first_seen = |run: usize, at| seen[run].get(&at).copied().unwrap_or(received[run]);
    let [is_old_copied, is_new_copied] = copying::is_copied(&shared, successes, first_seen);
    if is_old_copied && league(&row)? == League::People {
        let update =
            sqlx::query("UPDATE runs SET unranked = $2 WHERE id = $1 AND unranked IS NULL");
        let update = update.bind(old.to_string()).bind(to_json(&Unranked::Copied)?);
        update.execute(&mut *connection).await?;
        // This may lock a leaderboard out of order. After a deadlock, the run is tried again alone.
        entries::recompute(connection, parsed(&row, "leaderboard_id")?, player).await?;
    }
    if is_old_copied {
        unindex(connection, &row).await?;
    }
    Ok(is_new_copied)
}

/// The moves that two plays share, and how many successes each has. A stored run that cannot be read
/// resembles nothing, so that it cannot keep a new one out.
fn compare(course: &Packed<Course>, plays: &[Packed<Play>; 2]) -> Option<(Vec<Match>, [usize; 2])> {
    let course = course.read().ok()?;
    let examine = |play: &Packed<Play>| play.read().ok()?.examine(&course).ok();
    let (old, new): (Examination, Examination) = (examine(&plays[0])?, examine(&plays[1])?);
    let shared = if old.fingerprint.is_some() && old.fingerprint == new.fingerprint {
        old.successes.iter().zip(&new.successes).map(|(old, new)| [old.at, new.at]).collect()
    } else {
        copying::matches(&old.successes, &new.successes)?
    };
    Some((shared, [old.successes.len(), new.successes.len()]))
}

async fn seen_in_race(
    connection: &mut AnyConnection,
    player: PlayerId,
    race: Option<RaceId>,
) -> Result<BTreeMap<Millis, Timestamp>> {
    match race {
        Some(race) => sightings::of(connection, player, race).await,
        None => Ok(BTreeMap::new()),
    }
}
