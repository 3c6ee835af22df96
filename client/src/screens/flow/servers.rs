//! Moving to the server that an invite names.

use super::race::join_room;
use crate::game::Context;
use crate::online::{Target, TypedRoom};
use crate::screens::Screen;

/// Enters a room, on its own server if it came as an invite.
pub(crate) fn join(room: TypedRoom, context: &mut Context) -> Box<dyn Screen> {
    if let Some(address) = room.server {
        context.room = None;
        context.connection.switch(Target::Remote(address));
    }
    join_room(room.code)
}
