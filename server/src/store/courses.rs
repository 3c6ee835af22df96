//! Courses, and which of them are each day's.

use pulsegrid_shared::protocol::CourseSummary;
use pulsegrid_shared::run::Course;
use pulsegrid_shared::{CourseId, LeaderboardId, Timestamp};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::columns::{from_json, parsed, to_json};
use super::{Document, Result, Store};

#[derive(Clone)]
pub(crate) struct DailyCourse {
    pub(crate) id: CourseId,
    /// What anyone may know of it. A secret course's has a stand-in for its id.
    pub(crate) listed: CourseSummary,
}

pub(crate) struct NewDailyCourse {
    pub(crate) daily: DailyCourse,
    pub(crate) course: Document<Course>,
    pub(crate) secret_until: Option<Timestamp>,
}

impl Store {
    /// Opens a leaderboard that belongs to no one course, unless that is already done.
    pub(crate) async fn add_leaderboard(&self, id: LeaderboardId) -> Result<()> {
        insert_leaderboard(&mut *self.writer.acquire().await?, id, None).await
    }

    /// Stores a course and opens its leaderboard, unless that is already done.
    pub(crate) async fn add_course(
        &self,
        summary: &CourseSummary,
        course: Document<Course>,
    ) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        insert_course(&mut transaction, summary.id, course).await?;
        insert_leaderboard(&mut transaction, summary.leaderboard_id, None).await?;
        transaction.commit().await
    }

    pub(crate) async fn course(&self, id: CourseId) -> Result<Document<Course>> {
        sqlx::query_scalar("SELECT course FROM courses WHERE id = $1")
            .bind(id.to_string())
            .fetch_one(&self.readers)
            .await
            .map(Document::stored)
    }

    /// Empty until the day's courses are stored.
    pub(crate) async fn daily(&self, date: &str, local: bool) -> Result<Vec<DailyCourse>> {
        let rows = sqlx::query(
            "SELECT course_id, summary FROM dailies
             WHERE date = $1 AND is_local = $2 ORDER BY position",
        )
        .bind(date)
        .bind(i64::from(local))
        .fetch_all(&self.readers)
        .await?;
        rows.iter().map(daily_course).collect()
    }

    /// The first to store a day's courses decides them.
    pub(crate) async fn add_daily(
        &self,
        date: &str,
        local: bool,
        courses: Vec<NewDailyCourse>,
    ) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        for (position, NewDailyCourse { daily, course, secret_until }) in (0_i64..).zip(courses) {
            insert_course(&mut transaction, daily.id, course).await?;
            insert_leaderboard(&mut transaction, daily.listed.leaderboard_id, secret_until).await?;
            // A leaderboard under a secret course's id would confirm a guess at its seed.
            if secret_until.is_none() {
                insert_leaderboard(&mut transaction, daily.id.into(), None).await?;
            }
            sqlx::query(
                "INSERT INTO dailies (date, is_local, position, course_id, summary)
                 VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
            )
            .bind(date)
            .bind(i64::from(local))
            .bind(position)
            .bind(daily.id.to_string())
            .bind(to_json(&daily.listed)?)
            .execute(&mut *transaction)
            .await?;
        }
        transaction.commit().await
    }
}

fn daily_course(row: &AnyRow) -> Result<DailyCourse> {
    Ok(DailyCourse { id: parsed(row, "course_id")?, listed: from_json(row.try_get("summary")?)? })
}

async fn insert_course(
    connection: &mut AnyConnection,
    id: CourseId,
    course: Document<Course>,
) -> Result<()> {
    sqlx::query("INSERT INTO courses (id, course) VALUES ($1, $2) ON CONFLICT DO NOTHING")
        .bind(id.to_string())
        .bind(course.0)
        .execute(connection)
        .await?;
    Ok(())
}

async fn insert_leaderboard(
    connection: &mut AnyConnection,
    id: LeaderboardId,
    secret_until: Option<Timestamp>,
) -> Result<()> {
    sqlx::query(
        "INSERT INTO leaderboards (id, secret_until) VALUES ($1, $2) ON CONFLICT DO NOTHING",
    )
    .bind(id.to_string())
    .bind(secret_until.map(|time| time.0))
    .execute(connection)
    .await?;
    Ok(())
}
