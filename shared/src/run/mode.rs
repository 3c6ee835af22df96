//! The modes, and the properties by which other code tells them apart.

use serde::{Deserialize, Serialize};

use crate::{puzzle, rhythm};

/// One of the games that Pulsegrid holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Rhythm,
    Puzzle,
}

/// Each field is explained at the method of [`Mode`] that gives it.
struct Properties {
    key: &'static str,
    name: &'static str,
    course_noun: &'static str,
    daily_name: &'static str,
    titles: Titles,
    race_label: &'static str,
    has_song: bool,
    has_secret_course: bool,
    has_checkpoints: bool,
    has_modifiers: bool,
    ranks_zero_score: bool,
    newest_judge: u16,
}

/// What a mode's courses are called when there is no song's title to show.
pub(crate) struct Titles {
    pub(crate) daily: &'static str,
    pub(crate) race: &'static str,
    pub(crate) other: &'static str,
}

const RHYTHM: Properties = Properties {
    key: "rhythm",
    name: "Rhythm",
    course_noun: "chart",
    daily_name: "Song",
    titles: Titles { daily: "Daily song", race: "A new song", other: crate::words::PRIVATE_SONG },
    race_label: "A new chart",
    has_song: true,
    has_secret_course: false,
    has_checkpoints: false,
    has_modifiers: true,
    ranks_zero_score: true,
    newest_judge: rhythm::Version::NEWEST as u16,
};

const PUZZLE: Properties = Properties {
    key: "puzzle",
    name: "Puzzle",
    course_noun: "set of boards",
    daily_name: "Puzzle",
    titles: Titles { daily: "Daily puzzle", race: "Puzzle race", other: "Puzzle boards" },
    race_label: "Three new boards",
    has_song: false,
    has_secret_course: true,
    has_checkpoints: true,
    has_modifiers: false,
    ranks_zero_score: false,
    newest_judge: puzzle::Version::NEWEST as u16,
};

impl Mode {
    /// In the order that they are shown.
    pub const ALL: [Self; 2] = [Self::Rhythm, Self::Puzzle];

    const fn properties(self) -> &'static Properties {
        match self {
            Self::Rhythm => &RHYTHM,
            Self::Puzzle => &PUZZLE,
        }
    }

    /// Its position in [`Mode::ALL`].
    pub const fn index(self) -> usize {
        self as usize
    }

    /// Its name in JSON, in the database and on a command line: `rhythm`.
    pub const fn key(self) -> &'static str {
        self.properties().key
    }

    /// Its name for people: `Rhythm`.
    pub const fn name(self) -> &'static str {
        self.properties().name
    }

    /// What one of its courses is called in a sentence: `chart`.
    pub const fn course_noun(self) -> &'static str {
        self.properties().course_noun
    }

    /// What its part of the daily is called: `Song`.
    pub const fn daily_name(self) -> &'static str {
        self.properties().daily_name
    }

    pub(crate) const fn titles(self) -> &'static Titles {
        &self.properties().titles
    }

    /// Describes a race's course that has no difficulty to be named by.
    pub(crate) const fn race_label(self) -> &'static str {
        self.properties().race_label
    }

    /// Whether its courses are played to a song, which then sets every player's pace.
    pub const fn has_song(self) -> bool {
        self.properties().has_song
    }

    /// Whether seeing a course beforehand is most of the work of playing it. If so, only the first
    /// attempt at its daily ranks, a course picked by its id does not, and a racer's moves must reach
    /// the room promptly.
    pub const fn has_secret_course(self) -> bool {
        self.properties().has_secret_course
    }

    /// Whether a ranked run sends a [`Checkpoint`](super::Checkpoint) after each stage.
    pub const fn has_checkpoints(self) -> bool {
        self.properties().has_checkpoints
    }

    /// Whether its courses can have [`Modifiers`](super::Modifiers).
    pub(crate) const fn has_modifiers(self) -> bool {
        self.properties().has_modifiers
    }

    /// Whether a run that earned nothing still goes on the leaderboard.
    pub const fn ranks_zero_score(self) -> bool {
        self.properties().ranks_zero_score
    }

    /// The highest version of its judge. A mode whose rules change takes the next number that no
    /// mode has used, and keeps its old judge for the courses that name it.
    pub(super) const fn newest_judge(self) -> u16 {
        self.properties().newest_judge
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_modes_index_and_key_agree_with_the_list_and_with_json() {
        for (index, mode) in Mode::ALL.into_iter().enumerate() {
            assert_eq!(mode.index(), index);
            assert_eq!(serde_json::to_value(mode).unwrap(), mode.key());
        }
    }
}
