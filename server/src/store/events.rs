//! Events, from when they are made until their standings are final.

use std::sync::LazyLock;

use pulsegrid_shared::protocol::{
    EventCourse, EventKind, EventPhase, EventSummary, League, Player,
};
use pulsegrid_shared::{Difficulty, EventId, LeaderboardId, PlayerId, Timestamp};
use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::bulk_values::{Cell, for_rows};
use super::columns::{from_json, from_text, number, optional, parsed, to_json};
use super::entries::{SortKey, TOTAL};
use super::event_courses::{CourseToAdd, insert_course};
use super::{RECOUNTS, Result, Store, pruning, standings, take_turn};
use crate::event_points::PointsSource;

/// What players are told of an event once it has opened.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Programme {
    pub(crate) courses: Vec<EventCourse>,
    pub(crate) divisions: Vec<Difficulty>,
    pub(crate) parts: Vec<String>,
}

/// An event, ready to be stored.
pub(crate) struct EventToAdd {
    pub(crate) id: EventId,
    pub(crate) kind: EventKind,
    pub(crate) name: String,
    pub(crate) organiser: Option<PlayerId>,
    pub(crate) is_private: bool,
    pub(crate) starts_at: Timestamp,
    pub(crate) ends_at: Timestamp,
    pub(crate) programme: Programme,
    pub(crate) courses: Vec<CourseToAdd>,
    /// For this event, and for any season that it counts in.
    pub(crate) sources: Vec<(EventId, LeaderboardId, PointsSource)>,
}

/// Of the columns of [`summary`], for the rows that follow it.
pub(super) static SELECT_SUMMARY: LazyLock<String> = LazyLock::new(|| {
    let entrants = TOTAL.replace("$1", "events.id").replace("$2", "'people'");
    let ranked =
        "FROM entries WHERE leaderboard_id = events.id AND league = 'people' ORDER BY place";
    format!(
        "SELECT id, kind, name, is_private, starts_at, ends_at, course_count, closed_at, organiser_id,
             (SELECT name FROM players WHERE id = organiser_id AND banned = 0) AS organiser,
             {entrants} AS entrants,
             (SELECT (SELECT name FROM players WHERE id = player_id) {ranked} LIMIT 1) AS leader,
             (SELECT place {ranked} LIMIT 1) AS first_place,
             (SELECT place {ranked} LIMIT 1 OFFSET 1) AS second_place"
    )
});

