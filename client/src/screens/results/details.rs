//! The panel beside the score: how the run went, its leaderboard, and a race's order.

use pulsegrid_shared::Millis;
use pulsegrid_shared::run::Standing;

use super::Results;
use crate::platform::input::Nav;
use crate::screens::{Context, Handlers, standings};
use crate::ui::prelude::*;

/// One of the panel's tabs.
#[derive(Clone, Copy)]
pub(super) enum Tab {
    /// With the player's last standing.
    Race(Standing),
    Summary,
    Leaderboard,
}

impl Results {
    /// `grown` goes from 0 to 1 as the plots are revealed.
    pub(super) fn details(&self, grown: f32, context: &Context) -> Node {
        let names = self.tabs.iter().map(|tab| match tab {
            Tab::Race(_) => "Race",
            Tab::Summary => self.summary.tab,
            Tab::Leaderboard => "Leaderboard",
        });
        let heading = tabs(names, self.tab).when(self.tabs.len() > 1, |tabs| {
            tabs.shortcut(Nav::Switch, Input::Step(1), "Next tab")
        });
        let heading = heading
            .on_input(|this: &mut Self, input, _| this.tab = input.pick(this.tab, this.tabs.len()));
        let content = match self.tabs[self.tab] {
            Tab::Race(own) => standings::result::<Self>(own, context),
            Tab::Summary => {
                panel(col![(self.summary.plots)(grown).grow(), self.correction(context)])
            }
            Tab::Leaderboard => {
                let top = self.leaderboard.view(9, |this: &mut Self| &mut this.leaderboard);
                top.on(Self::open_leaderboard).id("top").focus(Focus::Never)
            }
        };
        col![heading, content.grow()]
    }

    /// The offer to correct the offsets, or the news that they have been.
    fn correction(&self, context: &Context) -> Option<Node> {
        // Errors in practice are at another speed, or are the tutorial's waits.
        let error = self.summary.lateness.filter(|_| self.request.pick.is_some())?;
        let lateness =
            format!("{} ms {}", error.abs().0, if error < Millis::ZERO { "early" } else { "late" });
        if self.has_corrected {
            let news = format!("The offsets now allow for playing {lateness}.");
            return Some(text(news, SMALL, GREEN).bold().centered());
        }
        let key = (!context.controls.is_touch).then(|| cap(context.controls.nav(Nav::Erase)));
        let offer =
            row![key, text(format!("You play {lateness}: correct the offset"), SMALL, GOLD).bold()]
                .centered()
                .plate(GOLD);
        let offer = offer.focus(Focus::Never).shortcut(Nav::Erase, Input::Press, "");
        Some(offer.on(move |this: &mut Self, context| {
            context.settings_mut().timing.correct(error);
            this.has_corrected = true;
        }))
    }
}
