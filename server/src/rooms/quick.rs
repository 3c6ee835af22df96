//! Quick match: its routes, and the making of a match from the queue that all nodes share.

use std::sync::Arc;

use axum::extract::FromRef;
use axum::extract::State;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use pulsegrid_shared::protocol::{ErrorCode, Queue, RoomAddress, RoomCode, Search};
use pulsegrid_shared::race::{Event, Room};
use pulsegrid_shared::{Difficulty, Millis, PlayerId};
use utoipa_axum::routes;

use super::Rooms;
use super::finding::{RoomLocation, location_of};
use super::forward::Forward;
use super::limits::{BOT_AFTER, SEARCHES};
use crate::addresses::Origin;
use crate::auth::SignedIn;
use crate::courses::RaceCourseGenerator;
use crate::http::RouterState;
use crate::http::{Refusal, Result, Routes};
use crate::limits::{ANYONE_AFTER, REACH_POINTS};
use crate::store::{Searcher, Store};

pub(super) fn routes<S: RouterState>() -> Routes<S>
where
    Arc<Rooms>: FromRef<S>,
    Store: FromRef<S>,
{
    Routes::default().routes(routes!(search_for_rival, end_search)).routes(routes!(race_a_bot))
}

/// Looks for a rival. Send it again every second until it gives a room, and then join that.
#[utoipa::path(
    put,
    path = "/quick-match",
    security(("token" = [])),
    request_body = Queue,
    responses((status = OK, description = "How the search stands", body = Search))
)]
async fn search_for_rival(
    State(rooms): State<Arc<Rooms>>,
    SignedIn(player): SignedIn,
    forward: Forward,
    Json(queue): Json<Queue>,
) -> Result<Response> {
    let now = rooms.clock.steady();
    if !(queue.lanes.is_default() || queue.mode.has_song() && queue.lanes.is_generated()) {
        let message = "a song is raced on 4, 6 or 8 lanes, and boards have none";
        return Err(Refusal::new(ErrorCode::Malformed, message));
    }
    let queues = rooms.store.waiting_besides(player.id, now).await?;
    if queues.iter().map(|&(.., count)| count).sum::<u32>() >= SEARCHES {
        return Err(Refusal::new(ErrorCode::Busy, "too many players are searching"));
    }
    let rating = rooms.store.rating(player.id, queue.mode, rooms.clock.now()).await?.rating;
    let mut own = rooms.store.renew_search(&player, queue, rating, now).await?;
    if let Some(code) = own.room {
        if let Some(reply) = forward.to_room(&rooms, code, &queue).await? {
            return Ok(reply);
        }
        if !is_awaited(&rooms, code, player.id).await? {
            rooms.store.end_search(player.id).await?;
            own = rooms.store.renew_search(&player, queue, rating, now).await?;
        }
    }
    let mut waiting = [0; Difficulty::ALL.len()];
    for (league, other, count) in queues {
        if (league, other.mode, other.lanes) == (player.league, queue.mode, queue.lanes) {
            waiting[other.difficulty.index()] = count;
        }
    }
    if own.room.is_none() {
        if let Some(reply) = forward.to_successor(&rooms, &queue).await? {
            return Ok(reply);
        }
        own.room = make_match(&rooms, &own).await?;
    }
    let room = match own.room {
        Some(code) => location_of(&rooms, code)
            .await?
            .map(|location| location.address(&rooms, code, &forward))
            .transpose()?,
        None => None,
    };
    let waited = now.since(own.since).max(Millis::ZERO);
    let widened = REACH_POINTS.0 + REACH_POINTS.1 * (waited.0 as u32 / 1000);
    let reach = (waited < ANYONE_AFTER).then_some(widened);
    let is_alone = room.is_none() && waiting[queue.difficulty.index()] == 0;
    let bot_offered = is_alone && waited >= BOT_AFTER;
    Ok(Json(Search { room, waited, rating, reach, waiting, bot_offered }).into_response())
}

