//! Renders composed songs, and checks their loudness, timing, charts and rendering speed.
//!
//! `cargo bench -p pulsegrid --bench music [-- SEEDS]`. It needs `ffmpeg`, and exits with 1 if a
//! song misses a target.

#[path = "../src/platform/audio/cue.rs"]
#[allow(dead_code, reason = "the synthesiser names the cues")]
mod audio;
#[path = "../src/synth/mod.rs"]
#[allow(dead_code, unused_imports, reason = "the game's cues and tests come with the module")]
mod synth;
mod platform {
    pub(crate) use super::audio;
}

use std::io::{Cursor, Write};
use std::ops::RangeInclusive;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use pulsegrid_shared::audio::{Analysis, Decoder, Onset, analyze};
use pulsegrid_shared::compose::compose;
use pulsegrid_shared::rhythm::generate;
use pulsegrid_shared::{ComposedId, Difficulty, LaneCount, Millis, Seed, SongId};
use synth::{Renderer, SAMPLE_RATE};

const DEFAULT_SEEDS: u32 = 50;
/// The usual tolerance in onset detection, in milliseconds.
const ONSET_WINDOW: i32 = 50;
/// The strength from which an onset is the tune or a drum, not only accompaniment.
const STRONG: u16 = 500;
const ANY: f64 = f64::INFINITY;

/// What is measured of each song, and its target.
const MEASURES: [(&str, RangeInclusive<f64>); 15] = [
    ("length, s", 90.0..=180.0),
    ("loudness, LUFS", -16.0..=-12.0),
    ("true peak, dB", -ANY..=-1.0),
    ("quietest drop over loudest break, dB", 2.0..=ANY),
    ("from seed to first block, ms", 0.0..=1000.0),
    ("speed, times real time", 40.0..=ANY),
    ("tempo error (or of half or double), %", 0.0..=1.0),
    ("strong onsets that the analyser finds, %", 80.0..=100.0),
    ("analyser's onsets that are in the score, %", 80.0..=100.0),
    ("median lag of the analyser's onsets, ms", -5.0..=5.0),
    ("note times a second, difficulty 0", 0.7..=1.6),
    ("note times a second, difficulty 1", 1.4..=2.6),
    ("note times a second, difficulty 2", 2.2..=3.8),
    ("note times a second, difficulty 3", 3.0..=5.4),
    ("note times a second, difficulty 4", 3.8..=12.0),
];

fn main() -> Result<()> {
    // Cargo adds `--bench` to the arguments.
    let seeds = match std::env::args().skip(1).find(|argument| argument != "--bench") {
        Some(count) => count.parse().context("the argument is a number of seeds")?,
        None => DEFAULT_SEEDS,
    };
    ensure!(seeds > 0, "there must be at least one seed");
    let songs = (0..seeds).map(|seed| measure(Seed(seed))).collect::<Result<Vec<_>>>()?;

    let mut misses = 0;
    println!("\n{:44}{:>8}{:>8}{:>8}  seeds off target", "", "least", "median", "most");
    for (at, (name, target)) in MEASURES.iter().enumerate() {
        let mut values: Vec<f64> = songs.iter().map(|song| song[at]).collect();
        let off: Vec<_> =
            (0..values.len()).filter(|&seed| !target.contains(&values[seed])).collect();
        let middle = median(&mut values);
        println!("{name:44}{:8.2}{middle:8.2}{:8.2}  {off:?}", values[0], values[values.len() - 1]);
        misses += off.len();
    }
    ensure!(misses == 0, "{misses} measurements are off target");
    Ok(())
}

