//! Checkpoints, by which a run commits to its moves while it is played.

use std::sync::Arc;

use axum::extract::FromRef;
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

use super::{Evidence, Tickets, owned, require_live};
use crate::addresses::Origin;
use crate::auth::SignedIn;
use crate::clock::Moment;
use crate::http::RouterState;
use crate::http::{Refusal, Result, Routes};
use crate::store::{Store, StoredCheckpoint};

pub(super) fn routes<S: RouterState>() -> Routes<S>
where
    Arc<Tickets>: FromRef<S>,
    Store: FromRef<S>,
{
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
    State(tickets): State<Arc<Tickets>>,
    SignedIn(player): SignedIn,
    Path(id): Path<TicketId>,
) -> Result<Json<Counted>> {
    let found = owned(&tickets.store, player.id, id).await?;
    let evidence = Evidence::gather(&tickets, &found, None, tickets.clock.moment()).await?;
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
    State(tickets): State<Arc<Tickets>>,
    Extension(origin): Extension<Origin>,
    Path(id): Path<TicketId>,
    mut head: Parts,
    body: std::result::Result<Json<Checkpoint>, JsonRejection>,
) -> Result<Response> {
    let now = tickets.clock.moment();
    let signing_in = SignedIn::from_request_parts(&mut head, &tickets.store);
    let checkpoint = match body {
        Ok(Json(checkpoint)) => checkpoint,
        Err(unreadable) => return signing_in.await.map(|_| unreadable.into_response()),
    };
    // Noted before any query, since the game may hang up before a stalled query fails.
    tickets.pending.note(id, checkpoint, now.steady, || tickets.addresses.admit_checkpoint(origin));
    let stored =
        async { store_checkpoint(&tickets, signing_in.await?.0.id, id, checkpoint, now).await };
    let stored = stored.await;
    let failure = stored.as_ref().err().map(|refusal| refusal.0.code);
    if !matches!(failure, Some(ErrorCode::Busy | ErrorCode::Internal)) {
        tickets.pending.forget(id, checkpoint);
    }
    stored.map(|()| StatusCode::NO_CONTENT.into_response())
}

async fn store_checkpoint(
    tickets: &Tickets,
    player: PlayerId,
    id: TicketId,
    checkpoint: Checkpoint,
    now: Moment,
) -> Result<()> {
    let received_at = tickets.pending.first(id, checkpoint).unwrap_or(now.steady);
    if usize::from(checkpoint.index) >= CHECKPOINTS {
        let message = format!("a run has at most {CHECKPOINTS} checkpoints, numbered from 0");
        return Err(Refusal::new(ErrorCode::TooLarge, message));
    }
    require_live(tickets, &owned(&tickets.store, player, id).await?.ticket, now).await?;
    tickets.store.add_checkpoint(id, StoredCheckpoint { checkpoint, received_at }).await?;
    Ok(())
}
