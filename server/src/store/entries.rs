//! Entries, and the counts that give one its rank without counting the entries above it.
//!
//! An entry's [`Place`] is one integer: its score, inverted, above its arrival. Dropping low bits
//! of places groups them into buckets, and `entry_counts` has the size of each bucket at five
//! widths. The entries above a place are then a few sibling buckets at each width, and a few
//! entries of its own narrowest bucket. Ties differ in their arrival, so they cost no more.
//!
//! Whoever changes entries holds the lock on their leaderboard's row.

use std::fmt::Write;
use std::sync::LazyLock;

use pulsegrid_shared::protocol::League;
use pulsegrid_shared::{LeaderboardId, PlayerId, RunId, Timestamp};
use sqlx::{AnyConnection, Row};

use super::Result;
use super::columns::{league, league_name, number, parsed};

/// The bits dropped at each width, widest first. A bucket holds at most 128 of the next width,
/// except that one score holds a bucket for every 16,384 runs that its leaderboard has had.
const SHIFTS: [u32; 5] = [46, 39, 32, 14, 7];

/// Lower is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place(pub(super) i64);

impl Place {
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
    pub(super) place: Place,
    pub(super) run: RunId,
    pub(super) set_at: Timestamp,
}

/// Makes it the player's entry, unless they have a better one.
pub(super) async fn offer(connection: &mut AnyConnection, entry: &NewEntry) -> Result<()> {
    withdraw(connection, entry.leaderboard, entry.player, Some(entry.place)).await?;
    enter(connection, entry).await
}

/// Makes it the player's entry, unless they have one.
pub(super) async fn enter(connection: &mut AnyConnection, entry: &NewEntry) -> Result<()> {
    let added = sqlx::query(
        "INSERT INTO entries (leaderboard_id, league, place, player_id, run_id, set_at)
         VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING",
    )
    .bind(entry.leaderboard.to_string())
    .bind(league_name(entry.league))
    .bind(entry.place.0)
    .bind(entry.player.to_string())
    .bind(entry.run.to_string())
    .bind(entry.set_at.0)
    .execute(&mut *connection)
    .await?;
    if added.rows_affected() > 0 {
        count(connection, (entry.leaderboard, entry.league), entry.place, 1).await?;
    }
    Ok(())
}

/// Makes the player's entry the best of their ranked runs, or none while they are banned.
pub(super) async fn review(
    connection: &mut AnyConnection,
    leaderboard: LeaderboardId,
    player: PlayerId,
) -> Result<()> {
    sqlx::query("UPDATE leaderboards SET runs = runs WHERE id = $1")
        .bind(leaderboard.to_string())
        .execute(&mut *connection)
        .await?;
    withdraw(connection, leaderboard, player, None).await?;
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
    let Some(best) = best else { return Ok(()) };
    let entry = NewEntry {
        leaderboard,
        league: league(&best)?,
        player,
        place: Place::new(number(&best, "score")?, number(&best, "arrival")?),
        run: parsed(&best, "id")?,
        set_at: Timestamp(best.try_get("received_at")?),
    };
    enter(connection, &entry).await
}

/// Takes the player's entry off, if it is worse than `beaten_by` or there is no such condition.
async fn withdraw(
    connection: &mut AnyConnection,
    leaderboard: LeaderboardId,
    player: PlayerId,
    beaten_by: Option<Place>,
) -> Result<()> {
    // The sum keeps the planner on the player's index, and off a range of the leaderboard.
    let gone = sqlx::query(
        "DELETE FROM entries WHERE player_id = $1 AND leaderboard_id = $2 AND place + 0 > $3
         RETURNING league, place",
    )
    .bind(player.to_string())
    .bind(leaderboard.to_string())
    .bind(beaten_by.map_or(-1, |place| place.0))
    .fetch_all(&mut *connection)
    .await?;
    for row in gone {
        count(connection, (leaderboard, league(&row)?), Place(row.try_get("place")?), -1).await?;
    }
    Ok(())
}

/// Changes the size of each bucket that holds `place`, and drops those that become empty.
async fn count(
    connection: &mut AnyConnection,
    (leaderboard, league): (LeaderboardId, League),
    place: Place,
    change: i64,
) -> Result<()> {
    static CHANGE: LazyLock<String> = LazyLock::new(|| {
        format!(
            "INSERT INTO entry_counts (leaderboard_id, league, shift, bucket, entries) VALUES {}
             ON CONFLICT (leaderboard_id, league, shift, bucket)
             DO UPDATE SET entries = entry_counts.entries + excluded.entries
             RETURNING shift, bucket, entries",
            SHIFTS.map(|shift| format!("($1, $2, {shift}, $3 >> {shift}, $4)")).join(", ")
        )
    });
    let buckets: Vec<(i64, i64, i64)> = sqlx::query_as(CHANGE.as_str())
        .bind(leaderboard.to_string())
        .bind(league_name(league))
        .bind(place.0)
        .bind(change)
        .fetch_all(&mut *connection)
        .await?;
    for (shift, bucket, _) in buckets.into_iter().filter(|&(.., entries)| entries == 0) {
        sqlx::query(
            "DELETE FROM entry_counts
             WHERE leaderboard_id = $1 AND league = $2 AND shift = $3 AND bucket = $4",
        )
        .bind(leaderboard.to_string())
        .bind(league_name(league))
        .bind(shift)
        .bind(bucket)
        .execute(&mut *connection)
        .await?;
    }
    Ok(())
}
