//! Telling the player, during a ranked run with checkpoints, when boards are not counting.

use std::fmt;

use pulsegrid_shared::Millis;
use pulsegrid_shared::words::Boards;

use crate::platform::Moment;
use crate::services::online::Counting;
use crate::ui::prelude::*;

/// How long the news that all is well again stays up.
const RECOVERED_NOTICE: Millis = Millis(5000);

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
    /// The line stays as it is while the server's word is awaited.
    pub(super) fn follow(&mut self, counting: Counting, now: Moment) {
        if counting != Counting::Unconfirmed
            && std::mem::replace(&mut self.counting, counting) != counting
        {
            self.changed_at = Some(now);
            tracing::info!("{self}");
        }
    }

    /// The colour to show it in, if it is to be shown.
    pub(super) fn color(&self, now: Moment) -> Option<Color> {
        match self.counting {
            Counting::All => (now < self.changed_at? + RECOVERED_NOTICE).then_some(GREEN),
            _ => Some(ORANGE),
        }
    }
}

impl fmt::Display for BoardsNote {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.counting {
            Counting::All | Counting::Unconfirmed => out.write_str("Every board counts again"),
            Counting::Unsent(count) => {
                write!(out, "No connection: {} not counted yet. Play on.", Boards(count))
            }
            Counting::Late(count) => {
                write!(out, "{} came late. Finish another to make all count.", Boards(count))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_said_until_boards_stop_counting_and_then_until_they_are_known_to_count() {
        let (mut note, start) = (BoardsNote::default(), Moment(0));
        let mut shown = |counting, at| {
            note.follow(counting, at);
            note.color(at).map(|_| note.to_string()).unwrap_or_default()
        };
        assert_eq!([Counting::Unconfirmed, Counting::All].map(|it| shown(it, start)), ["", ""]);
        assert!(shown(Counting::Unsent(2), start).contains("2 boards not counted"));
        assert!(shown(Counting::Unconfirmed, start).contains("2 boards not counted"));
        assert!(shown(Counting::Late(1), start).contains("1 board came late"));
        assert_eq!(shown(Counting::All, start), "Every board counts again");
        assert_eq!(shown(Counting::All, start + RECOVERED_NOTICE), "");
    }
}
