//! An Xbox pad that gilrs takes for real, played from a script by umockdev.

use std::fmt::Write;

use crate::desktop::Desktop;
use crate::process::Process;
use crate::support::GAME;

/// An evdev event's type and code, and its value while the control is down.
pub(crate) type Control = (u16, u16, i32);

/// Left, down, up and right.
pub(crate) const DPAD: [Control; 4] = [(3, 0x10, -1), (3, 0x11, 1), (3, 0x11, -1), (3, 0x10, 1)];
/// X, A, Y and B, which lie in the same order.
pub(crate) const FACE: [Control; 4] = [(1, 0x133, 1), (1, 0x130, 1), (1, 0x134, 1), (1, 0x131, 1)];

pub(crate) const LEFT_TRIGGER: Control = (3, 2, 255);
pub(crate) const RIGHT_STICK_RIGHT: Control = (3, 3, 32_000);
pub(crate) const RIGHT_STICK_PRESS: Control = (1, 0x13e, 1);

#[derive(Default)]
pub(crate) struct Script {
    events: String,
    millis: u32,
}

impl Script {
    pub(crate) fn wait(&mut self, millis: u32) -> &mut Self {
        self.millis += millis;
        self
    }

    pub(crate) fn set(&mut self, (kind, code, value): Control, down: bool) -> &mut Self {
        // umockdev reads the microseconds as a number of their own, and with a leading zero as octal.
        let time = format!("{}.{}", self.millis / 1000, self.millis % 1000 * 1000);
        writeln!(self.events, "E: {time} {kind:04x} {code:04x} {}", value * i32::from(down))
            .unwrap();
        writeln!(self.events, "E: {time} 0000 0000 0").unwrap();
        self
    }

    /// Moves the left stick, with each axis from -1 to 1.
    pub(crate) fn tilt(&mut self, [x, y]: [f32; 2]) -> &mut Self {
        self.set((3, 0, (x * 32_000.0) as i32), true).set((3, 1, (y * 32_000.0) as i32), true)
    }

    pub(crate) fn start_game(&self, desktop: &Desktop, args: &[&str]) -> Process {
        let events = desktop.path("pad.events");
        std::fs::write(&events, &self.events).unwrap();
        let mut command = desktop.command("umockdev-run");
        command.args(["-d", "tests/window/pad.umockdev"]);
        command.args(["-i", "/dev/input/event9=tests/window/pad.ioctl"]);
        command.args(["-e", &format!("/dev/input/event9={}", events.display()), "--", GAME]);
        desktop.start_game_with(&mut command, args)
    }
}
