//! The daily: a new composed song for each UTC day, at every difficulty.

use axum::Json;
use axum::extract::State;
use pulsegrid_shared::protocol::{CourseSummary, Daily};
use pulsegrid_shared::rhythm::Difficulty;
use pulsegrid_shared::run::Course;
use pulsegrid_shared::{ComposedId, LeaderboardId, Seed, Timestamp};
use tokio::sync::Mutex;
use utoipa_axum::routes;

use crate::app::{App, Shared};
use crate::courses::{self, Picked};
use crate::http::{Refusal, Result, Routes};
use crate::songs;
use crate::store::Document;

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
    let end = Timestamp((now.0.div_euclid(DAY_MS) + 1) * DAY_MS);
    Ok(Json(Daily {
        date: date(now)?,
        ends_at: utc(end)?.to_string(),
        remaining: end.since(now),
        local: app.dailies.is_local(),
        courses: app.dailies.courses(&app, now).await?,
    }))
}

pub(crate) struct Dailies {
    /// `None` for the local daily, which follows from the date alone.
    secret: Option<String>,
    /// The last date asked for. Holding the lock lets one request at midnight compose for all.
    latest: Mutex<(String, Vec<CourseSummary>)>,
}

impl Dailies {
    pub(crate) fn new(secret: Option<String>) -> Self {
        Self { secret, latest: Mutex::default() }
    }

    fn is_local(&self) -> bool {
        self.secret.is_none()
    }

    /// The courses of the day that `now` is in. Once stored they outlast a change of generator.
    pub(crate) async fn courses(&self, app: &App, now: Timestamp) -> Result<Vec<CourseSummary>> {
        let date = date(now)?;
        let mut latest = self.latest.lock().await;
        if latest.0 != date {
            let mut stored = app.store.daily(&date, self.is_local()).await?;
            if stored.is_empty() {
                let (seed, day) = (self.seed(&date), date.clone());
                let made = app.workers.run(move || generate(&day, seed)).await?;
                app.store.add_daily(&date, self.is_local(), made).await?;
                // Another process may have been first.
                stored = app.store.daily(&date, self.is_local()).await?;
            }
            *latest = (date, stored);
        }
        Ok(latest.1.clone())
    }

    fn seed(&self, date: &str) -> Seed {
        let secret = self.secret.as_deref().unwrap_or_default();
        Seed(u32::from_le_bytes(derive("pulsegrid daily song", &format!("{date} {secret}"))))
    }
}

fn generate(date: &str, seed: Seed) -> Result<Vec<(CourseSummary, Document<Course>)>> {
    let (song, composition) = songs::composed(ComposedId::full(seed))?;
    let analysis = composition.analysis();
    let at_difficulty = |difficulty| {
        let Picked { mut summary, course } =
            courses::chart(song.clone(), &analysis, difficulty, Seed(0))?;
        summary.leaderboard_id =
            LeaderboardId(derive("pulsegrid daily leaderboard", &format!("{date} {}", summary.id)));
        Ok((summary, Document::write(&course)?))
    };
    Difficulty::ALL.into_iter().map(at_difficulty).collect()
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
