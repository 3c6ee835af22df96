//! The list of events, and each one's courses and standings.

use std::sync::Arc;

use axum::extract::{Path, Query, State};
use maud::{Markup, html};
use pulsegrid_shared::protocol::{
    Cursor, Date, EventCourse, EventDetails, EventKind, EventPhase, EventSummary, StandingsEntry,
};
use pulsegrid_shared::{Difficulty, EventId, Timestamp, words};
use serde::Deserialize;

use super::{Page, dates, parts};
use crate::events::{EndedBefore, Events};
use crate::http::Result;
use crate::leaderboards;
use crate::limits::LISTED_EVENTS;
use crate::store::PageRequest;

const ROWS: u32 = 50;

pub(super) async fn list(
    State(events): State<Arc<Events>>,
    Query(EndedBefore { ended_before }): Query<EndedBefore>,
) -> Result<Page> {
    let list = events.list(None, ended_before).await?;
    let (past, current): (Vec<_>, Vec<_>) =
        list.events.iter().partition(|event| event.phase == EventPhase::Over);
    // The last event of a full page may have ended together with the first of the next.
    let earlier = past.last().filter(|_| past.len() == LISTED_EVENTS[1] as usize);
    let body = html! {
        div.column {
            @for (heading, events) in [("Now and next", &current), ("Over", &past)] {
                @if !events.is_empty() {
                    section.panel {
                        h2 { (heading) }
                        ul.rows { @for event in events { (line(event, list.now)) } }
                    }
                }
            }
            (parts::pager(
                ended_before.map(|_| ("Latest", "events".into())),
                earlier.map(|last| ("Earlier", format!("events?ended_before={}", last.ends_at.0 + 1))),
            ))
        }
    };
    let summary = "A new weekly every Monday, and a season every month";
    Ok(Page::new("Compete", "Events", summary).body(body))
}

fn line(event: &EventSummary, now: Timestamp) -> Markup {
    let is_over = event.phase == EventPhase::Over;
    html! {
        li {
            span.who {
                a href={ "events/" (event.id) } { bdi { (event.name) } }
                small {
                    span class={ "badge " (tint(event.kind)) } { (event.kind.name()) }
                    @if !is_over { span { (event.status(now)) } }
                    @if let Some(leader) = &event.leader {
                        span { (event.lead_words()) " " bdi { (leader) } }
                    }
                }
            }
            a.score href={ "events/" (event.id) } { (words::count(event.entrants, "player")) }
        }
    }
}

fn tint(kind: EventKind) -> &'static str {
    match kind {
        EventKind::Weekly => "cyan",
        EventKind::Season => "gold",
        EventKind::Custom => "pink",
    }
}

#[derive(Deserialize)]
pub(super) struct Paging {
    division: Option<Difficulty>,
    after: Option<Cursor>,
    before: Option<Cursor>,
}

pub(super) async fn page(
    State(events): State<Arc<Events>>,
    Path(id): Path<EventId>,
    Query(Paging { division, after, before }): Query<Paging>,
) -> Result<Page> {
    let details = events.details(None, id).await?;
    let start = leaderboards::start(after, before)?;
    let request = PageRequest { start, limit: ROWS, ..PageRequest::default() };
    let standings = events.standings(id, division, request).await?;
    let query = |division: Option<Difficulty>| division.map(|it| format!("division={it}"));
    let url = |path: &str, pairs: [Option<String>; 2]| {
        let query = pairs.into_iter().flatten().collect::<Vec<_>>().join("&");
        if query.is_empty() { path.into() } else { format!("{path}?{query}") }
    };
    let (here, event) = (format!("events/{id}"), &details.summary);
    let turn = |key, cursor| url(&here, [query(division), Some(format!("{key}={cursor}"))]);
    let is_upcoming = event.phase == EventPhase::Upcoming;
    let body = html! {
        div.column {
            @if !details.courses.is_empty() && start.is_none() {
                section.panel {
                    h2 { "Courses" }
                    ol.rows { @for (number, one) in (1..).zip(&details.courses) { (course(number, one)) } }
                }
            }
            @if is_upcoming && event.course_count > 0 {
                section.panel {
                    h2 { "Courses" }
                    p.empty { (words::count(event.course_count.into(), "course")) ", secret until it opens." }
                }
            } @else {
                @if !details.divisions.is_empty() {
                    nav.tabs aria-label="Divisions" {
                        @for tab in [None].into_iter().chain(details.divisions.iter().copied().map(Some)) {
                            a href=(url(&here, [query(tab), None])) aria-current=[(tab == division).then_some("page")] {
                                (tab.map_or("Everyone", Difficulty::name))
                            }
                        }
                    }
                }
                section class={ "panel " (division.map_or(tint(event.kind).into(), |it| it.name().to_lowercase())) } {
                    h2 {
                        (if event.phase == EventPhase::Over { "Final standings" } else { "Standings" })
                        small { (words::count(standings.total, "player")) }
                    }
                    @if details.parts.len() > 1 && !standings.entries.is_empty() {
                        p.note { "Points under each name: " bdi { (details.parts.join(" · ")) } }
                    }
                    ol.rows { @for one in &standings.entries { (entry(one, &details.parts)) } }
                    @if standings.entries.is_empty() { p.empty { "No points yet." } } @else {
                        a.more download href=(url(&format!("api/v1/{here}/standings.csv"), [query(division), None])) {
                            "Download as CSV ↓"
                        }
                    }
                }
                (parts::pager(
                    standings.previous.map(|cursor| ("Higher", turn("before", cursor))),
                    standings.next.map(|cursor| ("Lower", turn("after", cursor))),
                ))
                p.note.centered { (details.rules()) }
            }
        }
    };
    Ok(Page::new(event.kind.name(), &event.name, summary(event)).lead(lead(&details)).body(body))
}

