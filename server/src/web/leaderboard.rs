//! Any leaderboard, a page at a time.

use axum::extract::{Path, Query, State};
use maud::html;
use pulsegrid_shared::LeaderboardId;
use pulsegrid_shared::protocol::{Cursor, League};
use serde::Deserialize;

use super::{Page, parts, words};
use crate::app::Shared;
use crate::http::Result;
use crate::leaderboards;
use crate::store::Window;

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
    let lead = html! {
        @if let Some(date) = subject.date {
            p.note { "From " a href={ "daily/" (date) } { "the daily of " (words::day(date)) } }
        }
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
