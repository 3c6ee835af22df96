//! Tickets: each is the right to submit one run, and records when that run can have begun.

mod checkpoints;
mod evidence;
mod pending;

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::FromRef;
use axum::extract::{Query, State};
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
pub(crate) use evidence::Evidence;
use futures_util::stream;
use pending::PendingCheckpoints;
use pulsegrid_shared::protocol::limits::TICKET_LIFE;
use pulsegrid_shared::protocol::{ErrorCode, OwnChart, Pick, Ticket};
use pulsegrid_shared::race::MemberChart;
use pulsegrid_shared::{Millis, PlayerId, RaceId, TicketId};
use serde::Deserialize;
use serde_json::json;
use tokio::sync::Semaphore;
use utoipa_axum::routes;

use crate::addresses::{Addresses, Origin};
use crate::auth::SignedIn;
use crate::clock::{Clock, Moment};
use crate::courses::{self, Courses};
use crate::http::RouterState;
use crate::http::{Refusal, Result, Routes};
use crate::limits::{LONG_SONG, TICKET_KEY_BYTES, TICKETS_AT_ONCE};
use crate::picked::Picked;
use crate::rooms::{self, Forward, Rooms};
use crate::secrets::{derive, random};
use crate::store::{AddedTicket, FoundTicket, Store, StoredTicket};
use crate::uptime::Uptime;

/// Issues tickets, and keeps the evidence of when their runs were played.
pub(crate) struct Tickets {
    store: Store,
    clock: Clock,
    addresses: Arc<Addresses>,
    uptime: Arc<Uptime>,
    courses: Arc<Courses>,
    rooms: Arc<Rooms>,

    /// Turns at storing a ticket and its course.
    turns: Semaphore,
    /// The same for long songs, whose courses are megabytes.
    long_song_turns: Semaphore,
    pub(crate) pending: PendingCheckpoints,
}

impl Tickets {
    pub(crate) fn new(
        store: &Store,
        clock: &Clock,
        addresses: &Arc<Addresses>,
        uptime: &Arc<Uptime>,
        courses: &Arc<Courses>,
        rooms: &Arc<Rooms>,
    ) -> Self {
        Self {
            store: store.clone(),
            clock: clock.clone(),
            addresses: Arc::clone(addresses),
            uptime: Arc::clone(uptime),
            courses: Arc::clone(courses),
            rooms: Arc::clone(rooms),
            turns: Semaphore::new(TICKETS_AT_ONCE),
            long_song_turns: Semaphore::new(1),
            pending: PendingCheckpoints::default(),
        }
    }

    /// Stores what rooms have seen of their racers' moves, which shows who made a run's moves first.
    pub(crate) async fn save_sightings(&self) -> sqlx::Result<()> {
        self.rooms.unsaved_races.sightings.save(&self.store).await
    }

    /// The course that `player` means by `pick`, and its race if it is a room's.
    async fn course_for(&self, player: PlayerId, pick: Pick) -> Result<(Picked, Option<RaceId>)> {
        let now = self.clock.now();
        let Pick::Room { code } = pick else {
            return Ok((self.courses.resolve(player, pick, now).await?, None));
        };
        let room = rooms::find(&self.rooms, code, player).await?;
        let (picked, choice, race) = room.next_race(player)?;
        let Some(choice) = choice else {
            // A room can outlast the day of its daily, whose leaderboard is then closed.
            return Ok((self.courses.with_leaderboard(picked, now).await?, Some(race)));
        };
        let own = self.courses.own_chart(&picked, choice).await?;
        let own = self.courses.with_leaderboard(own, now).await?;
        let chart = OwnChart { choice, leaderboard_id: own.summary.leaderboard_id };
        let (instead_of, course) = (picked.summary.id, own.course.clone());
        room.set_chart(player, MemberChart { instead_of, chart, course })?;
        Ok((own, Some(race)))
    }
}