impl Store {
    /// The first to store an event decides it.
    pub(crate) async fn add_event(&self, event: EventToAdd) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        let added = sqlx::query(
            "INSERT INTO events (id, kind, name, organiser_id, is_private, starts_at, ends_at,
                 course_count, programme)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9) ON CONFLICT DO NOTHING",
        )
        .bind(event.id.to_string())
        .bind(to_json(&event.kind)?)
        .bind(event.name)
        .bind(event.organiser.map(|player| player.to_string()))
        .bind(i64::from(event.is_private))
        .bind(event.starts_at.0)
        .bind(event.ends_at.0)
        .bind(event.programme.courses.len() as i64)
        .bind(to_json(&event.programme)?)
        .execute(&mut *transaction)
        .await?;
        if added.rows_affected() == 0 {
            return Ok(());
        }
        for course in event.courses {
            insert_course(&mut transaction, event.id, event.is_private, course).await?;
        }
        insert_sources(&mut transaction, &event.sources).await?;
        transaction.commit().await
    }

    /// Those that are there already stay as they are.
    pub(crate) async fn add_sources(
        &self,
        sources: &[(EventId, LeaderboardId, PointsSource)],
    ) -> Result<()> {
        insert_sources(&mut *self.writer.acquire().await?, sources).await
    }

    pub(crate) async fn has_event(&self, id: EventId) -> Result<bool> {
        let query = sqlx::query("SELECT 1 FROM events WHERE id = $1").bind(id.to_string());
        Ok(query.fetch_optional(&self.readers).await?.is_some())
    }

    /// The programme is there whether or not the event has opened.
    pub(crate) async fn event(
        &self,
        id: EventId,
        now: Timestamp,
    ) -> Result<Option<(EventSummary, Programme)>> {
        static SQL: LazyLock<String> =
            LazyLock::new(|| format!("{}, programme FROM events WHERE id = $1", *SELECT_SUMMARY));
        let query = sqlx::query(SQL.as_str()).bind(id.to_string());
        let row = query.fetch_optional(&self.readers).await?;
        row.map(|row| Ok((summary(&row, now)?, from_json(row.try_get("programme")?)?))).transpose()
    }

    /// The public events, and the private ones that the viewer made or has played: those that are
    /// not over, and then those that are. With `ended_before`, only earlier ones that are over.
    pub(crate) async fn events(
        &self,
        viewer: Option<PlayerId>,
        ended_before: Option<Timestamp>,
        [most_current, most_past]: [u32; 2],
        now: Timestamp,
    ) -> Result<Vec<EventSummary>> {
        static SQL: LazyLock<[String; 2]> = LazyLock::new(|| {
            [("NULL", "starts_at"), ("NOT NULL", "ends_at DESC")].map(|(closed, order)| {
                format!(
                    "{} FROM events WHERE closed_at IS {closed} AND ends_at < $2
                     AND (is_private = 0 OR organiser_id = $1 OR EXISTS
                         (SELECT 1 FROM event_attempts WHERE player_id = $1 AND event_id = id))
                     ORDER BY {order}, id LIMIT $3",
                    *SELECT_SUMMARY
                )
            })
        });
        let mut events = Vec::new();
        let queries = SQL.iter().zip([most_current, most_past]);
        for (sql, limit) in queries.skip(ended_before.is_some().into()) {
            let rows = sqlx::query(sql.as_str())
                .bind(viewer.map(|player| player.to_string()).unwrap_or_default())
                .bind(ended_before.map_or(i64::MAX, |time| time.0))
                .bind(i64::from(limit))
                .fetch_all(&self.readers)
                .await?;
            for row in rows {
                events.push(summary(&row, now)?);
            }
        }
        Ok(events)
    }

    /// The events that had ended by then, but whose standings are not final yet.
    pub(crate) async fn unclosed_events(
        &self,
        ended_by: Timestamp,
    ) -> Result<Vec<(EventId, EventKind, Timestamp)>> {
        let query = sqlx::query_as(
            "SELECT id, kind, ends_at FROM events WHERE closed_at IS NULL AND ends_at <= $1",
        );
        let rows: Vec<(String, String, i64)> =
            query.bind(ended_by.0).fetch_all(&self.readers).await?;
        let read = |(id, kind, end): &(String, String, i64)| {
            Ok((from_text(id)?, from_json(kind)?, Timestamp(*end)))
        };
        rows.iter().map(read).collect()
    }

    /// Makes its standings final, unless some of its entries are still to be counted.
    pub(crate) async fn close_event(&self, id: EventId, now: Timestamp) -> Result<()> {
        let query = sqlx::query(
            "UPDATE events SET closed_at = $2 WHERE id = $1 AND closed_at IS NULL
             AND NOT EXISTS (SELECT 1 FROM recounts WHERE leaderboard_id IN
                 (SELECT leaderboard_id FROM event_sources WHERE event_id = $1))",
        );
        query.bind(id.to_string()).bind(now.0).execute(&self.writer).await.map(drop)
    }

    /// Its standings go with it. Its runs stay, on leaderboards that take no more tickets.
    pub(crate) async fn remove_event(&self, id: EventId) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        take_turn(&mut transaction, RECOUNTS).await?;
        let courses = sqlx::query_as(
            "DELETE FROM event_courses WHERE event_id = $1 RETURNING course_id, leaderboard_id",
        );
        let courses: Vec<(String, String)> =
            courses.bind(id.to_string()).fetch_all(&mut *transaction).await?;
        let (courses, leaderboards): (Vec<_>, Vec<_>) = courses.into_iter().unzip();
        let delete = sqlx::query("DELETE FROM events WHERE id = $1").bind(id.to_string());
        delete.execute(&mut *transaction).await?;
        standings::remove(&mut transaction, id).await?;
        let unused = "DELETE FROM leaderboards WHERE id IN ({keys})
            AND NOT EXISTS (SELECT 1 FROM tickets WHERE leaderboard_id = leaderboards.id)";
        let rows: Vec<_> = leaderboards.iter().map(|id| vec![Cell::text(id)]).collect();
        for_rows(&mut transaction, unused, rows).await?;
        pruning::drop_unused_courses(&mut transaction, &courses).await?;
        transaction.commit().await
    }

    /// `None` unless the player may make events. Otherwise, how many of theirs are not over.
    pub(crate) async fn events_organised(&self, player: PlayerId) -> Result<Option<u32>> {
        let query = sqlx::query(
            "SELECT (SELECT COUNT(*) FROM events WHERE organiser_id = $1 AND closed_at IS NULL)
                 AS unfinished
             FROM players WHERE id = $1 AND may_organise = 1",
        );
        let row = query.bind(player.to_string()).fetch_optional(&self.readers).await?;
        row.map(|row| number(&row, "unfinished")).transpose()
    }

    pub(crate) async fn set_organiser(&self, player: PlayerId, is_allowed: bool) -> Result<()> {
        let query = sqlx::query(
            "UPDATE players SET may_organise = $2 WHERE id = $1 AND may_organise <> $2",
        );
        let query = query.bind(player.to_string()).bind(i64::from(is_allowed));
        query.execute(&self.writer).await.map(drop)
    }
}

