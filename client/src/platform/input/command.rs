//! What a control can be bound to.

use keycode::KeyMappingCode as Code;
use serde::{Deserialize, Serialize};

use super::{Button, Control, Device, Key, Nav};

/// Something that the player can bind a control to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Command {
    Lane1,
    Lane2,
    Lane3,
    Lane4,
    Lane5,
    Lane6,
    Lane7,
    Lane8,
    Skip,
    Retry,
    Pause,
    MoveLeft,
    MoveDown,
    MoveUp,
    MoveRight,
    Draw,
    Undo,
    Restart,
    Hints,
    Confirm,
    Back,
    Switch,
    Erase,
    DebugPanel,
    FullScreen,
}

const RHYTHM: u8 = 1;
const PUZZLE: u8 = 2;
const MENUS: u8 = 4;

/// Each command, its name, and where it is wanted.
const TABLE: [(Command, &str, u8); 25] = [
    (Command::Lane1, "Lane 1", RHYTHM),
    (Command::Lane2, "Lane 2", RHYTHM),
    (Command::Lane3, "Lane 3", RHYTHM),
    (Command::Lane4, "Lane 4", RHYTHM),
    (Command::Lane5, "Lane 5", RHYTHM),
    (Command::Lane6, "Lane 6", RHYTHM),
    (Command::Lane7, "Lane 7", RHYTHM),
    (Command::Lane8, "Lane 8", RHYTHM),
    (Command::Skip, "Skip intro", RHYTHM),
    (Command::Retry, "Retry", RHYTHM | PUZZLE | MENUS),
    (Command::Pause, "Pause", RHYTHM | PUZZLE | MENUS),
    (Command::MoveLeft, "Puzzle: left", PUZZLE),
    (Command::MoveDown, "Puzzle: down", PUZZLE),
    (Command::MoveUp, "Puzzle: up", PUZZLE),
    (Command::MoveRight, "Puzzle: right", PUZZLE),
    (Command::Draw, "Puzzle: draw", PUZZLE),
    (Command::Undo, "Puzzle: undo", PUZZLE),
    (Command::Restart, "Puzzle: restart board", PUZZLE),
    (Command::Hints, "Puzzle: hints", PUZZLE),
    (Command::Confirm, "Menus: choose", MENUS),
    (Command::Back, "Menus: back", MENUS),
    (Command::Switch, "Menus: switch", MENUS),
    (Command::Erase, "Menus: erase", MENUS),
    (Command::DebugPanel, "Debug panel", RHYTHM | PUZZLE | MENUS),
    (Command::FullScreen, "Full screen", RHYTHM | PUZZLE | MENUS),
];

impl Command {
    pub(crate) const ALL: [Self; TABLE.len()] = {
        let mut all = [Self::Lane1; TABLE.len()];
        let mut index = 0;
        while index < TABLE.len() {
            all[index] = TABLE[index].0;
            assert!(all[index] as usize == index);
            index += 1;
        }
        all
    };
    pub(crate) const LANES: [Self; super::LANES] = *Self::ALL.first_chunk().unwrap();
    /// In the order of a hand's lanes.
    pub(crate) const MOVES: [Self; 4] =
        [Self::MoveLeft, Self::MoveDown, Self::MoveUp, Self::MoveRight];
    pub(super) const NAVS: [(Self, Nav); 4] = [
        (Self::Confirm, Nav::Confirm),
        (Self::Back, Nav::Back),
        (Self::Switch, Nav::Switch),
        (Self::Erase, Nav::Erase),
    ];

    pub(crate) fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    pub(crate) fn lane(self) -> Option<usize> {
        Some(self as usize).filter(|&lane| lane < super::LANES)
    }

    /// A keyboard's menu keys are fixed: the others type there, and no binding can lock a player out.
    pub(crate) fn can_be_bound_on(self, device: Device) -> bool {
        device == Device::Pad || TABLE[self as usize].2 != MENUS
    }

    /// A command that works over a menu cannot have a control that every menu takes.
    pub(crate) fn can_have(self, control: Control) -> bool {
        use Code::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Backspace, Enter, NumpadEnter, Tab};
        let steers_menus = match control {
            Control::Key(Key::ESCAPE) => self != Self::Pause,
            Control::Key(Key(code)) => {
                [ArrowLeft, ArrowDown, ArrowUp, ArrowRight, Enter, NumpadEnter, Tab, Backspace]
                    .contains(&code)
            }
            Control::Pad(button) => {
                Button::DPAD.contains(&button) || Button::LEFT_STICK.contains(&button)
            }
        };
        !steers_menus || TABLE[self as usize].2 & MENUS == 0
    }

    /// Whether both can be wanted at the same time.
    pub(super) fn clashes_with(self, other: Self) -> bool {
        self != other && TABLE[self as usize].2 & TABLE[other as usize].2 != 0
    }
}
