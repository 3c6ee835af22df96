//! Whether a file lacks any of its audio, from what its demuxer met on the way through it.

use super::container::Container;

/// Less than this is a glitch, which a listener would not call missing music.
pub(super) const NOTICEABLE_SECONDS: f64 = 1.0;

/// Encoders' counts of their own length are off by a packet or two.
const LENGTH_TOLERANCE_SECONDS: f64 = 0.25;

/// Enough of a file's end to tell whether it is a packet's. It takes in a whole MP3 frame, since
/// a quiet one is nearly all padding, and any part of that looks like its end.
pub(super) const TAIL_BYTES: usize = 2048;

#[derive(Default)]
pub(super) struct Wholeness {
    /// The length that the header states, and that of the packets so far.
    stated_seconds: Option<f64>,
    seconds: f64,
    /// The size of the file without its tags, and that of the packets so far.
    file_bytes: u64,
    bytes: u64,
    /// The time that the packets' timestamps have jumped over.
    pub(super) skipped_seconds: f64,
    /// The last bytes of the latest packet.
    tail: Vec<u8>,
    /// Whether the packets ended in an error.
    pub(super) has_broken_off: bool,
    /// Set where there is no doubt, in any container.
    pub(super) has_lost_audio: bool,
}

impl Wholeness {
    pub(super) fn new(file_bytes: u64, stated_seconds: Option<f64>) -> Self {
        Self { file_bytes, stated_seconds, ..Self::default() }
    }

    pub(super) fn add(&mut self, packet: &[u8], header_bytes: u64, seconds: f64) {
        self.bytes += header_bytes + packet.len() as u64;
        self.seconds += seconds;
        packet[packet.len().saturating_sub(TAIL_BYTES)..].clone_into(&mut self.tail);
    }

    /// Other bytes have a few that pass for packets, but never this many.
    pub(super) fn is_mostly_packets(&self) -> bool {
        self.bytes * 4 > self.file_bytes * 3
    }

    /// Whether the two have the same last packet.
    pub(super) fn ends_like(&self, other: &Self) -> bool {
        self.tail == other.tail
    }

    /// How long the bytes that were in no packet would have lasted.
    fn unused_seconds(&self) -> f64 {
        self.seconds * self.file_bytes.saturating_sub(self.bytes) as f64 / self.bytes.max(1) as f64
    }

    /// All packets must have been read. `file_tail` is the last bytes of the file, before any tags.
    pub(super) fn is_cut_short(&self, container: Option<Container>, file_tail: &[u8]) -> bool {
        let is_short =
            self.stated_seconds.is_some_and(|it| self.seconds + LENGTH_TOLERANCE_SECONDS < it);
        let ends_with_packet = file_tail.ends_with(&self.tail);
        self.has_lost_audio
            || self.skipped_seconds >= NOTICEABLE_SECONDS
            || match container {
                // It marks its last page.
                Some(Container::Ogg) => self.has_broken_off,
                // It lists its packets, all at once or in fragments.
                Some(Container::Mp4) => self.has_broken_off || is_short,
                // Its length is that of its longest track, which may be the video.
                Some(Container::Matroska) => self.has_broken_off && is_short,
                // A track that was copied out of an album has the album's length, but ends with a whole frame.
                Some(Container::Flac) => is_short && !ends_with_packet,
                Some(Container::Chunks) => is_short,
                // Bare frames fill their file. Where they state no length, half a frame is the only sign of a cut.
                None => {
                    is_short
                        || self.unused_seconds() >= NOTICEABLE_SECONDS
                        || self.stated_seconds.is_none() && !ends_with_packet
                }
            }
    }
}
