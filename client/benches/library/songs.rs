//! The music that the benchmark scans.

#[path = "../../../shared/tests/import/support.rs"]
#[expect(dead_code, reason = "the tests make archives too")]
mod chart_files;

use std::f32::consts::TAU;
use std::path::Path;

use anyhow::Result;

pub(super) const CHARTS_EACH: usize = 5;
const WORDS: [&str; 12] = [
    "Night",
    "Émeraude",
    "Drive",
    "Signal",
    "Straße",
    "Неон",
    "Glass",
    "Echo",
    "Corazón",
    "Vapour",
    "Arcade",
    "Rain",
];

/// Ten to an album and 100 to an artist.
pub(super) fn write_song(music: &Path, index: usize) -> Result<()> {
    let folder = music.join(format!("Artist {}/{} {}", index / 100, word(index / 10), index / 10));
    std::fs::create_dir_all(&folder)?;
    write_drums(&folder.join(format!("{}.wav", title(index))), index)
}

/// A folder as osu! keeps it, with a hit sound, and charts of 300 to 1,500 notes.
pub(super) fn write_charted_song(music: &Path, index: usize) -> Result<()> {
    let folder = music.join(title(index));
    std::fs::create_dir_all(&folder)?;
    write_drums(&folder.join("audio.wav"), index)?;
    std::fs::write(folder.join("soft-hitclap.wav"), "")?;
    for level in 1..=CHARTS_EACH as i32 {
        let taps = chart_files::osu_taps((0..300 * level).map(|note| note * 400 / level));
        let chart = chart_files::osu("audio.wav", &format!("Level {level}"), 4, &taps);
        std::fs::write(
            folder.join(format!("{level}.osu")),
            chart.replace("Night Bus", &title(index)),
        )?;
    }
    Ok(())
}

fn word(number: usize) -> &'static str {
    WORDS[number % WORDS.len()]
}

fn title(index: usize) -> String {
    format!("{} {} {index}", word(index), word(index / 7))
}

/// Four seconds at the song's own tempo and pitch.
fn write_drums(path: &Path, index: usize) -> Result<()> {
    const RATE: usize = 8000;
    let sample_format = hound::SampleFormat::Int;
    let spec =
        hound::WavSpec { channels: 1, sample_rate: RATE as u32, bits_per_sample: 8, sample_format };
    let mut wav = hound::WavWriter::create(path, spec)?;
    let (beat, pitch) = (RATE * 60 / (90 + index % 80), 200.0 + (index % 3001) as f32);
    for frame in beat / 2..beat / 2 + 4 * RATE {
        let age = (frame % beat) as f32 / RATE as f32;
        wav.write_sample(((TAU * pitch * age).sin() * (-age * 30.0).exp() * 100.0) as i8)?;
    }
    Ok(wav.finalize()?)
}
