//! What the player can do after a run.

use std::rc::Rc;
use std::sync::Arc;

use pulsegrid_shared::words;

use super::Results;
use crate::platform::clipboard;
use crate::screens::daily::{self, SubmissionStatus};
use crate::screens::dialog::Dialog;
use crate::screens::play::Ghost;
use crate::screens::{Context, Go, Handlers, flow, leaderboard, lobby, watch};
use crate::services::last_race::RaceOutcome;
use crate::services::online::Destination;
use crate::services::profile::Kind;
use crate::ui::prelude::*;

impl Results {
    pub(super) fn buttons(&self, ui: &Ui, context: &Context) -> Node {
        let choice =
            |label, press: fn(&mut Self, &mut Context) -> Go| Some(button(label, CYAN).on(press));
        let is_race = self.card.run.kind == Kind::Race;
        let has_room =
            is_race && context.room.as_ref().is_some_and(|room| room.link.ended().is_none());
        let is_public = self.ticket.is_some() && context.connection.shared_address().is_some();
        let link = choice(if is_race { "Run link" } else { "Copy link" }, Self::copy_link)
            .filter(|_| is_public);
        let onward = match self.seconds_to_next_song(context.now) {
            Some(seconds) => format!("Continue in {seconds}"),
            None if has_room => "Back to the room".into(),
            None => "Continue".into(),
        };
        let first = [
            Some(button(onward, CYAN).id("onward").does(|context| {
                // This screen has said that the room is gone, so its lobby need not.
                context.room.take_if(|room| room.link.ended().is_some());
                Go::Back
            })),
            context.room.as_ref().filter(|_| has_room).and_then(|room| {
                choice(lobby::next_race_label(room), |_, context| lobby::go_on(context))
            }),
            choice("Play again", |this, _| Go::Replace(flow::play(this.request.clone())))
                .filter(|_| !is_race),
        ];
        let of_mode = self.mode_buttons.iter().map(|(label, press)| {
            let press = Rc::clone(press);
            Some(button(label, CYAN).does(move |context| press(context)))
        });
        let rest = [
            choice("Practise miss", Self::practise_miss)
                .filter(|_| !is_race && self.worst_miss.is_some()),
            choice("Watch", |this, _| {
                Go::Push(watch::open(
                    (*this.replay).clone(),
                    this.request.song.clone(),
                    this.card.run.name(),
                ))
            }),
            choice("Race link", |_, context| copy_race_link(context)).filter(|_| is_race),
            choice("Race ghost", Self::choose_ghost).filter(|_| !is_race),
            choice("Leaderboard", Self::open_leaderboard)
                .filter(|_| !is_race && self.request.pick.is_some()),
            self.share_text(context).and(choice("Share", Self::share)).or(link),
            choice("Export", |this, _| {
                Go::Push(flow::export_replay((*this.replay).clone(), this.card.run.name()))
            }),
        ];
        let buttons = first
            .into_iter()
            .chain(of_mode)
            .chain(rest)
            .flatten()
            .map(|button| button.min_height(50.0));
        if ui.is_tall { grid(3, GAP, buttons) } else { row![buttons.map(Node::grow)].stretch() }
    }

    fn practise_miss(&mut self, context: &mut Context) -> Go {
        let (Some(song), Some(miss)) = (self.request.song.clone(), self.worst_miss) else {
            return Go::Stay;
        };
        self.mode.practise_around(&self.replay.course, song, miss, context)
    }

    pub(super) fn open_leaderboard(&mut self, _: &mut Context) -> Go {
        Go::Push(leaderboard::open(self.request.leaderboard, self.card.run.name()))
    }

    fn share_text(&self, context: &Context) -> Option<String> {
        daily::share_text(&self.request, &self.outcome, &self.fate, context)
    }

    fn share(&mut self, context: &mut Context) -> Go {
        clipboard::copy(&self.share_text(context).unwrap_or_default());
        context.notify("your result is copied, ready to paste");
        Go::Stay
    }

    fn copy_link(&mut self, context: &mut Context) -> Go {
        match &self.fate {
            SubmissionStatus::Judged(verdict) => {
                flow::copy_link(Destination::Run(verdict.run_id), context)
            }
            _ => context.notify("a run has a link once the server has it"),
        }
        Go::Stay
    }

    /// Races this run, or asks which if the player's best is another.
    fn choose_ghost(&mut self, context: &mut Context) -> Go {
        let mut request = self.request.clone();
        request.ghost = Some(Arc::new(Ghost::new(&self.replay, "Your last run".into(), self.mode)));
        let best = context.profile.best_run(request.leaderboard).filter(|_| request.pick.is_some());
        let Some(best) = best.filter(|best| best.id != self.card.run.id) else {
            return Go::Replace(flow::play(request));
        };
        let [this, highest] = [self.card.run.score, best.score].map(words::number);
        let rule = match request.pick.and_then(|pick| pick.as_daily()) {
            Some(daily) if daily.date.is_some() || request.has_one_attempt() => {
                "Either way, the run is unranked."
            }
            _ => "A run against a ghost is ranked like any other.",
        };
        let text = format!("This run scored {this}, and your best {highest}.\n\n{rule}");
        let again = request.clone();
        Go::Replace(
            Dialog::new("Which ghost?", text)
                .choice("Your best", move |context| {
                    Go::Replace(flow::race_best(again.clone(), context))
                })
                .choice("This run", move |_| Go::Replace(flow::play(request.clone())))
                .open(),
        )
    }
}

fn copy_race_link(context: &mut Context) -> Go {
    match context.last_race.as_ref().map(|race| (race.id(), &race.outcome)) {
        Some((Some(race), _)) => return Go::Push(flow::copy_race_link(race)),
        Some((_, RaceOutcome::Lost)) => {
            context.notify("this race has no result, so it has no page")
        }
        _ => context.notify("a race has a link once it has a result"),
    }
    Go::Stay
}
