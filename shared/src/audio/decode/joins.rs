//! Finds the files in one that was made by joining several, as `cat` and stream recorders do.
//! A demuxer would stop at the first join, or read on with the wrong settings.

use std::io::{self, BufReader, Read};
use std::ops::Range;

use memchr::memmem::Finder;

use super::container::{self, Container};
use super::demuxer::Demuxer;
use super::outer_tags;
use super::source::Source;
use crate::audio::AudioError;
use crate::audio::error::MAX_JOINS;

/// The file is searched in blocks of this size, which stay in the processor's cache.
const BLOCK_BYTES: usize = 1 << 17;

/// A file's start shows within this many bytes.
const START_BYTES: usize = 40;

/// How far into an MP3's first frame its encoder's header is, by version and number of channels.
const XING_OFFSETS: [usize; 3] = [13, 21, 36];

/// Each file's bytes, in order. There is at least one.
pub(super) fn split(source: &Source) -> Result<Vec<Range<u64>>, AudioError> {
    let (mut files, end) = (Vec::new(), source.length());
    let has_audio = |range: Range<u64>| Demuxer::open(source, range).is_ok();
    let (mut start, mut audio_start) = (0, outer_tags::skip_leading(source, 0..end)?.start);
    for join in possible_starts(source)? {
        // Trying a start reads little, unless the file was made to waste time.
        if source.total_read() > 8 * end + (64 << 20) {
            return Err(AudioError::Damaged);
        }
        // One format's signature may be inside another's header or cover, with no audio before it.
        if join > audio_start && has_audio(start..join) && has_audio(join..end) {
            files.push(start..join);
            (start, audio_start) = (join, outer_tags::skip_leading(source, join..end)?.start);
        }
    }
    files.push(start..end);
    let mut streams = Vec::new();
    for file in files {
        split_aac(source, file, &mut streams)?;
    }
    Ok(streams)
}

/// Every place that looks like the start of a file, in order.
fn possible_starts(source: &Source) -> Result<Vec<u64>, AudioError> {
    let markers =
        container::MARKERS.iter().map(|(marker, offset)| (*marker, std::slice::from_ref(offset)));
    let others: [(&[u8], &[usize]); 3] =
        [(b"ID3", &[0]), (b"Xing", &XING_OFFSETS), (b"Info", &XING_OFFSETS)];
    let finders: Vec<_> =
        markers.chain(others).map(|(marker, offsets)| (Finder::new(marker), offsets)).collect();
    let mut starts = Vec::new();
    for block_start in (0..source.length()).step_by(BLOCK_BYTES) {
        let block = source.bytes_at(block_start, BLOCK_BYTES + START_BYTES)?;
        for (finder, offsets) in &finders {
            let found = finder.find_iter(&block);
            let places =
                found.flat_map(|at| offsets.iter().filter_map(move |it| at.checked_sub(*it)));
            let places = places.filter(|&at| at < BLOCK_BYTES && is_start(&block[at..]));
            starts.extend(places.map(|at| block_start + at as u64));
        }
        if starts.len() > MAX_JOINS {
            return Err(AudioError::TooManyJoins);
        }
    }
    starts.sort_unstable();
    Ok(starts)
}

fn is_start(bytes: &[u8]) -> bool {
    let is_xing_frame = |&offset: &usize| match bytes.get(..offset + 4) {
        // The frame's header, perhaps a checksum, and no sound.
        Some([0xff, 0xe0..=0xff, _, _, _, _, rest @ ..]) => {
            let (blank, name) = rest.split_at(rest.len() - 4);
            blank.iter().all(|&byte| byte == 0) && matches!(name, b"Xing" | b"Info")
        }
        _ => false,
    };
    Container::of(bytes).is_some()
        || outer_tags::id3v2_length(bytes, b"ID3").is_some()
        || XING_OFFSETS.iter().any(is_xing_frame)
}

/// Adds `file` to `streams`, cut wherever its bare AAC frames change their rate or channels. Their
/// demuxer reads those from the first frame alone.
fn split_aac(
    source: &Source,
    file: Range<u64>,
    streams: &mut Vec<Range<u64>>,
) -> Result<(), AudioError> {
    let audio = outer_tags::skip_leading(source, file.clone())?;
    let (mut start, mut at, mut current) = (file.start, audio.start, None);
    let (mut frames, mut header) = (BufReader::new(source.excerpt(audio)), [0; 7]);
    loop {
        source.begin_step();
        match frames.read_exact(&mut header) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => break,
            result => result?,
        }
        let [0xff, 0xf0 | 0xf1 | 0xf8 | 0xf9, a, b, c, d, _] = header else { break };
        let settings = [a & 0xfd, b & 0xc0];
        if current.replace(settings).is_some_and(|before| before != settings) {
            streams.push(std::mem::replace(&mut start, at)..at);
        }
        if streams.len() > MAX_JOINS {
            return Err(AudioError::TooManyJoins);
        }
        let length = (u32::from_be_bytes([0, b, c, d]) >> 5 & 0x1fff).max(7);
        frames.seek_relative(i64::from(length) - 7)?;
        at += u64::from(length);
    }
    streams.push(start..file.end);
    Ok(())
}
