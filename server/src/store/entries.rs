//! Entries, and the counts that give one its rank without counting the entries above it.
//!
//! An entry's [`SortKey`], in the column `place`, is one integer: its score, inverted, above its arrival. Dropping low bits
//! of keys groups them into buckets, and `entry_counts` has the size of each bucket at five
//! widths. The entries above a key are then a few sibling buckets at each width, and a few
//! entries of its own narrowest bucket. Ties differ in their arrival, so they cost no more.
//!
//! Whoever changes entries holds the lock on their leaderboard's row.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::sync::LazyLock;

use pulsegrid_shared::protocol::League;
use pulsegrid_shared::{LeaderboardId, PlayerId, RunId, Timestamp};
use sqlx::{AnyConnection, Row};

use super::bulk_values::{Cell, for_rows};
use super::columns::{league, league_name, number, parsed};
use super::{Result, recounts};

/// The bits dropped at each width, widest first. A bucket holds at most 128 of the next width,
/// except that one score holds a bucket for every 16,384 runs that its leaderboard has had.
const SHIFTS: [u32; 5] = [46, 39, 32, 14, 7];

/// Where an entry sorts on its leaderboard. Lower is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SortKey(pub(super) i64);

impl SortKey {
    pub(super) fn new(score: u32, arrival: u32) -> Self {
        Self((i64::from(i32::MAX) - i64::from(score)).max(0) << 32 | i64::from(arrival))
    }

    pub(super) fn score(self) -> u32 {
        (i64::from(i32::MAX) - (self.0 >> 32)) as u32
    }
}

/// SQL for the rank of `own.place` on the leaderboard `$1` in the league `$2`.
pub(super) static RANK: LazyLock<String> = LazyLock::new(|| {
    let within = "leaderboard_id = $1 AND league = $2";
    let mut sql = String::from("CAST(1");
    let mut wider = 63;
    for shift in SHIFTS {
        let siblings = wider - shift;
        let _ = write!(
            sql,
            " + (SELECT COALESCE(SUM(entries), 0) FROM entry_counts WHERE {within}
                 AND shift = {shift} AND bucket >= ((own.place >> {wider}) << {siblings})
                 AND bucket < (own.place >> {shift}))"
        );
        wider = shift;
    }
    sql + &format!(
        " + (SELECT COUNT(*) FROM entries WHERE {within}
             AND place >= ((own.place >> {wider}) << {wider}) AND place < own.place) AS BIGINT)"
    )
});

/// SQL for the number of entries on the leaderboard `$1` in the league `$2`.
pub(super) static TOTAL: LazyLock<String> = LazyLock::new(|| {
    format!(
        "(SELECT CAST(COALESCE(SUM(entries), 0) AS BIGINT) FROM entry_counts
          WHERE leaderboard_id = $1 AND league = $2 AND shift = {})",
        SHIFTS[0]
    )
});

pub(super) struct NewEntry {
    pub(super) leaderboard: LeaderboardId,
    pub(super) league: League,
    pub(super) player: PlayerId,
    pub(super) place: SortKey,
    pub(super) run: RunId,
    pub(super) set_at: Timestamp,
    /// The player's entry until now.
    pub(super) replaces: Option<SortKey>,
}

/// Makes each its player's entry.
pub(super) async fn enter(connection: &mut AnyConnection, entries: &[NewEntry]) -> Result<()> {
    let mut changes = Changes::default();
    for entry in entries {
        changes.count(entry.leaderboard, entry.league, entry.place, 1);
        if let Some(old) = entry.replaces {
            changes.count(entry.leaderboard, entry.league, old, -1);
        }
    }
    let sql = "INSERT INTO entries (leaderboard_id, league, place, player_id, run_id, set_at)
        SELECT * FROM {values} WHERE true ON CONFLICT (player_id, leaderboard_id) DO UPDATE
        SET place = excluded.place, run_id = excluded.run_id, set_at = excluded.set_at";
    for_rows(connection, sql, entries.iter().map(NewEntry::cells)).await?;
    changes.store(connection).await
}

impl NewEntry {
    fn cells(&self) -> Vec<Cell> {
        vec![
            Cell::text(self.leaderboard),
            Cell::text(league_name(self.league)),
            Cell::integer(self.place.0),
            Cell::text(self.player),
            Cell::text(self.run),
            Cell::integer(self.set_at.0),
        ]
    }
}

