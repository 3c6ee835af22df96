//! The colour themes that a player unlocks.

use macroquad::color::Color;
use serde::{Deserialize, Serialize};

use super::theme::hex;

/// A set of colours for the world and the menus.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Theme {
    #[default]
    Outrun,
    Mainframe,
    Ember,
    Vapor,
    Toxic,
    Aurora,
    Noir,
    Gilded,
}

impl Theme {
    /// In the order that they unlock.
    pub(crate) const ALL: [Self; 8] = [
        Self::Outrun,
        Self::Mainframe,
        Self::Ember,
        Self::Vapor,
        Self::Toxic,
        Self::Aurora,
        Self::Noir,
        Self::Gilded,
    ];

    pub(crate) fn colors(self) -> &'static ThemeColors {
        &THEMES[self as usize]
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Outrun => "Outrun",
            Self::Mainframe => "Mainframe",
            Self::Ember => "Ember",
            Self::Vapor => "Vapor",
            Self::Toxic => "Toxic",
            Self::Aurora => "Aurora",
            Self::Noir => "Noir",
            Self::Gilded => "Gilded",
        }
    }
}

/// What rises from the horizon.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Skyline {
    City,
    Mountains,
    /// A city in front of mountains.
    Both,
}

/// All that a theme changes.
#[derive(Debug)]
pub(crate) struct ThemeColors {
    /// These stand for `CYAN`, `PINK`, `VIOLET`, `MUTED`, `PANEL` and `NIGHT`.
    pub(crate) accent: Color,
    pub(crate) second: Color,
    pub(crate) trim: Color,
    pub(crate) muted: Color,
    pub(crate) panel: Color,
    pub(crate) night: Color,
    /// The low sky, and the light along the horizon.
    pub(crate) dusk: Color,
    pub(crate) haze: Color,
    /// From its top to its foot.
    pub(crate) sun: [Color; 2],
    pub(crate) grid: Color,
    pub(crate) skyline: Skyline,
}

impl ThemeColors {
    const fn new(inks: [u32; 6], world: [u32; 5], skyline: Skyline) -> Self {
        Self {
            accent: hex(inks[0]),
            second: hex(inks[1]),
            trim: hex(inks[2]),
            muted: hex(inks[3]),
            panel: hex(inks[4]),
            night: hex(inks[5]),
            dusk: hex(world[0]),
            haze: hex(world[1]),
            sun: [hex(world[2]), hex(world[3])],
            grid: hex(world[4]),
            skyline,
        }
    }
}

/// In the order of [`Theme::ALL`].
static THEMES: [ThemeColors; Theme::ALL.len()] = [
    ThemeColors::new(
        [0x1ee8ff, 0xff3cb4, 0x8a48ff, 0xa298d0, 0x0b0622, 0x060214],
        [0x2c0a4e, 0xff3cb0, 0xffe45a, 0xff2c9c, 0xd040d8],
        Skyline::Both,
    ),
    ThemeColors::new(
        [0x7cf4ff, 0xffa63c, 0x1c84d8, 0x84aac8, 0x031220, 0x01070f],
        [0x032a52, 0x14b4ff, 0xf0ffff, 0x1496ff, 0x14b8f0],
        Skyline::City,
    ),
    ThemeColors::new(
        [0xffc484, 0xff6a48, 0xc8442c, 0xcc9c90, 0x1c0808, 0x0e0203],
        [0x480a10, 0xff5014, 0xffd23c, 0xf01428, 0xff5a24],
        Skyline::Mountains,
    ),
    ThemeColors::new(
        [0x8cffe4, 0xff9ce0, 0xa48cff, 0xbcb0e4, 0x181238, 0x120c30],
        [0x40348c, 0xff8cd0, 0xfff4c8, 0xff78c8, 0x50e0dc],
        Skyline::Both,
    ),
    ThemeColors::new(
        [0xc0ff3c, 0xe470ff, 0x28a848, 0x90b894, 0x05160a, 0x010a04],
        [0x06341a, 0x58e61e, 0xf4ff64, 0x1ec850, 0x30e050],
        Skyline::City,
    ),
    ThemeColors::new(
        [0x60ffd8, 0xc490ff, 0x4468e0, 0x94a8d4, 0x06102a, 0x020618],
        [0x141c64, 0x1ee0b0, 0xe8fff8, 0x8c64ff, 0x5878ff],
        Skyline::Mountains,
    ),
    ThemeColors::new(
        [0xf4f6fc, 0xff5468, 0x767a88, 0xa0a2ac, 0x101013, 0x050506],
        [0x202026, 0xa8acb8, 0xff5a50, 0xb00420, 0x9ca0b0],
        Skyline::City,
    ),
    ThemeColors::new(
        [0xffe4a0, 0xffb43c, 0xb08430, 0xbcac88, 0x161006, 0x080502],
        [0x30200a, 0xf0a428, 0xfffadc, 0xf09614, 0xe0a838],
        Skyline::Both,
    ),
];
