//! Tickets: each is the right to submit one run, and records when that run can have begun.

use axum::extract::rejection::JsonRejection;
use axum::extract::{FromRequestParts, Path, Query, State};
use axum::http::StatusCode;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use pulsegrid_shared::protocol::limits::{CHECKPOINTS, TICKET_LIFE};
use pulsegrid_shared::protocol::{ErrorCode, Pick, Ticket};
use pulsegrid_shared::run::Checkpoint;
use pulsegrid_shared::{PlayerId, TicketId, Timestamp};
use serde::Deserialize;
use utoipa_axum::routes;

use crate::accounts::SignedIn;
use crate::addresses::Origin;
use crate::app::{App, Shared, derive, random};
use crate::courses::{self, Picked};
use crate::evidence;
use crate::http::{Refusal, Result, Routes};
use crate::limits::TICKET_KEY_BYTES;
use crate::rooms::Forward;
use crate::store::{FoundTicket, StoredCheckpoint, StoredTicket};

pub(crate) fn routes() -> Routes {
    Routes::default().routes(routes!(issue_ticket)).routes(routes!(take_checkpoint))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
struct Retry {
    /// Any text of up to 64 bytes. Until a ticket is used, the same key and pick give it again,
    /// with its clock restarted, so a reply that was lost costs no attempt.
    key: Option<String>,
}

/// Starts a ranked run.
#[utoipa::path(
    post,
    path = "/tickets",
    security(("token" = [])),
    params(Retry),
    request_body = Pick,
    responses((status = OK, description = "The ticket, with the course to play", body = Ticket))
)]
async fn issue_ticket(
    State(app): Shared,
    SignedIn(player): SignedIn,
    Query(Retry { key }): Query<Retry>,
    Extension(origin): Extension<Origin>,
    forward: Forward,
    Json(pick): Json<Pick>,
) -> Result<Response> {
    if let Pick::Room { code } = pick
        && let Some(reply) = forward.to_room(&app, code, &pick).await?
    {
        return Ok(reply);
    }
    if key.as_ref().is_some_and(|key| key.len() > TICKET_KEY_BYTES) {
        let message = format!("a key has at most {TICKET_KEY_BYTES} bytes");
        return Err(Refusal::new(ErrorCode::TooLarge, message));
    }
    app.addresses.budget(player.id, origin, app.clock.now()).count_pick()?;
    let (Picked { summary, course }, race) =
        courses::for_ticket(&app, player.id, pick, app.clock.now()).await?;
    // The wait for a course is no part of its run.
    let now = app.clock.now();
    let mut ticket = StoredTicket {
        id: TicketId(random()),
        player: player.id,
        course: summary.id,
        leaderboard: summary.leaderboard_id,
        race,
        issued_at: now,
        expires_at: now + TICKET_LIFE,
        unranked: courses::objection(pick, summary.mode),
    };
    let keyed = key.map(|key| StoredTicket { id: keyed_id(&ticket, &key), ..ticket });
    match keyed {
        Some(keyed) if app.store.add_ticket(&keyed).await? => ticket = keyed,
        _ => drop(app.store.add_ticket(&ticket).await?),
    }
    let first = app.store.first_ticket(ticket.leaderboard, ticket.player).await?;
    let unranked = evidence::foregone(&ticket, first);
    let ticket = Ticket { id: ticket.id, summary, course, expires_at: ticket.expires_at, unranked };
    Ok(Json(ticket).into_response())
}

/// The same for the same request, and for no other.
fn keyed_id(ticket: &StoredTicket, key: &str) -> TicketId {
    let StoredTicket { player, course, leaderboard, race, unranked, .. } = ticket;
    let race = race.map(|race| race.to_string()).unwrap_or_default();
    let request = format!("{player} {course} {leaderboard} {race} {} {key}", unranked.is_some());
    TicketId(derive("pulsegrid keyed ticket", &request))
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
    let now = app.clock.now();
    let signing_in = SignedIn::from_request_parts(&mut head, &app);
    let checkpoint = match body {
        Ok(Json(checkpoint)) => checkpoint,
        Err(unreadable) => return signing_in.await.map(|_| unreadable.into_response()),
    };
    // Before anything waits for the database, since the game hangs up sooner than that fails.
    app.arrivals.note(id, checkpoint, now, || app.addresses.admit_checkpoint(origin));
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
    now: Timestamp,
) -> Result<()> {
    let received_at = app.arrivals.first(id, checkpoint).unwrap_or(now);
    if usize::from(checkpoint.index) >= CHECKPOINTS {
        let message = format!("a run has at most {CHECKPOINTS} checkpoints, numbered from 0");
        return Err(Refusal::new(ErrorCode::TooLarge, message));
    }
    require_live(&owned(app, player, id).await?.ticket, received_at)?;
    app.store.add_checkpoint(id, StoredCheckpoint { checkpoint, received_at }).await?;
    Ok(())
}

/// The ticket, if it is this player's.
pub(crate) async fn owned(app: &App, player: PlayerId, id: TicketId) -> Result<FoundTicket> {
    match app.store.ticket(id).await? {
        None => Err(Refusal::new(ErrorCode::NotFound, "this server issued no such ticket")),
        Some(found) if found.ticket.player != player => {
            Err(Refusal::new(ErrorCode::Forbidden, "the ticket is another player's"))
        }
        Some(found) => Ok(found),
    }
}

pub(crate) fn require_live(ticket: &StoredTicket, now: Timestamp) -> Result<()> {
    if now > ticket.expires_at {
        return Err(Refusal::new(ErrorCode::TicketExpired, "the ticket has expired"));
    }
    Ok(())
}
