//! Waits for the control that a command is to have, and settles any conflict over it.

use pulsegrid_shared::Millis;

use crate::platform::Moment;
use crate::platform::audio::Cue;
use crate::platform::input::{Bindings, Command, Control, Device, Event, Key, Nav, Reading, Touch};
use crate::screens::dialog::{Dialog, centered_panel};
use crate::screens::{Context, Frame, Go, Screen};
use crate::ui::prelude::*;

const ESCAPE: Control = Control::Key(Key::ESCAPE);
/// With nothing pressed it gives up after this long, since any control might be the one that is meant.
const TIMEOUT: Millis = Millis(6000);
/// A press arrives both as a raw event and as a menu event, up to this far apart.
const DUPLICATE_WINDOW: Millis = Millis(100);
/// A trigger or stick must be pushed through this share of its travel, which no drift does.
const DELIBERATE: f32 = 0.7;

/// Tells the control that a player means from those that rest off centre or drift.
#[derive(Clone, Default)]
struct Listener {
    /// The least that each control has read.
    rests: Vec<(Control, f32)>,
    chosen: Option<Control>,
}

impl Listener {
    /// Gives the control once it is let go, so that its press does nothing on the next screen.
    fn hear(&mut self, Reading { control, from, to, edge, .. }: Reading) -> Option<Control> {
        let known = self.rests.iter().position(|(known, _)| *known == control);
        let rest = known.map_or(from, |index| self.rests.swap_remove(index).1).min(to);
        self.rests.push((control, rest));
        if to - rest >= DELIBERATE {
            self.chosen.get_or_insert(control);
        }
        self.chosen.filter(|&chosen| chosen == control && edge == Some(false))
    }
}

/// The screen that waits for a control.
#[derive(Clone)]
pub(super) struct Capture {
    device: Device,
    command: Command,
    beside: bool,
    /// The changes so far, which are kept only once no command is left without a control.
    draft: Option<Bindings>,
    since: Moment,
    listener: Listener,
    /// The control, and when it was let go.
    heard: Option<(Control, Moment)>,
}

impl Capture {
    fn bindings(&self, context: &Context) -> Bindings {
        self.draft.as_ref().unwrap_or(&context.settings().controls).clone()
    }

    /// Escape cancels, except that it is the way to give Escape back to Pause.
    fn escape_cancels(&self, context: &Context) -> bool {
        (self.device, self.command) != (Device::Keyboard, Command::Pause)
            || self.bindings(context).gives(ESCAPE, Command::Pause)
    }

    fn consider(&self, control: Control, context: &mut Context) -> Go {
        if !self.command.can_have(control) {
            let cause =
                format!("menus need that control, and “{}” works over them", self.command.name());
            return Go::Replace(Dialog::failure("In use", &cause));
        }
        match self.conflict(control, context) {
            Some(dialog) => Go::Replace(dialog),
            None => self.grant(control, context),
        }
    }

    pub(super) fn conflict(&self, control: Control, context: &Context) -> Option<Box<dyn Screen>> {
        let rivals = self.bindings(context).rivals(self.command, control);
        let names = rivals.iter().map(|rival| format!("“{}”", rival.name()));
        let names = names.reduce(|first, next| format!("{first} and {next}"))?;
        let text = format!(
            "That control already gives {names}.\n\nIf you take it, the two swap where they can. \
                  Where they cannot, you are asked for another control."
        );
        let capture = self.clone();
        let dialog = Dialog::new("In use", text)
            .choice("Take it", move |context| capture.grant(control, context));
        Some(dialog.choice("Leave it", |_| Go::Back).open())
    }

    fn grant(&self, control: Control, context: &mut Context) -> Go {
        let mut draft = self.bindings(context);
        draft.bind(self.command, control, self.beside);
        let Some(command) = draft.unbound_since(&context.settings().controls, self.device) else {
            context.settings_mut().controls = draft;
            return Go::Back;
        };
        Go::Replace(Box::new(Self { draft: Some(draft), ..Self::new(self.device, command, false) }))
    }

    pub(super) fn new(device: Device, command: Command, beside: bool) -> Self {
        let (since, listener) = (Moment::default(), Listener::default());
        Self { device, command, beside, draft: None, heard: None, since, listener }
    }
}

/// With `beside`, the command keeps the controls that it has.
pub(super) fn open(device: Device, command: Command, beside: bool) -> Box<dyn Screen> {
    Box::new(Capture::new(device, command, beside))
}

impl Screen for Capture {
    fn shown(&mut self, context: &mut Context) {
        tracing::info!("waiting for a control for {}", self.command.name());
        self.since = context.now;
    }

