//! The menu over a paused run.

use pulsegrid_shared::Millis;
use pulsegrid_shared::protocol::Pick;

use super::Play;
use crate::platform::input::Nav;
use crate::screens::frame::hint;
use crate::screens::{Context, Go, Handlers, settings};
use crate::ui::prelude::*;

/// After a pause that the player did not ask for, the menu waits for their presses to stop this long.
pub(super) const AUTO_PAUSE_DELAY: Millis = Millis(700);

/// Darkens the whole window.
pub(super) fn dim(canvas: &mut Canvas) {
    canvas.card(inset(canvas.bounds(), -PADDING), NIGHT.fade(0.9), NIGHT);
}

impl Play {
    pub(super) fn pause_menu(&self, ui: &Ui, context: &Context) -> Node {
        let button = |label| {
            row![text(label, if ui.target > 60.0 { 30.0 } else { LARGE }, TEXT).bold()]
                .centered()
                .min_height(74.0)
                .plate(CYAN)
        };
        let buttons = col![
            button("Resume").on(|play: &mut Self, context| play.resume(context)),
            button("Start again").on(|play: &mut Self, _| play.retry()),
            button("Settings").does(|_| settings::open()),
            button("Give up").on(Self::give_up),
        ];
        let has_lost_rank = self.ranking.is_ok() && self.run.play().aid_used().is_some();
        let remark = match self.request.pick {
            _ if !has_lost_rank => "",
            // There may be no attempt left to start again with.
            Some(Pick::Event { .. }) => "A paused run earns no points in an event.",
            _ => "A paused run is unranked. Start again for a ranked one.",
        };
        let hints = [(Nav::Confirm, "Choose"), (Nav::Back, "Resume")]
            .map(|(nav, action)| hint(context.controls.nav(nav), action));
        let hints = (!context.controls.is_touch).then(|| row![hints].gap(PADDING));
        col![
            lettering("Paused", 44.0, CYAN),
            text(remark, BODY, MUTED),
            buttons.width(340.0),
            hints
        ]
        .gap(PADDING)
        .centered()
    }

    /// A run that has earned something goes on to its results.
    fn give_up(&mut self, context: &mut Context) -> Go {
        let has_result = self.field.pacing().counts_unfinished && !self.run.play().moves.is_empty();
        if has_result { Go::Replace(self.finish(context)) } else { Go::Back }
    }
}
