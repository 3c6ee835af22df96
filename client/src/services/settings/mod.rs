//! What the player has chosen. `default.toml` explains each setting to them.

mod file;
mod look;
mod store;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

pub(crate) use look::{
    BarLines, LANE_COVERS, LANE_WIDTHS, Look, LookPreset, NoteColors, NoteStyle, Placement,
};
use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::{Millis, SongId};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
pub(crate) use store::SettingsStore;

use crate::platform::input::Bindings;
use crate::ui::Palette;

/// Bluetooth through a television is the slowest sound that people play with, at about 700 ms.
pub(crate) const OFFSETS: RangeInclusive<i32> = -1000..=1000;
pub(crate) const PERCENTAGES: RangeInclusive<i32> = 0..=100;
pub(crate) const SCROLL_SPEEDS: RangeInclusive<i32> = 50..=400;
pub(crate) const PERSPECTIVES: RangeInclusive<i32> = 0..=200;
const BUFFERS: RangeInclusive<i32> = 32..=8192;
const FRAME_CAPS: RangeInclusive<i32> = 30..=1000;

/// All that `settings.toml` holds.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// The file's version is checked before the rest is read.
    #[serde(skip_serializing)]
    version: Version,
    pub(crate) timing: Timing,
    pub(crate) sound: Sound,
    pub(crate) play: Play,
    pub(crate) field: Look,
    pub(crate) display: Display,
    pub(crate) controls: Bindings,
}

/// The version of the settings file's format. By default it is the one that this release writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
struct Version(u16);

impl Default for Version {
    fn default() -> Self {
        Self(file::MIGRATIONS.len() as u16 + 1)
    }
}

/// Milliseconds within [`OFFSETS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Offset(#[serde(deserialize_with = "offset")] i32);

impl Offset {
    pub(crate) fn new(length: Millis) -> Self {
        Self(length.0.clamp(*OFFSETS.start(), *OFFSETS.end()))
    }

    pub(crate) fn get(self) -> Millis {
        Millis(self.0)
    }
}

/// The offsets, and each song's corrections.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Timing {
    #[serde(rename = "audio_offset_ms")]
    pub(crate) audio: Offset,
    #[serde(rename = "visual_offset_ms")]
    pub(crate) visual: Offset,
    songs: BTreeMap<SongId, Offset>,
    beats: BTreeMap<SongId, BeatFix>,
}

impl Timing {
    /// Puts presses that came `error` late on time. They may have been made by ear or by eye, so
    /// both offsets move.
    pub(crate) fn correct(&mut self, error: Millis) {
        for offset in [&mut self.audio, &mut self.visual] {
            *offset = Offset::new(offset.get() + error);
        }
    }

    /// How much later than its notes this song sounds, in song time.
    pub(crate) fn song(&self, song: SongId) -> Millis {
        self.songs.get(&song).map_or(Millis::ZERO, |offset| offset.get())
    }

    pub(crate) fn set_song(&mut self, song: SongId, offset: Millis) {
        match offset {
            Millis::ZERO => self.songs.remove(&song),
            _ => self.songs.insert(song, Offset::new(offset)),
        };
    }

    /// Moves an offset that was set under a song's former id, unless the song has a newer one.
    pub(crate) fn follow_song(&mut self, former: SongId, song: SongId) {
        if let Some(offset) = self.songs.remove(&former) {
            self.songs.entry(song).or_insert(offset);
        }
    }

    /// The player's correction of this song's beat.
    pub(crate) fn beat(&self, song: SongId) -> BeatFix {
        self.beats.get(&song).copied().unwrap_or_default()
    }

    pub(crate) fn set_beat(&mut self, song: SongId, fix: BeatFix) {
        match fix {
            BeatFix::AsHeard => self.beats.remove(&song),
            _ => self.beats.insert(song, fix),
        };
    }
}

/// The volumes and the output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Sound {
    /// Empty for the system's own choice.
    pub(crate) device: String,
    #[serde(deserialize_with = "buffer")]
    pub(crate) buffer_frames: u16,
    #[serde(deserialize_with = "percentage")]
    pub(crate) music_volume: u16,
    #[serde(deserialize_with = "percentage")]
    pub(crate) hit_volume: u16,
    #[serde(deserialize_with = "percentage")]
    pub(crate) menu_volume: u16,
    /// Whether a song keeps its pitch at another speed.
    pub(crate) keep_pitch: bool,
}

impl Default for Sound {
    fn default() -> Self {
        // 512 frames are about 11 ms: hit sounds feel immediate, and a busy machine still keeps up.
        let (device, buffer_frames) = (String::new(), 512);
        Self {
            device,
            buffer_frames,
            music_volume: 80,
            hit_volume: 70,
            menu_volume: 70,
            keep_pitch: true,
        }
    }
}

/// How notes move, and whether the pad shakes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Play {
    #[serde(deserialize_with = "scroll_speed")]
    pub(crate) scroll_speed: u16,
    #[serde(deserialize_with = "perspective")]
    pub(crate) perspective: u16,
    pub(crate) rumble: bool,
}

impl Default for Play {
    fn default() -> Self {
        Self { scroll_speed: 100, perspective: 100, rumble: false }
    }
}

/// The window and its effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Display {
    pub(crate) full_screen: bool,
    #[serde(deserialize_with = "frame_cap")]
    pub(crate) frame_cap: u16,
    pub(crate) low_effects: bool,
    pub(crate) reduced_flash: bool,
    pub(crate) reduced_motion: bool,
    pub(crate) palette: Palette,
}

impl Default for Display {
    fn default() -> Self {
        Self {
            full_screen: false,
            frame_cap: 240,
            low_effects: false,
            reduced_flash: false,
            reduced_motion: false,
            palette: Palette::Standard,
        }
    }
}

/// Declares functions that each read a number within a range, so that an error has its line.
macro_rules! readers {
    ($($name:ident: $range:expr),*) => {$(
        fn $name<'de, D: Deserializer<'de>, T: TryFrom<i64>>(from: D) -> Result<T, D::Error> {
            let (number, least, most) = (i64::deserialize(from)?, *$range.start(), *$range.end());
            let allowed = (i64::from(least)..=i64::from(most)).contains(&number);
            T::try_from(number).ok().filter(|_| allowed).ok_or_else(|| {
                D::Error::custom(format!("{number} is not from {least} to {most}"))
            })
        }
    )*};
}

readers!(
    offset: OFFSETS,
    percentage: PERCENTAGES,
    lane_width: LANE_WIDTHS,
    lane_cover: LANE_COVERS,
    buffer: BUFFERS,
    scroll_speed: SCROLL_SPEEDS,
    perspective: PERSPECTIVES,
    frame_cap: FRAME_CAPS
);
