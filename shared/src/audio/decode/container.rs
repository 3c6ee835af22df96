//! The containers that announce themselves in their first bytes. MP3 and AAC frames need none.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Container {
    /// WAV or AIFF.
    Chunks,
    Flac,
    Matroska,
    Mp4,
    Ogg,
}

/// Enough bytes to tell a container by.
pub(super) const SIGNATURE_BYTES: usize = 12;

/// For each kind of file, bytes that are quick to search for, and how far into the file they are.
pub(super) const MARKERS: [(&[u8], usize); 6] = [
    (b"WAVE", 8),
    (b"AIF", 8),
    (b"fLaC", 0),
    (b"\x1a\x45\xdf\xa3", 0),
    (b"ftyp", 4),
    // A page that starts a stream.
    (b"OggS\0\x02", 0),
];

impl Container {
    pub(super) fn of(head: &[u8]) -> Option<Self> {
        let [first, second, third] = *head.as_chunks().0.first_chunk()?;
        Some(match (&first, &second, &third) {
            (b"RIFF" | b"RF64" | b"BW64", _, b"WAVE") => Self::Chunks,
            (b"FORM", _, b"AIFF" | b"AIFC") => Self::Chunks,
            // Its first block is always the 34 bytes that describe the stream.
            (b"fLaC", [0 | 0x80, 0, 0, 34], _) => Self::Flac,
            (b"\x1a\x45\xdf\xa3", _, _) => Self::Matroska,
            ([0, 0, 0, _], b"ftyp", _) => Self::Mp4,
            (b"OggS", _, _) => Self::Ogg,
            _ => return None,
        })
    }
}
