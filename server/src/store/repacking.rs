//! The part of migration 4 that SQL cannot do: packing the JSON of runs and courses, indexing runs
//! by their copy keys, and taking players' titles out of race results.
//!
//! It commits as it goes, and an interrupted start carries on where it stopped.

use pulsegrid_shared::copying::{Secret, Signature};
use pulsegrid_shared::protocol::CourseSummary;
use pulsegrid_shared::run::{Course, Play};
use sqlx::{AnyConnection, Connection, Row};

use super::columns::{from_json, from_text, to_json};
use super::courses::file_of;
use super::races::without_title;
use super::{Packed, Result, SECRET, copies};

/// Rows of one transaction.
const ROWS_AT_ONCE: usize = 500;

/// Returns whether there was anything to pack.
pub(super) async fn repack(database: &mut AnyConnection) -> Result<bool> {
    let secret = sqlx::query_scalar("SELECT value FROM settings WHERE name = $1").bind(SECRET);
    let secret: Option<String> = secret.fetch_optional(&mut *database).await?;
    let secret = Secret::new(&secret.unwrap_or_default());
    let courses = sqlx::query_scalar(
        "SELECT id FROM courses WHERE packed IS NULL
         UNION SELECT course_id FROM runs WHERE moves IS NULL",
    );
    let courses: Vec<String> = courses.fetch_all(&mut *database).await?;
    if !courses.is_empty() {
        tracing::info!("upgrading the database: packing {} courses and their runs", courses.len());
    }
    let (mut transaction, mut rows) = (database.begin().await?, 0);
    for id in &courses {
        let course = repack_course(&mut transaction, id).await?;
        // The earliest first, so that a source gets its keys before any copy of it.
        let runs = sqlx::query_scalar(
            "SELECT id FROM runs WHERE course_id = $1 AND moves IS NULL ORDER BY received_at",
        );
        let runs: Vec<String> = runs.bind(id).fetch_all(&mut *transaction).await?;
        rows += 1;
        for run in runs {
            repack_run(&mut transaction, &run, course.as_ref(), secret).await?;
            rows += 1;
            if rows >= ROWS_AT_ONCE {
                transaction.commit().await?;
                (transaction, rows) = (database.begin().await?, 0);
            }
        }
    }
    forget_titles(&mut transaction).await?;
    transaction.commit().await?;
    Ok(!courses.is_empty())
}

/// Gives the course, unless its row is damaged. Such a row keeps its bytes, as does a run's, and
/// stays as unreadable as it was.
async fn repack_course(connection: &mut AnyConnection, id: &str) -> Result<Option<Course>> {
    let query = sqlx::query_as("SELECT course, packed FROM courses WHERE id = $1").bind(id);
    let (json, packed): (String, Option<Vec<u8>>) = query.fetch_one(&mut *connection).await?;
    if let Some(packed) = packed {
        return Ok(Packed::stored(packed).read().ok());
    }
    let course = from_json::<Course>(&json).ok();
    let packed = course.as_ref().map(Packed::course).transpose()?;
    sqlx::query(
        "UPDATE courses SET packed = $2, file_hash = $3, course = '',
             picked_at = (SELECT COALESCE(MAX(issued_at), 0) FROM tickets WHERE course_id = $1)
         WHERE id = $1",
    )
    .bind(id)
    .bind(packed.map_or_else(|| json.into(), |packed| packed.0))
    .bind(course.as_ref().and_then(file_of).map(|hash| hash.to_string()))
    .execute(connection)
    .await?;
    Ok(course)
}

async fn repack_run(
    connection: &mut AnyConnection,
    id: &str,
    course: Option<&Course>,
    secret: Secret,
) -> Result<()> {
    let query = sqlx::query("SELECT play, moves_hash, course_id FROM runs WHERE id = $1").bind(id);
    let row = query.fetch_one(&mut *connection).await?;
    let json: &str = row.try_get("play")?;
    let (mut moves, mut hash) = (json.as_bytes().to_vec(), row.try_get::<String, _>("moves_hash")?);
    let mut keys = Vec::new();
    if let Ok(play) = from_json::<Play>(json) {
        let (packed, moves_hash) = Packed::play(&play)?;
        (moves, hash) = (packed.0, moves_hash.to_string());
        if let Some(Ok(examined)) = course.map(|course| play.examine(course)) {
            let course = from_text(row.try_get("course_id")?)?;
            keys = Signature::of(&examined.successes, course, secret).keys;
        }
    }
    sqlx::query(
        "UPDATE runs SET moves = $2, moves_hash = $3, copy_keys = $4, play = '' WHERE id = $1",
    )
    .bind(id)
    .bind(moves)
    .bind(hash)
    .bind(copies::to_bytes(&keys))
    .execute(&mut *connection)
    .await?;
    copies::index(connection, &[(from_text(id)?, &keys)]).await
}

async fn forget_titles(connection: &mut AnyConnection) -> Result<()> {
    let private =
        sqlx::query_as("SELECT id, course FROM race_results WHERE access = '\"private\"'");
    let private: Vec<(String, String)> = private.fetch_all(&mut *connection).await?;
    for (id, json) in private {
        let Ok(course) = from_json::<CourseSummary>(&json) else { continue };
        let untitled = without_title(&course);
        if untitled != course {
            let update = sqlx::query("UPDATE race_results SET course = $2 WHERE id = $1");
            update.bind(id).bind(to_json(&untitled)?).execute(&mut *connection).await?;
        }
    }
    Ok(())
}
