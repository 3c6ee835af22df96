//! Bringing standings and skill up to date with the entries that have changed.
//!
//! The transaction that changes an entry only adds a row to `recounts`, so scores stay quick. A
//! recount then works from all of the player's entries, so it is right whatever the change was.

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
use crate::event_points::{self, Source};

/// An entry that has changed.
pub(crate) struct Recount {
    player: PlayerId,
    leaderboard: LeaderboardId,
    /// As the row has it. If the entry changes again meanwhile, so does this, and the row stays.
    run_text: String,
    /// The entry's run, unless the entry has gone.
    pub(crate) run: Option<(RunId, CourseId, Tally)>,
    /// Its day, if it is of a daily that does not count in a season yet.
    pub(crate) new_day: Option<Date>,
    /// For the caller to fill in, if the run shows any skill.
    pub(crate) performance: Option<Performance>,
}

macro_rules! select_recounts {
    ($rest:literal) => {
        concat!(
            "SELECT player_id, leaderboard_id, run_id,
                 (SELECT course_id FROM runs WHERE id = run_id) AS course_id,
                 (SELECT tally FROM runs WHERE id = run_id) AS tally,
                 (SELECT date FROM leaderboards WHERE id = recounts.leaderboard_id AND NOT EXISTS
                     (SELECT 1 FROM event_sources WHERE leaderboard_id = recounts.leaderboard_id))
                     AS new_day
             FROM recounts ",
            $rest
        )
    };
}

/// Notes that entries have changed, each to this run or to none.
pub(super) async fn add(
    transaction: &mut AnyConnection,
    changes: impl IntoIterator<Item = (PlayerId, LeaderboardId, Option<RunId>)>,
) -> Result<()> {
    let cells = |(player, leaderboard, run): (PlayerId, LeaderboardId, Option<RunId>)| {
        let run = run.map(|run| run.to_string()).unwrap_or_default();
        vec![Cell::text(player), Cell::text(leaderboard), Cell::text(run)]
    };
    let rows: Vec<_> = changes.into_iter().map(cells).collect();
    let sql = "INSERT INTO recounts (player_id, leaderboard_id, run_id) SELECT * FROM {values}
        WHERE true ON CONFLICT (player_id, leaderboard_id) DO UPDATE SET run_id = excluded.run_id";
    for_rows(transaction, sql, rows).await.map(drop)
}

/// Has all entries on a file's charts counted again, as when the library gains or loses some.
pub(super) async fn add_for_file(connection: &mut AnyConnection, hash: &str) -> Result<()> {
    let query = sqlx::query(
        "INSERT INTO recounts (player_id, leaderboard_id, run_id)
         SELECT entries.player_id, entries.leaderboard_id, run_id FROM courses
         JOIN runs ON course_id = courses.id
         JOIN entries ON entries.player_id = runs.player_id
             AND entries.leaderboard_id = runs.leaderboard_id AND run_id = runs.id
         WHERE file_hash = $1 ON CONFLICT DO NOTHING",
    );
    query.bind(hash).execute(connection).await.map(drop)
}

impl Store {
    /// Some of the entries that have changed: one player's, or anyone's.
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
        query.fetch_all(&self.readers).await?.iter().map(recount).collect()
    }

    /// Passes over any that have changed again, or that another process has counted meanwhile.
    pub(crate) async fn recount(&self, recounts: Vec<Recount>, now: Timestamp) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        take_turn(&mut transaction, RECOUNTS).await?;
        let mut by_player = BTreeMap::<PlayerId, Vec<Recount>>::new();
        for recount in recounts {
            let taken = sqlx::query(
                "DELETE FROM recounts WHERE player_id = $1 AND leaderboard_id = $2 AND run_id = $3",
            )
            .bind(recount.player.to_string())
            .bind(recount.leaderboard.to_string())
            .bind(&recount.run_text)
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
    ) -> Result<Vec<(LeaderboardId, Source, u32)>> {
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
    for Recount { leaderboard, performance, .. } in recounts {
        lane_counts.extend(skills::replace(transaction, player, leaderboard, performance).await?);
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
) -> Result<Vec<(LeaderboardId, Source, u32)>> {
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
        let source = Source {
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

fn recount(row: &AnyRow) -> Result<Recount> {
    // A tally that cannot be read shows no skill, and must not hold up everyone's points.
    let run = match (optional(row, "course_id")?, optional_json(row, "tally")) {
        (Some(course), Ok(Some(tally))) => Some((parsed(row, "run_id")?, course, tally)),
        _ => None,
    };
    Ok(Recount {
        player: parsed(row, "player_id")?,
        leaderboard: parsed(row, "leaderboard_id")?,
        run_text: row.try_get("run_id")?,
        run,
        new_day: optional(row, "new_day")?,
        performance: None,
    })
}
