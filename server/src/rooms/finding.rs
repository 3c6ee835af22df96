//! From a code to its room, and the list of rooms, whichever nodes have them.

use std::sync::Arc;

use pulsegrid_shared::protocol::{Access, ErrorCode, RoomAddress, RoomCode, RoomListing};
use pulsegrid_shared::race::Room;
use pulsegrid_shared::{PlayerId, Timestamp};

use super::directory::{Notice, list_order};
use super::forward::Forward;
use super::limits::{GUESS_PERIOD, LISTED_ROOMS, WRONG_CODES};
use super::live::LiveRoom;
use super::node::Node;
use crate::app::App;
use crate::http::{Refusal, Result};

pub(crate) enum Place {
    Here(Arc<LiveRoom>),
    There(Node),
}

impl Place {
    /// Where the player who made a request finds the room.
    pub(crate) fn address(
        &self,
        app: &App,
        code: RoomCode,
        request: &Forward,
    ) -> Result<RoomAddress> {
        match self {
            Self::Here(_) => request.address(app, code),
            Self::There(node) => node.room_address(code, request.scope),
        }
    }
}

pub(super) async fn place_of(app: &App, code: RoomCode) -> Result<Option<Place>> {
    if let Some(room) = app.rooms.get(code) {
        return Ok(Some(Place::Here(room)));
    }
    let found = app.store.room_elsewhere(&app.rooms.directory.node_id, code).await?;
    Ok(found.map(|(node, _)| Place::There(node)))
}

/// A code is all that guards a private room, so a player who keeps missing finds no room but
/// their own for a while.
pub(super) async fn locate(app: &App, code: RoomCode, player: PlayerId) -> Result<Place> {
    let is_own = |room: &Room| room.is_member(player) || room.may_pick(player).is_ok();
    if let Some(room) = app.rooms.get(code).filter(|room| room.read(is_own)) {
        return Ok(Place::Here(room));
    }
    // Or else a burst of guesses would all be answered before the first was counted.
    let _turn = app.rooms.turn_to_guess(player).await;
    let now = app.clock.steady();
    let forgiven = Timestamp(now.0 - i64::from(GUESS_PERIOD.0));
    if app.store.wrong_codes(player, forgiven).await? >= WRONG_CODES {
        return Err(Refusal::new(ErrorCode::TooFast, "too many wrong codes; wait a minute"));
    }
    if let Some(place) = place_of(app, code).await? {
        return Ok(place);
    }
    app.store.add_wrong_code(player, now, forgiven).await?;
    Err(Refusal::new(ErrorCode::NotFound, format!("there is no room {code}")))
}

/// A room that must be on this node: a socket's, or that of a request which was not passed on.
pub(crate) async fn find(app: &App, code: RoomCode, player: PlayerId) -> Result<Arc<LiveRoom>> {
    match locate(app, code, player).await? {
        Place::Here(room) => Ok(room),
        Place::There(_) => {
            let message = format!(
                "room {code} is on another node, which this address does not lead to; \
                 the server's operator must give each node its own --node-url"
            );
            Err(Refusal::new(ErrorCode::NotFound, message))
        }
    }
}

/// A room on this node that anyone may watch.
pub(super) fn watchable(app: &App, code: RoomCode) -> Result<Arc<LiveRoom>> {
    let room = app.rooms.get(code).filter(|room| room.read(Room::access) != Access::Private);
    room.ok_or_else(|| not_public(code))
}

/// What anyone may know of a room, and where it is.
pub(crate) async fn public(app: &App, code: RoomCode) -> Result<(RoomListing, Place)> {
    let found = match app.rooms.get(code) {
        Some(room) => {
            let notice = room.read(|room| Notice::of(room, code));
            notice.map(|notice| (notice.listing, Place::Here(room)))
        }
        None => {
            let found = app.store.room_elsewhere(&app.rooms.directory.node_id, code).await?;
            found.and_then(|(node, listing)| Some((listing?, Place::There(node))))
        }
    };
    found.ok_or_else(|| not_public(code))
}

/// The same for a private room as for a code of no room.
fn not_public(code: RoomCode) -> Refusal {
    Refusal::new(ErrorCode::NotFound, format!("there is no open room {code}"))
}

pub(crate) async fn list(app: &App) -> Result<Vec<RoomListing>> {
    let mut list = app.store.listed_elsewhere(&app.rooms.directory.node_id, LISTED_ROOMS).await?;
    list.extend(app.rooms.listed());
    list.sort_by_key(|room| (list_order(room), room.code));
    list.truncate(LISTED_ROOMS);
    Ok(list)
}
