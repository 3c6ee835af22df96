//! Courses, and which of them are each day's.

use pulsegrid_shared::CourseId;
use pulsegrid_shared::protocol::CourseSummary;
use pulsegrid_shared::run::Course;
use sqlx::AnyConnection;

use super::columns::{from_json, to_json};
use super::{Document, Result, Store};

impl Store {
    /// Stores a course and opens its leaderboard, unless that is already done.
    pub(crate) async fn add_course(
        &self,
        summary: &CourseSummary,
        course: Document<Course>,
    ) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        insert_course(&mut transaction, summary, course).await?;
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
    pub(crate) async fn daily(&self, date: &str, local: bool) -> Result<Vec<CourseSummary>> {
        let summaries: Vec<String> = sqlx::query_scalar(
            "SELECT summary FROM dailies WHERE date = $1 AND is_local = $2 ORDER BY position",
        )
        .bind(date)
        .bind(i64::from(local))
        .fetch_all(&self.readers)
        .await?;
        summaries.iter().map(|summary| from_json(summary)).collect()
    }

    /// The first to store a day's courses decides them.
    pub(crate) async fn add_daily(
        &self,
        date: &str,
        local: bool,
        courses: Vec<(CourseSummary, Document<Course>)>,
    ) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        for (position, (summary, course)) in (0_i64..).zip(courses) {
            insert_course(&mut transaction, &summary, course).await?;
            sqlx::query(
                "INSERT INTO dailies (date, is_local, position, course_id, summary)
                 VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
            )
            .bind(date)
            .bind(i64::from(local))
            .bind(position)
            .bind(summary.id.to_string())
            .bind(to_json(&summary)?)
            .execute(&mut *transaction)
            .await?;
        }
        transaction.commit().await
    }
}

async fn insert_course(
    connection: &mut AnyConnection,
    summary: &CourseSummary,
    course: Document<Course>,
) -> Result<()> {
    sqlx::query("INSERT INTO courses (id, course) VALUES ($1, $2) ON CONFLICT DO NOTHING")
        .bind(summary.id.to_string())
        .bind(course.0)
        .execute(&mut *connection)
        .await?;
    for leaderboard in [summary.id.into(), summary.leaderboard_id] {
        sqlx::query("INSERT INTO leaderboards (id) VALUES ($1) ON CONFLICT DO NOTHING")
            .bind(leaderboard.to_string())
            .execute(&mut *connection)
            .await?;
    }
    Ok(())
}
