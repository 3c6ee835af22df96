//! Plays and courses as they are stored: in columns, compressed.

use std::io::{Read, Write};
use std::marker::PhantomData;

use flate2::Compression;
use flate2::bufread::ZlibDecoder;
use flate2::write::ZlibEncoder;
use pulsegrid_shared::run::{Course, Pack, Play};

use super::Result;
use super::columns::damaged;

/// A longer search for repeats saves nothing more of a run's size, and slows every score.
const EFFORT: Compression = Compression::new(5);

/// The stored bytes of a `T`, so that packing and unpacking can be left to a worker.
pub(crate) struct Packed<T>(pub(super) Vec<u8>, PhantomData<fn() -> T>);

impl<T: Pack> Packed<T> {
    pub(crate) fn read(&self) -> Result<T> {
        let mut bytes = Vec::new();
        ZlibDecoder::new(&self.0[..]).read_to_end(&mut bytes).map_err(damaged)?;
        T::unpack(&bytes).map_err(damaged)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.len()
    }

    #[cfg(test)]
    pub(crate) fn into_bytes(self) -> Vec<u8> {
        self.0
    }

    pub(super) fn stored(bytes: Vec<u8>) -> Self {
        Self(bytes, PhantomData)
    }

    fn compress(columns: &[Vec<u8>]) -> Result<Self> {
        let mut encoder = ZlibEncoder::new(Vec::new(), EFFORT);
        for column in columns {
            encoder.write_all(column)?;
            // It ends the block, so that each column gets a code of its own.
            encoder.flush()?;
        }
        Ok(Self::stored(encoder.finish()?))
    }
}

impl Packed<Course> {
    pub(crate) fn course(course: &Course) -> Result<Self> {
        Self::compress(&course.pack())
    }
}

impl Packed<Play> {
    /// Also gives a hash of the moves alone, without the rate and the aids.
    pub(crate) fn play(play: &Play) -> Result<(Self, blake3::Hash)> {
        let (columns, mut hasher) = (play.pack(), blake3::Hasher::new());
        for column in &columns[1..] {
            hasher.update(column);
        }
        Ok((Self::compress(&columns)?, hasher.finalize()))
    }
}
