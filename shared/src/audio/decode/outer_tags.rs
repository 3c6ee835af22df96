//! Passes over the tags that programs put before and after a file's audio, so that a cover's bytes
//! are never taken for sound.

use std::io;
use std::ops::Range;

use super::source::Source;

/// Tags in a row that are passed over. Real files have up to three.
const MAX_TAGS: usize = 16;

const ID3V1_BYTES: usize = 128;
const ID3V2_HEADER_BYTES: u64 = 10;
const APE_FOOTER_BYTES: u64 = 32;

/// What is left of `range` after the tags at its start.
pub(super) fn skip_leading(source: &Source, mut range: Range<u64>) -> io::Result<Range<u64>> {
    for _ in 0..MAX_TAGS {
        let Some(length) = id3v2_length(&source.bytes_at(range.start, 10)?, b"ID3") else { break };
        range.start = (range.start + length).min(range.end);
    }
    Ok(range)
}

/// What is left of `range` before the tags at its end.
pub(super) fn skip_trailing(source: &Source, mut range: Range<u64>) -> io::Result<Range<u64>> {
    for _ in 0..MAX_TAGS {
        let Some(at) = range.end.checked_sub(ID3V1_BYTES as u64) else { break };
        match trailing_length(&source.bytes_at(at, ID3V1_BYTES)?) {
            Some(length) if length <= range.end - range.start => range.end -= length,
            _ => break,
        }
    }
    Ok(range)
}

/// The whole length of an ID3v2 tag, from a header or footer that starts with `marker`.
pub(super) fn id3v2_length(bytes: &[u8], marker: &[u8; 3]) -> Option<u64> {
    let &[2..=4, 0, flags, a, b, c, d] = bytes.strip_prefix(marker)?.first_chunk()? else {
        return None;
    };
    let size = [a, b, c, d].iter().fold(0, |size, &byte| size << 7 | u64::from(byte));
    let footer = if flags & 0x10 == 0 { 0 } else { ID3V2_HEADER_BYTES };
    (flags & 0x0f == 0 && (a | b | c | d) < 0x80).then_some(ID3V2_HEADER_BYTES + size + footer)
}

/// The length of the APE, Lyrics3, ID3v2 or ID3v1 tag that ends with these 128 bytes.
fn trailing_length(tail: &[u8]) -> Option<u64> {
    if let Some(footer) = tail.last_chunk::<32>()?.strip_prefix(b"APETAGEX") {
        let size = u32::from_le_bytes(*footer[4..].first_chunk()?);
        let has_header = footer[15] & 0x80 != 0;
        return Some(u64::from(size) + if has_header { APE_FOOTER_BYTES } else { 0 });
    }
    if let Some(digits) = tail.last_chunk::<15>()?.strip_suffix(b"LYRICS200") {
        return Some(str::from_utf8(digits).ok()?.parse::<u64>().ok()? + 15);
    }
    let id3v1 = tail.starts_with(b"TAG").then_some(ID3V1_BYTES as u64);
    id3v2_length(tail.last_chunk::<10>()?, b"3DI").or(id3v1)
}