pub(crate) fn routes<S: RouterState>() -> Routes<S>
where
    Arc<Tickets>: FromRef<S>,
    Store: FromRef<S>,
{
    Routes::default().routes(routes!(issue_ticket)).merge(checkpoints::routes())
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
    State(tickets): State<Arc<Tickets>>,
    SignedIn(player): SignedIn,
    Query(Retry { key }): Query<Retry>,
    Extension(origin): Extension<Origin>,
    forward: Forward,
    Json(pick): Json<Pick>,
) -> Result<Response> {
    if let Pick::Room { code } = pick
        && let Some(reply) = forward.to_room(&tickets.rooms, code, &pick).await?
    {
        return Ok(reply);
    }
    if key.as_ref().is_some_and(|key| key.len() > TICKET_KEY_BYTES) {
        let message = format!("a key has at most {TICKET_KEY_BYTES} bytes");
        return Err(Refusal::new(ErrorCode::TooLarge, message));
    }

    let budget = tickets.addresses.budget(player.id, origin, tickets.clock.steady());
    budget.count_pick()?;
    let (picked, race) = tickets.course_for(player.id, pick).await?;
    let is_long = picked.summary.song.as_ref().is_some_and(|song| song.duration > LONG_SONG);
    let turns = if is_long { &tickets.long_song_turns } else { &tickets.turns };
    let turn = turns.acquire().await.map_err(Refusal::internal)?;
    tickets.courses.ensure_stored(&picked, Some(&budget)).await?;
    let course = tickets.courses.json(picked.summary.id, &picked.course).await?;
    // The wait for a course is no part of its run.
    let (summary, issued) = (picked.summary, tickets.clock.moment());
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
    let ticket = store(&tickets, fresh, key.as_deref()).await?;
    drop(turn);
    if summary.mode.has_checkpoints() {
        tickets.uptime.note_run_begun();
    }
    let first = tickets.store.first_ticket(ticket.leaderboard, ticket.player).await?;
    let rest = json!({
        "id": ticket.id,
        "summary": summary,
        "expires_at": ticket.expires_at,
        "elapsed_ms": issued.steady.since(ticket.issued.steady).max(Millis::ZERO),
        "unranked": evidence::unranked_from_start(&ticket, first),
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
async fn store(tickets: &Tickets, fresh: StoredTicket, key: Option<&str>) -> Result<StoredTicket> {
    if let Some(key) = key {
        let keyed = StoredTicket { id: keyed_id(&fresh, key), ..fresh };
        if add(&tickets.store, &keyed).await? {
            return Ok(keyed);
        }
        let FoundTicket { ticket, is_spent, is_begun, .. } =
            owned(&tickets.store, keyed.player, keyed.id).await?;
        if !is_spent && !is_begun && is_live(tickets, &ticket, fresh.issued).await? {
            // If the server went down as it answered, the course was never sent.
            let outages = tickets.uptime.outages_since(ticket.issued.steady).await?;
            let was_unsent = outages.iter().any(|outage| outage.began_at <= ticket.issued.steady);
            let is_restarted = was_unsent && tickets.store.restart_ticket(&keyed).await?;
            return Ok(if is_restarted { keyed } else { ticket });
        }
    }
    add(&tickets.store, &fresh).await?;
    Ok(fresh)
}

/// Returns false if the ticket is stored already.
async fn add(store: &Store, ticket: &StoredTicket) -> Result<bool> {
    match store.add_ticket(ticket).await? {
        AddedTicket::NoAttemptLeft => {
            let message = "you have used your attempts at this course; it can still be practised";
            Err(Refusal::new(ErrorCode::Forbidden, message))
        }
        added => Ok(added == AddedTicket::New),
    }
}

/// A ticket id that follows from the request and its key, so that a retry finds the same ticket.
fn keyed_id(ticket: &StoredTicket, key: &str) -> TicketId {
    let StoredTicket { player, course, leaderboard, race, unranked, .. } = ticket;
    let race = race.map(|race| race.to_string()).unwrap_or_default();
    let request = format!("{player} {course} {leaderboard} {race} {} {key}", unranked.is_some());
    TicketId(derive("pulsegrid keyed ticket", &request))
}

/// The ticket, if it is this player's.
pub(crate) async fn owned(store: &Store, player: PlayerId, id: TicketId) -> Result<FoundTicket> {
    match store.ticket(id).await? {
        None => Err(Refusal::new(ErrorCode::NotFound, "this server issued no such ticket")),
        Some(found) if found.ticket.player != player => {
            Err(Refusal::new(ErrorCode::Forbidden, "the ticket is another player's"))
        }
        Some(found) => Ok(found),
    }
}

pub(crate) async fn require_live(
    tickets: &Tickets,
    ticket: &StoredTicket,
    now: Moment,
) -> Result<()> {
    if !is_live(tickets, ticket, now).await? {
        return Err(Refusal::new(ErrorCode::TicketExpired, "the ticket has expired"));
    }
    Ok(())
}

/// A ticket's life does not run out while the server is down, nor because its clock was stepped.
async fn is_live(tickets: &Tickets, ticket: &StoredTicket, now: Moment) -> Result<bool> {
    let (start, age) = (ticket.issued.steady, now.steady.since(ticket.issued.steady));
    if now.wall <= ticket.expires_at || age <= TICKET_LIFE {
        return Ok(true);
    }
    let outages = tickets.uptime.outages_since(start).await?;
    Ok(outages.iter().fold(age, |age, outage| age - outage.length_after(start)) <= TICKET_LIFE)
}
