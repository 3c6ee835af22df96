//! Courses, and which of them are each day's.

use pulsegrid_shared::Difficulty;
use pulsegrid_shared::protocol::{CourseSummary, Date, Song};
use pulsegrid_shared::run::{Course, Mode, Variant};
use pulsegrid_shared::{CourseId, LeaderboardId, SongId, SoundHash, Timestamp};
use serde::{Deserialize, Serialize};
use sqlx::any::AnyRow;
use sqlx::{AnyConnection, Row};

use super::columns::{from_json, optional, parsed, to_json};
use super::{Packed, Result, Store};
use crate::limits::PICK_PRECISION;

/// One of a day's courses, without its content.
#[derive(Clone)]
pub(crate) struct DailyCourse {
    pub(crate) id: CourseId,
    /// What anyone may know of it. A secret course's has a stand-in for its id.
    pub(crate) listed: CourseSummary,
}

/// One of a day's courses, ready to be stored.
pub(crate) struct NewDailyCourse {
    pub(crate) daily: DailyCourse,
    pub(crate) course: Packed<Course>,
    pub(crate) secret_until: Option<Timestamp>,
}

/// What a leaderboard ranks. Of a file it has only the id, as the rest is for those who sent it.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredSubject {
    pub(crate) mode: Mode,
    pub(crate) difficulty: Option<Difficulty>,
    #[serde(default, skip_serializing_if = "Variant::is_standard")]
    pub(crate) variant: Variant,
    pub(crate) song: Option<SongId>,
    pub(crate) composed: Option<Song>,
    /// Whether it is an event's, and so has another id than its course.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_of_event: bool,
}

impl StoredSubject {
    /// For a leaderboard that belongs to no one course, such as a ladder's.
    pub(crate) fn of_mode(mode: Mode) -> Self {
        let (difficulty, variant, song, composed, is_of_event) = Default::default();
        Self { mode, difficulty, variant, song, composed, is_of_event }
    }

    pub(crate) fn of(summary: &CourseSummary) -> Self {
        let song = summary.song.as_ref();
        Self {
            mode: summary.mode,
            difficulty: summary.difficulty,
            variant: summary.variant.clone(),
            song: song.map(|song| song.id),
            composed: song.filter(|song| matches!(song.id, SongId::Composed(_))).cloned(),
            is_of_event: false,
        }
    }
}

impl Store {
    /// What a leaderboard ranks, and its day if it is a daily's. Standings have none.
    pub(crate) async fn subject(
        &self,
        id: LeaderboardId,
    ) -> Result<Option<(StoredSubject, Option<Date>)>> {
        let query = sqlx::query("SELECT subject, date FROM leaderboards WHERE id = $1");
        let row = query.bind(id.to_string()).fetch_optional(&self.readers).await?;
        let Some(row) = row else { return Ok(None) };
        let (subject, date): (Option<_>, _) =
            (from_json(row.try_get("subject")?)?, optional(&row, "date")?);
        Ok(subject.map(|subject| (subject, date)))
    }

    /// Opens a leaderboard that belongs to no one course, unless that is already done.
    pub(crate) async fn add_leaderboard(
        &self,
        id: LeaderboardId,
        subject: &StoredSubject,
    ) -> Result<()> {
        insert_leaderboard(&mut *self.writer.acquire().await?, id, subject, None).await
    }

    /// Notes that a course has been picked, which puts off clearing it away. Returns false if it or
    /// its leaderboard is not stored.
    pub(crate) async fn note_pick(&self, summary: &CourseSummary, now: Timestamp) -> Result<bool> {
        let last: Option<Option<i64>> = sqlx::query_scalar(
            "SELECT picked_at FROM courses
             WHERE id = $1 AND EXISTS (SELECT 1 FROM leaderboards WHERE id = $2)",
        )
        .bind(summary.id.to_string())
        .bind(summary.leaderboard_id.to_string())
        .fetch_optional(&self.readers)
        .await?;
        match last {
            None => Ok(false),
            Some(Some(last)) if now.0 - last < PICK_PRECISION => Ok(true),
            Some(_) => {
                let update = sqlx::query("UPDATE courses SET picked_at = $2 WHERE id = $1");
                let update = update.bind(summary.id.to_string()).bind(now.0);
                Ok(update.execute(&self.writer).await?.rows_affected() > 0)
            }
        }
    }

    /// Puts off clearing a course away, as if it had been picked at a time that is still to come.
    pub(crate) async fn keep_course(&self, id: CourseId, until: Timestamp) -> Result<()> {
        let update = sqlx::query("UPDATE courses SET picked_at = $2 WHERE id = $1");
        update.bind(id.to_string()).bind(until.0).execute(&self.writer).await.map(drop)
    }

