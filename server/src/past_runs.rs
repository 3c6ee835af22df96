//! Runs that the server has judged, as others see them.

use axum::Json;
use axum::extract::FromRef;
use axum::extract::{Path, State};
use pulsegrid_shared::RunId;
use pulsegrid_shared::protocol::{ErrorCode, Player, RunSummary};
use utoipa_axum::routes;

use crate::auth::SignedIn;
use crate::clock::Clock;
use crate::http::RouterState;
use crate::http::{Refusal, Result, Routes};
use crate::leaderboards;
use crate::store::{PastRun, Store};

pub(crate) fn routes<S: RouterState>() -> Routes<S>
where
    Store: FromRef<S>,
    Clock: FromRef<S>,
{
    Routes::default().routes(routes!(run_summary))
}

/// A run: whose it is, what it played and how it ranks.
#[utoipa::path(
    get,
    path = "/runs/{id}",
    security((), ("token" = [])),
    params(("id" = RunId, Path)),
    responses((status = OK, description = "The run", body = RunSummary))
)]
async fn run_summary(
    State(store): State<Store>,
    State(clock): State<Clock>,
    viewer: Option<SignedIn>,
    Path(id): Path<RunId>,
) -> Result<Json<RunSummary>> {
    summarise(&store, &clock, SignedIn::viewer(&viewer), find(&store, id).await?).await.map(Json)
}

pub(crate) async fn find(store: &Store, id: RunId) -> Result<PastRun> {
    store.past_run(id).await?.ok_or_else(no_such_run)
}

pub(crate) async fn summarise(
    store: &Store,
    clock: &Clock,
    viewer: Option<&Player>,
    run: PastRun,
) -> Result<RunSummary> {
    let PastRun { id, player, leaderboard, score, tally, unranked, received_at, .. } = run;
    let subject = leaderboards::subject(store, clock, viewer, leaderboard).await?;
    let (_, entry) = store.standing(leaderboard, player.league, Some(player.id)).await?;
    let rank = entry.filter(|entry| entry.run_id == id).map(|entry| entry.rank);
    Ok(RunSummary { id, player, subject, score, tally, unranked, received_at, rank })
}

pub(crate) fn no_such_run() -> Refusal {
    Refusal::new(ErrorCode::NotFound, "there is no such run")
}
