//! Which song a file is, and the id that its scores may have been set under.

use std::io::{self, Read, Seek};

use pulsegrid_shared::audio::{AudioError, sound_hash};
use pulsegrid_shared::{FileHash, Millis, SongId};
use serde::{Deserialize, Serialize};

use super::{Mark, Record, Stage};

/// Two versions of the decoder agree on a song's length to within a packet or two.
const SAME_LENGTH: Millis = Millis(60);

/// What reading all of a file tells of which song it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Identity {
    pub(crate) song: SongId,
    /// The id that version 0.1 gave the same bytes.
    pub(crate) former: SongId,
}

impl Identity {
    /// `open` gives the file from its start, each time.
    pub(crate) fn of<File, Error>(open: impl Fn() -> Result<File, Error>) -> Result<Self, Error>
    where
        File: Read + Seek + Send + 'static,
        Error: From<AudioError> + From<io::Error>,
    {
        let song = SongId::File(sound_hash(open()?)?);
        Ok(Self { song, former: FileHash::of(open()?)?.into() })
    }
}

/// What a file was before it changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct EarlierFile {
    pub(super) song: SongId,
    former: Option<SongId>,
    duration: Option<Millis>,
}

impl Record {
    /// What to remember of it when its file changes, in case only the tags have.
    pub(super) fn as_earlier(&self) -> Option<EarlierFile> {
        let duration =
            if let Stage::Heard(facts) = &self.stage { Some(facts.duration) } else { None };
        self.earlier.clone().or(self.song.map(|song| EarlierFile {
            song,
            former: self.former,
            duration,
        }))
    }

    /// Notes which song its file is. Gives each id that version 0.1 may have had for that song.
    pub(super) fn identify(&mut self, found: Identity, duration: Millis) -> [SongId; 2] {
        if let Some(earlier) = self.earlier.take() {
            // Where the earlier bytes were only read by 0.1, their length is all there is to go by.
            let is_as_long =
                |earlier: Millis| earlier.0.abs_diff(duration.0) <= SAME_LENGTH.0.unsigned_abs();
            let is_same = earlier.song == found.song
                || earlier.former == Some(earlier.song) && earlier.duration.is_some_and(is_as_long);
            if is_same {
                self.former = earlier.former;
                self.mark.take_if(|mark| *mark == Mark::Changed);
            }
        }
        self.song = Some(found.song);
        [*self.former.get_or_insert(found.former), found.former]
    }
}