/// A song's values, in the order of `MEASURES`.
fn measure(seed: Seed) -> Result<Vec<f64>> {
    let (id, began) = (ComposedId::full(seed), Instant::now());
    let song = compose(id)?;
    let mut renderer = Renderer::new(&song);
    let mut frames = renderer.next_frames().context("the song is empty")?.to_vec();
    let first_block = began.elapsed();
    while let Some(block) = renderer.next_frames() {
        frames.extend_from_slice(block);
    }
    let seconds = f64::from(song.duration().0) / 1000.0;
    let speed = seconds / began.elapsed().as_secs_f64();

    let (wav, score) = (wav(&frames)?, song.analysis());
    let [loudness, true_peak] = ebur128(&wav)?;
    let heard = analyze(Decoder::open(Cursor::new(wav))?, |_| {})?;
    let ratio = f64::from(heard.milli_bpm) / f64::from(score.milli_bpm);
    let tempo_error = [0.5, 1.0, 2.0].map(|octave| (ratio / octave - 1.0).abs());
    let strong: Vec<_> = score.onsets.iter().filter(|it| it.strength >= STRONG).copied().collect();
    let mut lags = offsets(&strong, &heard.onsets);

    let mut values = vec![
        seconds,
        loudness,
        true_peak,
        drop_over_break(&frames, &score),
        first_block.as_secs_f64() * 1000.0,
        speed,
        100.0 * tempo_error.into_iter().fold(ANY, f64::min),
        100.0 * lags.len() as f64 / strong.len() as f64,
        100.0 * offsets(&heard.onsets, &score.onsets).len() as f64 / heard.onsets.len() as f64,
        median(&mut lags),
    ];
    for difficulty in Difficulty::ALL {
        let chart = generate(SongId::Composed(id), &score, LaneCount::EIGHT, difficulty, Seed(0))?;
        let times = chart.notes().chunk_by(|a, b| a.time == b.time).count();
        values.push(1000.0 * times as f64 / f64::from((chart.end() - chart.start()).0));
    }
    println!("{seed:>3} {:10} {:3} {values:.1?}", song.style_name(), song.milli_bpm() / 1000);
    Ok(values)
}

fn wav(frames: &[[f32; 2]]) -> Result<Vec<u8>> {
    let format = hound::WavSpec {
        channels: 2,
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 32,
        sample_format: hound::SampleFormat::Float,
    };
    let mut bytes = Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, format)?;
    frames.as_flattened().iter().try_for_each(|&sample| writer.write_sample(sample))?;
    writer.finalize()?;
    Ok(bytes.into_inner())
}

/// Integrated loudness and true peak, by ffmpeg.
fn ebur128(wav: &[u8]) -> Result<[f64; 2]> {
    let mut ffmpeg = Command::new("ffmpeg")
        .args("-nostats -i - -af ebur128=peak=true:framelog=verbose -f null -".split(' '))
        .stdin(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .context("cannot start ffmpeg")?;
    ffmpeg.stdin.take().context("ffmpeg has no input")?.write_all(wav)?;
    let report = String::from_utf8(ffmpeg.wait_with_output()?.stderr)?;
    let figure = |label: &str| {
        let after = report.rsplit_once(label).and_then(|(_, rest)| rest.split_whitespace().next());
        after.and_then(|text| text.parse().ok()).with_context(|| format!("no {label} in {report}"))
    };
    Ok([figure(" I:")?, figure(" Peak:")?])
}

fn drop_over_break(frames: &[[f32; 2]], score: &Analysis) -> f64 {
    let frame = |time: Millis| time.0 as usize * (SAMPLE_RATE as usize / 1000);
    let levels = |intensities: RangeInclusive<u16>| {
        let pairs = score.sections.windows(2);
        pairs.filter(move |pair| intensities.contains(&pair[0].intensity)).map(|pair| {
            let samples = frames[frame(pair[0].start)..frame(pair[1].start)].as_flattened();
            let energy: f64 = samples.iter().map(|&sample| f64::from(sample).powi(2)).sum();
            10.0 * (energy / samples.len() as f64).log10()
        })
    };
    // With no drop or no break this is not a number, which misses the target.
    levels(900..=1000).fold(f64::NAN, f64::min) - levels(0..=250).fold(f64::NAN, f64::max)
}

/// For each of `wanted` that has a match in `found`, how late the match is, in milliseconds.
fn offsets(wanted: &[Onset], found: &[Onset]) -> Vec<f64> {
    let nearest = |onset: &Onset| {
        found.iter().map(|other| (other.time - onset.time).0).min_by_key(|lag| lag.abs())
    };
    wanted
        .iter()
        .filter_map(nearest)
        .filter(|lag| lag.abs() <= ONSET_WINDOW)
        .map(f64::from)
        .collect()
}

/// Leaves `values` sorted.
fn median(values: &mut [f64]) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}
