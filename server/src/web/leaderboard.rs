//! Any leaderboard, a page at a time.

use std::sync::Arc;

use axum::extract::{Path, Query, State};
use maud::{Markup, html};
use pulsegrid_shared::protocol::{Cursor, DailyPick, League, Pick, Subject};
use pulsegrid_shared::words;
use pulsegrid_shared::{CourseId, LeaderboardId, ShareCode, SongId};
use serde::Deserialize;

use super::{Page, dates, parts};
use crate::clock::Clock;
use crate::courses::Courses;
use crate::http::Result;
use crate::store::{PageRequest, Store};
use crate::{leaderboards, modes};

const ROWS: u32 = 50;

#[derive(Deserialize)]
pub(super) struct Paging {
    #[serde(default)]
    league: League,
    after: Option<Cursor>,
    before: Option<Cursor>,
}

pub(super) async fn page(
    State(store): State<Store>,
    State(clock): State<Clock>,
    State(courses): State<Arc<Courses>>,
    Path(id): Path<LeaderboardId>,
    Query(Paging { league, after, before }): Query<Paging>,
) -> Result<Page> {
    let subject = leaderboards::subject(&store, &clock, None, id).await?;
    let start = leaderboards::start(after, before)?;
    let request = PageRequest { league, start, limit: ROWS, ..PageRequest::default() };
    let page = leaderboards::read(&store, id, request).await?;
    let url = |league| {
        format!(
            "leaderboards/{id}?league={}",
            if league == League::Bots { "bots" } else { "people" }
        )
    };
    let summary = words::line([
        parts::subject_label(&subject),
        subject.song.as_ref().map(parts::song_facts),
        Some(words::count(page.total, if league == League::Bots { "bot" } else { "player" })),
    ]);
    let play = match subject.pick {
        Some(pick) if pick.is_todays_daily() => Some(parts::play("Play the daily", "daily")),
        Some(Pick::Event { event, .. }) => {
            Some(html! { a.button href={ "events/" (event) } { "See its event" } })
        }
        None => None,
        Some(_) if subject.variant.credit.is_some() => {
            Some(parts::play("Play this chart", &format!("chart={id}")))
        }
        Some(_) => (share_code(&courses, &clock, &subject).await?)
            .map(|code| parts::play("Play this chart", &format!("code={code}"))),
    };
    let note = note(&store, &subject).await?;
    let lead = html! {
        @if let Some(note) = note { p.note { (note) } }
        @if let Some(date) = subject.date {
            p.note { "From " a href={ "daily/" (date) } { "the daily of " (dates::day(date)) } }
        }
        @if let Some(play) = play { p.action { (play) } }
    };
    let body = html! {
        div.column {
            nav.tabs aria-label="Leagues" {
                @for (tab, name) in [(League::People, "People"), (League::Bots, "Bots")] {
                    a href=(url(tab)) aria-current=[(tab == league).then_some("page")] { (name) }
                }
            }
            section class={ "panel " (parts::tint(subject.mode, subject.difficulty)) } {
                (parts::entries(&page.entries, true))
            }
            (parts::pager(
                page.previous.map(|cursor| ("Higher", format!("{}&before={cursor}", url(league)))),
                page.next.map(|cursor| ("Lower", format!("{}&after={cursor}", url(league)))),
            ))
        }
    };
    Ok(Page::new("Leaderboard", words::subject_title(&subject), summary).lead(lead).body(body))
}

/// What the leaderboard's mode has to say of another leaderboard, if anything.
async fn note(store: &Store, subject: &Subject) -> Result<Option<Markup>> {
    let Some(note) = modes::of(subject.mode).leaderboard_note(subject.leaderboard_id) else {
        return Ok(None);
    };
    if note.needs_entries && store.standing(note.target, League::People, None).await?.0 == 0 {
        return Ok(None);
    }
    Ok(Some(
        html! { (note.text) a href={ "leaderboards/" (note.target) } { (note.link_text) } "." },
    ))
}

/// The code of a leaderboard's chart, if anyone can make that very chart from it.
async fn share_code(
    courses: &Courses,
    clock: &Clock,
    subject: &Subject,
) -> Result<Option<ShareCode>> {
    let Some(song) = subject.song.as_ref().filter(|song| matches!(song.id, SongId::Composed(_)))
    else {
        return Ok(None);
    };
    let (lanes, modifiers) = (subject.variant.lanes, subject.variant.modifiers);
    let id = match subject.date {
        Some(_) => {
            let Subject { date, mode, difficulty, .. } = *subject;
            courses
                .of_day(DailyPick { date, mode, difficulty, lanes }, clock.now())
                .await?
                .summary
                .id
        }
        None => CourseId(subject.leaderboard_id.0),
    };
    let Some((difficulty, seed)) = courses.stored(id).await?.content().generated_from() else {
        return Ok(None);
    };
    let code = ShareCode { seed, lanes, modifiers, ..ShareCode::new(song.id.into(), difficulty) };
    let remade = courses.charts.get(song, lanes, difficulty, seed, code.beat).await?;
    let remade = courses.modified(remade, modifiers).await?;
    Ok((remade.summary.id == id).then_some(code))
}
