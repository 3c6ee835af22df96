//! Telling the player, during a ranked puzzle run, when boards are not counting.

use std::fmt;

use macroquad::prelude::Color;
use pulsegrid_shared::Millis;

use crate::online::Counting;
use crate::platform::Moment;
use crate::ui::format::Boards;
use crate::ui::theme::{GREEN, ORANGE};

/// How long the news that all is well again stays up.
const RELIEF: Millis = Millis(5000);

/// The line about the run's boards.
pub(super) struct BoardsNote {
    counting: Counting,
    /// When that last changed, if it has.
    changed_at: Option<Moment>,
}

impl Default for BoardsNote {
    fn default() -> Self {
        Self { counting: Counting::All, changed_at: None }
    }
}

impl BoardsNote {
    pub(super) fn follow(&mut self, counting: Counting, now: Moment) {
        if std::mem::replace(&mut self.counting, counting) != counting {
            self.changed_at = Some(now);
            tracing::info!("{self}");
        }
    }

    /// The colour to show it in, if it is to be shown.
    pub(super) fn color(&self, now: Moment) -> Option<Color> {
        match self.counting {
            Counting::All => (now < self.changed_at? + RELIEF).then_some(GREEN),
            _ => Some(ORANGE),
        }
    }
}

impl fmt::Display for BoardsNote {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.counting {
            Counting::All => out.write_str("Every board counts again"),
            Counting::Unsent(count) => {
                write!(out, "No connection: {} not counted yet. Play on.", Boards(count))
            }
            Counting::Late(count) => {
                write!(out, "{} came late. Finish another to make all count.", Boards(count))
            }
        }
    }
}
