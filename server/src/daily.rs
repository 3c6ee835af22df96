//! The daily: new courses for each UTC day, with leaderboards of their own.

use axum::Json;
use axum::extract::State;
use pulsegrid_shared::protocol::Daily;
use pulsegrid_shared::{CourseId, LeaderboardId, Seed, Timestamp};
use tokio::sync::Mutex;
use utoipa_axum::routes;

use crate::app::{App, Shared};
use crate::courses::{self, Featured, Picked};
use crate::http::{Refusal, Result, Routes};
use crate::store::{DailyCourse, Document, NewDailyCourse};

const DAY_MS: i64 = 24 * 60 * 60 * 1000;

pub(crate) fn routes() -> Routes {
    Routes::default().routes(routes!(daily))
}

/// Today's courses, and the time left to play them.
#[utoipa::path(
    get,
    path = "/daily",
    responses((status = OK, description = "The daily", body = Daily))
)]
async fn daily(State(app): Shared) -> Result<Json<Daily>> {
    let now = app.clock.now();
    let (end, courses) = (end_of_day(now), app.dailies.courses(&app, now).await?);
    Ok(Json(Daily {
        date: pulsegrid_shared::protocol::Date::of(now),
        results: Vec::new(),
        streak: None,
        ends_at: utc(end)?.to_string(),
        remaining: end.since(now),
        local: app.dailies.is_local(),
        courses: courses.into_iter().map(|daily| daily.listed).collect(),
    }))
}

pub(crate) struct Dailies {
    /// `None` for the local daily, which follows from the date alone.
    secret: Option<String>,
    /// The last date asked for. Holding the lock lets one request at midnight compose for all.
    latest: Mutex<(String, Vec<DailyCourse>)>,
}

impl Dailies {
    pub(crate) fn new(secret: Option<String>) -> Self {
        Self { secret, latest: Mutex::default() }
    }

    fn is_local(&self) -> bool {
        self.secret.is_none()
    }

    /// The courses of the day that `now` is in. Once stored they outlast a change of generator.
    pub(crate) async fn courses(&self, app: &App, now: Timestamp) -> Result<Vec<DailyCourse>> {
        let date = date(now)?;
        let mut latest = self.latest.lock().await;
        if latest.0 != date {
            let mut stored = app.store.daily(&date, self.is_local()).await?;
            if stored.is_empty() {
                let key = format!("{date} {}", self.secret.as_deref().unwrap_or_default());
                let made = app.workers.run(move || generate(&key, now)).await?;
                app.store.add_daily(&date, self.is_local(), made).await?;
                // Another process may have been first.
                stored = app.store.daily(&date, self.is_local()).await?;
            }
            *latest = (date, stored);
        }
        Ok(latest.1.clone())
    }
}

/// `key` is the date and the server's secret.
fn generate(key: &str, now: Timestamp) -> Result<Vec<NewDailyCourse>> {
    let date = date(now)?;
    let list = |Featured { picked: Picked { mut summary, course }, is_secret }| {
        let id = summary.id;
        if is_secret {
            // Seeds are few enough to try them all, so nothing listed may follow from one alone.
            summary.id = CourseId(derive("pulsegrid daily stand-in", &format!("{key} {id}")));
        }
        summary.leaderboard_id =
            LeaderboardId(derive("pulsegrid daily leaderboard", &format!("{date} {}", summary.id)));
        Ok(NewDailyCourse {
            daily: DailyCourse { id, listed: summary },
            course: Document::write(&course)?,
            secret_until: is_secret.then(|| end_of_day(now)),
        })
    };
    let seed = |purpose: &str| Seed(u32::from_le_bytes(derive(purpose, key)));
    courses::for_day(seed)?.into_iter().map(list).collect()
}

fn end_of_day(time: Timestamp) -> Timestamp {
    Timestamp((time.0.div_euclid(DAY_MS) + 1) * DAY_MS)
}

fn derive<const N: usize>(purpose: &str, text: &str) -> [u8; N] {
    let mut bytes = [0; N];
    blake3::Hasher::new_derive_key(purpose).update(text.as_bytes()).finalize_xof().fill(&mut bytes);
    bytes
}

fn date(time: Timestamp) -> Result<String> {
    Ok(utc(time)?.strftime("%Y-%m-%d").to_string())
}

fn utc(time: Timestamp) -> Result<jiff::Timestamp> {
    jiff::Timestamp::from_millisecond(time.0).map_err(Refusal::internal)
}
