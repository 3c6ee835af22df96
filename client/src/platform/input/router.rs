//! Turns what devices report into what the game hears, by the player's bindings. It does no I/O.

use macroquad::math::{Vec2, vec2};
use pulsegrid_shared::{LaneCount, Millis};

use super::lanes::Lanes;
use super::{
    Bindings, Button, Command, Control, Controls, Device, Event, Key, Nav, Raw, Reading, Source,
    Touch,
};
use crate::platform::Moment;

/// A held direction on a pad repeats after the first wait, and then at the second.
const REPEAT: (Millis, Millis) = (Millis(350), Millis(70));
/// A trigger or stick is down from the first share of its travel until it is back to the second.
const THRESHOLDS: (f32, f32) = (0.6, 0.4);
const SIDES: [Nav; 4] = [Nav::Left, Nav::Down, Nav::Up, Nav::Right];

/// A control that is not at rest.
#[derive(Clone, Copy)]
struct Moved {
    source: Source,
    control: Control,
    value: f32,
    is_down: bool,
}

#[derive(Default)]
pub(super) struct Router {
    bindings: Bindings,
    moved: Vec<Moved>,
    /// A bit for each command that is held.
    active: u64,
    /// Which lanes' controls are heard.
    pub(super) lane_count: LaneCount,
    lanes: Lanes,
    repeating: Option<(Nav, Moment)>,
    pub(super) controls: Controls,
}

impl Router {
    pub(super) fn rebind(&mut self, bindings: &Bindings) {
        if self.bindings != *bindings {
            self.bindings = bindings.clone();
            self.controls.follow(bindings);
        }
    }

    pub(super) fn take(&mut self, raw: Raw, events: &mut Vec<Event>) {
        match raw {
            Raw::Control { source, control, value, at } => {
                self.change(source, control, value, at, events);
            }
            Raw::Gone(source, at) => {
                while let Some(&Moved { control, .. }) =
                    self.moved.iter().find(|moved| moved.source == source)
                {
                    self.change(source, control, 0.0, at, events);
                }
            }
            Raw::Legend(key, typed) => self.controls.set_legend(key, typed),
            Raw::Pads(count) => self.controls.pads = count,
            Raw::Event(event) => {
                if matches!(event, Event::Nav(_) | Event::Escape) {
                    self.controls.device = Device::Keyboard;
                }
                // A finger's own event follows the one that it gives as the pointer.
                match event {
                    Event::Finger { .. } => self.controls.is_touch = true,
                    Event::Pointer(Touch::Press, _)
                    | Event::RightClick
                    | Event::Nav(_)
                    | Event::Escape => {
                        self.controls.is_touch = false;
                    }
                    _ => {}
                }
                events.push(event);
            }
        }
    }

    /// Adds what the passing of time brings. Lane events are in time order.
    pub(super) fn settle(&mut self, now: Moment, events: &mut Vec<Event>) {
        if let Some((nav, due)) = &mut self.repeating
            && now >= *due
        {
            *due = now + REPEAT.1;
            events.push(Event::Nav(*nav));
        }
        self.lanes.drain(now, events);
    }

    fn change(
        &mut self,
        source: Source,
        control: Control,
        value: f32,
        at: Moment,
        events: &mut Vec<Event>,
    ) {
        let index = self.moved.iter().position(|m| m.source == source && m.control == control);
        let before = index.map(|index| self.moved.swap_remove(index));
        let (from, was_down) = before.map_or((0.0, false), |moved| (moved.value, moved.is_down));
        let is_down = value >= if was_down { THRESHOLDS.1 } else { THRESHOLDS.0 };
        if value > 0.0 {
            self.moved.push(Moved { source, control, value, is_down });
        }
        if value == from {
            return;
        }
        let edge = (is_down != was_down).then_some(is_down);
        events.push(Event::Control(Reading { control, from, to: value, edge, at }));
        if Button::LEFT_STICK.map(Control::Pad).contains(&control) {
            events.push(Event::Stick(self.stick(source)));
        }
        let Some(down) = edge else { return };
        if down {
            (self.controls.device, self.controls.is_touch) = (control.device(), false);
            if let Source::Pad(_, maker) = source {
                self.controls.maker = maker;
            }
        }
        self.steer_menus(control, down, at, events);
        for command in Command::ALL {
            let holds =
                |moved: &Moved| moved.is_down && self.bindings.gives(moved.control, command);
            let is_heard = command.lane().is_none_or(|(count, _)| count == self.lane_count);
            let (active, bit) = (is_heard && self.moved.iter().any(holds), 1 << command as u8);
            // A command that was rebound while it was held is let go, and never pressed, by that.
            if active != (self.active & bit != 0)
                && (!active || down && self.bindings.gives(control, command))
            {
                self.active ^= bit;
                self.announce(command, control, active, at, events);
            }
        }
    }

    fn stick(&self, source: Source) -> Vec2 {
        let [left, down, up, right] = Button::LEFT_STICK.map(|side| {
            let mut moved = self.moved.iter().filter(|moved| moved.source == source);
            moved.find(|moved| moved.control == Control::Pad(side)).map_or(0.0, |moved| moved.value)
        });
        vec2(right - left, down - up)
    }

    fn steer_menus(&mut self, control: Control, down: bool, at: Moment, events: &mut Vec<Event>) {
        let Control::Pad(button) = control else { return };
        let side = button.side_in(Button::DPAD).or(button.side_in(Button::LEFT_STICK));
        let Some(nav) = side.map(|side| SIDES[side]) else { return };
        if !down {
            self.repeating.take_if(|(held, _)| *held == nav);
        } else {
            self.repeating = Some((nav, at + REPEAT.0));
            events.push(Event::Nav(nav));
        }
    }

    fn announce(
        &mut self,
        command: Command,
        control: Control,
        down: bool,
        at: Moment,
        events: &mut Vec<Event>,
    ) {
        if let Some((_, lane)) = command.lane() {
            return self.lanes.change(lane, down, at);
        }
        let side = Command::MOVES.iter().position(|&known| known == command);
        let nav = Command::NAVS.into_iter().find(|&(known, _)| known == command);
        events.push(match (command, side, nav) {
            (_, Some(side), _) => Event::Direction { side, down },
            (Command::Draw, ..) => Event::Grip(down),
            _ if !down => return,
            (_, _, Some((_, nav))) => Event::Nav(nav),
            // The window reports Escape itself, and one press must not be heard twice.
            (Command::Pause, ..) if control == Control::Key(Key::ESCAPE) => return,
            (Command::Pause, ..) => Event::Pause,
            _ => Event::Command(command),
        });
    }
}
