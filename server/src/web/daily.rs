//! A day's courses, and the top of each one's leaderboard.

use std::sync::Arc;

use axum::extract::{Path, Query, State};
use maud::html;
use pulsegrid_shared::protocol::Date;
use pulsegrid_shared::words;
use pulsegrid_shared::{LaneCount, Timestamp};

use super::{Page, dates, parts};
use crate::clock::Clock;
use crate::courses::Courses;
use crate::daily::Lanes;
use crate::http::Result;
use crate::leaderboards;
use crate::store::{PageRequest, Store};

const LEADERS: u32 = 5;

pub(super) async fn today(
    State(store): State<Store>,
    State(clock): State<Clock>,
    State(courses): State<Arc<Courses>>,
    Query(Lanes { lanes }): Query<Lanes>,
) -> Result<Page> {
    let now = clock.now();
    page(&store, &courses, lanes, Date::of(now), now).await
}

pub(super) async fn any_day(
    State(store): State<Store>,
    State(clock): State<Clock>,
    State(courses): State<Arc<Courses>>,
    Path(date): Path<Date>,
    Query(Lanes { lanes }): Query<Lanes>,
) -> Result<Page> {
    page(&store, &courses, lanes, date, clock.now()).await
}

async fn page(
    store: &Store,
    courses: &Courses,
    lanes: LaneCount,
    date: Date,
    now: Timestamp,
) -> Result<Page> {
    let mut cards = Vec::new();
    for course in courses.of_date_on(lanes, date, now).await? {
        let request = PageRequest { limit: LEADERS, ..PageRequest::default() };
        let leaders = leaderboards::read(store, course.leaderboard_id, request).await?;
        cards.push((course, leaders));
    }
    let song = cards.iter().find_map(|(course, _)| course.song.as_ref());
    let summary = words::line([Some(dates::day(date)), song.map(parts::song_facts)]);
    let today = Date::of(now);
    let address = |date: Date, lanes: LaneCount| match lanes.is_default() {
        true => format!("daily/{date}"),
        false => format!("daily/{date}?lanes={lanes}"),
    };
    let link = |label, date: Date| (label, address(date, lanes));
    let before =
        (date > courses.dailies.first_day(today)).then(|| link("Day before", date.plus_days(-1)));
    let after = (date < today).then(|| link("Day after", date.plus_days(1)));
    let lead = html! {
        @if date == today {
            (parts::countdown(date.plus_days(1).start(), now, "left to play"))
            p.action { (parts::play("Play the daily", "daily")) }
        } @else {
            p.note { "This day is over. It can still be played, unranked, from the game’s calendar." }
        }
    };
    let body = html! {
        nav.tabs aria-label="Lanes" {
            @for count in LaneCount::GENERATED {
                a href=(address(date, count)) aria-current=[(count == lanes).then_some("page")] {
                    (count) " lanes"
                }
            }
        }
        div.cards {
            @for (course, leaders) in &cards {
                section class={ "panel " (parts::tint(course.mode, course.difficulty)) } {
                    h2 {
                        (words::course_label(course))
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
