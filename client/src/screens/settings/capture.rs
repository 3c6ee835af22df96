//! Waits for the control that a command is to have, and settles any conflict over it.

use macroquad::prelude::{Rect, vec2};
use pulsegrid_shared::Millis;

use crate::game::Context;
use crate::platform::Moment;
use crate::platform::input::{Button, Command, Control, Device, Event, Nav, Reading, Touch};
use crate::screens::dialog::Dialog;
use crate::screens::{Fixture, Go, Screen};
use crate::synth::Cue;
use crate::ui::theme::{BODY, CYAN, MUTED, PINK, TEXT};
use crate::ui::{Canvas, Style};

/// With nothing pressed it gives up after this long, since any control might be the one that is meant.
const PATIENCE: Millis = Millis(6000);
/// The press that opened it is still arriving for this long.
const ECHO: Millis = Millis(60);
/// A trigger or stick must be pushed through this share of its travel, which no drift does.
const DELIBERATE: f32 = 0.7;

pub(in crate::screens) const FIXTURES: &[Fixture] = &[
    Fixture::new("rebind", |context| {
        let mut screen = open(Device::Pad, Command::Lane3, false);
        screen.shown(context);
        screen
    }),
    Fixture::new("rebind-conflict", |context| {
        let wish =
            Wish { command: Command::Lane1, control: Control::Pad(Button::Start), beside: false };
        wish.conflict(context).expect("Start pauses")
    }),
];

/// Tells the control that a player means from those that rest off centre or drift.
#[derive(Default)]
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

#[derive(Clone, Copy)]
struct Wish {
    command: Command,
    control: Control,
    beside: bool,
}

impl Wish {
    /// The rivals for the control that would be left with none.
    fn bereaved(self, context: &Context) -> Vec<Command> {
        let mut bindings = context.settings().controls.clone();
        let mut rivals = bindings.rivals(self.command, self.control);
        bindings.bind(self.command, self.control, self.beside);
        rivals.retain(|&rival| bindings.controls(self.control.device(), rival).next().is_none());
        rivals
    }

    fn conflict(self, context: &Context) -> Option<Box<dyn Screen>> {
        let rivals = context.settings().controls.rivals(self.command, self.control);
        let names: Vec<_> = rivals.iter().map(|rival| format!("“{}”", rival.name())).collect();
        let mut text = format!("That control is already {}.\n\n", names.join(" and "));
        let bereaved = self.bereaved(context);
        if bereaved.iter().any(|rival| !rival.can_be_bound_on(Device::Keyboard)) {
            text += "Menus would be left without it. Give that another control first.";
            return Some(Dialog::failure("In use", &text));
        }
        text += match bereaved.is_empty() {
            true => "If you take it, that keeps or gets another control.",
            false => "If you take it, you are asked for another control for that.",
        };
        let dialog =
            Dialog::new("In use", text).choice("Take it", move |context| self.grant(context));
        (!rivals.is_empty()).then(|| dialog.choice("Leave it", |_| Go::Back).open())
    }

    fn grant(self, context: &mut Context) -> Go {
        let next = self.bereaved(context).pop();
        context.settings_mut().controls.bind(self.command, self.control, self.beside);
        next.map_or(Go::Back, |rival| Go::Replace(open(self.control.device(), rival, false)))
    }
}

struct Capture {
    device: Device,
    command: Command,
    beside: bool,
    since: Moment,
    listener: Listener,
}

/// With `beside`, the command keeps the controls that it has.
pub(super) fn open(device: Device, command: Command, beside: bool) -> Box<dyn Screen> {
    let (since, listener) = (Moment::default(), Listener::default());
    Box::new(Capture { device, command, beside, since, listener })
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
                if reading.control.device() == self.device && reading.at > self.since + ECHO =>
            {
                let Some(control) = self.listener.hear(reading) else { return Go::Stay };
                let wish = Wish { command: self.command, control, beside: self.beside };
                context.audio().cue(Cue::Confirm);
                wish.conflict(context).map_or_else(|| wish.grant(context), Go::Replace)
            }
            Event::Escape | Event::Nav(Nav::Back) if other_device => Go::Back,
            Event::Pointer(Touch::Press, _) | Event::FocusLost => Go::Back,
            _ => Go::Stay,
        }
    }

    fn update(&mut self, context: &mut Context) -> Go {
        if context.now > self.since + PATIENCE { Go::Back } else { Go::Stay }
    }

    fn draw(&self, canvas: &mut Canvas, context: &Context) {
        let panel = context.page.centered(640.0, 230.0);
        let line = |down: f32| vec2(panel.center().x, panel.y + down);
        let ask = match self.device {
            Device::Keyboard => "Press the key that you want.",
            Device::Pad => "Press a button or trigger, or push a stick.",
        };
        canvas.panel(panel);
        canvas.lettering(self.command.name(), line(54.0), Style::new(26.0, PINK).centered());
        canvas.text(ask, line(108.0), Style::new(BODY, TEXT).centered());
        canvas.text("Wait to leave it as it is.", line(140.0), Style::new(BODY, MUTED).centered());
        let left = 1.0 - context.now.since(self.since).0 as f32 / PATIENCE.0 as f32;
        canvas.bar(
            Rect::new(panel.x + 40.0, panel.y + 184.0, panel.w - 80.0, 5.0),
            0.0,
            left,
            CYAN,
        );
    }

    fn is_playing(&self) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
