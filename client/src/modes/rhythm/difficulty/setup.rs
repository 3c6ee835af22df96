//! What a song's charts are made with: the beat, the lanes, the seed and the modifiers.

use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::run::Modifiers;
use pulsegrid_shared::{LaneCount, Seed};

use super::{Action, Difficulties};
use crate::platform;
use crate::screens::{Context, Handlers};
use crate::ui::prelude::*;

/// The choices that all of a song's rows share.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Setup {
    pub(crate) beat: BeatFix,
    /// Those that the player likes. Generated charts have the nearest that they can.
    pub(crate) lanes: LaneCount,
    /// Picks the lanes of generated charts.
    pub(crate) seed: Seed,
    pub(crate) modifiers: Modifiers,
}

/// Rerolled seeds stay below this, which keeps their share codes short.
const SEEDS: u32 = 1 << 21;

/// A change to the lanes, the seed or the modifiers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Change {
    Lanes,
    /// By this many steps.
    Rate(isize),
    Mirror,
    Reroll,
    Standard,
}

impl Change {
    /// The one that a typed character asks for.
    pub(super) fn typed(character: char) -> Option<Self> {
        match character {
            '-' | '_' => Some(Self::Rate(-1)),
            '=' | '+' => Some(Self::Rate(1)),
            'l' | 'L' => Some(Self::Lanes),
            'm' | 'M' => Some(Self::Mirror),
            'r' | 'R' => Some(Self::Reroll),
            _ => None,
        }
    }
}

impl Setup {
    pub(crate) fn preferred(context: &Context, beat: BeatFix) -> Self {
        Self {
            beat,
            lanes: context.profile.lanes,
            seed: Seed(0),
            modifiers: context.profile.modifiers,
        }
    }

    pub(super) fn changed(self, change: Change) -> Self {
        let (mut rate, mut mirror) = (self.modifiers.rate(), self.modifiers.is_mirrored());
        match change {
            Change::Lanes => {
                let more = LaneCount::GENERATED.into_iter().find(|&lanes| lanes > self.lanes);
                return Self { lanes: more.unwrap_or(LaneCount::FOUR), ..self };
            }
            Change::Rate(steps) => {
                let index = Modifiers::rates().position(|known| known == rate).unwrap_or(0);
                rate = Modifiers::rates().nth(index.saturating_add_signed(steps)).unwrap_or(rate);
            }
            Change::Mirror => mirror = !mirror,
            Change::Reroll => {
                return Self { seed: Seed(1 + platform::random() % (SEEDS - 1)), ..self };
            }
            Change::Standard => return Self { seed: Seed(0), ..self },
        }
        Self { modifiers: Modifiers::new(rate, mirror).unwrap_or(self.modifiers), ..self }
    }

    /// A daily is the same for everyone, so it has no modifiers.
    pub(super) fn buttons(self, ui: &Ui, is_daily: bool, is_by_person: bool) -> Node {
        let changing = |button: Node, change| {
            button.on(move |this: &mut Difficulties, context| {
                this.act(Action::Change(change), context)
            })
        };
        let count = format!("{} lanes", self.lanes.nearest_generated());
        let lanes = button(if is_by_person { "Generate" } else { &count }, CYAN).id("lanes").grow();
        let lanes = lanes.hint("Charts for 4, 6 or 8 lanes (L)");
        let (rate, is_mirrored) = (self.modifiers.rate(), self.modifiers.is_mirrored());
        let color = |is_on: bool| if is_on { GOLD } else { CYAN };
        let rate_color = color(rate != Default::default());
        let [slower, faster] = if ui.is_phone() { ["−", "+"] } else { ["Slower", "Faster"] };
        let modifiers = [
            changing(button(slower, rate_color).hint("A lower rate (−)").grow(), Change::Rate(-1)),
            row![text(rate, LARGE, rate_color).bold()].centered().width(64.0),
            changing(button(faster, rate_color).hint("A higher rate (+)").grow(), Change::Rate(1)),
            changing(
                button(if is_mirrored { "Mirrored" } else { "Mirror" }, color(is_mirrored))
                    .id("mirror")
                    .hint("Swap left and right (M)")
                    .grow(),
                Change::Mirror,
            ),
        ];
        row![changing(lanes, Change::Lanes), modifiers.into_iter().filter(|_| !is_daily)].stretch()
    }
}
