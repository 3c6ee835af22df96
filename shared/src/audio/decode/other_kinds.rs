//! Files that are something other than playable audio, told from their first bytes.
//!
//! Many of them hold MP3 frames among other data, which a demuxer would find and play mangled.

use std::io;

use infer::{archive, audio, video};

use super::source::Source;
use crate::audio::AudioError;

type Matcher = fn(&[u8]) -> bool;

const ARCHIVES: [(Matcher, &str); 5] = [
    (archive::is_zip, "zip"),
    (archive::is_rar, "RAR"),
    (archive::is_7z, "7z"),
    (archive::is_gz, "gzip"),
    (archive::is_tar, "tar"),
];

const OTHER_FORMATS: [(Matcher, &str); 9] = [
    // WMA and WMV share a container.
    (video::is_wmv, "Windows Media"),
    (audio::is_ape, "Monkey's Audio"),
    (audio::is_dsf, "DSD"),
    (audio::is_amr, "AMR"),
    (audio::is_midi, "MIDI"),
    (video::is_avi, "AVI"),
    (video::is_flv, "Flash video"),
    (video::is_mpeg, "MPEG video"),
    (is_transport_stream, "MPEG-TS"),
];

pub(super) fn refuse(head: &[u8]) -> Result<(), AudioError> {
    let find = |kinds: &[(Matcher, &'static str)]| {
        kinds.iter().find(|(matches, _)| matches(head)).map(|&(_, name)| name)
    };
    let archive = find(&ARCHIVES).map(AudioError::Archive);
    archive.or(find(&OTHER_FORMATS).map(AudioError::UnsupportedFormat)).map_or(Ok(()), Err)
}

/// Whether the file at `start` has a codec that its demuxer passes over without naming a cause.
pub(super) fn has_other_codec(source: &Source, start: u64) -> io::Result<bool> {
    Ok(match &source.bytes_at(start, 36)?[..] {
        [b'O', b'g', b'g', b'S', page @ ..] => page.ends_with(b"Speex   "),
        // The standard forbids mono MP2 above 192 kbit/s, which ffmpeg writes by default.
        [0xff, 0xfc | 0xfd, 0xb0..0xf0, 0xc0..=0xff, ..] => true,
        _ => false,
    })
}

/// Each of its 188-byte packets starts with the same byte.
fn is_transport_stream(head: &[u8]) -> bool {
    [0, 188, 376].iter().all(|&at| head.get(at) == Some(&0x47))
}
