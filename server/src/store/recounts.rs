//! Bringing standings and skill up to date with the runs that have changed.
//!
//! The transaction that ranks a run only adds a row to `recounts`, so scores stay quick. A
//! recount then works from all of the player's runs there, so it is right whatever the change was.

use std::collections::{BTreeMap, BTreeSet};

use pulsegrid_shared::protocol::{Date, League};
use pulsegrid_shared::run::Tally;
use pulsegrid_shared::{CourseId, EventId, LeaderboardId, PlayerId, RunId, Timestamp};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::bulk_values::{Cell, for_rows};
use super::columns::{
    league, number, optional, optional_difficulty, optional_json, parsed, to_json,
};
use super::entries::SortKey;
use super::standings::{set_total, standings_id};
use super::{Performance, RECOUNTS, Result, Store, skills, take_turn};
use crate::event_points::{self, PointsSource};
use crate::secrets::random;

/// A leaderboard on which a player's runs have changed.
pub(crate) struct Recount {
    player: PlayerId,
    leaderboard: LeaderboardId,
    /// As the row has it. If their runs change again meanwhile, so does this, and the row stays.
    change: i64,
    /// Those that rank, the earliest first.
    pub(crate) runs: Vec<(RunId, CourseId, Tally)>,
    /// Its day, if it is of a daily that does not count in a season yet.
    pub(crate) new_day: Option<Date>,
    /// For the caller to fill in: at most one for each number of lanes.
    pub(crate) performances: Vec<Performance>,
}

macro_rules! select_recounts {
    ($rest:literal) => {
        concat!(
            "SELECT player_id, leaderboard_id, change,
                 (SELECT date FROM leaderboards WHERE id = recounts.leaderboard_id AND NOT EXISTS
                     (SELECT 1 FROM event_sources WHERE leaderboard_id = recounts.leaderboard_id))
                     AS new_day
             FROM recounts ",
            $rest
        )
    };
}

fn new_change() -> i64 {
    i64::from_le_bytes(random())
}

/// Notes that players' runs on these leaderboards have changed.
pub(super) async fn add(
    transaction: &mut AnyConnection,
    // In the order that a recount locks them, so that the two cannot wait for each other.
    changed: BTreeSet<(PlayerId, LeaderboardId)>,
) -> Result<()> {
    let change = new_change();
    let cells = |(player, leaderboard)| {
        vec![Cell::text(player), Cell::text(leaderboard), Cell::integer(change)]
    };
    let rows: Vec<_> = changed.into_iter().map(cells).collect();
    let sql = "INSERT INTO recounts (player_id, leaderboard_id, change) SELECT * FROM {values}
        WHERE true ON CONFLICT (player_id, leaderboard_id) DO UPDATE SET change = excluded.change";
    for_rows(transaction, sql, rows).await.map(drop)
}

/// Has all runs on the charts of a file's song counted again, as when the library gains or loses some.
pub(super) async fn add_for_file(connection: &mut AnyConnection, hash: &str) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO recounts (player_id, leaderboard_id, change)
         SELECT DISTINCT player_id, leaderboard_id, CAST($2 AS BIGINT) FROM courses
         JOIN runs ON course_id = courses.id
         WHERE file_hash IN ($1, (SELECT sound FROM files WHERE hash = $1))
         ORDER BY player_id, leaderboard_id
         ON CONFLICT (player_id, leaderboard_id) DO UPDATE SET change = excluded.change",
    );
    query.bind(hash).bind(new_change()).execute(connection).await.map(drop)
}

impl Store {
    /// Some of the recounts that are due: one player's, or anyone's.
    pub(crate) async fn recounts(
        &self,
        player: Option<PlayerId>,
        limit: u32,
    ) -> Result<Vec<Recount>> {
        let query = match player {
            Some(player) => sqlx::query(select_recounts!("WHERE player_id = $2 LIMIT $1"))
                .bind(i64::from(limit))
                .bind(player.to_string()),
            None => sqlx::query(select_recounts!("LIMIT $1")).bind(i64::from(limit)),
        };
        let mut connection = self.readers.acquire().await?;
        let rows = query.fetch_all(&mut *connection).await?;
        let mut recounts: Vec<_> = rows.iter().map(recount).collect::<Result<_>>()?;
        recounts.sort_by_key(|one| (one.player, one.leaderboard));
        add_runs(&mut connection, &mut recounts).await?;
        Ok(recounts)
    }

    /// Passes over any that have changed again, or that another process has counted meanwhile.
    pub(crate) async fn recount(&self, recounts: Vec<Recount>, now: Timestamp) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        take_turn(&mut transaction, RECOUNTS).await?;
        let mut by_player = BTreeMap::<PlayerId, Vec<Recount>>::new();
        for recount in recounts {
            let taken = sqlx::query(
                "DELETE FROM recounts WHERE player_id = $1 AND leaderboard_id = $2 AND change = $3",
            )
            .bind(recount.player.to_string())
            .bind(recount.leaderboard.to_string())
            .bind(recount.change)
            .execute(&mut *transaction)
            .await?;
            if taken.rows_affected() > 0 {
                by_player.entry(recount.player).or_default().push(recount);
            }
        }
        for (player, recounts) in by_player {
            recount_player(&mut transaction, player, recounts, now).await?;
        }
        transaction.commit().await
    }

    /// The player's best score on each of the event's leaderboards that they rank on.
    pub(crate) async fn event_scores(
        &self,
        player: PlayerId,
        event: EventId,
    ) -> Result<Vec<(LeaderboardId, PointsSource, u32)>> {
        scores(&mut *self.readers.acquire().await?, player, event).await
    }
}