async fn insert_sources(
    connection: &mut AnyConnection,
    sources: &[(EventId, LeaderboardId, PointsSource)],
) -> Result<()> {
    let cells = |(event, leaderboard, source): &(EventId, LeaderboardId, PointsSource)| {
        vec![
            Cell::text(event),
            Cell::text(leaderboard),
            Cell::integer(source.slot),
            Cell::integer(source.part),
            Cell::Integer(source.division.map(|division| u8::from(division).into())),
            Cell::integer(source.worth),
            Cell::integer(source.perfect_score),
        ]
    };
    let sql = "INSERT INTO event_sources
            (event_id, leaderboard_id, slot, part, division, worth, perfect_score)
        SELECT * FROM {values} WHERE true ON CONFLICT DO NOTHING";
    for_rows(connection, sql, sources.iter().map(cells).collect::<Vec<_>>()).await.map(drop)
}

pub(super) fn summary(row: &AnyRow, now: Timestamp) -> Result<EventSummary> {
    let [starts_at, ends_at] = [row.try_get("starts_at")?, row.try_get("ends_at")?].map(Timestamp);
    let phase = match row.try_get::<Option<i64>, _>("closed_at")? {
        Some(_) => EventPhase::Over,
        None if now < starts_at => EventPhase::Upcoming,
        None if now < ends_at => EventPhase::Open,
        None => EventPhase::Closing,
    };
    let organiser = optional(row, "organiser_id")?.zip(optional(row, "organiser")?);
    let points = |column| {
        row.try_get::<Option<i64>, _>(column).map(|key| key.map_or(0, |key| SortKey(key).score()))
    };
    let (first, second) = (points("first_place")?, points("second_place")?);
    Ok(EventSummary {
        id: parsed(row, "id")?,
        name: row.try_get("name")?,
        kind: from_json(row.try_get("kind")?)?,
        starts_at,
        ends_at,
        phase,
        is_private: row.try_get::<i64, _>("is_private")? != 0,
        organiser: organiser.map(|(id, name)| Player { id, name, league: League::People }),
        course_count: number(row, "course_count")?,
        entrants: number(row, "entrants")?,
        leader: optional(row, "leader")?.filter(|_| first > 0),
        is_lead_shared: first > 0 && first == second,
    })
}
