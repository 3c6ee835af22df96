//! Files that a server must refuse.

use std::process::Command;

pub(crate) struct BadFile {
    pub(crate) name: String,
    pub(crate) start: Vec<u8>,
    /// How many zero bytes follow.
    pub(crate) zeros: u64,
    /// A part of the refusal.
    pub(crate) cause: &'static str,
}

const LARGE: u32 = 300 << 20;

pub(crate) fn all() -> Vec<BadFile> {
    let mut files = Vec::new();
    let mut add = |name: &str, start, zeros: u32, cause| {
        files.push(BadFile { name: name.into(), start, zeros: zeros.into(), cause });
    };
    add("empty", Vec::new(), 0, "empty");
    let mut noise = vec![0; 4 << 20];
    blake3::Hasher::new().finalize_xof().fill(&mut noise);
    add("garbage", noise.clone(), 0, "not audio");
    for extension in ["wav", "aiff", "flac", "mp3", "ogg", "opus", "m4a"] {
        let file = tone(extension);
        add(&format!("the header of a {extension}"), file[..30].into(), 0, "truncated");
        add(&format!("garbage as a {extension}"), [&file[..16], &noise].concat(), 0, "bad_audio");
    }
    for (extension, marker, after, lie) in [
        ("wav", "fmt ", 6, &u16::MAX.to_le_bytes()[..]),
        ("wav", "fmt ", 8, &u32::MAX.to_le_bytes()),
        ("m4a", "stsz", 8, &u32::MAX.to_le_bytes()),
        ("m4a", "stco", 4, &u32::MAX.to_le_bytes()),
    ] {
        let mut file = tone(extension);
        let at = file.windows(4).position(|word| word == marker.as_bytes()).unwrap() + 4 + after;
        file[at..][..lie.len()].copy_from_slice(lie);
        add(&format!("a {extension} that lies {after} after {marker}"), file, 0, "bad_audio");
    }
    let title = [&b"NAME"[..], &LARGE.to_be_bytes()].concat();
    let aiff = [&b"FORM"[..], &(LARGE + 12).to_be_bytes(), b"AIFF", &title].concat();
    add("a title of 300 MiB", aiff, LARGE, "before any of its audio");
    add("many large Vorbis codebooks", codebooks(256, 15), 0, "damaged");
    add("a few deep Vorbis codebooks", codebooks(2, 17), 0, "damaged");

    let hours = encode("anullsrc=r=8000:cl=mono:d=7200:n=32768", "-frame_size 32768", "flac");
    let mut unannounced = hours.clone();
    unannounced[22..26].fill(0);
    add("two hours of silence", hours, 0, "longer than");
    add("two hours of silence, of no stated length", unannounced, 0, "longer than");
    files
}

pub(crate) fn tone(extension: &str) -> Vec<u8> {
    encode("sine=d=8:beep_factor=4", "", extension)
}

fn encode(source: &str, options: &str, extension: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sound").with_extension(extension);
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-nostdin", "-v", "error", "-f", "lavfi", "-i", source]);
    assert!(ffmpeg.args(options.split_whitespace()).arg(&path).status().unwrap().success());
    std::fs::read(path).unwrap()
}

/// A small, well-formed Ogg file whose codebooks each have every word of `bits`, for 31 numbers.
fn codebooks(count: u32, bits: u32) -> Vec<u8> {
    let entries = 1 << bits;
    let lengths =
        [(0x564342, 24), (31, 16), (entries, 24), (1, 1), (bits - 1, 5), (entries, bits + 1)];
    let book = [&lengths[..], &[(1, 4), (0, 32), (0, 32), (0, 4), (0, 1), (1, 1)]].concat();
    // No transform, then the least of floors, residues, mappings and modes, and the framing bit.
    let rest = [(0, 22), (0, 6), (1, 16), (0, 11), (0, 6), (0, 106), (0, 50), (0, 47), (1, 1)];
    let fields = [&[(count - 1, 8)][..], &book.repeat(count as usize), &rest].concat();
    let bits = |&(value, count): &(u32, u32)| {
        (0..count).map(move |bit| value.unbounded_shr(bit) as u8 & 1)
    };
    let bits: Vec<u8> = fields.iter().flat_map(bits).collect();
    let bytes = bits.chunks(8).map(|bits| bits.iter().rfold(0, |byte, bit| byte << 1 | bit));
    let setup: Vec<u8> = b"\x05vorbis".iter().copied().chain(bytes).collect();
    let identity = &tone("ogg")[28..58];
    let packets =
        [(2, identity), (0, b"\x03vorbis\0\0\0\0\0\0\0\0\x01"), (0, &setup), (4, &[0; 9])];
    (0..)
        .zip(packets)
        .flat_map(|(number, (flags, packet))| ogg_page(number, flags, packet))
        .collect()
}

fn ogg_page(number: u32, flags: u8, packet: &[u8]) -> Vec<u8> {
    let mut lacing = vec![255; packet.len() / 255];
    lacing.push((packet.len() % 255) as u8);
    let head = [&b"OggS\0"[..], &[flags], &[0; 12], &number.to_le_bytes(), &[0; 4]].concat();
    let mut page = [&head[..], &[lacing.len() as u8], &lacing, packet].concat();
    let step = |sum: u32, _| (sum << 1) ^ ((sum >> 31) * 0x04c1_1db7);
    let sum = page.iter().fold(0, |sum, &byte| (0..8).fold(sum ^ (u32::from(byte) << 24), step));
    page[22..26].copy_from_slice(&sum.to_le_bytes());
    page
}
