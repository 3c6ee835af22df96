//! How songs are named.

use std::fmt;
use std::str::FromStr;

use crate::id::serde_as_text;
use crate::{FileHash, InvalidId, Seed, SoundHash};

/// A composed track's id, which is all that is needed to compose it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ComposedId {
    /// The composer's version.
    pub version: u16,
    pub seed: Seed,
    /// The length asked for, or 0 for the song's full form.
    pub seconds: u16,
}

/// A song: the sound of somebody's audio file, or a track composed from a seed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SongId {
    File(SoundHash),
    Composed(ComposedId),
}

/// The id that version 0.1 gave a file's song, which the courses and scores of that time still have.
/// Whoever has read the file knows which song that is.
impl From<FileHash> for SoundHash {
    fn from(file: FileHash) -> Self {
        Self(file.0)
    }
}

impl From<FileHash> for SongId {
    fn from(file: FileHash) -> Self {
        Self::File(file.into())
    }
}

impl fmt::Display for SongId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(hash) => hash.fmt(f),
            Self::Composed(id) => {
                write!(f, "{:04x}{:08x}{:04x}", id.version, id.seed.0, id.seconds)
            }
        }
    }
}

impl FromStr for SongId {
    type Err = InvalidId;

    fn from_str(text: &str) -> Result<Self, InvalidId> {
        match <[u8; 8] as hex::FromHex>::from_hex(text) {
            Ok([v0, v1, s0, s1, s2, s3, l0, l1]) => Ok(Self::Composed(ComposedId {
                version: u16::from_be_bytes([v0, v1]),
                seed: Seed(u32::from_be_bytes([s0, s1, s2, s3])),
                seconds: u16::from_be_bytes([l0, l1]),
            })),
            Err(_) => text.parse().map(Self::File).map_err(|_| InvalidId("song id")),
        }
    }
}

serde_as_text!(
    SongId,
    "The hash of a file's sound (64 hex digits), or a composed track's version, seed and seconds (4, 8 and 4)."
);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_survive_being_written_and_read() {
        let composed = SongId::Composed(ComposedId { version: 1, seed: Seed(0xbeef), seconds: 30 });
        assert_eq!(composed.to_string(), "00010000beef001e");
        for id in [composed, SongId::File(SoundHash([0xa7; 32]))] {
            assert_eq!(id.to_string().parse(), Ok(id));
        }
    }

    #[test]
    fn other_text_is_no_id() {
        for text in ["", "0001", "00010000beef001g", "+0010000beef001e", "曲曲曲曲曲a"] {
            assert_eq!(text.parse::<SongId>(), Err(InvalidId("song id")));
        }
    }
}
