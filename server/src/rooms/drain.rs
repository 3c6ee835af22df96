//! Letting a node's races finish before it stops.

use pulsegrid_shared::protocol::{ErrorCode, Phase};
use pulsegrid_shared::race::Room;
use tokio::time::sleep;

use super::Rooms;
use super::limits::{DRAIN_LINGER, DRAIN_TIME};
use crate::http::Refusal;

/// Takes no new rooms and begins no new races, and closes each room once its race is over. It ends
/// when all have closed and their results are stored, or after [`DRAIN_TIME`].
pub(crate) async fn drain(rooms: &Rooms) {
    let is_racing = |room: &Room| room.phase() != Phase::Lobby && !room.is_closed();
    let (began_at, mut racing) = (rooms.clock.steady(), Vec::new());
    for (code, room) in rooms.begin_draining() {
        if room.read(is_racing) {
            racing.push((code, room, None));
        } else {
            rooms.dismiss(code);
        }
    }
    tracing::info!("draining: {} races may finish; a second signal stops at once", racing.len());
    while !(racing.is_empty() && rooms.unsaved_races.is_saved()) {
        sleep(rooms.timers.room_tick).await;
        let now = rooms.clock.steady();
        if now.since(began_at) >= DRAIN_TIME {
            return tracing::warn!(
                "stopping with {} races left; their racers play on",
                racing.len()
            );
        }
        racing.retain_mut(|(code, room, ended_at)| {
            let stays =
                room.read(is_racing) || now.since(*ended_at.get_or_insert(now)) < DRAIN_LINGER;
            if !stays {
                rooms.dismiss(*code);
            }
            stays
        });
    }
}

pub(super) fn no_new_rooms() -> Refusal {
    Refusal::new(ErrorCode::Busy, "the server is restarting; try again soon")
}