    /// Stores a course that has been picked and opens its leaderboard, unless that is already done.
    pub(crate) async fn add_course(
        &self,
        summary: &CourseSummary,
        course: Packed<Course>,
        now: Timestamp,
    ) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        sqlx::query(
            "INSERT INTO courses (id, packed, file_hash, picked_at) VALUES ($1, $2, $3, $4)
             ON CONFLICT (id) DO UPDATE SET picked_at = $4",
        )
        .bind(summary.id.to_string())
        .bind(course.0)
        .bind(file_of_summary(summary).map(|hash| hash.to_string()))
        .bind(now.0)
        .execute(&mut *transaction)
        .await?;
        let subject = StoredSubject::of(summary);
        insert_leaderboard(&mut transaction, summary.leaderboard_id, &subject, None).await?;
        transaction.commit().await
    }

    pub(crate) async fn course(&self, id: CourseId) -> Result<Packed<Course>> {
        sqlx::query_scalar("SELECT packed FROM courses WHERE id = $1")
            .bind(id.to_string())
            .fetch_one(&self.readers)
            .await
            .map(Packed::stored)
    }

    /// False alike for a course that is not stored and for one that is still secret.
    pub(crate) async fn is_open_course(&self, id: CourseId, now: Timestamp) -> Result<bool> {
        let query =
            sqlx::query("SELECT 1 FROM courses WHERE id = $1 AND COALESCE(secret_until, $2) <= $2");
        Ok(query.bind(id.to_string()).bind(now.0).fetch_optional(&self.readers).await?.is_some())
    }

    /// Empty until the day's courses are stored.
    pub(crate) async fn daily(&self, date: Date, local: bool) -> Result<Vec<DailyCourse>> {
        let rows = sqlx::query(
            "SELECT course_id, summary FROM dailies
             WHERE date = $1 AND is_local = $2 ORDER BY position",
        )
        .bind(date.to_string())
        .bind(i64::from(local))
        .fetch_all(&self.readers)
        .await?;
        rows.iter().map(daily_course).collect()
    }

    /// The first to store a day's courses decides them. Each comes with its position in the day.
    pub(crate) async fn add_daily(
        &self,
        date: Date,
        local: bool,
        courses: Vec<(i64, NewDailyCourse)>,
    ) -> Result<()> {
        let mut transaction = self.writer.begin().await?;
        for (position, NewDailyCourse { daily, course, secret_until }) in courses {
            sqlx::query(
                "INSERT INTO courses (id, packed, secret_until) VALUES ($1, $2, $3)
                 ON CONFLICT DO NOTHING",
            )
            .bind(daily.id.to_string())
            .bind(course.0)
            .bind(secret_until.map(|time| time.0))
            .execute(&mut *transaction)
            .await?;
            let (subject, day) = (StoredSubject::of(&daily.listed), Some((date, secret_until)));
            insert_leaderboard(&mut transaction, daily.listed.leaderboard_id, &subject, day)
                .await?;
            // A leaderboard under a secret course's id would confirm a guess at its seed.
            if secret_until.is_none() {
                insert_leaderboard(&mut transaction, daily.id.into(), &subject, None).await?;
            }
            sqlx::query(
                "INSERT INTO dailies (date, is_local, position, course_id, summary)
                 VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING",
            )
            .bind(date.to_string())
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

/// The file that a course is a chart of.
pub(super) fn file_of(course: &Course) -> Option<SoundHash> {
    course.content().song().and_then(file_in)
}

pub(super) fn file_of_summary(summary: &CourseSummary) -> Option<SoundHash> {
    summary.song.as_ref().and_then(|song| file_in(song.id))
}

fn file_in(song: SongId) -> Option<SoundHash> {
    if let SongId::File(hash) = song { Some(hash) } else { None }
}

/// A daily's has a `day`: its date and, if its course is a secret, when that ends.
async fn insert_leaderboard(
    connection: &mut AnyConnection,
    id: LeaderboardId,
    subject: &StoredSubject,
    day: Option<(Date, Option<Timestamp>)>,
) -> Result<()> {
    sqlx::query(
        "INSERT INTO leaderboards (id, subject, date, secret_until) VALUES ($1, $2, $3, $4)
         ON CONFLICT DO NOTHING",
    )
    .bind(id.to_string())
    .bind(to_json(subject)?)
    .bind(day.map(|(date, _)| date.to_string()))
    .bind(day.and_then(|(_, secret_until)| secret_until).map(|time| time.0))
    .execute(connection)
    .await
    .map(drop)
}
