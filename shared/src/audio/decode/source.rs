//! The file's bytes, as the demuxers want them, and what can be told from its two ends.

use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use symphonia::core::io::MediaSource;

use crate::audio::{AudioError, MAX_FILE_BYTES};

/// The most bytes to read without getting any audio. The demuxers hold tags and tables in memory
/// at whatever size they claim, and the largest cover that FLAC allows is a third of this.
const MAX_STEP_BYTES: u64 = 48 << 20;

trait Bytes: Read + Seek + Send + Sync {}

impl<T: Read + Seek + Send + Sync> Bytes for T {}

pub(super) struct Source {
    bytes: Box<dyn Bytes>,
    position: Position,
}

/// Watches a [`Source`] that a demuxer owns.
#[derive(Clone)]
pub(super) struct Position {
    offset: Arc<AtomicU64>,
    /// The bytes read since the last audio packet.
    step: Arc<AtomicU64>,
    length: u64,
    head: Vec<u8>,
}

impl Source {
    pub(super) fn new(
        mut bytes: impl Read + Seek + Send + Sync + 'static,
    ) -> Result<Self, AudioError> {
        let length = bytes.seek(SeekFrom::End(0))?;
        bytes.rewind()?;
        // Read before checking the length: a folder has a length too, and fails only on reading.
        let mut head = Vec::new();
        bytes.by_ref().take(12).read_to_end(&mut head)?;
        bytes.rewind()?;
        match length {
            0 => Err(AudioError::Empty),
            1..=MAX_FILE_BYTES => Ok(Self {
                bytes: Box::new(bytes),
                position: Position { offset: Arc::default(), step: Arc::default(), length, head },
            }),
            _ => Err(AudioError::TooLarge),
        }
    }

    pub(super) fn position(&self) -> Position {
        self.position.clone()
    }

    /// Whether it starts like an audio file, which tells a broken one from something else.
    pub(super) fn has_audio_signature(&self) -> bool {
        let has = |at: usize, signature: &[u8]| {
            self.position.head.get(at..).is_some_and(|rest| rest.starts_with(signature))
        };
        has(0, b"OggS")
            || has(0, b"fLaC")
            || has(0, b"ID3")
            || has(4, b"ftypM4A")
            || has(8, b"WAVE")
            || has(8, b"AIF")
    }
}

impl Position {
    pub(super) fn begin_step(&self) {
        self.step.store(0, Ordering::Relaxed);
    }

    pub(super) fn bytes_read_of_total(&self) -> (u64, u64) {
        (self.offset.load(Ordering::Relaxed), self.length)
    }

    pub(super) fn is_at_end(&self) -> bool {
        self.offset.load(Ordering::Relaxed) >= self.length
    }

    /// Ogg promises no length, but marks its last page: running out of bytes means it is missing.
    pub(super) fn is_unfinished_ogg(&self) -> bool {
        self.head.starts_with(b"OggS")
    }
}

impl Read for Source {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.position.offset.fetch_add(count as u64, Ordering::Relaxed);
        if self.position.step.fetch_add(count as u64, Ordering::Relaxed) > MAX_STEP_BYTES {
            let mebibytes = MAX_STEP_BYTES >> 20;
            return Err(io::Error::other(format!("over {mebibytes} MiB in a row holds no audio")));
        }
        Ok(count)
    }
}

impl Seek for Source {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = self.bytes.seek(to)?;
        self.position.offset.store(offset, Ordering::Relaxed);
        Ok(offset)
    }
}

impl MediaSource for Source {
    fn is_seekable(&self) -> bool {
        true
    }

    fn byte_len(&self) -> Option<u64> {
        Some(self.position.length)
    }
}
