//! Gamepads, read on a thread of their own.

use std::sync::mpsc::{SendError, Sender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use gilrs::ff::{BaseEffect, BaseEffectType, Effect, EffectBuilder, Repeat, Replay, Ticks};
use gilrs::{Axis, EventType, Gamepad, GamepadId, Gilrs, GilrsBuilder};

use super::{Button, Control, Maker, Raw, Source};
use crate::platform::{Moment, Storage};

/// SDL mappings for pads that the built-in list lacks, in the player's data folder.
const MAPPINGS: &str = "gamecontrollerdb.txt";
/// The driver stamps events with the wall clock, which can be set. An older stamp is not believed.
const OLDEST_STAMP: Duration = Duration::from_millis(50);
/// Strength out of 65,535, and milliseconds.
const RUMBLE: (u16, u32) = (40_000, 150);

/// Shakes the pad that was pressed last.
#[derive(Clone, Default)]
pub(super) struct Rumbler(Arc<Mutex<Option<Effect>>>);

impl Rumbler {
    pub(super) fn play(&self) {
        if let Ok(Some(effect)) = self.0.try_lock().as_deref() {
            effect.play().ok();
        }
    }

    fn aim_at(&self, id: GamepadId, pads: &mut Gilrs) {
        let length = Ticks::from_ms(RUMBLE.1);
        let shake = BaseEffect {
            kind: BaseEffectType::Strong { magnitude: RUMBLE.0 },
            scheduling: Replay { play_for: length, ..Replay::default() },
            ..BaseEffect::default()
        };
        let mut effect = EffectBuilder::new();
        // This fails for a pad with no motors.
        let effect =
            effect.add_effect(shake).repeat(Repeat::For(length)).gamepads(&[id]).finish(pads);
        if let Ok(mut aimed) = self.0.lock() {
            *aimed = effect.ok();
        }
    }
}

pub(super) fn start(sender: Sender<Raw>, storage: Storage) -> Rumbler {
    let rumbler = Rumbler::default();
    let shared = rumbler.clone();
    std::thread::spawn(move || {
        let mappings = storage.read(MAPPINGS).unwrap_or_else(|error| {
            tracing::warn!("cannot read {}: {error}", storage.path(MAPPINGS).display());
            None
        });
        let mappings = mappings.unwrap_or_default();
        match GilrsBuilder::new().add_mappings(&String::from_utf8_lossy(&mappings)).build() {
            Ok(pads) => drop(listen(pads, &sender, &shared)),
            Err(error) => tracing::warn!("gamepads are unavailable: {error}"),
        }
    });
    rumbler
}

fn listen(mut pads: Gilrs, sender: &Sender<Raw>, rumbler: &Rumbler) -> Result<(), SendError<Raw>> {
    let mut in_hand = None;
    sender.send(Raw::Pads(pads.gamepads().count()))?;
    loop {
        let Some(event) = pads.next_event_blocking(None) else { continue };
        let age = event.time.elapsed().ok().filter(|age| *age <= OLDEST_STAMP).unwrap_or_default();
        let at = Moment(Moment::now().0 - age.as_micros() as i64);
        let source = Source::Pad(event.id.into(), maker(pads.gamepad(event.id)));
        for (button, value) in readings(event.event) {
            sender.send(Raw::Control { source, control: Control::Pad(button), value, at })?;
        }
        match event.event {
            EventType::ButtonPressed(..) if in_hand.replace(event.id) != Some(event.id) => {
                rumbler.aim_at(event.id, &mut pads);
            }
            EventType::Connected | EventType::Disconnected => {
                in_hand = None;
                sender.send(Raw::Gone(source, at))?;
                sender.send(Raw::Pads(pads.gamepads().count()))?;
            }
            _ => {}
        }
    }
}

fn maker(pad: Gamepad<'_>) -> Maker {
    match pad.vendor_id() {
        Some(0x054c) => Maker::PlayStation,
        Some(0x057e) => Maker::Nintendo,
        _ => Maker::Xbox,
    }
}

/// How far down each control that the event moves now is. An axis is two controls.
fn readings(event: EventType) -> impl Iterator<Item = (Button, f32)> {
    let readings = match event {
        // gilrs drops the change that goes with a trigger's first press, if that is a full one.
        EventType::ButtonPressed(button, _) => [named(button).map(|b| (b, 1.0)), None],
        EventType::ButtonChanged(button, value, _) => [named(button).map(|b| (b, value)), None],
        EventType::AxisChanged(axis, value, _) => {
            let ends = match axis {
                Axis::LeftStickX => Some((Button::LeftStickLeft, Button::LeftStickRight)),
                Axis::LeftStickY => Some((Button::LeftStickDown, Button::LeftStickUp)),
                Axis::RightStickX => Some((Button::RightStickLeft, Button::RightStickRight)),
                Axis::RightStickY => Some((Button::RightStickDown, Button::RightStickUp)),
                _ => None,
            };
            // The end that is left comes first, so that both are never down at once.
            let ends = ends.map(|(low, high)| if value < 0.0 { (high, low) } else { (low, high) });
            [ends.map(|(left, _)| (left, 0.0)), ends.map(|(_, tilted)| (tilted, value.abs()))]
        }
        _ => [None; 2],
    };
    readings.into_iter().flatten()
}

fn named(button: gilrs::Button) -> Option<Button> {
    use gilrs::Button as Theirs;
    Some(match button {
        Theirs::DPadLeft => Button::DpadLeft,
        Theirs::DPadDown => Button::DpadDown,
        Theirs::DPadUp => Button::DpadUp,
        Theirs::DPadRight => Button::DpadRight,
        Theirs::West => Button::West,
        Theirs::South => Button::South,
        Theirs::North => Button::North,
        Theirs::East => Button::East,
        Theirs::LeftTrigger => Button::LeftBumper,
        Theirs::RightTrigger => Button::RightBumper,
        Theirs::LeftTrigger2 => Button::LeftTrigger,
        Theirs::RightTrigger2 => Button::RightTrigger,
        Theirs::LeftThumb => Button::LeftStickPress,
        Theirs::RightThumb => Button::RightStickPress,
        Theirs::Select => Button::Select,
        Theirs::Start => Button::Start,
        Theirs::C | Theirs::Z | Theirs::Mode | Theirs::Unknown => return None,
    })
}
