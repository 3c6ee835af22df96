//! A day's courses, and the top of each one's leaderboard.

use axum::extract::{Path, State};
use maud::html;
use pulsegrid_shared::Timestamp;
use pulsegrid_shared::protocol::Date;

use super::{Page, parts, words};
use crate::app::{App, Shared};
use crate::http::Result;
use crate::leaderboards;
use crate::store::Window;

const LEADERS: u32 = 5;

pub(super) async fn today(State(app): Shared) -> Result<Page> {
    let now = app.clock.now();
    page(&app, Date::of(now), now).await
}

pub(super) async fn any_day(State(app): Shared, Path(date): Path<Date>) -> Result<Page> {
    page(&app, date, app.clock.now()).await
}

async fn page(app: &App, date: Date, now: Timestamp) -> Result<Page> {
    let mut courses = Vec::new();
    for daily in app.dailies.on(app, date, now).await? {
        let window = Window { limit: LEADERS, ..Window::default() };
        let leaders = leaderboards::read(app, daily.listed.leaderboard_id, window).await?;
        courses.push((daily.listed, leaders));
    }
    let song = courses.iter().find_map(|(course, _)| course.song.as_ref());
    let summary = words::line([Some(words::day(date)), song.map(words::song_facts)]);
    let (today, left) = (Date::of(now), date.plus_days(1).start().since(now).0);
    let link = |label, date: Date| (label, format!("daily/{date}"));
    let before =
        (date > app.dailies.first_day(today)).then(|| link("Day before", date.plus_days(-1)));
    let after = (date < today).then(|| link("Day after", date.plus_days(1)));
    let lead = html! {
        @if date == today {
            p.countdown {
                span data-left-ms=(left) { (words::moment(Timestamp(i64::from(left) - 1), "%T")) }
                " left to play"
            }
            p.action { (parts::play("Play the daily", "daily")) }
        } @else {
            p.note { "This day is over. It can still be played, unranked, from the game’s calendar." }
        }
    };
    let body = html! {
        div.cards {
            @for (course, leaders) in &courses {
                section class={ "panel " (parts::tint(course.difficulty)) } {
                    h2 {
                        (words::difficulty(course.difficulty))
                        small { (words::count(leaders.total, "player")) }
                    }
                    (parts::entries(&leaders.entries, false))
                    a.more href={ "leaderboards/" (course.leaderboard_id) } { "Whole leaderboard →" }
                }
            }
        }
        (parts::pager(before, after))
    };
    Ok(Page::new("Daily", song.map_or("Daily", |song| &song.title), summary).lead(lead).body(body))
}
