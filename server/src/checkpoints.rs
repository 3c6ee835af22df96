//! Checkpoints, by which a puzzle's run commits to its moves while it is played.

use axum::extract::rejection::JsonRejection;
use axum::extract::{FromRequestParts, Path, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use pulsegrid_shared::protocol::limits::CHECKPOINTS;
use pulsegrid_shared::protocol::{Counted, ErrorCode};
use pulsegrid_shared::run::Checkpoint;
use pulsegrid_shared::{PlayerId, TicketId};
use utoipa_axum::routes;

use crate::accounts::SignedIn;
use crate::addresses::Origin;
use crate::app::{App, Shared};
use crate::clock::Moment;
use crate::evidence::Evidence;
use crate::http::{Refusal, Result, Routes};
use crate::store::StoredCheckpoint;
use crate::tickets::{owned, require_live};

pub(crate) fn routes() -> Routes {
    Routes::default().routes(routes!(count_boards, take_checkpoint))
}

/// How many boards of a run in progress count so far.
#[utoipa::path(
    get,
    path = "/tickets/{id}/checkpoints",
    security(("token" = [])),
    params(("id" = TicketId, Path)),
    responses((status = OK, description = "What its checkpoints vouch for", body = Counted))
)]
async fn count_boards(
    State(app): Shared,
    SignedIn(player): SignedIn,
    Path(id): Path<TicketId>,
) -> Result<Json<Counted>> {
    let found = owned(&app, player.id, id).await?;
    let evidence = Evidence::gather(&app, &found, None, app.clock.moment()).await?;
    Ok(Json(Counted { boards: evidence.boards_so_far() }))
}

/// Commits a run in progress to its moves so far. The first checkpoint with an index stands.
#[utoipa::path(
    post,
    path = "/tickets/{id}/checkpoints",
    security(("token" = [])),
    params(("id" = TicketId, Path)),
    request_body = Checkpoint,
    responses((status = NO_CONTENT, description = "The ticket has a checkpoint with that index"))
)]
async fn take_checkpoint(
    State(app): Shared,
    Extension(origin): Extension<Origin>,
    Path(id): Path<TicketId>,
    mut head: Parts,
    body: std::result::Result<Json<Checkpoint>, JsonRejection>,
) -> Result<Response> {
    let now = app.clock.moment();
    let signing_in = SignedIn::from_request_parts(&mut head, &app);
    let checkpoint = match body {
        Ok(Json(checkpoint)) => checkpoint,
        Err(unreadable) => return signing_in.await.map(|_| unreadable.into_response()),
    };
    // Before anything waits for the database, since the game hangs up sooner than that fails.
    app.arrivals.note(id, checkpoint, now.steady, || app.addresses.admit_checkpoint(origin));
    let stored =
        async { store_checkpoint(&app, signing_in.await?.0.id, id, checkpoint, now).await };
    let stored = stored.await;
    let failure = stored.as_ref().err().map(|refusal| refusal.0.code);
    if !matches!(failure, Some(ErrorCode::Busy | ErrorCode::Internal)) {
        app.arrivals.forget(id, checkpoint);
    }
    stored.map(|()| StatusCode::NO_CONTENT.into_response())
}

async fn store_checkpoint(
    app: &App,
    player: PlayerId,
    id: TicketId,
    checkpoint: Checkpoint,
    now: Moment,
) -> Result<()> {
    let received_at = app.arrivals.first(id, checkpoint).unwrap_or(now.steady);
    if usize::from(checkpoint.index) >= CHECKPOINTS {
        let message = format!("a run has at most {CHECKPOINTS} checkpoints, numbered from 0");
        return Err(Refusal::new(ErrorCode::TooLarge, message));
    }
    require_live(app, &owned(app, player, id).await?.ticket, now).await?;
    app.store.add_checkpoint(id, StoredCheckpoint { checkpoint, received_at }).await?;
    Ok(())
}
