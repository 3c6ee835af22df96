//! A player's wins in their room: a diamond for each that the match takes, lit once it is won.

use pulsegrid_shared::PlayerId;
use pulsegrid_shared::protocol::RoomView;

use crate::ui::prelude::*;

/// Past this many diamonds, or with no goal, one diamond has the number beside it.
const MOST_DIAMONDS: u32 = 5;
const RADIUS: f32 = 5.5;
const STEP: f32 = 14.0;

/// One player's line of the tally.
#[derive(Clone, Copy)]
pub(crate) struct WinMarks {
    wins: u32,
    diamonds: Option<u32>,
}

impl WinMarks {
    pub(crate) fn of(view: &RoomView, player: PlayerId) -> Self {
        let wins = view.wins(player);
        let diamonds = view.rules.first_to.map(|goal| wins.max(goal.into()));
        Self { wins, diamonds: diamonds.filter(|&count| count <= MOST_DIAMONDS) }
    }

    pub(crate) fn width(self) -> f32 {
        match (self.diamonds, self.wins) {
            (Some(count), _) => STEP * count as f32,
            (None, 0) => 0.0,
            (None, wins) => STEP + 2.0 + 9.0 * (wins.ilog10() + 1) as f32,
        }
    }

    /// `at` is the middle of their left edge.
    pub(crate) fn draw(self, canvas: &mut Canvas, at: Vec2) {
        for index in 0..self.diamonds.unwrap_or(self.wins.min(1)) {
            let center = at + vec2(STEP * (index as f32 + 0.5), 0.0);
            let diamond = ring::<5>(center, Vec2::splat(RADIUS), 0.0);
            if index < self.wins {
                canvas.fill(&diamond, GOLD);
            }
            canvas.stroke(&diamond, 1.2, if index < self.wins { GOLD } else { MUTED.fade(0.7) });
        }
        if self.diamonds.is_none() && self.wins > 0 {
            canvas.text(self.wins, at + vec2(STEP + 2.0, 0.0), Style::new(SMALL, GOLD).bold());
        }
    }
}
