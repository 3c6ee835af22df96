//! Scrolls and searches the real song screen while it scans 5,000 small audio files.
//!
//! `cargo bench -p pulsegrid --features bench --bench library [-- FILES [FOLDER]]`. The files are kept if a folder
//! is named. It exits with 1 if the target is missed.

use std::f32::consts::TAU;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use pulsegrid::LibraryBench;

const DEFAULT_FILES: usize = 5000;
const FRAME: Duration = Duration::from_micros(16_667);
/// A quarter of the frame, which leaves the rest to the graphics driver.
const LONGEST_P99: Duration = Duration::from_millis(4);
const FRAMES_EACH: usize = 400;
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
/// What is done, and its keys, of which one is pressed in every frame.
const PHASES: [(&str, &str); 3] = [
    ("scrolling", "↓"),
    ("leaping", "↓↓↓↓↓↓↓↓↓↓↓↓↓↓↓↓↓↓↓→"),
    ("searching", "emeraude ra⌫⌫⌫⌫⌫⌫⌫⌫⌫⌫⌫strasse 1⌫⌫⌫⌫⌫⌫⌫⌫⌫"),
];

fn main() -> Result<()> {
    // Cargo adds `--bench` to the arguments.
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    let files = arguments.next().map_or(Ok(DEFAULT_FILES), |count| count.parse())?;
    let scratch = tempfile::tempdir()?;
    let music = arguments.next().map_or(scratch.path().join("music"), PathBuf::from);
    (0..files).try_for_each(|index| write_song(&music, index))?;

    let began = Instant::now();
    let (mut game, mut listed_in, mut is_met) =
        (LibraryBench::open(scratch.path(), &music)?, None, true);
    for (phase, keys) in PHASES {
        let (mut updates, mut frames) = (Vec::new(), Vec::new());
        for key in keys.chars().cycle().take(FRAMES_EACH) {
            let start = Instant::now();
            game.update(key.encode_utf8(&mut [0; 4]));
            updates.push(start.elapsed());
            game.draw();
            frames.push(start.elapsed());
            listed_in = listed_in.or((game.progress().0 == files).then(|| began.elapsed()));
            std::thread::sleep(FRAME.saturating_sub(start.elapsed()));
        }
        let ([_, update], [median, frame]) = (median_and_p99(updates), median_and_p99(frames));
        let (_, heard) = game.progress();
        println!(
            "{phase}: update p99 {update:.2?}; with drawing, median {median:.2?} and p99 {frame:.2?}; \
             {heard} of {files} files heard"
        );
        ensure!(heard < files, "the scan ended before the measuring did; use more files");
        is_met &= frame < LONGEST_P99;
    }
    ensure!(game.progress().1 > 0, "the scan never got to listen");
    println!(
        "all listed after {:.2?}",
        listed_in.ok_or(anyhow::anyhow!("some were never listed"))?
    );
    ensure!(is_met, "the target is a p99 under {LONGEST_P99:?}");
    Ok(())
}

fn median_and_p99(mut times: Vec<Duration>) -> [Duration; 2] {
    times.sort();
    [50, 99].map(|percent| times[times.len() * percent / 100])
}

/// Four seconds of drums at the song's own tempo and pitch, ten to an album and 100 to an artist.
fn write_song(music: &Path, index: usize) -> Result<()> {
    const RATE: usize = 8000;
    let word = |number: usize| WORDS[number % WORDS.len()];
    let folder = music.join(format!("Artist {}/{} {}", index / 100, word(index / 10), index / 10));
    std::fs::create_dir_all(&folder)?;
    let sample_format = hound::SampleFormat::Int;
    let spec =
        hound::WavSpec { channels: 1, sample_rate: RATE as u32, bits_per_sample: 8, sample_format };
    let name = format!("{} {} {index}.wav", word(index), word(index / 7));
    let mut wav = hound::WavWriter::create(folder.join(name), spec)?;
    let (beat, pitch) = (RATE * 60 / (90 + index % 80), 200.0 + (index % 3001) as f32);
    for frame in beat / 2..beat / 2 + 4 * RATE {
        let age = (frame % beat) as f32 / RATE as f32;
        wav.write_sample(((TAU * pitch * age).sin() * (-age * 30.0).exp() * 100.0) as i8)?;
    }
    Ok(wav.finalize()?)
}
