//! WAV and AIFF, which are lists of chunks. A program that writes to a pipe, or is stopped, leaves
//! their sizes wrong, so the demuxer gets a new header with the size that the audio really has.

use std::ops::Range;

use super::source::{Excerpt, Source};
use crate::audio::{AudioError, MAX_FILE_BYTES};

/// Chunks that are searched for the audio. Real files have about ten.
const MAX_CHUNKS: usize = 1000;

/// The longest description of a format: ADPCM's, with its coefficients, has 50 bytes.
const MAX_FORMAT_BYTES: u64 = 4096;

/// Up to this many stray bytes after the audio are padding, and not more audio.
const MAX_PADDING_BYTES: u64 = 1024;

/// A chunk's name and size.
const HEADER_BYTES: u64 = 8;

/// The WAV formats that hold MPEG frames: layers 1 and 2, and layer 3.
const MPEG_FORMATS: [[u8; 2]; 2] = [[0x50, 0], [0x55, 0]];

/// The audio of a WAV or AIFF file, ready for a demuxer.
pub(super) struct Audio {
    pub(super) excerpt: Excerpt,
    pub(super) is_cut_short: bool,
}

struct Chunks<'a> {
    source: &'a Source,
    end: u64,
    is_aiff: bool,
}

pub(super) fn audio(source: &Source, file: Range<u64>) -> Result<Audio, AudioError> {
    let head = source.bytes_at(file.start, 12)?;
    let chunks = Chunks { source, end: file.end, is_aiff: head.starts_with(b"FORM") };
    let (_, stated) = chunks.header(file.start)?.ok_or(AudioError::Truncated)?;
    let is_finished = file.start + HEADER_BYTES + stated == file.end;
    let (mut at, mut format, mut data, mut long_size) = (file.start + 12, None, None, None);
    for _ in 0..MAX_CHUNKS {
        let (name, mut size) = chunks.header(at)?.ok_or(AudioError::Truncated)?;
        let body = at + HEADER_BYTES;
        match &name {
            // RF64 keeps its sizes here, in 64 bits.
            b"ds64" => {
                let size = source.bytes_at(body + 8, 8)?.try_into().ok();
                long_size = size.map(u64::from_le_bytes);
            }
            b"fmt " | b"COMM" if size > MAX_FORMAT_BYTES => return Err(AudioError::Damaged),
            b"fmt " | b"COMM" => format = Some(source.bytes_at(body, size as usize)?),
            b"data" | b"SSND" => {
                let stated = long_size.unwrap_or(size);
                size = chunks.true_size(body, stated, is_finished)?;
                // A size over the limit stands in for one that its writer did not know.
                let is_cut_short = (size + 2..=MAX_FILE_BYTES).contains(&stated);
                data = Some((body..body + size, is_cut_short));
            }
            _ => {}
        }
        if let (Some(format), Some((data, is_cut_short))) = (&format, data.clone()) {
            return Ok(Audio { excerpt: chunks.rebuilt(&head[8..], format, data), is_cut_short });
        }
        at = body + size.next_multiple_of(2);
    }
    Err(AudioError::Damaged)
}

impl Chunks<'_> {
    /// The name and stated size of the chunk at `at`.
    fn header(&self, at: u64) -> Result<Option<([u8; 4], u64)>, AudioError> {
        let bytes = self.source.bytes_at(at, HEADER_BYTES as usize)?;
        let number = if self.is_aiff { u32::from_be_bytes } else { u32::from_le_bytes };
        Ok(match *bytes.as_chunks().0 {
            [name, size] if at + HEADER_BYTES <= self.end => Some((name, number(size).into())),
            _ => None,
        })
    }

    /// The audio goes on past its stated size unless another chunk, or the file's end, comes there.
    fn true_size(&self, body: u64, stated: u64, is_finished: bool) -> Result<u64, AudioError> {
        let available = self.end - body;
        if stated >= available {
            return Ok(available);
        }
        let is_chunk = |at: u64| -> Result<bool, AudioError> {
            Ok(self.header(at)?.is_some_and(|(name, size)| {
                name.iter().all(|byte| (b' '..=b'~').contains(byte)) && at + size <= self.end
            }))
        };
        let is_right = is_finished && stated > HEADER_BYTES
            || available - stated <= MAX_PADDING_BYTES
            || is_chunk(body + stated)?
            || is_chunk(body + stated.next_multiple_of(2))?;
        Ok(if is_right { stated } else { available })
    }

    /// A file with only the format and the audio, and their true sizes.
    fn rebuilt(&self, form: &[u8], format: &[u8], data: Range<u64>) -> Excerpt {
        let size = (data.end - data.start) as usize;
        let mut excerpt = self.source.excerpt(data);
        if !self.is_aiff && MPEG_FORMATS.iter().any(|tag| format.starts_with(tag)) {
            return excerpt.seekable(false);
        }
        let bytes = if self.is_aiff { u32::to_be_bytes } else { u32::to_le_bytes };
        let header = |name: &[u8; 4], size: usize| [*name, bytes(size as u32)].concat();
        let [outer, format_name, data_name] =
            if self.is_aiff { [b"FORM", b"COMM", b"SSND"] } else { [b"RIFF", b"fmt ", b"data"] };
        let padding = &[0][..format.len() % 2];
        let chunks = [header(format_name, format.len()), header(data_name, size)];
        let inner = [form, &chunks[0], format, padding, &chunks[1]].concat();
        excerpt.header = [header(outer, inner.len() + size), inner].concat();
        excerpt
    }
}
