//! Asking the server whether a room that cannot be reached still exists.
//!
//! A socket to a node that has died looks the same as a bad line. The other nodes know better.

use pulsegrid_shared::Millis;
use pulsegrid_shared::protocol::{ErrorCode, RoomCode};

use super::Api;
use crate::platform::Moment;
use crate::platform::task::Task;

const ASK_AGAIN: Millis = Millis(2000);
/// Just after a database has been away, a room that lives may be missing for a moment.
const DENIALS: u8 = 2;

#[derive(Default)]
pub(super) struct Inquiry {
    asking: Option<Task<bool>>,
    due: Option<Moment>,
    denials: u8,
}

impl Inquiry {
    /// Call it often while the line is down, and start a new one once that is up.
    pub(super) fn is_room_gone(&mut self, api: &Api, code: RoomCode, now: Moment) -> bool {
        if let Some(is_denied) = self.asking.as_mut().and_then(Task::poll) {
            self.denials = if is_denied { self.denials + 1 } else { 0 };
            (self.asking, self.due) = (None, None);
        }
        if self.asking.is_none() && now >= *self.due.get_or_insert(now + ASK_AGAIN) {
            let api = api.clone();
            self.asking = Some(Task::spawn(async move {
                let found = api.at_any_node(|node| async move { node.find_room(code).await }).await;
                found.is_err_and(|failure| failure.code() == Some(ErrorCode::NotFound))
            }));
        }
        self.denials >= DENIALS
    }
}
