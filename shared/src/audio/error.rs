//! Why a file cannot be played or charted, and the limits on what is accepted.

use std::ops::RangeInclusive;

/// The largest file: an hour of CD-quality WAV is 606 MiB.
pub const MAX_FILE_BYTES: u64 = 1 << 30;

/// The longest song: a DJ set, and what a chart has room for.
pub(super) const MAX_MINUTES: u64 = 60;

/// Samples a second, from telephone sound to studio masters.
pub(super) const SAMPLE_RATES: RangeInclusive<u32> = 8_000..=192_000;

/// The most channels: 7.1 surround.
pub(super) const MAX_CHANNELS: usize = 8;

/// The most files that one may be joined from: an hour of a radio stream has a tag every 2 seconds.
pub(super) const MAX_JOINS: usize = 5000;

/// The most bytes to read without getting a packet. The demuxers hold tags and tables in memory
/// at whatever size they claim, and the largest cover that FLAC allows is a third of this.
pub(super) const MAX_BYTES_WITHOUT_AUDIO: u64 = 48 << 20;

/// What to do with audio that cannot be played.
pub const CONVERT_ADVICE: &str = "convert it to FLAC or MP3";

/// Why a file cannot be decoded or analysed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AudioError {
    #[error("the file is empty")]
    Empty,
    #[error(
        "the file is not audio in a known format (MP3, Ogg, Opus, FLAC, WAV, AIFF, M4A or WebM)"
    )]
    NotAudio,
    #[error("the file is not audio but a {0} archive: unpack it first")]
    Archive(&'static str),
    #[error("{0} files cannot be played: {CONVERT_ADVICE}")]
    UnsupportedFormat(&'static str),
    #[error("the file has no audio track")]
    NoAudioTrack,
    #[error("the file is truncated: it ends before any of its audio can be played")]
    Truncated,
    #[error("the file is too damaged to decode")]
    Damaged,
    #[error("the audio is silent")]
    Silent,
    #[error("the file is larger than {} GiB", MAX_FILE_BYTES >> 30)]
    TooLarge,
    #[error("the audio is longer than {MAX_MINUTES} minutes")]
    TooLong,
    #[error("the file is joined from more than {MAX_JOINS} pieces")]
    TooManyJoins,
    #[error("over {} MiB in a row of the file holds no audio", MAX_BYTES_WITHOUT_AUDIO >> 20)]
    LongWithoutAudio,
    #[error("the audio's codec is not supported: {CONVERT_ADVICE}")]
    UnsupportedCodec,
    #[error(
        "the sample rate is {0} Hz, outside {low} to {high} Hz",
        low = SAMPLE_RATES.start(),
        high = SAMPLE_RATES.end()
    )]
    UnsupportedRate(u32),
    #[error("the audio has {0} channels, outside 1 to {MAX_CHANNELS}")]
    UnsupportedChannels(usize),
    #[error("the file cannot be read: {0}")]
    Unreadable(String),
}

impl From<std::io::Error> for AudioError {
    fn from(error: std::io::Error) -> Self {
        match error.kind() {
            std::io::ErrorKind::UnexpectedEof => Self::Truncated,
            _ => error.downcast().unwrap_or_else(|error| Self::Unreadable(error.to_string())),
        }
    }
}
