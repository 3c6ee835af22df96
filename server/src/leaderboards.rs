//! Reading a leaderboard.

use axum::Json;
use axum::extract::{Path, Query, State};
use pulsegrid_shared::protocol::limits::PAGE_ENTRIES;
use pulsegrid_shared::protocol::{
    Cursor, Date, ErrorCode, Leaderboard, League, Player, Subject, View,
};
use pulsegrid_shared::{LeaderboardId, SongId};
use serde::Deserialize;
use utoipa_axum::routes;

use crate::accounts::SignedIn;
use crate::app::{App, Shared};
use crate::courses;
use crate::http::{Refusal, Result, Routes};
use crate::store::{Reach, StoredSubject, Window};

pub(crate) fn routes() -> Routes {
    Routes::default().routes(routes!(leaderboard)).routes(routes!(leaderboard_subject))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
struct Page {
    /// `people` by default.
    league: Option<League>,
    /// `top` by default. The others need a token.
    view: Option<View>,
    /// The `next` of the page above.
    after: Option<Cursor>,
    /// The `previous` of the page below.
    before: Option<Cursor>,
    /// The most entries to list. The default, and the most that the server gives, is 100.
    limit: Option<u32>,
}

/// A page of a league's entries, and with a token, that player's own.
#[utoipa::path(
    get,
    path = "/leaderboards/{id}",
    security((), ("token" = [])),
    params(("id" = LeaderboardId, Path), Page),
    responses((status = OK, description = "The page", body = Leaderboard))
)]
async fn leaderboard(
    State(app): Shared,
    viewer: Option<SignedIn>,
    Path(id): Path<LeaderboardId>,
    Query(page): Query<Page>,
) -> Result<Json<Leaderboard>> {
    let window = Window {
        league: page.league.unwrap_or_default(),
        view: page.view.unwrap_or_default(),
        reach: reach(page.after, page.before)?,
        limit: page.limit.unwrap_or(PAGE_ENTRIES).min(PAGE_ENTRIES),
        viewer: viewer.map(|SignedIn(player)| player.id),
    };
    if window.view != View::Top && window.viewer.is_none() {
        let message = format!("view={} needs a token", window.view);
        return Err(Refusal::new(ErrorCode::Unauthorized, message));
    }
    read(&app, id, window).await.map(Json)
}

pub(crate) fn reach(after: Option<Cursor>, before: Option<Cursor>) -> Result<Option<Reach>> {
    if after.and(before).is_some() {
        return Err(Refusal::new(ErrorCode::Malformed, "send after or before, but not both"));
    }
    Ok(after.map(Reach::After).or(before.map(Reach::Before)))
}

pub(crate) async fn read(app: &App, id: LeaderboardId, window: Window) -> Result<Leaderboard> {
    app.store.leaderboard(id, window).await?.ok_or_else(no_such_leaderboard)
}

/// What a leaderboard ranks, and the pick that plays it.
#[utoipa::path(
    get,
    path = "/leaderboards/{id}/subject",
    security((), ("token" = [])),
    params(("id" = LeaderboardId, Path)),
    responses((status = OK, description = "Its subject", body = Subject))
)]
async fn leaderboard_subject(
    State(app): Shared,
    viewer: Option<SignedIn>,
    Path(id): Path<LeaderboardId>,
) -> Result<Json<Subject>> {
    subject(&app, SignedIn::viewer(&viewer), id).await.map(Json)
}

pub(crate) async fn subject(
    app: &App,
    viewer: Option<&Player>,
    id: LeaderboardId,
) -> Result<Subject> {
    let (stored, date) = app.store.subject(id).await?.ok_or_else(no_such_leaderboard)?;
    let StoredSubject { mode, difficulty, song: song_id, composed } = stored;
    let song = match song_id {
        Some(SongId::File(hash)) => app.store.file_for(viewer.map(|one| one.id), hash).await?,
        _ => composed,
    };
    let may_play = song.is_some() || song_id.is_none();
    let today = Date::of(app.clock.now());
    let pick = may_play.then(|| courses::pick_for(id, difficulty, date, today));
    Ok(Subject { leaderboard_id: id, mode, difficulty, song, date, pick })
}

fn no_such_leaderboard() -> Refusal {
    Refusal::new(ErrorCode::NotFound, "there is no such leaderboard")
}
