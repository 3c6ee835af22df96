//! Which courses each day has.

use pulsegrid_shared::protocol::{CourseSummary, DailyPick, DailySeeds, Date, ErrorCode};
use pulsegrid_shared::run::Mode;
use pulsegrid_shared::{ComposedId, CourseId, LaneCount, LeaderboardId, Timestamp};
use tokio::sync::Mutex;

use super::Courses;
use crate::http::{Refusal, Result};
use crate::modes;
use crate::picked::Picked;
use crate::secrets::derive;
use crate::store::{DailyCourse, NewDailyCourse, Packed};

/// What the days' courses are derived from, and today's courses.
pub(crate) struct Dailies {
    /// `None` for the local daily, which follows from the date alone.
    secret: Option<String>,
    first_day: Date,
    /// Today's courses, when last asked for. Holding the lock lets one request at midnight make them for all.
    latest: Mutex<Option<(Date, Vec<DailyCourse>)>>,
}

impl Dailies {
    pub(crate) fn new(secret: Option<String>, first_day: Date) -> Self {
        Self { secret, first_day, latest: Mutex::default() }
    }

    pub(crate) fn is_local(&self) -> bool {
        self.secret.is_none()
    }

    /// The earliest day that can be played, even if the clock was wrong at the first start.
    pub(crate) fn first_day(&self, today: Date) -> Date {
        self.first_day.min(today)
    }

    /// What the course at one position of a weekly is made from. It is as secret as a daily.
    pub(crate) fn weekly_seeds(&self, monday: Date, position: usize) -> DailySeeds {
        let secret = self.secret.as_deref().unwrap_or_default();
        DailySeeds::of(monday, &format!("{secret} weekly {position}"))
    }

    /// Whether a song has the seed of the day that `now` is in, which takes no composing to tell.
    pub(super) fn may_feature(&self, song: ComposedId, now: Timestamp) -> bool {
        song.seed == DailySeeds::of(Date::of(now), self.secret.as_deref().unwrap_or_default()).song
    }
}

impl Courses {
    /// One of a day's courses.
    pub(crate) async fn of_day(&self, wanted: DailyPick, now: Timestamp) -> Result<Picked> {
        let listed = self.of_date(wanted.date.unwrap_or(Date::of(now)), now).await?;
        let daily = (listed.into_iter())
            .find(|one| {
                let CourseSummary { mode, difficulty, ref variant, .. } = one.listed;
                (mode, difficulty) == (wanted.mode, wanted.difficulty)
                    && (variant.lanes == wanted.lanes || !mode.has_song())
            })
            .ok_or_else(|| Refusal::new(ErrorCode::NotFound, "that day has no such course"))?;
        let course = self.stored(daily.id).await?;
        Ok(Picked { summary: CourseSummary { id: daily.id, ..daily.listed }, course })
    }

    /// The courses of the day that `now` is in.
    pub(super) async fn of_today(&self, now: Timestamp) -> Result<Vec<DailyCourse>> {
        let today = Date::of(now);
        let mut latest = self.dailies.latest.lock().await;
        if let Some((_, courses)) = latest.as_ref().filter(|(date, _)| *date == today) {
            return Ok(courses.clone());
        }
        Ok(latest.insert((today, self.stored_day(today).await?)).1.clone())
    }

    /// The courses of any day up to the one that `now` is in.
    pub(crate) async fn of_date(&self, date: Date, now: Timestamp) -> Result<Vec<DailyCourse>> {
        let today = Date::of(now);
        let first = self.dailies.first_day(today);
        if date == today {
            self.of_today(now).await
        } else if (first..today).contains(&date) {
            self.stored_day(date).await
        } else {
            let message = format!("this server's dailies run from {first} to {today}");
            Err(Refusal::new(ErrorCode::NotFound, message))
        }
    }

    /// Those of [`Self::of_date`] that a player with this many lanes has.
    pub(crate) async fn of_date_on(
        &self,
        lanes: LaneCount,
        date: Date,
        now: Timestamp,
    ) -> Result<Vec<CourseSummary>> {
        let all = self.of_date(date, now).await?.into_iter().map(|daily| daily.listed);
        let mut listed: Vec<_> =
            all.filter(|one| one.variant.lanes == lanes || !one.mode.has_song()).collect();
        if !listed.iter().any(|one| one.mode.has_song()) {
            return Err(Refusal::new(ErrorCode::Malformed, "the daily has 4, 6 or 8 lanes"));
        }
        listed.sort_by_key(|one| one.mode as usize);
        Ok(listed)
    }

    /// Once stored, a day's courses outlast a change of generator. A day that was stored with eight
    /// lanes only gains the others.
    async fn stored_day(&self, date: Date) -> Result<Vec<DailyCourse>> {
        let stored = self.store.daily(date, self.dailies.is_local()).await?;
        if stored.iter().any(|daily| !daily.listed.variant.lanes.is_default()) {
            return Ok(stored);
        }
        let secret = self.dailies.secret.clone().unwrap_or_default();
        let made = self.songs.generators.run(move || generate(date, &secret)).await?;
        let new = (0..).zip(made).skip(stored.len()).collect();
        self.store.add_daily(date, self.dailies.is_local(), new).await?;
        // Another process may have been first.
        Ok(self.store.daily(date, self.dailies.is_local()).await?)
    }
}

fn generate(date: Date, secret: &str) -> Result<Vec<NewDailyCourse>> {
    let list = |Picked { mut summary, course }| {
        let (id, is_secret) = (summary.id, summary.mode.has_secret_course());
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
    let mut courses = Vec::new();
    for mode in Mode::ALL {
        courses.extend(modes::of(mode).daily_courses(DailySeeds::of(date, secret))?);
    }
    courses.sort_by_key(|picked| !picked.summary.variant.lanes.is_default());
    courses.into_iter().map(list).collect()
}