/// Makes the player's entry the best of their ranked runs, or none while they are banned.
pub(super) async fn recompute(
    connection: &mut AnyConnection,
    leaderboard: LeaderboardId,
    player: PlayerId,
) -> Result<()> {
    sqlx::query("UPDATE leaderboards SET runs = runs WHERE id = $1")
        .bind(leaderboard.to_string())
        .execute(&mut *connection)
        .await?;
    withdraw(connection, leaderboard, player).await?;
    let best = sqlx::query(
        "SELECT runs.id, league, score, arrival, received_at
         FROM runs JOIN players ON players.id = player_id
         WHERE player_id = $1 AND leaderboard_id = $2 AND unranked IS NULL AND banned = 0
         ORDER BY score DESC, arrival LIMIT 1",
    )
    .bind(player.to_string())
    .bind(leaderboard.to_string())
    .fetch_optional(&mut *connection)
    .await?;
    recounts::add(connection, [(player, leaderboard)].into()).await?;
    let Some(best) = best else { return Ok(()) };
    let entry = NewEntry {
        leaderboard,
        league: league(&best)?,
        player,
        place: SortKey::new(number(&best, "score")?, number(&best, "arrival")?),
        run: parsed(&best, "id")?,
        set_at: Timestamp(best.try_get("received_at")?),
        replaces: None,
    };
    enter(connection, &[entry]).await
}

pub(super) async fn withdraw(
    connection: &mut AnyConnection,
    leaderboard: LeaderboardId,
    player: PlayerId,
) -> Result<()> {
    let gone = sqlx::query(
        "DELETE FROM entries WHERE player_id = $1 AND leaderboard_id = $2 RETURNING league, place",
    )
    .bind(player.to_string())
    .bind(leaderboard.to_string())
    .fetch_all(&mut *connection)
    .await?;
    let mut changes = Changes::default();
    for row in gone {
        changes.count(leaderboard, league(&row)?, SortKey(row.try_get("place")?), -1);
    }
    changes.store(connection).await
}

/// A leaderboard, a league, a shift and a bucket.
type Bucket = (LeaderboardId, &'static str, u32, i64);

/// By how much the size of each bucket changes.
#[derive(Default)]
struct Changes(BTreeMap<Bucket, i64>);

impl Changes {
    fn count(&mut self, leaderboard: LeaderboardId, league: League, place: SortKey, change: i64) {
        for shift in SHIFTS {
            let bucket = (leaderboard, league_name(league), shift, place.0 >> shift);
            *self.0.entry(bucket).or_default() += change;
        }
    }

    /// Buckets that become empty are dropped.
    async fn store(self, connection: &mut AnyConnection) -> Result<()> {
        let sql = "INSERT INTO entry_counts (leaderboard_id, league, shift, bucket, entries)
            SELECT * FROM {values} WHERE true ON CONFLICT (leaderboard_id, league, shift, bucket)
            DO UPDATE SET entries = entry_counts.entries + excluded.entries";
        for_rows(connection, sql, self.rows(|change| change != 0)).await?;
        // PostgreSQL would plan the plain form as a join, which may walk the whole table.
        let sql = if connection.backend_name() == "PostgreSQL" {
            "DELETE FROM entry_counts WHERE ctid = ANY(ARRAY(
                SELECT (SELECT ctid FROM entry_counts WHERE entries = 0
                    AND (leaderboard_id, league, shift, bucket) = (column1, column2, column3, column4))
                FROM {values}))"
        } else {
            "DELETE FROM entry_counts WHERE entries = 0 AND (leaderboard_id, league, shift, bucket)
                IN (SELECT column1, column2, column3, column4 FROM {values})"
        };
        for_rows(connection, sql, self.rows(|change| change < 0)).await.map(drop)
    }

    fn rows(&self, is_wanted: fn(i64) -> bool) -> impl Iterator<Item = Vec<Cell>> + Send {
        let wanted = self.0.iter().filter(move |&(_, &change)| is_wanted(change));
        wanted.map(|(&(leaderboard, league, shift, bucket), &change)| {
            let numbers = [shift.into(), bucket, change].map(Cell::integer);
            [Cell::text(leaderboard), Cell::text(league)].into_iter().chain(numbers).collect()
        })
    }
}
