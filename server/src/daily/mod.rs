//! The daily: new courses for each UTC day, with leaderboards of their own.

mod schedule;

use axum::Json;
use axum::extract::{Path, Query, State};
use pulsegrid_shared::protocol::{
    Calendar, CalendarDay, CourseSummary, Daily, DailyResult, Date, Player, Streak,
};
use pulsegrid_shared::{Millis, PlayerId, Timestamp};
pub(crate) use schedule::Dailies;
use serde::Deserialize;
use utoipa_axum::routes;

use crate::accounts::SignedIn;
use crate::app::{App, Shared};
use crate::http::{Refusal, Result, Routes};

pub(crate) fn routes() -> Routes {
    Routes::default().routes(routes!(today)).routes(routes!(any_day)).routes(routes!(calendar))
}

/// Today's courses, the time left to play them and, with a token, how that player stands.
#[utoipa::path(
    get,
    path = "/daily",
    security((), ("token" = [])),
    responses((status = OK, description = "The daily", body = Daily))
)]
async fn today(State(app): Shared, viewer: Option<SignedIn>) -> Result<Json<Daily>> {
    let now = app.clock.now();
    describe(&app, SignedIn::viewer(&viewer), Date::of(now), now).await.map(Json)
}

/// The daily of any day from the calendar's first to today.
#[utoipa::path(
    get,
    path = "/daily/{date}",
    security((), ("token" = [])),
    params(("date" = Date, Path)),
    responses((status = OK, description = "The daily", body = Daily))
)]
async fn any_day(
    State(app): Shared,
    viewer: Option<SignedIn>,
    Path(date): Path<Date>,
) -> Result<Json<Daily>> {
    describe(&app, SignedIn::viewer(&viewer), date, app.clock.now()).await.map(Json)
}

pub(crate) async fn describe(
    app: &App,
    viewer: Option<&Player>,
    date: Date,
    now: Timestamp,
) -> Result<Daily> {
    let courses = app.dailies.on(app, date, now).await?;
    let courses: Vec<_> = courses.into_iter().map(|daily| daily.listed).collect();
    let (attempts, streak) = match viewer {
        Some(player) => (
            app.store.attempts(player.id, [date, date]).await?,
            Some(streak(app, player.id).await?),
        ),
        None => (Vec::new(), None),
    };
    let mut results = Vec::new();
    for course in &courses {
        let tried = attempts.iter().find(|&&(_, id, _)| id == course.leaderboard_id);
        results.push(result(app, viewer, course, tried.map_or(0, |&(.., count)| count)).await?);
    }
    let end = date.plus_days(1).start();
    Ok(Daily {
        date,
        ends_at: jiff::Timestamp::from_millisecond(end.0).map_err(Refusal::internal)?.to_string(),
        remaining: end.since(now).max(Millis::ZERO),
        local: app.dailies.is_local(),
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
    State(app): Shared,
    viewer: Option<SignedIn>,
    Query(Month { month }): Query<Month>,
) -> Result<Json<Calendar>> {
    let (viewer, now) = (SignedIn::viewer(&viewer), app.clock.now());
    let today = Date::of(now);
    let (first_day, start) =
        (app.dailies.first_day(today), month.unwrap_or(today).first_of_month());
    let length = i32::from(start.days_in_month());
    let attempts = match viewer {
        Some(player) => app.store.attempts(player.id, [start, start.plus_days(length - 1)]).await?,
        None => Vec::new(),
    };
    let mut days = Vec::new();
    let dates = (0..length).map(|index| start.plus_days(index));
    for date in dates.filter(|date| (first_day..=today).contains(date)) {
        let mut results = Vec::new();
        // A day that nobody has asked for is not composed just to be listed.
        if attempts.iter().any(|&(day, ..)| day == date) {
            for daily in app.dailies.on(&app, date, now).await? {
                let id = daily.listed.leaderboard_id;
                if let Some(&(.., count)) = attempts.iter().find(|tried| tried.1 == id) {
                    results.push(result(&app, viewer, &daily.listed, count).await?);
                }
            }
        }
        days.push(CalendarDay { date, results });
    }
    Ok(Json(Calendar { first_day, today, days }))
}

async fn result(
    app: &App,
    viewer: Option<&Player>,
    course: &CourseSummary,
    attempts: u32,
) -> Result<DailyResult> {
    let &CourseSummary { mode, difficulty, leaderboard_id, .. } = course;
    let league = viewer.map(|player| player.league).unwrap_or_default();
    let (total, entry) =
        app.store.standing(leaderboard_id, league, viewer.map(|one| one.id)).await?;
    let top_percent = entry.as_ref().map(|entry| entry.top_percent(total));
    Ok(DailyResult { mode, difficulty, leaderboard_id, total, attempts, entry, top_percent })
}

pub(crate) async fn streak(app: &App, player: PlayerId) -> Result<Streak> {
    let (days, today) = (app.store.days_played(player).await?, Date::of(app.clock.now()));
    let mut streak = Streak { played_today: days.contains(&today), ..Streak::default() };
    for run in days.chunk_by(|day, next| day.plus_days(1) == *next) {
        streak.longest = streak.longest.max(run.len() as u32);
        if run.last() >= Some(&today.plus_days(-1)) {
            streak.current = run.len() as u32;
        }
    }
    Ok(streak)
}