    fn handle(&mut self, event: &Event, context: &mut Context) -> Go {
        let other_device = context.controls.device != self.device;
        match *event {
            Event::Control(reading)
                if reading.control.device() == self.device
                    && reading.at > self.since + DUPLICATE_WINDOW =>
            {
                self.heard = self
                    .heard
                    .or(self.listener.hear(reading).map(|control| (control, context.now)));
                Go::Stay
            }
            Event::Escape if self.escape_cancels(context) => Go::Back,
            Event::Nav(Nav::Back) if other_device => Go::Back,
            Event::Pointer(Touch::Press, _) | Event::FocusLost => Go::Back,
            _ => Go::Stay,
        }
    }

    fn update(&mut self, context: &mut Context) -> Go {
        match self.heard {
            Some((control, at)) if context.now > at + DUPLICATE_WINDOW => {
                context.audio().cue(Cue::Confirm);
                self.consider(control, context)
            }
            None if context.now > self.since + TIMEOUT => Go::Back,
            _ => Go::Stay,
        }
    }

    fn view(&self, ui: &Ui, context: &Context) -> Node {
        let ask = match self.device {
            Device::Keyboard => "Press the key that you want.",
            Device::Pad => "Press a button or trigger, or push a stick.",
        };
        let way_out = if self.escape_cancels(context) {
            "Press Esc, or wait, to leave it as it is."
        } else {
            "Wait to leave it as it is."
        };
        let left = 1.0 - context.now.since(self.since).0 as f32 / TIMEOUT.0 as f32;
        let lines = [
            lettering(self.command.name(), 26.0, PINK),
            text(ask, BODY, TEXT),
            text(way_out, BODY, MUTED),
        ];
        let body = centered_panel(640.0, col![lines.map(Node::centered), bar(left, 5.0, CYAN)], ui);
        Frame::new("").back("").around(body, ui, context)
    }

    fn is_playing(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::input::Button;

    #[test]
    fn escape_cancels_unless_it_is_being_given_back_to_pause() {
        let (mut context, _folder) = crate::app::offline();
        let cancels = |command, context: &mut Context| {
            matches!(
                open(Device::Keyboard, command, false).handle(&Event::Escape, context),
                Go::Back
            )
        };
        assert!(cancels(Command::Lane1, &mut context) && cancels(Command::Pause, &mut context));
        let key = Control::Key("P".parse().unwrap());
        context.settings_mut().controls.bind(Command::Pause, key, false);
        assert!(cancels(Command::Lane1, &mut context) && !cancels(Command::Pause, &mut context));
    }

    #[test]
    fn taking_the_only_pause_control_changes_nothing_until_pause_has_another() {
        let (mut context, _folder) = crate::app::offline();
        let (start, stick) = (Control::Pad(Button::Start), Control::Pad(Button::LeftStickPress));
        let taken = Capture::new(Device::Pad, Command::Lane1, true).grant(start, &mut context);
        let Go::Replace(mut next) = taken else { panic!("it did not ask for another control") };
        assert_eq!(context.settings().controls, Bindings::default());
        for (from, to) in [(0.0, 1.0), (1.0, 0.0)] {
            let (edge, at) = (Some(to > from), Moment(1_000_000));
            let event = Event::Control(Reading { control: stick, from, to, edge, at });
            next.handle(&event, &mut context);
        }
        context.now = context.now + DUPLICATE_WINDOW + DUPLICATE_WINDOW;
        next.update(&mut context);
        let bindings = &context.settings().controls;
        assert!(bindings.gives(start, Command::Lane1) && bindings.gives(stick, Command::Pause));
    }

    #[test]
    fn a_resting_trigger_and_a_drifting_stick_do_not_bind() {
        let (trigger, stick, meant) =
            (Button::LeftTrigger, Button::LeftStickUp, Button::RightStickLeft);
        let readings = [
            (trigger, 0.97, 1.0, None),
            (stick, 0.3, 0.45, None),
            (trigger, 1.0, 0.96, None),
            (stick, 0.45, 0.66, Some(true)),
            (stick, 0.66, 0.3, Some(false)),
            (meant, 0.0, 0.5, None),
            (meant, 0.5, 0.95, Some(true)),
            (stick, 0.3, 1.0, Some(true)),
            (stick, 1.0, 0.0, Some(false)),
            (meant, 0.95, 0.1, Some(false)),
        ];
        let mut listener = Listener::default();
        let heard = readings.into_iter().filter_map(|(button, from, to, edge)| {
            listener.hear(Reading { control: Control::Pad(button), from, to, edge, at: Moment(0) })
        });
        assert_eq!(heard.collect::<Vec<_>>(), [Control::Pad(meant)]);
    }
}
