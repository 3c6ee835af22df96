//! The file's bytes, and stretches of them as the demuxers want them.

use std::io::{self, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use symphonia::core::io::MediaSource;

use super::other_kinds;
use crate::audio::error::MAX_BYTES_WITHOUT_AUDIO;
use crate::audio::{AudioError, MAX_FILE_BYTES};

/// Enough of a file's start to tell what kind it is: a tar archive says so at byte 257.
const HEAD_BYTES: usize = 512;

trait Bytes: Read + Seek + Send {}

impl<T: Read + Seek + Send> Bytes for T {}

/// A file that several readers share.
#[derive(Clone)]
pub(super) struct Source(Arc<Shared>);

struct Shared {
    bytes: Mutex<Box<dyn Bytes>>,
    length: u64,
    /// Where an excerpt was last read.
    offset: AtomicU64,
    /// The bytes read from excerpts, in all and since the last packet.
    total: AtomicU64,
    step: AtomicU64,
}

impl Source {
    /// Refuses a file that is empty, too large, or plainly something other than playable audio.
    pub(super) fn new(mut bytes: impl Read + Seek + Send + 'static) -> Result<Self, AudioError> {
        let length = bytes.seek(SeekFrom::End(0))?;
        bytes.rewind()?;
        // Read before checking the length: a folder has a length too, and fails only on reading.
        let mut head = Vec::new();
        bytes.by_ref().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
        other_kinds::refuse(&head)?;
        let (offset, total, step) = Default::default();
        let bytes = Mutex::new(Box::new(bytes) as Box<dyn Bytes>);
        match length {
            0 => Err(AudioError::Empty),
            1..=MAX_FILE_BYTES => Ok(Self(Arc::new(Shared { bytes, length, offset, total, step }))),
            _ => Err(AudioError::TooLarge),
        }
    }

    pub(super) fn length(&self) -> u64 {
        self.0.length
    }

    /// The `count` bytes from `at`, or fewer where the file ends.
    pub(super) fn bytes_at(&self, at: u64, count: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; self.length().saturating_sub(at).min(count as u64) as usize];
        self.read_at(at.min(self.length()), &mut bytes).map(|()| bytes)
    }

    fn read_at(&self, at: u64, buffer: &mut [u8]) -> io::Result<()> {
        let mut bytes = self.0.bytes.lock().unwrap_or_else(PoisonError::into_inner);
        bytes.seek(SeekFrom::Start(at))?;
        bytes.read_exact(buffer)
    }

    /// Some of the bytes, to be read as a file of their own.
    pub(super) fn excerpt(&self, range: Range<u64>) -> Excerpt {
        Excerpt { source: self.clone(), header: Vec::new(), range, at: 0, is_seekable: true }
    }

    pub(super) fn begin_step(&self) {
        self.0.step.store(0, Ordering::Relaxed);
    }

    pub(super) fn offset(&self) -> u64 {
        self.0.offset.load(Ordering::Relaxed)
    }

    pub(super) fn total_read(&self) -> u64 {
        self.0.total.load(Ordering::Relaxed)
    }
}

/// A stretch of a [`Source`].
pub(super) struct Excerpt {
    source: Source,
    /// Bytes that come before the stretch.
    pub(super) header: Vec<u8>,
    range: Range<u64>,
    at: u64,
    /// What a demuxer is told.
    is_seekable: bool,
}

impl Excerpt {
    pub(super) fn seekable(self, is_seekable: bool) -> Self {
        Self { is_seekable, ..self }
    }

    fn length(&self) -> u64 {
        self.header.len() as u64 + self.range.end.saturating_sub(self.range.start)
    }
}

impl Read for Excerpt {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = match self.at.checked_sub(self.header.len() as u64) {
            None => (&self.header[self.at as usize..]).read(buffer)?,
            Some(_) if self.at >= self.length() => 0,
            Some(inside) => {
                let count = (self.length() - self.at).min(buffer.len() as u64);
                let (Source(shared), start) = (&self.source, self.range.start + inside);
                if shared.step.fetch_add(count, Ordering::Relaxed) > MAX_BYTES_WITHOUT_AUDIO {
                    return Err(io::Error::other(AudioError::LongWithoutAudio));
                }
                shared.total.fetch_add(count, Ordering::Relaxed);
                shared.offset.store(start + count, Ordering::Relaxed);
                self.source.read_at(start, &mut buffer[..count as usize])?;
                count as usize
            }
        };
        self.at += count as u64;
        Ok(count)
    }
}

impl Seek for Excerpt {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let at = match to {
            SeekFrom::Start(at) => Some(at),
            SeekFrom::Current(by) => self.at.checked_add_signed(by),
            SeekFrom::End(by) => self.length().checked_add_signed(by),
        };
        self.at = at.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.at)
    }
}

impl MediaSource for Excerpt {
    fn is_seekable(&self) -> bool {
        self.is_seekable
    }

    fn byte_len(&self) -> Option<u64> {
        self.is_seekable.then(|| self.length())
    }
}
