//! The daily: new courses for each UTC day, with leaderboards of their own.

use std::sync::Arc;

use axum::Json;
use axum::extract::FromRef;
use axum::extract::{Path, Query, State};
use pulsegrid_shared::protocol::{
    Calendar, CalendarDay, CourseSummary, Daily, DailyResult, Date, Player,
};
use pulsegrid_shared::{LaneCount, Millis, Timestamp};
use serde::Deserialize;
use utoipa_axum::routes;

use crate::auth::SignedIn;
use crate::clock::Clock;
use crate::courses::Courses;
use crate::http::RouterState;
use crate::http::{Refusal, Result, Routes};
use crate::players::streak;
use crate::store::Store;

pub(crate) fn routes<S: RouterState>() -> Routes<S>
where
    Store: FromRef<S>,
    Clock: FromRef<S>,
    Arc<Courses>: FromRef<S>,
{
    Routes::default().routes(routes!(today)).routes(routes!(any_day)).routes(routes!(calendar))
}

/// Which of a day's charts are wanted.
#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Lanes {
    /// 4, 6 or 8, which is the default.
    #[serde(default)]
    #[param(required = false)]
    pub(crate) lanes: LaneCount,
}

/// Today's courses, the time left to play them and, with a token, how that player stands.
#[utoipa::path(
    get,
    path = "/daily",
    security((), ("token" = [])),
    params(Lanes),
    responses((status = OK, description = "The daily", body = Daily))
)]
async fn today(
    State(store): State<Store>,
    State(clock): State<Clock>,
    State(courses): State<Arc<Courses>>,
    viewer: Option<SignedIn>,
    Query(Lanes { lanes }): Query<Lanes>,
) -> Result<Json<Daily>> {
    let now = clock.now();
    describe(&store, &clock, &courses, SignedIn::viewer(&viewer), lanes, Date::of(now), now)
        .await
        .map(Json)
}

/// The daily of any day from the calendar's first to today.
#[utoipa::path(
    get,
    path = "/daily/{date}",
    security((), ("token" = [])),
    params(("date" = Date, Path), Lanes),
    responses((status = OK, description = "The daily", body = Daily))
)]
async fn any_day(
    State(store): State<Store>,
    State(clock): State<Clock>,
    State(courses): State<Arc<Courses>>,
    viewer: Option<SignedIn>,
    Path(date): Path<Date>,
    Query(Lanes { lanes }): Query<Lanes>,
) -> Result<Json<Daily>> {
    describe(&store, &clock, &courses, SignedIn::viewer(&viewer), lanes, date, clock.now())
        .await
        .map(Json)
}

async fn describe(
    store: &Store,
    clock: &Clock,
    courses: &Courses,
    viewer: Option<&Player>,
    lanes: LaneCount,
    date: Date,
    now: Timestamp,
) -> Result<Daily> {
    let local = courses.dailies.is_local();
    let courses = courses.of_date_on(lanes, date, now).await?;
    let (attempts, streak) = match viewer {
        Some(player) => (
            store.attempts(player.id, [date, date]).await?,
            Some(streak(store, clock, player.id).await?),
        ),
        None => (Vec::new(), None),
    };
    let mut results = Vec::new();
    for course in &courses {
        let tried = attempts.iter().find(|&&(_, id, _)| id == course.leaderboard_id);
        results.push(result(store, viewer, course, tried.map_or(0, |&(.., count)| count)).await?);
    }
    let end = date.plus_days(1).start();
    Ok(Daily {
        date,
        ends_at: jiff::Timestamp::from_millisecond(end.0).map_err(Refusal::internal)?.to_string(),
        remaining: end.since(now).max(Millis::ZERO),
        local,
        courses,
        results,
        streak,
    })
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
struct Month {
    /// Any day of it; today by default.
    month: Option<Date>,
}

/// The days of a month that can be played and, with a token, that player's results on them.
#[utoipa::path(
    get,
    path = "/daily/calendar",
    security((), ("token" = [])),
    params(Month),
    responses((status = OK, description = "The month", body = Calendar))
)]
async fn calendar(
    State(store): State<Store>,
    State(clock): State<Clock>,
    State(courses): State<Arc<Courses>>,
    viewer: Option<SignedIn>,
    Query(Month { month }): Query<Month>,
) -> Result<Json<Calendar>> {
    let (viewer, now) = (SignedIn::viewer(&viewer), clock.now());
    let today = Date::of(now);
    let (first_day, start) =
        (courses.dailies.first_day(today), month.unwrap_or(today).first_of_month());
    let length = i32::from(start.days_in_month());
    let attempts = match viewer {
        Some(player) => store.attempts(player.id, [start, start.plus_days(length - 1)]).await?,
        None => Vec::new(),
    };
    let mut days = Vec::new();
    let dates = (0..length).map(|index| start.plus_days(index));
    for date in dates.filter(|date| (first_day..=today).contains(date)) {
        let mut results = Vec::new();
        // A day that nobody has asked for is not composed just to be listed.
        if attempts.iter().any(|&(day, ..)| day == date) {
            for daily in courses.of_date(date, now).await? {
                let id = daily.listed.leaderboard_id;
                if let Some(&(.., count)) = attempts.iter().find(|tried| tried.1 == id) {
                    results.push(result(&store, viewer, &daily.listed, count).await?);
                }
            }
        }
        days.push(CalendarDay { date, results });
    }
    Ok(Json(Calendar { first_day, today, days }))
}

async fn result(
    store: &Store,
    viewer: Option<&Player>,
    course: &CourseSummary,
    attempts: u32,
) -> Result<DailyResult> {
    let &CourseSummary { mode, difficulty, leaderboard_id, .. } = course;
    let league = viewer.map(|player| player.league).unwrap_or_default();
    let (total, entry) = store.standing(leaderboard_id, league, viewer.map(|one| one.id)).await?;
    let top_percent = entry.as_ref().map(|entry| entry.top_percent(total));
    let lanes = course.variant.lanes;
    Ok(DailyResult { mode, difficulty, lanes, leaderboard_id, total, attempts, entry, top_percent })
}