/// A search is over once its player has entered the room, or can no longer do so.
async fn is_awaited(rooms: &Rooms, code: RoomCode, player: PlayerId) -> Result<bool> {
    Ok(location_of(rooms, code).await?.is_some_and(|location| match location {
        RoomLocation::Here(room) => room.read(|room| room.awaits(player)),
        RoomLocation::There(_) => true,
    }))
}

/// The room of this player's match, if a rival suits them or has just chosen them.
async fn make_match(rooms: &Rooms, own: &Searcher) -> Result<Option<RoomCode>> {
    if rooms.store.rival_for(own, rooms.clock.steady()).await?.is_none() {
        return Ok(None);
    }
    let room_course = RaceCourseGenerator::for_queue(own.queue, rooms.quick_match_seconds)
        .room_course(&rooms.courses)
        .await?;
    // The rival was not reserved while the course was made, so one is chosen again.
    let _turn = rooms.matchmaker.lock().await;
    if let Some(rival) = rooms.store.rival_for(own, rooms.clock.steady()).await? {
        let pair = [&rival, own];
        let rivals = || pair.map(|searcher| (searcher.player.clone(), searcher.rating));
        let matched = |code, selection, now| Room::matched(code, rivals(), selection, now);
        // The room comes first, so that whoever reads its code can enter.
        let (code, _) = rooms.open(own.player.id, room_course, matched).await?;
        let ids = pair.map(|searcher| searcher.player.id);
        if rooms.store.settle_searches(ids, own.queue, code).await? {
            return Ok(Some(code));
        }
        rooms.dismiss(code);
    }
    Ok(rooms.store.found_room(own.player.id).await?)
}

/// Stops looking. A rival who was found just before is told at once.
#[utoipa::path(
    delete,
    path = "/quick-match",
    security(("token" = [])),
    responses((status = NO_CONTENT, description = "The player is not searching"))
)]
async fn end_search(
    State(rooms): State<Arc<Rooms>>,
    SignedIn(player): SignedIn,
    forward: Forward,
) -> Result<Response> {
    let reply = withdraw(&rooms, player.id, &forward, &()).await?;
    Ok(reply.unwrap_or(StatusCode::NO_CONTENT.into_response()))
}

/// Stops looking, and opens a private, unrated room with a quick match's courses. The client
/// brings the bot.
#[utoipa::path(
    post,
    path = "/quick-match/bot",
    security(("token" = [])),
    request_body = Queue,
    responses((status = OK, description = "Where the room is", body = RoomAddress))
)]
async fn race_a_bot(
    State(rooms): State<Arc<Rooms>>,
    Extension(origin): Extension<Origin>,
    SignedIn(player): SignedIn,
    forward: Forward,
    Json(queue): Json<Queue>,
) -> Result<Response> {
    if let Some(reply) = withdraw(&rooms, player.id, &forward, &queue).await? {
        return Ok(reply);
    }
    if let Some(reply) = forward.to_successor(&rooms, &queue).await? {
        return Ok(reply);
    }
    rooms.addresses.budget(player.id, origin, rooms.clock.steady()).count_pick()?;
    let room_course = RaceCourseGenerator::for_queue(queue, rooms.quick_match_seconds)
        .room_course(&rooms.courses)
        .await?;
    let hosted = |code, selection, now| Room::hosted(code, player.id, selection, now);
    let (code, _) = rooms.open(player.id, room_course, hosted).await?;
    Ok(Json(forward.address(&rooms, code)?).into_response())
}

/// Ends a search. If it had found a room on another node, gives that node's reply to the request.
async fn withdraw(
    rooms: &Rooms,
    player: PlayerId,
    forward: &Forward,
    body: &impl serde::Serialize,
) -> Result<Option<Response>> {
    // A node that does not answer must not keep the player in the queue.
    if let Some(code) = rooms.store.found_room(player).await?
        && let Ok(Some(reply)) = forward.to_room(rooms, code, body).await
    {
        return Ok(Some(reply));
    }
    let room = rooms.store.end_search(player).await?.and_then(|code| rooms.get(code));
    if let Some(room) = room.filter(|room| room.read(|room| room.awaits(player))) {
        // It is refused only if their place has just gone anyway.
        drop(room.handle(Event::Left(player)));
    }
    Ok(None)
}
