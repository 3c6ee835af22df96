//! What a control can be bound to.

use keycode::KeyMappingCode as Code;
use pulsegrid_shared::LaneCount;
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
    #[serde(rename = "lane1_of_4")]
    Four1,
    #[serde(rename = "lane2_of_4")]
    Four2,
    #[serde(rename = "lane3_of_4")]
    Four3,
    #[serde(rename = "lane4_of_4")]
    Four4,
    #[serde(rename = "lane1_of_5")]
    Five1,
    #[serde(rename = "lane2_of_5")]
    Five2,
    #[serde(rename = "lane3_of_5")]
    Five3,
    #[serde(rename = "lane4_of_5")]
    Five4,
    #[serde(rename = "lane5_of_5")]
    Five5,
    #[serde(rename = "lane1_of_6")]
    Six1,
    #[serde(rename = "lane2_of_6")]
    Six2,
    #[serde(rename = "lane3_of_6")]
    Six3,
    #[serde(rename = "lane4_of_6")]
    Six4,
    #[serde(rename = "lane5_of_6")]
    Six5,
    #[serde(rename = "lane6_of_6")]
    Six6,
    #[serde(rename = "lane1_of_7")]
    Seven1,
    #[serde(rename = "lane2_of_7")]
    Seven2,
    #[serde(rename = "lane3_of_7")]
    Seven3,
    #[serde(rename = "lane4_of_7")]
    Seven4,
    #[serde(rename = "lane5_of_7")]
    Seven5,
    #[serde(rename = "lane6_of_7")]
    Seven6,
    #[serde(rename = "lane7_of_7")]
    Seven7,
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

const PUZZLE: u8 = 1;
const MENUS: u8 = 2;
/// Each lane count has controls of its own.
const FOUR: u8 = 4;
const FIVE: u8 = 8;
const SIX: u8 = 16;
const SEVEN: u8 = 32;
const EIGHT: u8 = 64;
const RHYTHM: u8 = FOUR | FIVE | SIX | SEVEN | EIGHT;

/// Each command, its name, and where it is wanted.
const TABLE: [(Command, &str, u8); 47] = [
    (Command::Lane1, "Lane 1", EIGHT),
    (Command::Lane2, "Lane 2", EIGHT),
    (Command::Lane3, "Lane 3", EIGHT),
    (Command::Lane4, "Lane 4", EIGHT),
    (Command::Lane5, "Lane 5", EIGHT),
    (Command::Lane6, "Lane 6", EIGHT),
    (Command::Lane7, "Lane 7", EIGHT),
    (Command::Lane8, "Lane 8", EIGHT),
    (Command::Four1, "Lane 1 of 4", FOUR),
    (Command::Four2, "Lane 2 of 4", FOUR),
    (Command::Four3, "Lane 3 of 4", FOUR),
    (Command::Four4, "Lane 4 of 4", FOUR),
    (Command::Five1, "Lane 1 of 5", FIVE),
    (Command::Five2, "Lane 2 of 5", FIVE),
    (Command::Five3, "Lane 3 of 5", FIVE),
    (Command::Five4, "Lane 4 of 5", FIVE),
    (Command::Five5, "Lane 5 of 5", FIVE),
    (Command::Six1, "Lane 1 of 6", SIX),
    (Command::Six2, "Lane 2 of 6", SIX),
    (Command::Six3, "Lane 3 of 6", SIX),
    (Command::Six4, "Lane 4 of 6", SIX),
    (Command::Six5, "Lane 5 of 6", SIX),
    (Command::Six6, "Lane 6 of 6", SIX),
    (Command::Seven1, "Lane 1 of 7", SEVEN),
    (Command::Seven2, "Lane 2 of 7", SEVEN),
    (Command::Seven3, "Lane 3 of 7", SEVEN),
    (Command::Seven4, "Lane 4 of 7", SEVEN),
    (Command::Seven5, "Lane 5 of 7", SEVEN),
    (Command::Seven6, "Lane 6 of 7", SEVEN),
    (Command::Seven7, "Lane 7 of 7", SEVEN),
    // Lanes do nothing in an intro, so this can be the space bar where that is a lane too.
    (Command::Skip, "Skip intro", EIGHT),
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

    /// The commands of a chart's lanes, from the left.
    pub(crate) fn lanes(count: LaneCount) -> &'static [Self] {
        let first =
            [Self::Four1, Self::Five1, Self::Six1, Self::Seven1, Self::Lane1][count.get() - 4];
        &Self::ALL[first as usize..][..count.get()]
    }

    /// If it is a lane's: of how many lanes, and which.
    pub(crate) fn lane(self) -> Option<(LaneCount, usize)> {
        let place = |count| Some((count, Self::lanes(count).iter().position(|&it| it == self)?));
        LaneCount::ALL.into_iter().find_map(place)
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
