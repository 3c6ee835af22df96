//! What the player's presses do during a run.

use pulsegrid_shared::run::Aid;

use super::pause::Choice;
use super::{INPUT_GRACE, Play, Stage, hud, prompts};
use crate::game::Context;
use crate::platform::input::{Command, Event, Touch};
use crate::screens::flow::{self, Purpose};
use crate::screens::{Go, settings};

impl Play {
    pub(super) fn respond(&mut self, event: &Event, context: &mut Context) -> Go {
        self.act_on(event, context);
        let (size, may_pause) = (context.page.size, self.may_pause());
        let asks_to_pause = match *event {
            Event::Pointer(Touch::Press, at) => hud::is_pause_button(at),
            _ => context.controls.pauses(event),
        };
        match *event {
            Event::Command(Command::Retry) if may_pause => return self.retry(),
            Event::Command(Command::Skip) => self.skip_intro(context),
            Event::Pointer(Touch::Press, at)
                if prompts::skip_button(&context.page).contains(at) =>
            {
                self.skip_intro(context)
            }
            _ => {}
        }
        match &mut self.stage {
            Stage::Running if may_pause && (asks_to_pause || *event == Event::FocusLost) => {
                self.pause(context)
            }
            Stage::Running if asks_to_pause && !self.leaving.ask(context.now) => {}
            Stage::Running if asks_to_pause && self.racing => {
                self.abandon(context);
                context.room.iter_mut().for_each(|room| room.link.give_up());
                return Go::Back;
            }
            Stage::Running if asks_to_pause => return Go::Replace(self.finish(context)),
            Stage::Paused(menu) => match menu.handle(event, size, context) {
                Some(Choice::Resume) => self.resume(context),
                Some(Choice::Retry) => return self.retry(),
                Some(Choice::Settings) => return Go::Push(settings::open(context)),
                // Its results say what it earned, and show how a board could have been drawn.
                Some(Choice::Quit)
                    if self.field.pacing().counts_unfinished
                        && !self.run.play().moves.is_empty() =>
                {
                    return Go::Replace(self.finish(context));
                }
                Some(Choice::Quit) => return Go::Back,
                None => {}
            },
            _ => {}
        }
        Go::Stay
    }

    /// Gives an event to the field. While paused the field only keeps track of what is held.
    pub(super) fn act_on(&mut self, event: &Event, context: &Context) {
        if let Event::Lane { lane, down, at } = *event {
            self.held[lane.index()] = down;
            if down {
                tracing::debug!(
                    "press of lane {} at {} with zero at {} and {:.1} frames a second",
                    lane.index(),
                    at.on_the_calendar(),
                    self.clock.zero().on_the_calendar(),
                    context.debug.frames_a_second()
                );
            }
        }
        for (at, action) in self.field.handle(event, self.run.judge(), context) {
            let at = self.clock.time_at(at);
            if self.is_running() && at >= self.resumes_at - INPUT_GRACE {
                self.run.act(at, action, |judgment| self.judgments.push(judgment));
            }
        }
        if self.field.uses_hints() {
            self.run.note_aid(Aid::Hints);
        }
    }

    fn retry(&self) -> Go {
        Go::Replace(flow::take(self.offer.clone(), Purpose::Solo))
    }
}
