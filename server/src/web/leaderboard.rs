//! Any leaderboard, a page at a time.

use axum::extract::{Path, Query, State};
use maud::{Markup, html};
use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::protocol::{Cursor, League, Pick, Subject, ladder_leaderboard_of};
use pulsegrid_shared::puzzle::Version;
use pulsegrid_shared::run::Content;
use pulsegrid_shared::{CourseId, LeaderboardId, ShareCode, SongId};
use serde::Deserialize;

use super::{Page, parts, words};
use crate::app::{App, Shared};
use crate::http::Result;
use crate::store::Window;
use crate::{courses, leaderboards, songs};

const ROWS: u32 = 50;

#[derive(Deserialize)]
pub(super) struct Paging {
    #[serde(default)]
    league: League,
    after: Option<Cursor>,
    before: Option<Cursor>,
}

pub(super) async fn page(
    State(app): Shared,
    Path(id): Path<LeaderboardId>,
    Query(Paging { league, after, before }): Query<Paging>,
) -> Result<Page> {
    let subject = leaderboards::subject(&app, None, id).await?;
    let reach = leaderboards::reach(after, before)?;
    let window = Window { league, reach, limit: ROWS, ..Window::default() };
    let page = leaderboards::read(&app, id, window).await?;
    let url = |league| {
        format!(
            "leaderboards/{id}?league={}",
            if league == League::Bots { "bots" } else { "people" }
        )
    };
    let summary = words::line([
        subject.difficulty.map(|difficulty| difficulty.name().into()),
        subject.song.as_ref().map(words::song_facts),
        Some(words::count(page.total, if league == League::Bots { "bot" } else { "player" })),
    ]);
    let play = match subject.pick {
        Some(Pick::Daily { .. } | Pick::DailyPuzzle) => {
            Some(parts::play("Play the daily", "daily"))
        }
        _ => (share_code(&app, &subject).await?)
            .map(|code| parts::play("Play this chart", &format!("code={code}"))),
    };
    let other_ladder = other_ladder(&app, id).await?;
    let lead = html! {
        @if let Some(note) = other_ladder { p.note { (note) } }
        @if let Some(date) = subject.date {
            p.note { "From " a href={ "daily/" (date) } { "the daily of " (words::day(date)) } }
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
            section class={ "panel " (parts::tint(subject.difficulty)) } {
                (parts::entries(&page.entries, true))
            }
            (parts::pager(
                page.previous.map(|cursor| ("Higher", format!("{}&before={cursor}", url(league)))),
                page.next.map(|cursor| ("Lower", format!("{}&after={cursor}", url(league)))),
            ))
        }
    };
    Ok(Page::new("Leaderboard", words::subject(&subject), summary).lead(lead).body(body))
}

/// For a ladder's leaderboard, a link to that of the other rules, if it is the current one or has entries.
async fn other_ladder(app: &App, id: LeaderboardId) -> Result<Option<Markup>> {
    let link = |version, name| html! { a href={ "leaderboards/" (ladder_leaderboard_of(version)) } { (name) } };
    Ok(match courses::ladder_version(id) {
        Some(Version::First) => Some(html! {
            "Its boards had no arrows, and it is closed. New runs rank on " (link(Version::Second, "today’s ladder")) "."
        }),
        Some(Version::Second) => {
            let first = ladder_leaderboard_of(Version::First);
            let (players, _) = app.store.standing(first, League::People, None).await?;
            (players > 0).then(|| html! { "Runs from before arrows are on " (link(Version::First, "the first ladder")) "." })
        }
        None => None,
    })
}

/// The code of a leaderboard's chart, if anyone can make that very chart from it.
async fn share_code(app: &App, subject: &Subject) -> Result<Option<ShareCode>> {
    let (Some(song @ SongId::Composed(composed)), Some(difficulty)) =
        (subject.song.as_ref().map(|song| song.id), subject.difficulty)
    else {
        return Ok(None);
    };
    let code =
        move |seed| ShareCode { song: song.into(), difficulty, seed, beat: BeatFix::AsHeard };
    let id = match subject.date {
        Some(date) => {
            courses::of_day(app, date, app.clock.now(), Some(difficulty)).await?.summary.id
        }
        None => CourseId(subject.leaderboard_id.0),
    };
    let stored = app.store.course(id).await?;
    let remake = move || {
        let stored = stored.read()?;
        let Content::Rhythm(chart) = stored.content() else { return Ok(None) };
        let (song, composition) = songs::composed(composed)?;
        let made = courses::chart(song, &composition.analysis(), difficulty, chart.seed())?;
        Ok((made.summary.id == id).then(|| code(chart.seed())))
    };
    app.workers.run(remake).await
}
