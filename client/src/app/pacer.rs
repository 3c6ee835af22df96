//! Keeps the window to the player's display settings, and tells it what the game is at.

use pulsegrid_shared::protocol::RoomCode;

use crate::platform::{Moment, window};
use crate::services::settings::Display;

#[derive(Default)]
pub(super) struct Pacer {
    is_full_screen: bool,
    is_low: bool,
    told: Option<(bool, Option<RoomCode>)>,
    due: Moment,
}

impl Pacer {
    pub(super) fn set_state(&mut self, is_unfinished: bool, room: Option<RoomCode>) {
        if self.told.replace((is_unfinished, room)) != self.told {
            window::set_activity(is_unfinished, room);
        }
    }

    /// Called after each frame. A frame that ends late is made up for by the next, but no further.
    pub(super) fn end_frame(&mut self, display: Display) {
        if std::mem::replace(&mut self.is_full_screen, display.full_screen) != display.full_screen {
            window::set_full_screen(display.full_screen);
        }
        if std::mem::replace(&mut self.is_low, display.low_effects) != display.low_effects {
            window::set_low_resolution(display.low_effects);
        }
        let length = 1_000_000 / i64::from(display.frame_cap);
        self.due = Moment((self.due.0 + length).max(Moment::now().0 - length));
        window::rest_until(self.due);
    }
}
