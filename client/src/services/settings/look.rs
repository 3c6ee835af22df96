//! How the field of lanes looks.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{Settings, lane_cover, lane_width, percentage};

pub(crate) const LANE_WIDTHS: RangeInclusive<i32> = 50..=150;
pub(crate) const LANE_COVERS: RangeInclusive<i32> = 0..=70;

/// The `[field]` table of the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Look {
    pub(crate) upscroll: bool,
    /// Whether every chart scrolls as fast as the hardest do.
    pub(crate) same_speed: bool,
    /// Each in percent.
    #[serde(deserialize_with = "lane_width")]
    pub(crate) lane_width: u16,
    #[serde(deserialize_with = "lane_cover")]
    pub(crate) lane_cover: u16,
    #[serde(deserialize_with = "percentage")]
    pub(crate) background_dim: u16,
    pub(crate) bar_lines: BarLines,
    pub(crate) notes: NoteStyle,
    pub(crate) note_colors: NoteColors,
    pub(crate) judgment: Placement,
    pub(crate) combo: Placement,
}

/// Which beats have a line across the lanes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum BarLines {
    Beats,
    Bars,
    None,
}

/// The shape of notes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum NoteStyle {
    Arrows,
    Bars,
    Circles,
}

/// What a note's colour tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum NoteColors {
    Lane,
    /// Its place in the beat.
    Beat,
}

/// Where the judgment or the combo is shown. Near is near the judgment line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Placement {
    Near,
    Middle,
    Far,
    Beside,
    None,
}

impl Default for Look {
    fn default() -> Self {
        LookPreset::ALL[0].look
    }
}

/// A whole look, with the speed and the perspective that suit it.
#[derive(Clone, Copy)]
pub(crate) struct LookPreset {
    pub(crate) name: &'static str,
    scroll_speed: u16,
    perspective: u16,
    look: Look,
}

const NEON: Look = Look {
    upscroll: false,
    same_speed: false,
    lane_width: 100,
    lane_cover: 0,
    background_dim: 0,
    bar_lines: BarLines::Beats,
    notes: NoteStyle::Arrows,
    note_colors: NoteColors::Lane,
    judgment: Placement::Middle,
    combo: Placement::Beside,
};

const FLAT: Look = Look {
    same_speed: true,
    background_dim: 60,
    bar_lines: BarLines::Bars,
    combo: Placement::Far,
    ..NEON
};

impl LookPreset {
    pub(crate) const ALL: [Self; 4] = [
        Self { name: "Neon road", scroll_speed: 100, perspective: 100, look: NEON },
        Self::flat("Flat bars", Look { notes: NoteStyle::Bars, ..FLAT }),
        Self::flat("Flat circles", Look { notes: NoteStyle::Circles, ..FLAT }),
        Self::flat(
            "Upscroll arrows",
            Look { upscroll: true, note_colors: NoteColors::Beat, ..FLAT },
        ),
    ];

    const fn flat(name: &'static str, look: Look) -> Self {
        Self { name, scroll_speed: 180, perspective: 0, look }
    }

    pub(crate) fn apply(&self, settings: &mut Settings) {
        (settings.play.scroll_speed, settings.play.perspective) =
            (self.scroll_speed, self.perspective);
        settings.field = self.look;
    }

    /// Whether the settings have this look, at any scroll speed.
    pub(crate) fn is_followed(&self, settings: &Settings) -> bool {
        (settings.play.perspective, settings.field) == (self.perspective, self.look)
    }
}
