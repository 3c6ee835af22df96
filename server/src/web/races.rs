//! Open rooms, a race as it happens, and its result.

use std::sync::Arc;

use axum::extract::{Path, Query, State};
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};
use pulsegrid_shared::RaceId;
use pulsegrid_shared::protocol::{
    Access, CourseSummary, Phase, Placing, RacerStatus, RatingChange, RoomCode, RoomListing,
};
use pulsegrid_shared::words;
use serde::Deserialize;

use super::{Page, assets, parts};
use crate::clock::Clock;
use crate::http::Result;
use crate::races;
use crate::rooms::{self, Forward, Rooms};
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

/// The rows are the script's to fill, from the room's stream.
pub(super) async fn live(
    State(rooms): State<Arc<Rooms>>,
    State(clock): State<Clock>,
    Path(code): Path<RoomCode>,
    request: Forward,
) -> Result<Response> {
    let (view, location) = rooms::public(&rooms, code).await?;
    let address = location.address(&rooms, code, &request)?;
    // A path is from the site's root, which may be under a proxy's prefix.
    let stream = address.watch_url.trim_start_matches('/');
    let body = html! {
        div.column #live data-stream=(stream)
            data-course=(view.course.id) data-now=(clock.now().0) {
            section.panel {
                h2 { span #phase role="status" { "Connecting" } small #watchers {} }
                ol.rows.racers #racers {}
                noscript { p.empty { "Watching live needs JavaScript." } }
            }
            p.centered {
                a.button.primary #result hidden { "See the result" }
                @if view.access == Access::Open {
                    " " a.button href={ "join/" (code) } { "Join this room" }
                }
            }
        }
        template #racer {
            li {
                span.place {}
                span.who {
                    a { bdi {} }
                    small { span.ticks {} span.state {} }
                    progress max="1000" aria-label="Progress" {}
                }
                span.score {}
            }
        }
        script type="module" src=(assets::url("live.js")) {}
    };
    let page =
        Page::new("Live race", words::course_title(&view.course), facts(&view.course, view.access));
    Ok((super::policy_for_stream(stream), page.body(body)).into_response())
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
    // A course that nobody sent a run of is cleared away in time.
    let has_leaderboard = store.subject(race.course.leaderboard_id).await?.is_some();
    let winners: Vec<_> = (race.places.iter())
        .filter(|placing| placing.place == 1 && placing.status == RacerStatus::Finished)
        .collect();
    let verdict = match winners[..] {
        [] => None,
        [winner] => Some(format!("Won by \u{2068}{}\u{2069}", winner.player.name)),
        _ => Some("A tie".into()),
    };
    let summary = words::line([verdict, Some(facts(&race.course, race.access))]);
    let best = race.places.iter().map(|placing| placing.score).max().unwrap_or_default().max(1);
    let body = html! {
        div.column {
            section.panel {
                h2 { "Standings" small { (parts::time(race.ended_at)) } }
                ol.rows.racers { @for one in &race.places { (placing(one, best)) } }
            }
            @if has_leaderboard {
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

fn placing(placing: &Placing, best: u32) -> Markup {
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
