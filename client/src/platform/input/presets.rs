//! Sets of lane controls to start from. The first of each kind is the default.

use keycode::KeyMappingCode as Code;
use pulsegrid_shared::LaneCount;

use super::{Button, Command, Control, Device, Key};

/// A name, and each lane's command with its controls.
pub(crate) struct Preset {
    pub(crate) name: &'static str,
    pub(super) device: Device,
    pub(super) lanes: Vec<(Command, Vec<Control>)>,
}

impl Preset {
    pub(crate) fn all(device: Device, lanes: LaneCount) -> Vec<Self> {
        let presets = match device {
            Device::Keyboard => keyboard(lanes),
            Device::Pad => pad(lanes),
        };
        let commands = || Command::lanes(lanes).iter().copied();
        let preset =
            |(name, controls)| Self { name, device, lanes: commands().zip(controls).collect() };
        presets.into_iter().map(preset).collect()
    }
}

type Named = (&'static str, Vec<Vec<Control>>);

fn keyboard(lanes: LaneCount) -> Vec<Named> {
    use Code::*;
    let keys = |name, codes: &[Code]| {
        (name, codes.iter().map(|&code| vec![Control::Key(Key(code))]).collect())
    };
    match lanes.get() {
        4 => vec![
            keys("Home row", &[KeyD, KeyF, KeyJ, KeyK]),
            keys("Wide", &[KeyA, KeyS, KeyK, KeyL]),
            keys("Bottom row", &[KeyZ, KeyX, Period, Slash]),
            keys("Arrows", &[ArrowLeft, ArrowDown, ArrowUp, ArrowRight]),
        ],
        5 => vec![
            keys("Home row", &[KeyD, KeyF, Space, KeyJ, KeyK]),
            keys("Corners", &[KeyZ, KeyQ, KeyS, KeyE, KeyC]),
        ],
        6 => vec![
            keys("Home row", &[KeyS, KeyD, KeyF, KeyJ, KeyK, KeyL]),
            keys("Wide", &[KeyA, KeyS, KeyD, KeyK, KeyL, Semicolon]),
        ],
        7 => vec![
            keys("Home row", &[KeyS, KeyD, KeyF, Space, KeyJ, KeyK, KeyL]),
            keys("Wide", &[KeyA, KeyS, KeyD, Space, KeyK, KeyL, Semicolon]),
        ],
        _ => vec![
            keys("Arrows", &[KeyA, KeyS, KeyW, KeyD, ArrowLeft, ArrowDown, ArrowUp, ArrowRight]),
            keys("Straight row", &[KeyA, KeyS, KeyD, KeyF, KeyJ, KeyK, KeyL, Semicolon]),
            keys("No arrows", &[KeyA, KeyS, KeyW, KeyD, KeyJ, KeyK, KeyI, KeyL]),
        ],
    }
}

fn pad(lanes: LaneCount) -> Vec<Named> {
    use Button::*;
    let buttons = |name, lanes: &[&[Button]]| {
        (name, lanes.iter().map(|lane| lane.iter().copied().map(Control::Pad).collect()).collect())
    };
    let one_each = |name, hands: &[&[Button]]| {
        (name, hands.concat().into_iter().map(|button| vec![Control::Pad(button)]).collect())
    };
    let shoulders = [LeftTrigger, LeftBumper, RightBumper, RightTrigger];
    const THUMBS: &str = "D-pad and buttons";
    match lanes.get() {
        // Either thumb can take any lane, so that the two can play any jump.
        4 => vec![
            buttons(
                THUMBS,
                &[&[DpadLeft, West], &[DpadDown, South], &[DpadUp, North], &[DpadRight, East]],
            ),
            one_each("Shoulders", &[&shoulders]),
        ],
        5 => {
            vec![buttons(THUMBS, &[&[DpadLeft], &[DpadUp], &[DpadRight, West], &[North], &[East]])]
        }
        6 => vec![
            one_each(THUMBS, &[&[DpadLeft, DpadUp, DpadRight, West, North, East]]),
            one_each(
                "Shoulders and thumbs",
                &[&shoulders[..2], &[DpadDown, South], &shoulders[2..]],
            ),
        ],
        7 => {
            let middle = &shoulders[1..3];
            vec![buttons(
                THUMBS,
                &[&[DpadLeft], &[DpadUp], &[DpadRight], middle, &[West], &[North], &[East]],
            )]
        }
        _ => vec![
            one_each(THUMBS, &[&Button::DPAD, &Button::FACE]),
            one_each("Twin sticks", &[&Button::LEFT_STICK, &Button::RIGHT_STICK]),
            one_each("Shoulders and buttons", &[&shoulders, &Button::FACE]),
        ],
    }
}