async fn recount_player(
    transaction: &mut AnyConnection,
    player: PlayerId,
    recounts: Vec<Recount>,
    now: Timestamp,
) -> Result<()> {
    let row = sqlx::query("SELECT league, banned FROM players WHERE id = $1");
    let row = row.bind(player.to_string()).fetch_one(&mut *transaction).await?;
    let (who, is_banned) = ((player, league(&row)?), row.try_get::<i64, _>("banned")? != 0);
    let keys: Vec<_> = recounts.iter().map(|one| vec![Cell::text(one.leaderboard)]).collect();
    let sql = "SELECT event_id FROM event_sources WHERE leaderboard_id IN ({keys})";
    let events = for_rows(transaction, sql, keys).await?;
    let events: BTreeSet<EventId> =
        events.iter().map(|row| parsed(row, "event_id")).collect::<Result<_>>()?;
    for event in events {
        recount_event(transaction, who, is_banned, event, now).await?;
    }
    let mut lane_counts = BTreeSet::new();
    for Recount { leaderboard, performances, .. } in recounts {
        lane_counts.extend(skills::replace(transaction, player, leaderboard, performances).await?);
    }
    for lanes in lane_counts {
        skills::recount(transaction, who, is_banned, lanes, now).await?;
    }
    Ok(())
}

async fn recount_event(
    transaction: &mut AnyConnection,
    who @ (player, _): (PlayerId, League),
    is_banned: bool,
    event: EventId,
    now: Timestamp,
) -> Result<()> {
    let scores = if is_banned { Vec::new() } else { scores(transaction, player, event).await? };
    let result = event_points::add_up(scores.into_iter().map(|(_, source, score)| (source, score)));
    let (points, division) =
        (result.as_ref().map(|it| it.points), result.as_ref().and_then(|it| it.division));
    let earlier = sqlx::query(
        "DELETE FROM event_results WHERE event_id = $1 AND player_id = $2 RETURNING division",
    );
    let earlier = earlier.bind(event.to_string()).bind(player.to_string());
    for row in earlier.fetch_all(&mut *transaction).await? {
        let left = optional_difficulty(&row, "division")?;
        if left.is_some() && left != division {
            set_total(transaction, standings_id(event, left), who, None, now).await?;
        }
    }
    set_total(transaction, standings_id(event, None), who, points, now).await?;
    let Some(result) = result else { return Ok(()) };
    let division_id = division.map(|_| standings_id(event, division));
    if let Some(id) = division_id {
        set_total(transaction, id, who, points, now).await?;
    }
    sqlx::query(
        "INSERT INTO event_results (event_id, player_id, division, division_id, parts)
         VALUES ($1, $2, $3, $4, $5)",
    )
    .bind(event.to_string())
    .bind(player.to_string())
    .bind(division.map(|division| i64::from(u8::from(division))))
    .bind(division_id.map(|id| id.to_string()))
    .bind(to_json(&result.parts)?)
    .execute(transaction)
    .await
    .map(drop)
}

async fn scores(
    connection: &mut AnyConnection,
    player: PlayerId,
    event: EventId,
) -> Result<Vec<(LeaderboardId, PointsSource, u32)>> {
    let rows = sqlx::query(
        "SELECT * FROM (
             SELECT leaderboard_id, slot, part, division, worth, perfect_score,
                 (SELECT place FROM entries WHERE player_id = $2
                     AND leaderboard_id = event_sources.leaderboard_id) AS place
             FROM event_sources WHERE event_id = $1
         ) AS sources WHERE place IS NOT NULL",
    )
    .bind(event.to_string())
    .bind(player.to_string())
    .fetch_all(connection)
    .await?;
    let read = |row: &AnyRow| {
        let source = PointsSource {
            slot: number(row, "slot")?,
            part: number(row, "part")?,
            division: optional_difficulty(row, "division")?,
            worth: number(row, "worth")?,
            perfect_score: number(row, "perfect_score")?,
        };
        Ok((parsed(row, "leaderboard_id")?, source, SortKey(row.try_get("place")?).score()))
    };
    rows.iter().map(read).collect()
}

async fn add_runs(connection: &mut AnyConnection, recounts: &mut [Recount]) -> Result<()> {
    let cells = |(index, one): (u32, &Recount)| {
        vec![Cell::integer(index), Cell::text(one.player), Cell::text(one.leaderboard)]
    };
    let rows: Vec<_> = (0..).zip(&*recounts).map(cells).collect();
    let sql = "SELECT column1, runs.id, course_id, tally FROM {values} CROSS JOIN runs
        WHERE player_id = column2 AND leaderboard_id = column3 AND unranked IS NULL
            AND (SELECT banned FROM players WHERE id = column2) = 0
        ORDER BY arrival";
    for row in for_rows(connection, sql, rows).await? {
        // A tally that cannot be read shows no skill, and must not hold up everyone's points.
        if let Ok(Some(tally)) = optional_json(&row, "tally") {
            let run = (parsed(&row, "id")?, parsed(&row, "course_id")?, tally);
            recounts[number::<u32>(&row, "column1")? as usize].runs.push(run);
        }
    }
    Ok(())
}

fn recount(row: &AnyRow) -> Result<Recount> {
    Ok(Recount {
        player: parsed(row, "player_id")?,
        leaderboard: parsed(row, "leaderboard_id")?,
        change: row.try_get("change")?,
        runs: Vec::new(),
        new_day: optional(row, "new_day")?,
        performances: Vec::new(),
    })
}
