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

/// AAC frames are given up after this many bytes in a row that start none.
const MAX_STRAY_BYTES: u32 = 1 << 20;

/// How far into an MP3's first frame its encoder's header is, by version and number of channels.
const XING_OFFSETS: [usize; 3] = [13, 21, 36];

/// Each file's bytes, in order. There is at least one, and some may be unplayable.
pub(super) fn split(source: &Source) -> Result<Vec<Range<u64>>, AudioError> {
    let (mut files, end) = (Vec::new(), source.length());
    let has_audio = |range: Range<u64>| Demuxer::open(source, range).is_ok();
    // A cover may hold anything, so nothing inside a tag is a join.
    let tag_end = |at: u64| outer_tags::skip_leading(source, at..end).map(|rest| rest.start);
    let last_tags = outer_tags::skip_trailing(source, 0..end)?.end;
    let (mut start, mut passed, mut is_in_unplayable) = (0, tag_end(0)?, false);
    for join in possible_starts(source)? {
        // Trying a start reads little, unless the file was made to waste time.
        if source.total_read() > 8 * end + (64 << 20) {
            return Err(AudioError::Damaged);
        }
        if join <= passed || join >= last_tags {
            continue;
        }
        passed = tag_end(join)?;
        // One format's signature may be inside another's header or cover, with no audio before it.
        let follows_audio = has_audio(start..join);
        let is_playable = (follows_audio || is_in_unplayable) && has_audio(join..end);
        if is_playable || follows_audio && is_unmistakable(source, join)? {
            files.push(start..join);
            (start, is_in_unplayable) = (join, !is_playable);
        }
    }
    files.push(start..end);
    let mut streams = Vec::new();
    for file in files {
        if Demuxer::open(source, file.clone()).is_ok_and(|demuxer| demuxer.is_bare_aac()) {
            split_aac(source, file, &mut streams)?;
        } else {
            streams.push(file);
        }
    }
    Ok(streams)
}

/// Whether a file surely starts here. Matroska's signature is so short that sound has it by chance.
fn is_unmistakable(source: &Source, at: u64) -> io::Result<bool> {
    let container = Container::of(&source.bytes_at(at, container::SIGNATURE_BYTES)?);
    Ok(container.is_some_and(|container| container != Container::Matroska))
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
    // The settings and the place of the frame just before, unless stray bytes came between.
    let (mut previous, mut strays) = (None, 0);
    while strays < MAX_STRAY_BYTES {
        source.begin_step();
        match frames.read_exact(&mut header) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => break,
            result => result?,
        }
        let [0xff, 0xf0 | 0xf1 | 0xf8 | 0xf9, a, b, c, d, _] = header else {
            // A recording of a stream starts in the middle of a frame.
            frames.seek_relative(-6)?;
            (at, previous, strays) = (at + 1, None, strays + 1);
            continue;
        };
        let settings = [a & 0xfd, b & 0xc0];
        // Stray bytes can look like one frame, but hardly like two that agree.
        if let Some((agreed, first)) = previous.replace((settings, at))
            && agreed == settings
        {
            strays = 0;
            if current.replace(settings).is_some_and(|before| before != settings) {
                streams.push(std::mem::replace(&mut start, first)..first);
            }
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
