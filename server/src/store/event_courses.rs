//! Events' courses, and the attempts that players have taken at them.

use pulsegrid_shared::protocol::CourseSummary;
use pulsegrid_shared::run::Course;
use pulsegrid_shared::{CourseId, EventId, LaneCount, LeaderboardId, PlayerId, Timestamp};
use sqlx::AnyConnection;

use super::columns::{number, parsed, to_json};
use super::courses::file_of_summary;
use super::{Packed, Result, Store, StoredSubject, StoredTicket};

/// One way to play one of an event's courses.
pub(crate) struct CourseToAdd {
    pub(crate) position: u8,
    /// Its leaderboard is the event's.
    pub(crate) summary: CourseSummary,
    pub(crate) course: Packed<Course>,
    pub(crate) subject: StoredSubject,
    pub(crate) attempts: Option<u8>,
    pub(crate) secret_until: Option<Timestamp>,
}

impl Store {
    /// The course that is played on one of an event's leaderboards with this many lanes.
    pub(crate) async fn event_course(
        &self,
        leaderboard: LeaderboardId,
        lanes: LaneCount,
    ) -> Result<CourseId> {
        let query = sqlx::query(
            "SELECT course_id FROM event_courses WHERE leaderboard_id = $1 AND lanes = $2",
        );
        let query = query.bind(leaderboard.to_string()).bind(i64::from(u8::from(lanes)));
        parsed(&query.fetch_one(&self.readers).await?, "course_id")
    }

    /// The public event whose course a leaderboard ranks, and that course's position.
    pub(crate) async fn public_event_of(
        &self,
        leaderboard: LeaderboardId,
    ) -> Result<Option<(EventId, u8)>> {
        let query = sqlx::query(
            "SELECT event_id, position FROM event_courses WHERE leaderboard_id = $1
                 AND (SELECT is_private FROM events WHERE id = event_id) = 0 LIMIT 1",
        );
        let row = query.bind(leaderboard.to_string()).fetch_optional(&self.readers).await?;
        row.map(|row| Ok((parsed(&row, "event_id")?, number(&row, "position")?))).transpose()
    }

    /// How many attempts the player has taken at each of the event's courses that they have tried.
    pub(crate) async fn event_attempts(
        &self,
        player: PlayerId,
        event: EventId,
    ) -> Result<Vec<(u8, u32)>> {
        let query = sqlx::query(
            "SELECT position, taken FROM event_attempts WHERE player_id = $1 AND event_id = $2",
        );
        let query = query.bind(player.to_string()).bind(event.to_string());
        let rows = query.fetch_all(&self.readers).await?;
        rows.iter().map(|row| Ok((number(row, "position")?, number(row, "taken")?))).collect()
    }
}

/// Counts a new ticket as an attempt, if it is for an event. Returns false if its player has none left.
pub(super) async fn take_attempt(
    transaction: &mut AnyConnection,
    ticket: &StoredTicket,
) -> Result<bool> {
    let course = sqlx::query_as(
        "SELECT event_id, position, attempts FROM event_courses WHERE leaderboard_id = $1 LIMIT 1",
    );
    let course: Option<(String, i64, Option<i64>)> =
        course.bind(ticket.leaderboard.to_string()).fetch_optional(&mut *transaction).await?;
    let Some((event, position, allowed)) = course else { return Ok(true) };
    let taken = sqlx::query(
        "INSERT INTO event_attempts (player_id, event_id, position, taken) VALUES ($1, $2, $3, 1)
         ON CONFLICT (player_id, event_id, position) DO UPDATE SET taken = event_attempts.taken + 1
         WHERE event_attempts.taken < $4",
    )
    .bind(ticket.player.to_string())
    .bind(event)
    .bind(position)
    .bind(allowed.unwrap_or(i64::MAX))
    .execute(transaction)
    .await?;
    Ok(taken.rows_affected() > 0)
}

pub(super) async fn insert_course(
    transaction: &mut AnyConnection,
    event: EventId,
    is_private: bool,
    CourseToAdd { position, summary, course, subject, attempts, secret_until }: CourseToAdd,
) -> Result<()> {
    let (id, leaderboard) = (summary.id.to_string(), summary.leaderboard_id.to_string());
    let secret_until = secret_until.map(|time| time.0);
    // The update locks a course that is there, so that it is not cleared away meanwhile.
    sqlx::query(
        "INSERT INTO courses (id, packed, file_hash, secret_until) VALUES ($1, $2, $3, $4)
         ON CONFLICT (id) DO UPDATE SET picked_at = courses.picked_at",
    )
    .bind(&id)
    .bind(course.0)
    .bind(file_of_summary(&summary).map(|hash| hash.to_string()))
    .bind(secret_until)
    .execute(&mut *transaction)
    .await?;
    sqlx::query(
        "INSERT INTO leaderboards (id, subject, secret_until, is_private) VALUES ($1, $2, $3, $4)
         ON CONFLICT DO NOTHING",
    )
    .bind(&leaderboard)
    .bind(to_json(&subject)?)
    .bind(secret_until)
    .bind(i64::from(is_private))
    .execute(&mut *transaction)
    .await?;
    sqlx::query(
        "INSERT INTO event_courses (leaderboard_id, lanes, event_id, position, attempts, course_id)
         VALUES ($1, $2, $3, $4, $5, $6)",
    )
    .bind(leaderboard)
    .bind(i64::from(u8::from(summary.variant.lanes)))
    .bind(event.to_string())
    .bind(i64::from(position))
    .bind(attempts.map(i64::from))
    .bind(id)
    .execute(transaction)
    .await
    .map(drop)
}
