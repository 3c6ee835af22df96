//! From one file with no joins to the packets of its audio track.

use std::ops::Range;

use symphonia::core::codecs::audio::AudioCodecParameters;
use symphonia::core::codecs::audio::well_known::CODEC_ID_AAC;
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::well_known::{FORMAT_ID_MP1, FORMAT_ID_MP2, FORMAT_ID_MP3};
use symphonia::core::formats::{FormatOptions, FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::meta::MetadataOptions;
use symphonia::core::packet::Packet;

use super::container::{Container, SIGNATURE_BYTES};
use super::mpeg::{Frame, Frames};
use super::source::{Excerpt, Source};
use super::wholeness::{NOTICEABLE_SECONDS, TAIL_BYTES, Wholeness};
use super::{chunks, other_kinds, outer_tags};
use crate::audio::AudioError;

/// Unreadable packets in a row after which the rest is taken to be noise: 5 to 20 seconds.
const MAX_FAILURES_IN_A_ROW: u32 = 200;

/// So much of a container's end is searched for another file's frames: a second at 128 kbit/s.
const JOINED_FRAMES_BYTES: u64 = 16_000;

/// The longest hole in the stream that is filled with silence to keep the time.
pub(super) const MAX_HOLE_SECONDS: f64 = 10.0;

/// What comes before each bare AAC frame, with a checksum. The demuxer leaves it out of the packet.
const AAC_HEADER_BYTES: u64 = 9;

/// What a decoder needs to know before a stream's first packet.
#[derive(Clone)]
pub(super) struct Stream {
    pub(super) parameters: AudioCodecParameters,
    /// Frames at the start that the encoder added, if the file says.
    pub(super) delay: Option<u32>,
    /// Whether the demuxer chose where its packets end, the file being one run of samples.
    pub(super) is_continuous: bool,
}

/// A packet of the audio track.
pub(super) struct AudioPacket {
    pub(super) packet: Packet,
    /// Set on the first packet, and wherever the rate or the channels change.
    pub(super) starts: Option<Stream>,
    /// Frames that are missing before it.
    pub(super) hole: u64,
    /// How long it lasts, with the hole.
    pub(super) seconds: f64,
}

pub(super) struct Demuxer {
    source: Source,
    range: Range<u64>,
    container: Option<Container>,
    format: Box<dyn FormatReader>,
    track_id: u32,
    stream: Stream,
    mpeg: Option<Frames>,
    /// The first packet, which opening reads.
    first: Option<AudioPacket>,
    /// One step of the timestamps, as a fraction of a second.
    tick: (u32, u32),
    next_timestamp: Option<i64>,
    has_ended: bool,
    wholeness: Wholeness,
}

impl Demuxer {
    /// Fails unless the file has a packet of audio.
    pub(super) fn open(source: &Source, file: Range<u64>) -> Result<Self, AudioError> {
        source.begin_step();
        let mut range = outer_tags::skip_leading(source, file.clone())?;
        let container = Container::of(&source.bytes_at(range.start, SIGNATURE_BYTES)?);
        // These two keep their own tags at the end, whose text could look like another kind's.
        if !matches!(container, Some(Container::Mp4 | Container::Matroska)) {
            range = outer_tags::skip_trailing(source, range)?;
        }
        let (excerpt, is_cut_short) = if container == Some(Container::Chunks) {
            chunks::audio(source, range.clone()).map(|it| (it.excerpt, it.is_cut_short))?
        } else {
            // Bare frames have no index to seek to, and given a length their demuxers guess at theirs.
            (source.excerpt(range.clone()).seekable(container.is_some()), false)
        };
        let open = |excerpt| {
            source.begin_step();
            let mut demuxer = Self::probe(source, range.clone(), container, excerpt)?;
            demuxer.wholeness.has_lost_audio = is_cut_short;
            demuxer.read_first()
        };
        let opened = open(excerpt).or_else(|error| match container {
            // These look at the end first if they can, and an unfinished file has none.
            Some(Container::Matroska | Container::Mp4 | Container::Ogg) => {
                open(source.excerpt(range.clone()).seekable(false)).map_err(|_| error)
            }
            _ => Err(error),
        });
        match opened {
            Ok(_) | Err(AudioError::Unreadable(_)) => opened,
            Err(_) if other_kinds::has_other_codec(source, range.start)? => {
                Err(AudioError::UnsupportedCodec)
            }
            // Any large file holds a few bytes that look like the start of an MP3.
            Err(_) if container.is_none() && range.start == file.start => Err(AudioError::NotAudio),
            Err(_) => opened,
        }
    }

    fn probe(
        source: &Source,
        range: Range<u64>,
        container: Option<Container>,
        excerpt: Excerpt,
    ) -> Result<Self, AudioError> {
        let bytes = MediaSourceStream::new(Box::new(excerpt), Default::default());
        let format = symphonia::default::get_probe()
            .probe(&Hint::new(), bytes, FormatOptions::default(), MetadataOptions::default())
            .map_err(|error| match error {
                Error::IoError(error) => error.into(),
                Error::Unsupported(_) if container == Some(Container::Chunks) => {
                    AudioError::UnsupportedCodec
                }
                _ if range.is_empty() || source.offset() >= range.end => AudioError::Truncated,
                Error::Unsupported(_) if container.is_some() => AudioError::UnsupportedCodec,
                _ => AudioError::Damaged,
            })?;
        let track = format.default_track(TrackType::Audio);
        let track =
            track.or(format.first_track(TrackType::Audio)).ok_or(AudioError::NoAudioTrack)?;
        let parameters = track.codec_params.as_ref().and_then(|parameters| parameters.audio());
        let parameters = parameters.ok_or(AudioError::UnsupportedCodec)?.clone();
        let rate = parameters.sample_rate.unwrap_or(1).max(1);
        let tick = track.time_base.map_or((1, rate), |base| (base.numer.get(), base.denom.get()));
        let stated = match container {
            // The header of a WAV or AIFF is one that was just rebuilt, and Ogg has none.
            Some(Container::Chunks | Container::Ogg) => None,
            Some(Container::Matroska) => format.media_info().duration,
            _ => track.duration,
        };
        let is_mpeg =
            [FORMAT_ID_MP1, FORMAT_ID_MP2, FORMAT_ID_MP3].contains(&format.format_info().format);
        let file_bytes = range.end - range.start;
        let is_continuous = container == Some(Container::Chunks) && !is_mpeg;
        Ok(Self {
            source: source.clone(),
            range,
            container,
            track_id: track.id,
            stream: Stream { parameters, delay: track.delay, is_continuous },
            format,
            mpeg: is_mpeg.then(Frames::default),
            first: None,
            tick,
            next_timestamp: None,
            has_ended: false,
            wholeness: Wholeness::new(file_bytes, stated.map(|ticks| seconds(ticks.get(), tick))),
        })
    }

    fn read_first(mut self) -> Result<Self, AudioError> {
        let Some(mut first) = self.next_packet()? else {
            return Err(match self.container {
                _ if self.is_cut_short()? => AudioError::Truncated,
                None => AudioError::Damaged,
                Some(_) => AudioError::Silent,
            });
        };
        first.starts = Some(self.stream.clone());
        self.first = Some(first);
        Ok(self)
    }

    pub(super) fn is_bare_aac(&self) -> bool {
        self.container.is_none() && self.stream.parameters.codec == CODEC_ID_AAC
    }

    /// The stream of the latest packet.
    pub(super) fn stream(&self) -> &Stream {
        &self.stream
    }

    pub(super) fn next_packet(&mut self) -> Result<Option<AudioPacket>, AudioError> {
        if let Some(first) = self.first.take() {
            return Ok(Some(first));
        }
        let Some(mut frames) = self.mpeg.take() else {
            return Ok(self.read_packet()?.map(|packet| self.place(packet, None)));
        };
        let found = self.next_frame(&mut frames);
        self.mpeg = Some(frames);
        found
    }

    fn next_frame(&mut self, frames: &mut Frames) -> Result<Option<AudioPacket>, AudioError> {
        for _ in 0..MAX_FAILURES_IN_A_ROW {
            while frames.has_room()
                && let Some(packet) = self.read_packet()?
            {
                frames.push(packet);
            }
            match frames.pop() {
                None => return Ok(None),
                Some(Frame::Stray) => {}
                Some(Frame::Audio(packet, None)) => return Ok(Some(self.place(packet, None))),
                Some(Frame::Audio(packet, Some(settings))) => {
                    self.stream.parameters = settings.parameters();
                    self.tick = (1, self.stream.parameters.sample_rate.unwrap_or(1));
                    return Ok(Some(self.place(packet, Some(self.stream.clone()))));
                }
            }
        }
        self.wholeness.has_lost_audio |= self.next_timestamp.is_some();
        Ok(None)
    }

    fn read_packet(&mut self) -> Result<Option<Packet>, AudioError> {
        let mut failures = 0;
        while !self.has_ended {
            self.source.begin_step();
            let has_lost_audio = match self.format.next_packet() {
                Ok(Some(packet)) if packet.track_id == self.track_id => return Ok(Some(packet)),
                Ok(Some(_)) => continue,
                Ok(None) => break,
                Err(Error::IoError(error)) => match AudioError::from(error) {
                    AudioError::Truncated => false,
                    // A download that has been given its full size, but not yet its bytes.
                    AudioError::LongWithoutAudio => true,
                    other => return Err(other),
                },
                // The next stream of an Ogg file, which would be a file of its own if it could be played.
                Err(Error::ResetRequired) => false,
                Err(_) if failures < MAX_FAILURES_IN_A_ROW => {
                    failures += 1;
                    continue;
                }
                Err(_) => self.source.offset() < self.range.end,
            };
            self.wholeness.has_lost_audio |= has_lost_audio;
            self.wholeness.has_broken_off = true;
            break;
        }
        self.has_ended = true;
        Ok(None)
    }

    /// Works out where a packet lies in time.
    fn place(&mut self, packet: Packet, starts: Option<Stream>) -> AudioPacket {
        let start = packet.pts.get();
        let expected =
            self.next_timestamp.replace(start.saturating_add_unsigned(packet.block_dur().get()));
        let gap =
            expected.map_or(0, |expected| start.saturating_sub(expected).max(0).unsigned_abs());
        // Coarser timestamps are rounded, and leave short gaps where no sound is missing.
        let counts_frames =
            self.stream.parameters.sample_rate.is_some_and(|rate| self.tick == (1, rate));
        let skipped = seconds(gap, self.tick);
        if counts_frames || skipped >= NOTICEABLE_SECONDS {
            self.wholeness.skipped_seconds += skipped;
        }
        let gap = if skipped <= MAX_HOLE_SECONDS { gap } else { 0 };
        let lasts = seconds(gap.saturating_add(packet.dur.get()), self.tick);
        let header_bytes = if self.is_bare_aac() { AAC_HEADER_BYTES } else { 0 };
        self.wholeness.add(&packet.data, header_bytes, lasts);
        AudioPacket { packet, starts, hole: if counts_frames { gap } else { 0 }, seconds: lasts }
    }

    /// Whether any audio is missing. Its packets must all have been read.
    pub(super) fn is_cut_short(&self) -> Result<bool, AudioError> {
        let length = self.range.end.min(TAIL_BYTES as u64);
        let tail = self.source.bytes_at(self.range.end - length, length as usize)?;
        Ok(self.wholeness.is_cut_short(self.container, &tail) || self.ends_in_bare_frames())
    }

    /// Whether MP3 or AAC frames were joined on to a container, with no tag or header to find them by.
    fn ends_in_bare_frames(&self) -> bool {
        let start = self.range.end.saturating_sub(JOINED_FRAMES_BYTES);
        if self.container.is_none() || start <= self.range.start {
            return false;
        }
        Self::open(&self.source, start..self.range.end).is_ok_and(|mut end| {
            while let Ok(Some(_)) = end.next_packet() {}
            // A container of MP3 may end in frames of its own. AAC in one has no frame headers.
            let is_own = !end.is_bare_aac() && end.wholeness.ends_like(&self.wholeness);
            end.container.is_none() && end.wholeness.is_mostly_packets() && !is_own
        })
    }
}

fn seconds(ticks: u64, (numerator, denominator): (u32, u32)) -> f64 {
    ticks as f64 * f64::from(numerator) / f64::from(denominator)
}
