//! Tickets: each is the right to submit one run, and records when that run can have begun.

use axum::Json;
use axum::extract::State;
use pulsegrid_shared::TicketId;
use pulsegrid_shared::protocol::limits::TICKET_LIFE;
use pulsegrid_shared::protocol::{Pick, Ticket};
use utoipa_axum::routes;

use crate::accounts::SignedIn;
use crate::app::{Shared, random};
use crate::courses::{self, Picked};
use crate::http::{Result, Routes};
use crate::store::StoredTicket;

pub(crate) fn routes() -> Routes {
    Routes::default().routes(routes!(issue_ticket))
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
    let now = app.clock.now();
    let Picked { summary, course } = courses::resolve(&app, player.id, pick, now).await?;
    let ticket = StoredTicket {
        id: TicketId(random()),
        player: player.id,
        course: summary.id,
        leaderboard: summary.leaderboard_id,
        issued_at: now,
        expires_at: now + TICKET_LIFE,
    };
    app.store.add_ticket(&ticket).await?;
    Ok(Json(Ticket { id: ticket.id, summary, course, expires_at: ticket.expires_at }))
}
