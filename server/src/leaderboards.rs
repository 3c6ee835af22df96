//! Reading a leaderboard.

use axum::Json;
use axum::extract::FromRef;
use axum::extract::{Path, Query, State};
use pulsegrid_shared::protocol::limits::PAGE_ENTRIES;
use pulsegrid_shared::protocol::{
    Cursor, Date, ErrorCode, Leaderboard, League, Pick, Player, Subject, View, ladder_title,
};
use pulsegrid_shared::{CourseId, Difficulty, LeaderboardId, SongId};
use serde::Deserialize;
use utoipa_axum::routes;

use crate::auth::SignedIn;
use crate::clock::Clock;
use crate::http::RouterState;
use crate::http::{Refusal, Result, Routes};
use crate::store::{PageRequest, PageStart, Store, StoredSubject};

pub(crate) fn routes<S: RouterState>() -> Routes<S>
where
    Store: FromRef<S>,
    Clock: FromRef<S>,
{
    Routes::default().routes(routes!(leaderboard)).routes(routes!(leaderboard_subject))
}

/// The query for a page of a leaderboard, or of standings.
#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Page {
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
    State(store): State<Store>,
    viewer: Option<SignedIn>,
    Path(id): Path<LeaderboardId>,
    Query(page): Query<Page>,
) -> Result<Json<Leaderboard>> {
    read(&store, id, page.request(viewer)?).await.map(Json)
}

impl Page {
    fn request(self, viewer: Option<SignedIn>) -> Result<PageRequest> {
        let request = PageRequest {
            league: self.league.unwrap_or_default(),
            view: self.view.unwrap_or_default(),
            start: start(self.after, self.before)?,
            limit: self.limit.unwrap_or(PAGE_ENTRIES).min(PAGE_ENTRIES),
            viewer: viewer.map(|SignedIn(player)| player.id),
        };
        if request.view != View::Top && request.viewer.is_none() {
            let message = format!("view={} needs a token", request.view);
            return Err(Refusal::new(ErrorCode::Unauthorized, message));
        }
        Ok(request)
    }

    /// Shared ranks are counted along a page, so a page of standings must have no gaps.
    pub(crate) fn of_standings(self, viewer: Option<SignedIn>) -> Result<PageRequest> {
        if self.view == Some(View::Followed) {
            return Err(Refusal::new(
                ErrorCode::Malformed,
                "standings have the views top and around",
            ));
        }
        self.request(viewer)
    }
}

pub(crate) fn start(after: Option<Cursor>, before: Option<Cursor>) -> Result<Option<PageStart>> {
    if after.and(before).is_some() {
        return Err(Refusal::new(ErrorCode::Malformed, "send after or before, but not both"));
    }
    Ok(after.map(PageStart::After).or(before.map(PageStart::Before)))
}

pub(crate) async fn read(
    store: &Store,
    id: LeaderboardId,
    request: PageRequest,
) -> Result<Leaderboard> {
    store.leaderboard(id, request).await?.ok_or_else(no_such_leaderboard)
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
    State(store): State<Store>,
    State(clock): State<Clock>,
    viewer: Option<SignedIn>,
    Path(id): Path<LeaderboardId>,
) -> Result<Json<Subject>> {
    subject(&store, &clock, SignedIn::viewer(&viewer), id).await.map(Json)
}

pub(crate) async fn subject(
    store: &Store,
    clock: &Clock,
    viewer: Option<&Player>,
    id: LeaderboardId,
) -> Result<Subject> {
    let (stored, date) = store.subject(id).await?.ok_or_else(no_such_leaderboard)?;
    let StoredSubject { mode, difficulty, mut variant, song: song_id, composed, is_of_event } =
        stored;
    let song = match song_id {
        Some(SongId::File(hash)) => store.file_for(viewer.map(|one| one.id), hash).await?,
        _ => composed,
    };
    let may_play = song.is_some() || song_id.is_none();
    let today = Date::of(clock.now());
    // A daily course has no difficulty only in a mode whose picks ignore it.
    let daily_difficulty = difficulty.unwrap_or(Difficulty::ALL[0]);
    let pick = match date {
        Some(date) if date == today => Some(Pick::daily(mode, daily_difficulty, variant.lanes)),
        Some(date) => Some(Pick::past_daily(date, mode, daily_difficulty, variant.lanes)),
        None if ladder_title(id).is_some() => Some(Pick::Ladder),
        // A private event's id is its key, so its leaderboards do not lead to it.
        None if is_of_event => store.public_event_of(id).await?.map(|(event, position)| {
            Pick::Event { event, position, difficulty, lanes: variant.lanes, practice: false }
        }),
        None => Some(Pick::course(CourseId(id.0))),
    };
    // A chart's name and author could give away which song it is.
    variant.credit = variant.credit.filter(|_| may_play);
    let pick = pick.filter(|_| may_play);
    Ok(Subject { leaderboard_id: id, mode, difficulty, variant, song, date, pick })
}

fn no_such_leaderboard() -> Refusal {
    Refusal::new(ErrorCode::NotFound, "there is no such leaderboard")
}
