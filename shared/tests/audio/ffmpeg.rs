//! Making files with ffmpeg, and hearing them as a player does.

use std::io::Cursor;
use std::process::Command;

use pulsegrid_shared::SoundHash;
use pulsegrid_shared::audio::{Decoder, sound_hash};

use super::recordings::Recording;

/// What ffmpeg makes of a file.
pub(super) fn convert(file: &[u8], extension: &str, options: &str) -> Vec<u8> {
    let folder = tempfile::tempdir().unwrap();
    let output = folder.path().join("out").with_extension(extension);
    std::fs::write(folder.path().join("in"), file).unwrap();
    let status = Command::new("ffmpeg")
        .current_dir(&folder)
        .args(["-nostdin", "-v", "error", "-i", "in"])
        .args(options.split(' ').filter(|option| !option.is_empty()))
        .arg(&output)
        .status();
    assert!(status.expect("ffmpeg is installed").success(), "{extension} {options}");
    std::fs::read(output).unwrap()
}

/// In stereo, with a title and an artist.
pub(super) fn encode(recording: &Recording, extension: &str, options: &str) -> Vec<u8> {
    let options = format!("{options} -metadata title=böse’x’🎵 -metadata artist=曲");
    convert(&recording.wav_as(16, &[1.0, 0.8]), extension, &options)
}

/// The left channel, and its rate.
pub(super) fn play(file: &[u8]) -> (Vec<f32>, f64) {
    let (mut decoder, mut samples) =
        (Decoder::open(Cursor::new(file.to_vec())).unwrap(), Vec::new());
    while let Some(frames) = decoder.next_frames().unwrap() {
        samples.extend(frames.iter().map(|frame| frame[0]));
    }
    (samples, decoder.sample_rate().into())
}

pub(super) fn seconds_played(file: &[u8]) -> f64 {
    let (samples, rate) = play(file);
    samples.len() as f64 / rate
}

/// When each click is heard.
pub(super) fn clicks_played(file: &[u8]) -> Vec<f64> {
    let (samples, rate) = play(file);
    let peak = samples.iter().copied().fold(0.0, f32::max);
    let loud = (0..samples.len()).filter(|&at| samples[at] > 0.4 * peak);
    let mut times: Vec<f64> = loud.map(|at| at as f64 / rate).collect();
    times.dedup_by(|later, first| *later - *first < 0.1);
    times
}

pub(super) fn sound(file: &[u8]) -> SoundHash {
    sound_hash(Cursor::new(file.to_vec())).unwrap()
}

pub(super) fn is_cut_short(file: &[u8]) -> bool {
    let mut decoder = Decoder::open(Cursor::new(file.to_vec())).unwrap();
    while decoder.next_frames().unwrap().is_some() {}
    decoder.is_cut_short()
}
