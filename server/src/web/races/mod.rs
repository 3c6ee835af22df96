//! Open rooms, a race as it happens, and its result.

mod live;

use std::collections::HashSet;
use std::sync::Arc;

use axum::extract::{Path, Query, State};
pub(super) use live::live;
use maud::{Markup, html};
use pulsegrid_shared::protocol::{
    Access, CourseSummary, Phase, Placing, RaceResult, RacerStatus, RatingChange, RoomListing,
};
use pulsegrid_shared::{LeaderboardId, RaceId, words};
use serde::Deserialize;

use super::{Page, parts};
use crate::http::Result;
use crate::races;
use crate::rooms::{self, Rooms};
use crate::secrets::ServerSecret;
use crate::store::Store;

pub(super) async fn open_rooms(State(rooms): State<Arc<Rooms>>) -> Result<Page> {
    let rooms = rooms::list(&rooms).await?;
    let body = html! {
        div.column {
            section.panel {
                ul.rows { @for one in &rooms { (room(one)) } }
                @if rooms.is_empty() {
                    p.empty { "Nobody is racing in the open. Choose Race in the game to start." }
                }
            }
        }
    };
    let summary = "Watch a race as it happens, or join the next.";
    Ok(Page::new("Races", "Open rooms", summary).body(body))
}

fn room(room: &RoomListing) -> Markup {
    html! {
        li.wrapping {
            span.who {
                a href={ "live/" (room.code) } { bdi { (words::course_title(&room.course)) } }
                small {
                    (parts::badge(room.course.mode, room.course.difficulty, &words::course_label(&room.course)))
                    @if room.phase != Phase::Lobby { span.badge.red { "Live" } }
                    @for player in &room.players { span { (parts::player(player)) } }
                }
            }
            @if room.has_space() { a.button href={ "join/" (room.code) } { "Join" } }
            a.button href={ "live/" (room.code) } { "Watch" }
        }
    }
}

pub(super) fn facts(course: &CourseSummary, access: Access) -> String {
    words::line([
        Some(words::course_label(course)),
        course.song.as_ref().map(parts::song_facts),
        (access == Access::QuickMatch).then(|| "quick match".into()),
    ])
}

/// The query of a result's link.
#[derive(Deserialize)]
pub(super) struct Link {
    /// It opens a private race.
    key: Option<String>,
}

pub(super) async fn result(
    State(store): State<Store>,
    State(secret): State<ServerSecret>,
    Path(id): Path<RaceId>,
    Query(Link { key }): Query<Link>,
) -> Result<Page> {
    let race = races::shared_result(&store, &secret, id, key.as_deref()).await?;
    let is_mixed = race.places.iter().any(|placing| placing.chart.is_some());
    // A course that nobody sent a run of is cleared away in time.
    let mut kept = HashSet::new();
    for id in race.places.iter().map(|placing| leaderboard_of(&race, placing)) {
        if !kept.contains(&id) && store.subject(id).await?.is_some() {
            kept.insert(id);
        }
    }
    let chart = |placing: &Placing| {
        let id = leaderboard_of(&race, placing);
        is_mixed.then(|| chart_badge(&race.course, placing, kept.get(&id)))
    };
    let winners: Vec<_> = (race.places.iter())
        .filter(|placing| placing.place == 1 && placing.status == RacerStatus::Finished)
        .collect();
    let verdict = match winners[..] {
        [] => None,
        [winner] => Some(format!("Won by \u{2068}{}\u{2069}", winner.player.name)),
        _ => Some("A tie".into()),
    };
    let about = match &race.course.song {
        Some(song) if is_mixed => format!("Each on their own chart · {}", parts::song_facts(song)),
        _ => facts(&race.course, race.access),
    };
    let summary = words::line([verdict, Some(about)]);
    let best = race.places.iter().map(|placing| placing.score).max().unwrap_or_default().max(1);
    let body = html! {
        div.column {
            section.panel {
                h2 { "Standings" small { (parts::time(race.ended_at)) } }
                ol.rows.racers { @for one in &race.places { (placing(one, best, chart(one))) } }
                @if is_mixed {
                    p.note { "Every chart is worth 1,000,000, and each run ranks on its own chart’s leaderboard." }
                }
            }
            @if !is_mixed && !kept.is_empty() {
                p.centered {
                    a.button href={ "leaderboards/" (race.course.leaderboard_id) } {
                        "This course’s leaderboard"
                    }
                }
            }
        }
    };
    let page = Page::new("Race result", words::course_title(&race.course), summary);
    Ok(page.at(&race.page).body(body))
}

fn leaderboard_of(race: &RaceResult, placing: &Placing) -> LeaderboardId {
    placing.chart.map_or(race.course.leaderboard_id, |own| own.leaderboard_id)
}

/// The chart that a racer played, as a link to its leaderboard if there is one.
pub(super) fn chart_badge(
    course: &CourseSummary,
    placing: &Placing,
    leaderboard: Option<&LeaderboardId>,
) -> Markup {
    let own = placing.chart.map(|own| own.choice);
    let difficulty = own.map(|own| own.difficulty).or(course.difficulty);
    let badge = parts::badge(course.mode, difficulty, &words::chart_label(course, own));
    html! { @if let Some(id) = leaderboard { a href={ "leaderboards/" (id) } { (badge) } } @else { (badge) } }
}

fn placing(placing: &Placing, best: u32, chart: Option<Markup>) -> Markup {
    html! {
        li {
            (parts::place(placing.place.into()))
            span.who {
                @if placing.deleted {
                    span { bdi { (placing.player.name) } " " span.tag { "bot" } }
                } @else {
                    (parts::player(&placing.player))
                }
                small {
                    @if let Some(chart) = chart { (chart) }
                    @if placing.status == RacerStatus::Left { span.tag { "left" } }
                    (rating_change(placing.rating))
                }
                progress max=(best) value=(placing.score) aria-label="Share of the best score" {}
            }
            @match placing.run_id {
                Some(run) => a.score href={ "runs/" (run) } { (words::number(placing.score)) },
                None => span.score { (words::number(placing.score)) },
            }
        }
    }
}

pub(super) fn rating_change(change: Option<RatingChange>) -> Markup {
    html! {
        @if let Some(RatingChange { before, after }) = change {
            span class={ "badge " (if after < before { "red" } else { "green" }) } {
                "Rating " (after) " (" (format!("{:+}", after - before)) ")"
            }
        }
    }
}
