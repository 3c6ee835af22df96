//! What the player can do after a run.

use std::sync::Arc;

use pulsegrid_shared::protocol::Pick;
use pulsegrid_shared::puzzle::{Level, Timing};
use pulsegrid_shared::run::{Content, Tally};

use super::Results;
use crate::game::{Context, LastRace, RaceOutcome};
use crate::ghost::Ghost;
use crate::online::Destination;
use crate::platform::clipboard;
use crate::profile::Kind;
use crate::screens::daily::Fate;
use crate::screens::dialog::Dialog;
use crate::screens::flow::{self, Offer, Purpose};
use crate::screens::{Go, daily, leaderboard, solutions, watch};
use crate::ui::format;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Button {
    Continue,
    Room,
    Rematch,
    Again,
    /// Practises on from this level, beyond the ladder.
    Climb(Level, Timing),
    /// Shows how the boards that missed par can be drawn at par.
    Solutions,
    Watch,
    Ghost,
    Leaderboard,
    Share,
    Link,
    /// The link to the race's page, and beside it the one to this run's.
    RaceLink,
    RunLink,
    Export,
}

impl Button {
    pub(super) fn label(self) -> &'static str {
        match self {
            Self::Continue => "Continue",
            Self::Room => "Back to the room",
            Self::Rematch => "Rematch",
            Self::Again => "Play again",
            Self::Climb(..) => "Climb on",
            Self::Solutions => "Solutions",
            Self::Watch => "Watch",
            Self::Ghost => "Race ghost",
            Self::Leaderboard => "Leaderboard",
            Self::Share => "Share",
            Self::Link => "Copy link",
            Self::RaceLink => "Race link",
            Self::RunLink => "Run link",
            Self::Export => "Export",
        }
    }
}

/// Whether the player is still in a room.
pub(super) fn has_room(context: &Context) -> bool {
    context.room.as_ref().is_some_and(|room| room.link.ended().is_none())
}

impl Results {
    pub(super) fn buttons(&self, context: &Context) -> Vec<Button> {
        use Button::*;
        let run = &self.card.run;
        let is_public = self.ticket.is_some() && context.connection.shared_address().is_some();
        let link = is_public.then_some(Link);
        let solutions = (!self.missed.is_empty()).then_some(Solutions);
        if run.kind == Kind::Race {
            let links = [RaceLink].into_iter().chain(is_public.then_some(RunLink));
            let first: &[_] = if has_room(context) { &[Room, Rematch] } else { &[Continue] };
            return first
                .iter()
                .copied()
                .chain(solutions)
                .chain([Watch])
                .chain(links)
                .chain([Export])
                .collect();
        }
        let climb = match (self.replay.course.content(), run.tally) {
            (Content::Puzzle(set), Tally::Puzzle(tally))
                if tally.completed as usize == set.boards().len() =>
            {
                let next = tally.highest_level.and_then(Level::next);
                next.filter(|&next| next > Level::LAST_RANKED).map(|next| Climb(next, set.timing()))
            }
            _ => None,
        };
        let buttons = [
            Some(Continue),
            Some(Again),
            climb,
            solutions,
            Some(Watch),
            Some(Ghost),
            self.offer.pick.map(|_| Leaderboard),
            self.share_text(context).map(|_| Share).or(link),
            Some(Export),
        ];
        buttons.into_iter().flatten().collect()
    }

    pub(super) fn press(&self, button: Button, context: &mut Context) -> Go {
        let (offer, title) = (self.offer.clone(), self.card.run.name());
        match button {
            Button::Continue | Button::Room => {
                // Results has said that the room is gone, so its lobby need not.
                context.room.take_if(|room| room.link.ended().is_some());
                Go::Back
            }
            Button::Rematch => crate::screens::lobby::rematch(context),
            Button::Again => Go::Replace(flow::take(offer, Purpose::Solo)),
            Button::Climb(level, timing) => {
                Go::Replace(flow::take(Offer::practice(level, timing, None), Purpose::Solo))
            }
            Button::Solutions => Go::Push(solutions::open(Arc::clone(&self.missed), context)),
            Button::Watch => Go::Push(watch::open((*self.replay).clone(), offer.song, title)),
            Button::Ghost => self.choose_ghost(context),
            Button::Leaderboard => Go::Push(leaderboard::open(offer.leaderboard, title)),
            Button::Share => {
                if let Some(text) = self.share_text(context) {
                    clipboard::copy(&text);
                    context.notify("your result is copied, ready to paste");
                }
                Go::Stay
            }
            Button::RaceLink => match context.last_race.as_ref().and_then(LastRace::id) {
                Some(race) => Go::Push(flow::copy_race_link(race)),
                None => {
                    let is_lost = context
                        .last_race
                        .as_ref()
                        .is_some_and(|race| race.outcome == RaceOutcome::Lost);
                    context.notify(match is_lost {
                        true => "this race has no result, so it has no page",
                        false => "a race has a link once it has a result",
                    });
                    Go::Stay
                }
            },
            Button::Link | Button::RunLink => {
                match &self.fate {
                    Fate::Judged(verdict) => {
                        flow::copy_link(Destination::Run(verdict.run_id), context)
                    }
                    _ => context.notify("a run has a link once the server has it"),
                }
                Go::Stay
            }
            Button::Export => Go::Push(flow::export_replay((*self.replay).clone(), title)),
        }
    }

    fn share_text(&self, context: &Context) -> Option<String> {
        daily::share_text(&self.offer, &self.outcome, &self.fate, context)
    }

    /// Races this run, or asks which if the player's best is another.
    fn choose_ghost(&self, context: &Context) -> Go {
        let mut offer = self.offer.clone();
        offer.ghost = Some(Arc::new(Ghost::new(&self.replay, "Your last run".into())));
        let best = context.profile().best_run(offer.leaderboard).filter(|_| offer.pick.is_some());
        let Some(best) = best.filter(|best| best.id != self.card.run.id) else {
            return Go::Replace(flow::take(offer, Purpose::Solo));
        };
        let [this, highest] = [self.card.run.score, best.score].map(format::number);
        let rule = match offer.pick {
            Some(Pick::DailyPuzzle | Pick::PastDaily { .. }) => "Either way, the run is unranked.",
            _ => "A run against a ghost is ranked like any other.",
        };
        let text = format!("This run scored {this}, and your best {highest}.\n\n{rule}");
        let again = offer.clone();
        Go::Replace(
            Dialog::new("Which ghost?", text)
                .choice("Your best", move |context| {
                    Go::Replace(flow::race_best(again.clone(), context))
                })
                .choice("This run", move |_| Go::Replace(flow::take(offer.clone(), Purpose::Solo)))
                .open(),
        )
    }
}
