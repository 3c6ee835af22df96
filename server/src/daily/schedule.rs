//! Which courses each day has.

use pulsegrid_shared::protocol::{DailySeeds, Date, ErrorCode};
use pulsegrid_shared::{ComposedId, CourseId, LeaderboardId, Timestamp};
use tokio::sync::Mutex;

use crate::app::{App, derive};
use crate::courses::{self, Featured, Picked};
use crate::http::{Refusal, Result};
use crate::store::{DailyCourse, NewDailyCourse, Packed};

pub(crate) struct Dailies {
    /// `None` for the local daily, which follows from the date alone.
    secret: Option<String>,
    first_day: Date,
    /// The last today. Holding the lock lets one request at midnight compose for all.
    latest: Mutex<Option<(Date, Vec<DailyCourse>)>>,
}

impl Dailies {
    pub(crate) fn new(secret: Option<String>, first_day: Date) -> Self {
        Self { secret, first_day, latest: Mutex::default() }
    }

    pub(super) fn is_local(&self) -> bool {
        self.secret.is_none()
    }

    /// The earliest day that can be played, even if the clock was wrong at the first start.
    pub(crate) fn first_day(&self, today: Date) -> Date {
        self.first_day.min(today)
    }

    /// Whether a song has the seed of the day that `now` is in, which takes no composing to tell.
    pub(crate) fn may_feature(&self, song: ComposedId, now: Timestamp) -> bool {
        song.seed == DailySeeds::of(Date::of(now), self.secret.as_deref().unwrap_or_default()).song
    }

    /// The courses of the day that `now` is in.
    pub(crate) async fn courses(&self, app: &App, now: Timestamp) -> Result<Vec<DailyCourse>> {
        let today = Date::of(now);
        let mut latest = self.latest.lock().await;
        if let Some((_, courses)) = latest.as_ref().filter(|(date, _)| *date == today) {
            return Ok(courses.clone());
        }
        Ok(latest.insert((today, self.stored(app, today).await?)).1.clone())
    }

    /// The courses of any day up to the one that `now` is in.
    pub(crate) async fn on(
        &self,
        app: &App,
        date: Date,
        now: Timestamp,
    ) -> Result<Vec<DailyCourse>> {
        let today = Date::of(now);
        let first = self.first_day(today);
        if date == today {
            self.courses(app, now).await
        } else if (first..today).contains(&date) {
            self.stored(app, date).await
        } else {
            let message = format!("this server's dailies run from {first} to {today}");
            Err(Refusal::new(ErrorCode::NotFound, message))
        }
    }

    /// Once stored, a day's courses outlast a change of generator.
    async fn stored(&self, app: &App, date: Date) -> Result<Vec<DailyCourse>> {
        let stored = app.store.daily(date, self.is_local()).await?;
        if !stored.is_empty() {
            return Ok(stored);
        }
        let secret = self.secret.clone().unwrap_or_default();
        let made = app.charts.workers.run(move || generate(date, &secret)).await?;
        app.store.add_daily(date, self.is_local(), made).await?;
        // Another process may have been first.
        Ok(app.store.daily(date, self.is_local()).await?)
    }
}

fn generate(date: Date, secret: &str) -> Result<Vec<NewDailyCourse>> {
    let list = |Featured { picked: Picked { mut summary, course }, is_secret }| {
        let id = summary.id;
        if is_secret {
            // Seeds are few enough to try them all, so nothing listed may follow from one alone.
            summary.id =
                CourseId(derive("pulsegrid daily stand-in", &format!("{date} {secret} {id}")));
        }
        summary.leaderboard_id =
            LeaderboardId(derive("pulsegrid daily leaderboard", &format!("{date} {}", summary.id)));
        Ok(NewDailyCourse {
            daily: DailyCourse { id, listed: summary },
            course: Packed::course(&course)?,
            secret_until: is_secret.then(|| date.plus_days(1).start()),
        })
    };
    courses::for_day(DailySeeds::of(date, secret))?.into_iter().map(list).collect()
}