/// It is also the text of the link's preview.
fn summary(event: &EventSummary) -> String {
    let [first, last] = [event.starts_at, Timestamp(event.ends_at.0 - 1)].map(Date::of);
    let days = match first == last {
        true => dates::day(first),
        false => format!("{} to {}", dates::day(first), dates::day(last)),
    };
    let verb = event.lead_words();
    words::line([
        Some(days),
        (event.course_count > 0).then(|| words::count(event.course_count.into(), "course")),
        (event.entrants > 0).then(|| words::count(event.entrants, "player")),
        event.leader.as_ref().map(|leader| format!("{verb} \u{2068}{leader}\u{2069}")),
    ])
}

fn lead(EventDetails { summary: event, now, .. }: &EventDetails) -> Markup {
    let play = match event.kind {
        EventKind::Season => parts::play("Play the daily", "daily"),
        _ => parts::play("Play the event", &format!("event={}", event.id)),
    };
    html! {
        @match event.phase {
            EventPhase::Upcoming => (parts::countdown(event.starts_at, *now, "until it opens")),
            EventPhase::Open => {
                (parts::countdown(event.ends_at, *now, "left to play"))
                p.action { (play) }
            }
            EventPhase::Closing => p.note { "It has ended. Runs that began in time are still being counted." },
            EventPhase::Over => {},
        }
        @if event.kind != EventKind::Season {
            p.note { (parts::time(event.starts_at)) " to " (parts::time(event.ends_at)) }
        }
        @if let Some(organiser) = &event.organiser {
            p.note {
                "Organised by " (parts::player(organiser))
                @if event.is_private { ", for those who have this link" }
            }
        }
    }
}

fn course(number: u32, course: &EventCourse) -> Markup {
    let attempts = course.attempts.map(|count| words::count(count.into(), "attempt"));
    let facts = [course.song.as_ref().map(parts::song_facts), Some(course.description()), attempts];
    html! {
        li {
            span.place { (number) }
            span.who {
                bdi { (course.title()) }
                small { (words::line(facts)) }
                small {
                    @for leaderboard in &course.leaderboards {
                        a href={ "leaderboards/" (leaderboard.id) } {
                            (parts::badge(course.mode, leaderboard.difficulty, leaderboard.difficulty.map_or("Leaderboard", Difficulty::name)))
                        }
                    }
                }
            }
        }
    }
}

fn entry(entry: &StandingsEntry, names: &[String]) -> Markup {
    html! {
        li value=(entry.rank) {
            (parts::place(entry.rank))
            span.who {
                (parts::name(entry.player_id, &entry.name))
                small {
                    @if let Some(division) = entry.division {
                        span class={ "badge " (division.name().to_lowercase()) } { (division.name()) }
                    }
                    @for (index, name) in names.iter().enumerate().filter(|_| names.len() > 1) {
                        span.part title=(name) {
                            (entry.parts.get(index).copied().flatten().map_or("–".into(), words::number))
                        }
                    }
                }
            }
            span.score { (words::number(entry.points)) }
        }
    }
}
