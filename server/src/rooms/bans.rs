//! Takes banned players out of their rooms. A ban comes from another process, so it is looked for.

use std::convert::Infallible;

use pulsegrid_shared::race::Room;
use tokio::time::sleep;

use super::Rooms;
use crate::store::{QUERY_TIME, within};

pub(super) async fn keep_enforcing(rooms: &Rooms) -> Infallible {
    loop {
        sleep(rooms.timers.ban_check).await;
        if let Err(error) = within(QUERY_TIME, enforce(rooms)).await {
            tracing::warn!("cannot look for banned players in rooms: {error}");
        }
    }
}

async fn enforce(rooms: &Rooms) -> sqlx::Result<()> {
    let mut seats = Vec::new();
    for room in rooms.all() {
        let members = room.read(Room::view).members;
        seats.extend(members.into_iter().map(|member| (member.player.id, room.clone())));
        // Thousands of rooms must not hold up the requests that share this thread.
        tokio::task::coop::consume_budget().await;
    }
    let players: Vec<_> = seats.iter().map(|&(player, _)| player).collect();
    let banned = rooms.store.banned_among(&players).await?;
    for (player, room) in seats.iter().filter(|(player, _)| banned.contains(player)) {
        room.expel(*player, crate::auth::banned().0);
    }
    Ok(())
}
