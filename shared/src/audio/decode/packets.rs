//! The packets of a whole file, across its joins, each with the codec that can decode it.

use std::ops::Range;

use super::codec::Codec;
use super::demuxer::{AudioPacket, Demuxer, Stream};
use super::joins;
use super::source::Source;
use crate::audio::AudioError;

pub(super) struct Packets {
    source: Source,
    demuxer: Demuxer,
    /// The joined files that are still to come.
    waiting: std::vec::IntoIter<Range<u64>>,
    /// For the latest packet.
    pub(super) codec: Codec,
    /// Whether the first packet has been given out. Its codec is made on opening.
    has_begun: bool,
    /// Whether a stream that cannot be decoded is being passed over.
    is_skipping: bool,
    /// Whether any audio is known to be missing, so far.
    pub(super) is_cut_short: bool,
}

impl Packets {
    pub(super) fn open(source: Source) -> Result<Self, AudioError> {
        let mut waiting = joins::split(&source)?.into_iter();
        let demuxer = Demuxer::open(&source, waiting.next().unwrap_or_default())?;
        let codec = Codec::new(demuxer.stream())?;
        Ok(Self {
            source,
            demuxer,
            waiting,
            codec,
            has_begun: false,
            is_skipping: false,
            is_cut_short: false,
        })
    }

    /// How much has been read, in thousandths.
    pub(super) fn progress(&self) -> u16 {
        (self.source.offset() * 1000 / self.source.length()) as u16
    }

    /// `None` at the end, after which it must not be called again.
    pub(super) fn next_packet(&mut self) -> Result<Option<AudioPacket>, AudioError> {
        loop {
            let Some(mut packet) = self.demuxer.next_packet()? else {
                self.is_cut_short |= self.demuxer.is_cut_short()?;
                if self.open_next_file()? {
                    continue;
                }
                return Ok(None);
            };
            if let Some(stream) = packet.starts.take() {
                packet.starts = self.start(stream);
            }
            if !self.is_skipping {
                return Ok(Some(packet));
            }
        }
    }

    /// Returns false if there is none.
    fn open_next_file(&mut self) -> Result<bool, AudioError> {
        for file in self.waiting.by_ref() {
            match Demuxer::open(&self.source, file) {
                Ok(demuxer) => {
                    self.demuxer = demuxer;
                    return Ok(true);
                }
                Err(error @ AudioError::Unreadable(_)) => return Err(error),
                Err(_) => self.is_cut_short = true,
            }
        }
        Ok(false)
    }

    /// Makes the stream's codec, and gives the stream back unless it only continues the last one.
    fn start(&mut self, stream: Stream) -> Option<Stream> {
        if !std::mem::replace(&mut self.has_begun, true) {
            return Some(stream);
        }
        self.is_skipping = false;
        if self.codec.is_continued_by(&stream) {
            return None;
        }
        match Codec::new(&stream) {
            Ok(codec) => self.codec = codec,
            Err(_) => (self.is_skipping, self.is_cut_short) = (true, true),
        }
        Some(stream)
    }
}
