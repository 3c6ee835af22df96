//! Letting a node's races finish before it stops.

use std::collections::HashMap;

use pulsegrid_shared::protocol::{ErrorCode, Phase};
use pulsegrid_shared::race::Room;
use tokio::time::sleep;

use super::limits::{DRAIN_LINGER, DRAIN_TIME, ROOM_TICK};
use crate::app::App;
use crate::http::Refusal;

/// Takes no new rooms and begins no new races, and closes each room once its race is over. It ends
/// when all have closed and their results are stored, or after [`DRAIN_TIME`].
pub(crate) async fn drain(app: &App) {
    let (rooms, began_at) = (app.rooms.begin_draining(), app.clock.now());
    let mut raced_at = HashMap::new();
    let racing = rooms.iter().filter(|(_, room)| room.read(Room::phase) != Phase::Lobby).count();
    tracing::info!("draining: {racing} races may finish; a second signal stops at once");
    while app.clock.now().since(began_at) < DRAIN_TIME {
        let now = app.clock.now();
        raced_at.retain(|_, &mut at| now.since(at) < DRAIN_LINGER);
        for (code, room) in &rooms {
            if room.read(|room| room.phase() != Phase::Lobby && !room.is_closed()) {
                raced_at.insert(*code, now);
            } else if !raced_at.contains_key(code) {
                app.rooms.dismiss(*code);
            }
        }
        if raced_at.is_empty() && app.rooms.ledger.is_saved() {
            return;
        }
        sleep(ROOM_TICK).await;
    }
    tracing::warn!("stopping with {} races under way; their racers play on", raced_at.len());
}

pub(super) fn no_new_rooms() -> Refusal {
    Refusal::new(ErrorCode::Busy, "the server is restarting; try again soon")
}
