//! The replay file: a course and a play of it, which need nothing else to be judged.

use serde::{Deserialize, Serialize};

use super::{Course, MoveError, Outcome, Play, UpdateNeeded};

/// The largest chart with the most moves is under 10 MiB as written, and under 32 when re-indented.
pub const MAX_REPLAY_BYTES: usize = 32 << 20;

const FORMAT_VERSION: u16 = 1;

/// A course and a play of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Replay {
    pub course: Course,
    pub play: Play,
}

/// Why some bytes cannot be read as a replay.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReplayError {
    #[error("the file is empty")]
    Empty,
    #[error("the file is over {} MiB, which is too large for a replay", MAX_REPLAY_BYTES >> 20)]
    TooLarge,
    #[error("the replay is cut short")]
    Truncated,
    #[error("this is not a Pulsegrid replay: {0}")]
    NotAReplay(String),
    #[error(transparent)]
    UpdateNeeded(UpdateNeeded),
    #[error("the replay cannot be read: {0}")]
    Unreadable(String),
}

/// Read first, so that a later format is named as such whatever else it holds.
#[derive(Deserialize)]
struct Header {
    pulsegrid_replay: u16,
}

#[derive(Serialize, Deserialize)]
struct Document<C, P> {
    pulsegrid_replay: u16,
    course: C,
    play: P,
}

impl Replay {
    pub fn verify(&self) -> Result<Outcome, MoveError> {
        self.play.verify(&self.course)
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let document =
            Document { pulsegrid_replay: FORMAT_VERSION, course: &self.course, play: &self.play };
        serde_json::to_vec(&document).expect("a replay has only string keys")
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReplayError> {
        if bytes.is_empty() {
            return Err(ReplayError::Empty);
        }
        if bytes.len() > MAX_REPLAY_BYTES {
            return Err(ReplayError::TooLarge);
        }
        let header: Header = serde_json::from_slice(bytes).map_err(|error| {
            if error.is_eof() {
                ReplayError::Truncated
            } else {
                ReplayError::NotAReplay(error.to_string())
            }
        })?;
        if header.pulsegrid_replay != FORMAT_VERSION {
            let version = header.pulsegrid_replay;
            return Err(ReplayError::UpdateNeeded(UpdateNeeded { what: "replay format", version }));
        }
        let Document { course, play, .. } = serde_json::from_slice(bytes)
            .map_err(|error| ReplayError::Unreadable(error.to_string()))?;
        Ok(Self { course, play })
    }
}
