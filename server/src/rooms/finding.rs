//! From a code to its room, and the list of rooms, whichever nodes have them.

use std::sync::Arc;

use pulsegrid_shared::protocol::{Access, ErrorCode, RoomAddress, RoomCode, RoomListing};
use pulsegrid_shared::race::Room;
use pulsegrid_shared::{PlayerId, Timestamp};

use super::Rooms;
use super::directory::list_order;
use super::forward::Forward;
use super::limits::{GUESS_PERIOD, LISTED_ROOMS, WRONG_CODES};
use super::live::LiveRoom;
use crate::http::{Refusal, Result};
use crate::store::{Node, PublicRoom};

/// Whether a room is on this node or on another.
pub(crate) enum RoomLocation {
    Here(Arc<LiveRoom>),
    There(Node),
}

impl RoomLocation {
    /// Where the player who made a request finds the room.
    pub(crate) fn address(
        &self,
        rooms: &Rooms,
        code: RoomCode,
        request: &Forward,
    ) -> Result<RoomAddress> {
        match self {
            Self::Here(_) => request.address(rooms, code),
            Self::There(node) => node.room_address(code, request.scope),
        }
    }
}

pub(super) async fn location_of(rooms: &Rooms, code: RoomCode) -> Result<Option<RoomLocation>> {
    if let Some(room) = rooms.get(code) {
        return Ok(Some(RoomLocation::Here(room)));
    }
    let found = rooms.store.room_elsewhere(&rooms.directory.node_id, code).await?;
    Ok(found.map(|(node, _)| RoomLocation::There(node)))
}

/// A code is all that guards a private room, so a player who keeps missing finds no room but
/// their own for a while.
pub(super) async fn locate(
    rooms: &Rooms,
    code: RoomCode,
    player: PlayerId,
) -> Result<RoomLocation> {
    let is_own = |room: &Room| room.has_place(player);
    if let Some(room) = rooms.get(code).filter(|room| room.read(is_own)) {
        return Ok(RoomLocation::Here(room));
    }
    // Or else a burst of guesses would all be answered before the first was counted.
    let _turn = rooms.turn_to_guess(player).await;
    let now = rooms.clock.steady();
    let forgiven = Timestamp(now.0 - i64::from(GUESS_PERIOD.0));
    if rooms.store.wrong_codes(player, forgiven).await? >= WRONG_CODES {
        return Err(Refusal::new(ErrorCode::TooFast, "too many wrong codes; wait a minute"));
    }
    if let Some(location) = location_of(rooms, code).await? {
        return Ok(location);
    }
    rooms.store.add_wrong_code(player, now, forgiven).await?;
    Err(Refusal::new(ErrorCode::NotFound, format!("there is no room {code}")))
}

/// A room that must be on this node: a socket's, or that of a request which was not passed on.
pub(crate) async fn find(rooms: &Rooms, code: RoomCode, player: PlayerId) -> Result<Arc<LiveRoom>> {
    match locate(rooms, code, player).await? {
        RoomLocation::Here(room) => Ok(room),
        RoomLocation::There(_) => {
            let message = format!(
                "room {code} is on another node, which this address does not lead to; \
                 the server's operator must give each node its own --node-url"
            );
            Err(Refusal::new(ErrorCode::NotFound, message))
        }
    }
}

/// A room on this node that anyone may watch.
pub(super) fn watchable(rooms: &Rooms, code: RoomCode) -> Result<Arc<LiveRoom>> {
    let room = rooms.get(code).filter(|room| room.read(Room::access) != Access::Private);
    room.ok_or_else(|| not_public(code))
}

/// What anyone may know of a room, and where it is.
pub(crate) async fn public(rooms: &Rooms, code: RoomCode) -> Result<(RoomListing, RoomLocation)> {
    let found = match rooms.get(code) {
        Some(room) => {
            let public = room.read(|room| PublicRoom::of(room, code));
            public.map(|public| (public.listing, RoomLocation::Here(room)))
        }
        None => {
            let found = rooms.store.room_elsewhere(&rooms.directory.node_id, code).await?;
            found.and_then(|(node, listing)| Some((listing?, RoomLocation::There(node))))
        }
    };
    found.ok_or_else(|| not_public(code))
}

/// The same for a private room as for a code of no room.
fn not_public(code: RoomCode) -> Refusal {
    Refusal::new(ErrorCode::NotFound, format!("there is no open room {code}"))
}

pub(crate) async fn list(rooms: &Rooms) -> Result<Vec<RoomListing>> {
    let mut list = rooms.store.listed_elsewhere(&rooms.directory.node_id, LISTED_ROOMS).await?;
    list.extend(rooms.listed());
    list.sort_by_key(|room| (list_order(room), room.code));
    list.truncate(LISTED_ROOMS);
    Ok(list)
}
