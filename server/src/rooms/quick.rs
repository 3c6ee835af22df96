//! The routes of quick match.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::http::StatusCode;
use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::{ErrorCode, Queue, RoomAddress, Search};
use pulsegrid_shared::race::{Event, Room};
use utoipa_axum::routes;

use super::address;
use super::dealer::Dealer;
use crate::accounts::SignedIn;
use crate::app::{App, Shared};
use crate::http::{Refusal, Result, Routes};

pub(super) fn routes() -> Routes {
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
    State(app): Shared,
    SignedIn(player): SignedIn,
    Json(queue): Json<Queue>,
) -> Result<Json<Search>> {
    let rating = app.store.rating(player.id, queue.mode, app.clock.now()).await?.rating;
    app.rooms.searches().renew(&player, queue, rating, app.clock.now())?;
    if app.rooms.searches().pair(player.id, queue, app.clock.now()).is_some() {
        let programme = Dealer::for_queue(&app, queue).programme(&app).await?;
        // Nobody was held while the course was made, so the pair is chosen again.
        let (mut searches, now) = (app.rooms.searches(), app.clock.now());
        if let Some(pair) = searches.pair(player.id, queue, now) {
            let ids = pair.each_ref().map(|seeker| seeker.player.id);
            let rivals = pair.map(|seeker| (seeker.player, seeker.rating));
            let matched = |code, selection| Room::matched(code, rivals, selection, now);
            let (code, room) = app.rooms.open(player.id, programme, matched)?;
            searches.settle(ids, code, &Arc::downgrade(&room));
        }
    }
    let search = app.rooms.searches().report(player.id, app.clock.now());
    search.map(Json).ok_or_else(|| Refusal::new(ErrorCode::NotFound, "the search was ended"))
}

/// Stops looking. A rival who was found just before is told at once.
#[utoipa::path(
    delete,
    path = "/quick-match",
    security(("token" = [])),
    responses((status = NO_CONTENT, description = "The player is not searching"))
)]
async fn end_search(State(app): Shared, SignedIn(player): SignedIn) -> StatusCode {
    withdraw(&app, player.id);
    StatusCode::NO_CONTENT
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
    State(app): Shared,
    SignedIn(player): SignedIn,
    Json(queue): Json<Queue>,
) -> Result<Json<RoomAddress>> {
    withdraw(&app, player.id);
    let programme = Dealer::for_queue(&app, queue).programme(&app).await?;
    let hosted = |code, selection| Room::hosted(code, player.id, selection, app.clock.now());
    Ok(Json(address(app.rooms.open(player.id, programme, hosted)?.0)))
}

fn withdraw(app: &App, player: PlayerId) {
    let found = app.rooms.searches().end(player).and_then(|seeker| seeker.found);
    if let Some(room) = found.and_then(|(_, room)| room.upgrade()) {
        // It is refused only if their place has just gone anyway.
        drop(room.handle(Event::Left(player)));
    }
}
