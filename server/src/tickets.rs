//! Tickets: each is the right to submit one run, and records when that run can have begun.

use std::convert::Infallible;

use axum::body::{Body, Bytes};
use axum::extract::{Query, State};
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use futures_util::stream;
use pulsegrid_shared::protocol::limits::TICKET_LIFE;
use pulsegrid_shared::protocol::{ErrorCode, Pick, Ticket};
use pulsegrid_shared::run::Mode;
use pulsegrid_shared::{Millis, PlayerId, TicketId};
use serde::Deserialize;
use serde_json::json;
use utoipa_axum::routes;

use crate::accounts::SignedIn;
use crate::addresses::Origin;
use crate::app::{App, Shared, derive, random};
use crate::clock::Moment;
use crate::http::{Refusal, Result, Routes};
use crate::limits::{LONG_SONG, TICKET_KEY_BYTES};
use crate::rooms::Forward;
use crate::store::{FoundTicket, StoredTicket};
use crate::{courses, evidence, uptime};

pub(crate) fn routes() -> Routes {
    Routes::default().routes(routes!(issue_ticket))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
struct Retry {
    /// Any text of up to 64 bytes. Until a ticket is used, the same key and pick give it again,
    /// with its clock still running, so a reply that was lost costs no attempt.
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
    let budget = app.addresses.budget(player.id, origin, app.clock.steady());
    budget.count_pick()?;
    let (picked, race) = courses::for_ticket(&app, player.id, pick, app.clock.now()).await?;
    let is_long = picked.summary.song.as_ref().is_some_and(|song| song.duration > LONG_SONG);
    let turns = if is_long { &app.long_song_turns } else { &app.ticket_turns };
    let turn = turns.acquire().await.map_err(Refusal::internal)?;
    courses::ensure_stored(&app, &picked, Some(&budget)).await?;
    let course = app.recent_courses.json(&app, picked.summary.id, &picked.course).await?;
    // The wait for a course is no part of its run.
    let (summary, issued) = (picked.summary, app.clock.moment());
    let fresh = StoredTicket {
        id: TicketId(random()),
        player: player.id,
        course: summary.id,
        leaderboard: summary.leaderboard_id,
        race,
        issued,
        expires_at: issued.wall + TICKET_LIFE,
        unranked: courses::objection(pick, summary.mode),
    };
    let ticket = store(&app, fresh, key.as_deref()).await?;
    drop(turn);
    if summary.mode == Mode::Puzzle {
        app.puzzle_begun.notify_one();
    }
    let first = app.store.first_ticket(ticket.leaderboard, ticket.player).await?;
    let rest = json!({
        "id": ticket.id,
        "summary": summary,
        "expires_at": ticket.expires_at,
        "elapsed_ms": issued.steady.since(ticket.issued.steady).max(Millis::ZERO),
        "unranked": evidence::foregone(&ticket, first),
    });
    Ok(reply(course, &rest.to_string()))
}

/// A [`Ticket`] from its course's JSON, which may be megabytes that other replies share, and an
/// object with its other fields.
fn reply(course: Bytes, rest: &str) -> Response {
    let parts = [Bytes::from_static(br#"{"course":"#), course, rest.replacen('{', ",", 1).into()];
    let length: usize = parts.iter().map(Bytes::len).sum();
    let body = Body::from_stream(stream::iter(parts.map(Ok::<_, Infallible>)));
    ([(CONTENT_TYPE, "application/json")], [(CONTENT_LENGTH, length)], body).into_response()
}

/// Stores a ticket, or gives the unused one that the same request has had before.
async fn store(app: &App, fresh: StoredTicket, key: Option<&str>) -> Result<StoredTicket> {
    if let Some(key) = key {
        let keyed = StoredTicket { id: keyed_id(&fresh, key), ..fresh };
        if app.store.add_ticket(&keyed).await? {
            return Ok(keyed);
        }
        let FoundTicket { ticket, is_spent, is_begun, .. } =
            owned(app, keyed.player, keyed.id).await?;
        if !is_spent && !is_begun && is_live(app, &ticket, fresh.issued).await? {
            // If the server went down as it answered, the course was never sent.
            let outages = uptime::outages_since(app, ticket.issued.steady).await?;
            let was_unsent = outages.iter().any(|outage| outage.began_at <= ticket.issued.steady);
            let is_restarted = was_unsent && app.store.restart_ticket(&keyed).await?;
            return Ok(if is_restarted { keyed } else { ticket });
        }
    }
    app.store.add_ticket(&fresh).await?;
    Ok(fresh)
}

/// The same for the same request, and for no other.
fn keyed_id(ticket: &StoredTicket, key: &str) -> TicketId {
    let StoredTicket { player, course, leaderboard, race, unranked, .. } = ticket;
    let race = race.map(|race| race.to_string()).unwrap_or_default();
    let request = format!("{player} {course} {leaderboard} {race} {} {key}", unranked.is_some());
    TicketId(derive("pulsegrid keyed ticket", &request))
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

pub(crate) async fn require_live(app: &App, ticket: &StoredTicket, now: Moment) -> Result<()> {
    if !is_live(app, ticket, now).await? {
        return Err(Refusal::new(ErrorCode::TicketExpired, "the ticket has expired"));
    }
    Ok(())
}

/// A ticket's life does not run out while the server is down, nor because its clock was stepped.
async fn is_live(app: &App, ticket: &StoredTicket, now: Moment) -> Result<bool> {
    let (start, age) = (ticket.issued.steady, now.steady.since(ticket.issued.steady));
    if now.wall <= ticket.expires_at || age <= TICKET_LIFE {
        return Ok(true);
    }
    let outages = uptime::outages_since(app, start).await?;
    Ok(outages.iter().fold(age, |age, outage| age - outage.length_after(start)) <= TICKET_LIFE)
}
