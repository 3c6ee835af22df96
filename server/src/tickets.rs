//! Tickets: each is the right to submit one run, and records when that run can have begun.

use axum::Json;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use pulsegrid_shared::protocol::limits::{CHECKPOINTS, TICKET_LIFE};
use pulsegrid_shared::protocol::{ErrorCode, Pick, Ticket, Unranked};
use pulsegrid_shared::run::Checkpoint;
use pulsegrid_shared::{PlayerId, TicketId, Timestamp};
use utoipa_axum::routes;

use crate::accounts::SignedIn;
use crate::app::{App, Shared, random};
use crate::courses::{self, Picked};
use crate::evidence;
use crate::http::{Refusal, Result, Routes};
use crate::store::{StoredCheckpoint, StoredTicket};

pub(crate) fn routes() -> Routes {
    Routes::default().routes(routes!(issue_ticket)).routes(routes!(take_checkpoint))
}

/// Starts a ranked run.
#[utoipa::path(
    post,
    path = "/tickets",
    security(("token" = [])),
    request_body = Pick,
    responses((status = OK, description = "The ticket, with the course to play", body = Ticket))
)]
async fn issue_ticket(
    State(app): Shared,
    SignedIn(player): SignedIn,
    Json(pick): Json<Pick>,
) -> Result<Json<Ticket>> {
    let (Picked { summary, course }, race) =
        courses::for_ticket(&app, player.id, pick, app.clock.now()).await?;
    // The wait for a course is no part of its run.
    let now = app.clock.now();
    let ticket = StoredTicket {
        id: TicketId(random()),
        player: player.id,
        course: summary.id,
        leaderboard: summary.leaderboard_id,
        race,
        issued_at: now,
        expires_at: now + TICKET_LIFE,
    };
    app.store.add_ticket(&ticket).await?;
    let unranked = evidence::was_seen(&app, &ticket).await?.then_some(Unranked::NotFirst);
    Ok(Json(Ticket { id: ticket.id, summary, course, expires_at: ticket.expires_at, unranked }))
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
    SignedIn(player): SignedIn,
    Path(id): Path<TicketId>,
    Json(checkpoint): Json<Checkpoint>,
) -> Result<StatusCode> {
    let received_at = app.clock.now();
    if usize::from(checkpoint.index) >= CHECKPOINTS {
        let message = format!("a run has at most {CHECKPOINTS} checkpoints, numbered from 0");
        return Err(Refusal::new(ErrorCode::TooLarge, message));
    }
    require_live(&owned(&app, player.id, id).await?, received_at)?;
    app.store.add_checkpoint(id, StoredCheckpoint { checkpoint, received_at }).await?;
    Ok(StatusCode::NO_CONTENT)
}

/// The ticket, if it is this player's.
pub(crate) async fn owned(app: &App, player: PlayerId, id: TicketId) -> Result<StoredTicket> {
    match app.store.ticket(id).await? {
        None => Err(Refusal::new(ErrorCode::NotFound, "this server issued no such ticket")),
        Some(ticket) if ticket.player != player => {
            Err(Refusal::new(ErrorCode::Forbidden, "the ticket is another player's"))
        }
        Some(ticket) => Ok(ticket),
    }
}

pub(crate) fn require_live(ticket: &StoredTicket, now: Timestamp) -> Result<()> {
    if now > ticket.expires_at {
        return Err(Refusal::new(ErrorCode::TicketExpired, "the ticket has expired"));
    }
    Ok(())
}
