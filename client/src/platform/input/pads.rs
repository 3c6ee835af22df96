//! Gamepads, read on a thread of their own.

use std::sync::mpsc::{SendError, Sender};
use std::time::Duration;

use gilrs::{Axis, Button, EventType, Gilrs};
use macroquad::math::vec2;
use pulsegrid_shared::rhythm::Lane;

use super::{Device, Event, Nav, Raw};
use crate::platform::Moment;

/// Each lane's button, and what the same button does in a menu.
const BUTTONS: [(Button, Nav); Lane::COUNT] = [
    (Button::DPadLeft, Nav::Left),
    (Button::DPadDown, Nav::Down),
    (Button::DPadUp, Nav::Up),
    (Button::DPadRight, Nav::Right),
    (Button::West, Nav::Erase),
    (Button::South, Nav::Confirm),
    (Button::North, Nav::Switch),
    (Button::East, Nav::Back),
];

/// The driver stamps events with the wall clock, which can be set. An older stamp is not believed.
const OLDEST_STAMP: Duration = Duration::from_millis(50);

pub(super) fn start(sender: Sender<Raw>) {
    std::thread::spawn(move || match Gilrs::new() {
        Ok(pads) => drop(listen(pads, &sender)),
        Err(error) => tracing::warn!("gamepads are unavailable: {error}"),
    });
}

fn listen(mut pads: Gilrs, sender: &Sender<Raw>) -> Result<(), SendError<Raw>> {
    loop {
        let Some(event) = pads.next_event_blocking(None) else { continue };
        let age = event.time.elapsed().ok().filter(|age| *age <= OLDEST_STAMP).unwrap_or_default();
        let at = Moment(Moment::now().0 - age.as_micros() as i64);
        let (button, down) = match event.event {
            EventType::ButtonPressed(button, _) => (button, true),
            EventType::ButtonReleased(button, _) => (button, false),
            EventType::AxisChanged(Axis::LeftStickX | Axis::LeftStickY, ..) => {
                let tilt = |axis| pads.gamepad(event.id).value(axis);
                sender.send(Raw::Event(Event::Stick(vec2(
                    tilt(Axis::LeftStickX),
                    -tilt(Axis::LeftStickY),
                ))))?;
                continue;
            }
            EventType::Disconnected => {
                sender.send(Raw::Gone(Device::Pad, at))?;
                continue;
            }
            _ => continue,
        };
        if button == Button::South {
            sender.send(Raw::Event(Event::Grip(down)))?;
        }
        if let Some(index) = BUTTONS.iter().position(|&(bound, _)| bound == button) {
            sender.send(Raw::Lane { lane: Lane::ALL[index], device: Device::Pad, down, at })?;
            sender.send(Raw::PadNav { nav: BUTTONS[index].1, down })?;
        } else if button == Button::Start && down {
            sender.send(Raw::Event(Event::Start))?;
        }
    }
}
