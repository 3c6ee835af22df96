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

/// Why a file cannot be decoded or analysed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AudioError {
    #[error("the file is empty")]
    Empty,
    #[error("the file is not audio in a known format (MP3, Ogg, Opus, FLAC, WAV, AIFF or M4A)")]
    NotAudio,
    #[error("the file is truncated: it ends before its audio does")]
    Truncated,
    #[error("the file is too damaged to decode")]
    Damaged,
    #[error("the audio is silent")]
    Silent,
    #[error("the file is larger than {} GiB", MAX_FILE_BYTES >> 30)]
    TooLarge,
    #[error("the audio is longer than {MAX_MINUTES} minutes")]
    TooLong,
    #[error("the audio's codec is not supported")]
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
            _ => Self::Unreadable(error.to_string()),
        }
    }
}
