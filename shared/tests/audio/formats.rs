//! Files as ffmpeg encodes them.

use std::io::Cursor;

use pulsegrid_shared::audio::{AudioError, Tags};

use super::ffmpeg::{clicks_played, encode, is_cut_short, play, seconds_played};
use super::recordings::{RATE, Recording, agreement, beats, clicks, hear, note_times};

/// A file's extension, ffmpeg's options, and whether the file says how late its encoder made it.
const FORMATS: [(&str, &str, bool); 25] = [
    ("mp3", "-b:a 128k", true),
    ("mp3", "-q:a 4", true),
    ("mp3", "-b:a 128k -write_xing 0", false),
    ("mp3", "-q:a 4 -write_xing 0", false),
    ("ogg", "-c:a libvorbis", true),
    ("ogg", "-c:a libvorbis -ac 6", true),
    ("opus", "-b:a 96k", true),
    ("opus", "-ac 6", true),
    ("flac", "", true),
    ("flac", "-ac 6 -ar 96000", true),
    ("wav", "-c:a pcm_f64le", true),
    ("aiff", "-write_id3v2 1", true),
    ("m4a", "-c:a aac -movflags faststart", false),
    ("m4a", "-c:a alac", true),
    ("m4a", "-c:a alac -ar 192000", true),
    ("m4b", "-c:a aac -movflags faststart -f ipod", false),
    ("webm", "-c:a libopus", true),
    ("webm", "-c:a libvorbis", false),
    ("mka", "-c:a flac", true),
    ("mka", "-c:a aac", false),
    ("mp2", "", false),
    ("wav", "-rf64 always", true),
    ("wav", "-c:a adpcm_ms", true),
    ("wav", "-c:a adpcm_ima_wav", true),
    ("wav", "-c:a libmp3lame", false),
];

#[test]
#[ignore = "needs ffmpeg"]
fn notes_land_on_clicks_as_they_are_played_back() {
    let (recording, times) = clicks(RATE);
    for (extension, options, is_gapless) in FORMATS {
        let file = encode(&recording, extension, options);
        let (played, notes) = (clicks_played(&file), note_times(&hear(file).unwrap()));
        let tolerance = if is_gapless { 0.001 } else { 0.026 };
        assert_eq!(agreement(&times, &played, tolerance), 1.0, "{extension} {options}: {played:?}");
        assert_eq!(agreement(&played, &notes, 0.002), 1.0, "{extension} {options}: {notes:?}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn every_format_gives_the_same_notes_and_its_tags() {
    let recording = Recording::band(&beats(12.0, |_| 124.0), 4, 0.5, 0.05);
    let usual = note_times(&recording.analysis());
    for (extension, options, is_gapless) in FORMATS {
        let file = encode(&recording, extension, options);
        assert!(!is_cut_short(&file), "{extension} {options}");
        // ffmpeg writes no tags to MP2, and lofty reads none from Matroska or RF64.
        if !["mp2", "mka", "webm"].contains(&extension) && !options.contains("rf64") {
            let Tags { title, artist, .. } = Tags::of(Cursor::new(file.clone())).unwrap();
            assert_eq!([title, artist].map(Option::unwrap), ["böse’x’🎵", "曲"], "{extension}");
        }
        let notes = note_times(&hear(file).unwrap());
        let delays = if is_gapless { &[0.0][..] } else { &[0.003, 0.011, 0.024] };
        let agrees = |delay: &f64| {
            let notes: Vec<f64> = notes.iter().map(|time| time - delay).collect();
            agreement(&usual, &notes, 0.01) >= 0.9
        };
        assert!(delays.iter().any(agrees), "{extension} {options}: {notes:?}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_cut_off_file_plays_as_far_as_it_goes_and_says_so() {
    let recording = Recording::band(&beats(12.0, |_| 124.0), 4, 0.5, 0.05);
    // Nothing in bare MPEG frames says how many there should be.
    let is_told = |format: &(&str, &str, bool)| !format.1.contains("xing") && format.0 != "mp2";
    for (extension, options, _) in FORMATS.into_iter().filter(is_told) {
        // An M4A whose index is at its end has nothing left to play by.
        let options = &format!("{options} -movflags faststart");
        let file = encode(&recording, extension, options);
        let half = &file[..file.len() / 2];
        assert!(is_cut_short(half), "{extension} {options}");
        let share = seconds_played(half) / seconds_played(&file);
        assert!((0.35..0.6).contains(&share), "{extension} {options}: {share}");
        let error = hear(file[..30].to_vec()).err();
        assert_eq!(error, Some(AudioError::Truncated), "{extension} {options}");
    }
    let unindexed = encode(&recording, "m4a", "");
    assert_eq!(hear(unindexed[..unindexed.len() / 2].to_vec()).err(), Some(AudioError::Truncated));
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_few_damaged_frames_lose_only_their_own_notes() {
    let recording = Recording::band(&beats(30.0, |_| 124.0), 4, 0.5, 0.05);
    for (extension, options) in [("mp3", ""), ("ogg", ""), ("opus", ""), ("flac", ""), ("m4a", "")]
    {
        let mut file = encode(&recording, extension, options);
        let usual = note_times(&hear(file.clone()).unwrap());
        let middle = file.len() / 2;
        file[middle..middle + 100].fill(0x55);
        let notes = note_times(&hear(file).unwrap());
        assert!(agreement(&usual, &notes, 0.03) >= 0.9, "{extension}: {notes:?}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_mp3_that_starts_busier_than_it_goes_on_is_played_to_its_end() {
    let (mut recording, _) = clicks(RATE);
    recording.add(0.0, 1.0, |_, noise| 0.5 * noise);
    let (samples, rate) = play(&encode(&recording, "mp3", "-q:a 2 -write_xing 0"));
    assert!((samples.len() as f64 / rate - 10.0).abs() < 0.1);
}

#[test]
#[ignore = "needs ffmpeg"]
fn large_cover_art_is_passed_over() {
    let (recording, times) = clicks(RATE);
    let cover = "-f lavfi -i nullsrc=s=1600x1600:d=0.04,format=rgb24,noise=alls=100 \
                 -map 0 -map 1 -c:v png -disposition:v attached_pic";
    for extension in ["mp3", "flac"] {
        let file = encode(&recording, extension, cover);
        assert!(file.len() > 3_000_000);
        assert_eq!(agreement(&times, &note_times(&hear(file).unwrap()), 0.002), 1.0);
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn an_opus_header_sets_the_gain() {
    let file = encode(&clicks(RATE).0, "webm", "-c:a libopus -write_crc32 0");
    let gain = file.windows(8).position(|word| word == b"OpusHead").unwrap() + 16;
    let mut quieter = file.clone();
    // In 256ths of a decibel.
    quieter[gain..][..2].copy_from_slice(&(-20 * 256_i16).to_le_bytes());
    let peak = |file: &[u8]| play(file).0.into_iter().fold(0.0, f32::max);
    assert!((peak(&quieter) / peak(&file) - 0.1).abs() < 0.001);
}
