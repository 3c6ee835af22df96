//! Files as ffmpeg encodes them.

use std::io::Cursor;
use std::process::Command;

use pulsegrid_shared::audio::{AudioError, Decoder, Tags};

use super::recordings::{RATE, Recording, agreement, beats, clicks, hear, note_times};

/// A file's extension, ffmpeg's options, and whether the file says how late its encoder made it.
const FORMATS: [(&str, &str, bool); 15] = [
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
];

fn encode(recording: &Recording, extension: &str, options: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out").with_extension(extension);
    std::fs::write(folder.path().join("in.wav"), recording.wav_as(16, &[1.0, 0.8])).unwrap();
    let status = Command::new("ffmpeg")
        .current_dir(&folder)
        .args(["-nostdin", "-v", "error", "-i", "in.wav"])
        .args(options.split_whitespace())
        .args(["-metadata", "title=böse ’x’ 🎵", "-metadata", "artist=曲"])
        .arg(&output)
        .status();
    assert!(status.expect("ffmpeg is installed").success());
    std::fs::read(output).unwrap()
}

/// The left channel as a player hears it, and its rate.
fn play(file: &[u8]) -> (Vec<f32>, f64) {
    let (mut decoder, mut samples) =
        (Decoder::open(Cursor::new(file.to_vec())).unwrap(), Vec::new());
    while let Some(frames) = decoder.next_frames().unwrap() {
        samples.extend(frames.iter().map(|frame| frame[0]));
    }
    (samples, decoder.sample_rate().into())
}

/// When each click is heard.
fn clicks_played(file: &[u8]) -> Vec<f64> {
    let (samples, rate) = play(file);
    let peak = samples.iter().copied().fold(0.0, f32::max);
    let loud = (0..samples.len()).filter(|&at| samples[at] > 0.4 * peak);
    let mut times: Vec<f64> = loud.map(|at| at as f64 / rate).collect();
    times.dedup_by(|later, first| *later - *first < 0.1);
    times
}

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
        let tags = Tags { title: Some("böse ’x’ 🎵".into()), artist: Some("曲".into()) };
        assert_eq!(Decoder::open(Cursor::new(file.clone())).unwrap().tags(), &tags, "{extension}");
        let notes = note_times(&hear(file).unwrap());
        let delay = if is_gapless { 0.0 } else { 0.024 };
        let notes: Vec<f64> = notes.iter().map(|time| time - delay).collect();
        assert!(agreement(&usual, &notes, 0.01) >= 0.9, "{extension} {options}: {notes:?}");
    }
}

#[test]
#[ignore = "needs ffmpeg"]
fn a_cut_off_file_is_called_truncated() {
    let recording = Recording::band(&beats(6.0, |_| 124.0), 4, 0.5, 0.05);
    // Nothing in an MP3 without a header says how long it should be.
    for (extension, options, _) in FORMATS.into_iter().filter(|format| !format.1.contains("xing")) {
        let file = encode(&recording, extension, options);
        for length in [40, file.len() / 2] {
            let error = hear(file[..length].to_vec()).err();
            assert_eq!(error, Some(AudioError::Truncated), "{extension} {options} at {length}");
        }
    }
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
fn chained_ogg_streams_play_one_after_the_other() {
    let (recording, _) = clicks(RATE);
    let file = [encode(&recording, "ogg", ""), encode(&recording, "ogg", "")].concat();
    let (samples, rate) = play(&file);
    assert!((samples.len() as f64 / rate - 20.0).abs() < 0.05);
}
