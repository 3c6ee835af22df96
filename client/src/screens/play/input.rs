//! What the player's presses do during a run.

use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::Millis;
use pulsegrid_shared::run::Aid;

use super::{INPUT_GRACE, Play, Stage, hud, pause};
use crate::platform::input::{Command, Event, Nav, Touch};
use crate::ruleset::Actions;
use crate::screens::{Context, Go, Handlers, flow};
use crate::ui::{Focus, Node, Ui, col};

/// Until this long before the first note, a press counts for nothing: it tries the keys, or skips the intro.
const WARM_UP_ENDS: Millis = Millis(1000);

impl Play {
    /// A lane's usual control may have been given to something else.
    pub(super) fn mention_unbound_lane(&self, context: &mut Context) {
        let (bindings, device) = (&context.settings().controls, context.controls.device);
        let lanes = self.course.content().lanes().map_or(&[][..], Command::lanes);
        let unbound = lanes.iter().find(|&&lane| bindings.controls(device, lane).next().is_none());
        if let Some(lane) = unbound.filter(|_| !context.controls.is_touch) {
            context.notify(&format!("{} has no control: give it one in Settings", lane.name()));
        }
    }

    /// The places that can be pressed while it runs. The field and the HUD draw them.
    pub(super) fn targets(&self, ui: &Ui, context: &Context) -> Node {
        let target =
            |name: &str, area| ui.on_page(area, col![]).id(name).focus(Focus::Never).silent();
        let command = |&(command, area): &(Command, Rect)| {
            target(command.name(), area)
                .on(move |play: &mut Self, context| play.respond(&Event::Command(command), context))
        };
        // The pause button takes the whole corner of the window, which may be well beyond the page.
        let corner = context.page.bounds().point();
        let size = vec2(94.0, 100.0) - corner;
        let pause =
            target("Pause", Rect::new(corner.x, corner.y, size.x, size.y)).on(Self::interrupt);
        let skip = self
            .course
            .content()
            .span()
            .map(|_| command(&(Command::Skip, hud::skip_button(&context.page))));
        col![pause, skip, self.field.areas(&context.for_field()).buttons.iter().map(command)]
    }

    pub(super) fn respond(&mut self, event: &Event, context: &mut Context) -> Go {
        self.act_on(event, context);
        let may_pause = self.may_pause();
        match (event, &mut self.stage) {
            (
                Event::Lane { down: true, .. } | Event::Finger { action: Touch::Press, .. },
                Stage::Paused(until),
            ) if context.now < *until => {
                *until = context.now + pause::AUTO_PAUSE_DELAY;
            }
            (_, Stage::Paused(until)) if context.now < *until => {}
            (Event::Escape | Event::Pause | Event::Nav(Nav::Back), Stage::Paused(_)) => {
                self.resume(context)
            }
            _ if *event == Event::Command(Command::Retry) && may_pause => return self.retry(),
            (Event::Command(Command::Skip), _) => self.skip_intro(context),
            _ if *event == Event::FocusLost && may_pause || context.controls.pauses(event) => {
                return self.interrupt(context);
            }
            _ => {}
        }
        Go::Stay
    }

    /// Pauses, or at the second request ends a run that cannot pause.
    fn interrupt(&mut self, context: &mut Context) -> Go {
        if !self.is_running() {
            Go::Stay
        } else if self.request.practice.is_test {
            Go::Back
        } else if self.may_pause() {
            self.pause(context);
            Go::Stay
        } else if !self.leaving.ask(context.now) {
            Go::Stay
        } else if self.racing {
            self.abandon(context);
            context.room.iter_mut().for_each(|room| room.link.give_up());
            Go::Back
        } else {
            Go::Replace(self.finish(context))
        }
    }

    /// Gives an event to the field. While paused the field only keeps track of what is held.
    fn act_on(&mut self, event: &Event, context: &Context) {
        if let Event::Lane { lane, down: true, at } = *event {
            tracing::debug!(
                "press of lane {lane} at {} with zero at {} and {:.1} frames a second",
                at.on_the_calendar(),
                self.clock.zero().on_the_calendar(),
                context.debug.frames_a_second()
            );
        }
        let actions = self.field.handle(event, self.run.judge(), &context.for_field());
        self.judge(actions);
        if self.field.uses_hints() {
            self.run.note_aid(Aid::Hints);
        }
    }

    /// A hold goes on after a pause only if it is held again by the end of the count-in.
    pub(super) fn release_idle(&mut self, context: &Context) {
        self.judge(self.field.releases(context.now));
    }

    fn judge(&mut self, actions: Actions) {
        for (at, action) in actions {
            let at = self.clock.time_at(at);
            let is_warming_up =
                self.course.content().span().is_some_and(|(start, _)| at < start - WARM_UP_ENDS);
            if self.is_running() && at >= self.resumes_at - INPUT_GRACE && !is_warming_up {
                self.run.act(at, action, |judgment| self.judgments.push(judgment));
            }
        }
    }

    pub(super) fn retry(&self) -> Go {
        Go::Replace(flow::play(self.request.clone()))
    }
}
