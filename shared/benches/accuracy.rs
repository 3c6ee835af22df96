//! Scores analyses and charts against folders of annotated songs, and checks the charts' rules.
//!
//! `cargo bench -p pulsegrid-shared --bench accuracy -- FOLDER... [OPTION VALUE]...`
//!
//! A song is scored on whichever of `.beats`, `.bars`, `.onsets` and `.notes` lie beside it. The
//! options change every song first: `--speed 0.8`, `--drift 0.02` (the speed swings by that share
//! every 40 s) and `--tilt 0.9` (more treble up to 1, less down to -1).

mod annotated;

use std::collections::BTreeMap;
use std::error::Error;
use std::f64::consts::TAU;
use std::io::Cursor;

use annotated::Song;
use pulsegrid_shared::Difficulty;
use pulsegrid_shared::LaneCount;
use pulsegrid_shared::audio::{Analysis, Decoder, analyze};
use pulsegrid_shared::rhythm::{Chart, Hand, Lane, generate};
use pulsegrid_shared::{Millis, Seed, SongId, SoundHash};

/// Note times a second that each difficulty aims for.
const DENSITIES: [(f64, f64); 5] = [(0.7, 1.6), (1.4, 2.6), (2.2, 3.8), (3.0, 5.4), (3.8, 12.0)];

const DRIFT_SECONDS: f64 = 40.0;

#[derive(Clone, Copy, PartialEq)]
struct Change {
    speed: f64,
    drift: f64,
    tilt: f64,
}

const UNCHANGED: Change = Change { speed: 1.0, drift: 0.0, tilt: 0.0 };

fn main() -> Result<(), Box<dyn Error>> {
    let (mut songs, mut change) = (Vec::new(), UNCHANGED);
    let mut arguments = std::env::args().skip(1).filter(|argument| argument != "--bench");
    while let Some(argument) = arguments.next() {
        let option = match argument.as_str() {
            "--speed" => &mut change.speed,
            "--drift" => &mut change.drift,
            "--tilt" => &mut change.tilt,
            folder => {
                songs.extend(annotated::songs(folder.as_ref())?);
                continue;
            }
        };
        *option = arguments.next().ok_or("an option needs a value")?.parse()?;
    }
    if songs.is_empty() {
        return Err("give the absolute path of a folder of songs".into());
    }

    let mut scores: BTreeMap<&str, Vec<f64>> = BTreeMap::new();
    let (mut dense_enough, mut faults) = (0, 0);
    for song in &songs {
        let analysis = analyze(change.apply(song.open()?)?, |_| {})?;
        let id = SongId::File(SoundHash([0; 32]));
        let charts = Difficulty::ALL
            .map(|difficulty| generate(id, &analysis, LaneCount::EIGHT, difficulty, Seed(1)));
        let charts: Vec<Chart> = charts.into_iter().collect::<Result<_, _>>()?;
        let name = song.path.file_stem().unwrap_or_default().to_string_lossy();
        print!("{name:26.26} {:5.1} BPM ", f64::from(analysis.milli_bpm) / 1000.0);
        for (chart, (low, high)) in charts.iter().zip(DENSITIES) {
            let seconds = f64::from((chart.end() - chart.start()).0) / 1000.0;
            let density = note_times(chart).len() as f64 / seconds;
            let is_inside = (low..=high).contains(&density);
            dense_enough += usize::from(is_inside);
            print!(" {density:.1}{}", if is_inside { ' ' } else { '*' });
        }
        for (task, score) in score(song, change, &analysis, &charts[4])? {
            print!("  {task} {score:.3}");
            scores.entry(task).or_default().push(score);
        }
        for fault in chart_faults(&charts) {
            print!("  FAULT: {fault}");
            faults += 1;
        }
        println!();
    }
    for (task, scores) in scores {
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        println!("mean F of {task}: {mean:.3} over {} songs", scores.len());
    }
    println!("density in range: {dense_enough} of {} charts (* marks the rest)", 5 * songs.len());
    if faults > 0 { Err(format!("{faults} faults in the charts").into()) } else { Ok(()) }
}

fn score(
    song: &Song,
    change: Change,
    analysis: &Analysis,
    hardest: &Chart,
) -> Result<Vec<(&'static str, f64)>, Box<dyn Error>> {
    let beats = || analysis.beats.iter();
    let tasks: [(_, f64, Vec<Millis>); 4] = [
        ("beats", 0.07, beats().map(|beat| beat.time).collect()),
        ("bars", 0.07, beats().filter(|beat| beat.in_bar == 0).map(|beat| beat.time).collect()),
        ("onsets", 0.025, analysis.onsets.iter().map(|onset| onset.time).collect()),
        ("notes", 0.025, note_times(hardest)),
    ];
    let mut scores = Vec::new();
    for (task, tolerance, found) in tasks.into_iter().filter(|task| song.has(task.0)) {
        let mut truth: Vec<f64> = song.times(task)?.iter().map(|&at| change.moved(at)).collect();
        let mut found: Vec<f64> = found.iter().map(|time| f64::from(time.0) / 1000.0).collect();
        // By custom a tracker has five seconds to settle, and only the annotated span counts.
        truth.retain(|&time| task != "beats" || time >= 5.0);
        if let ([first, .., last], true) = (&truth[..], task != "onsets") {
            found.retain(|time| (first - 0.07..=last + 0.07).contains(time));
        }
        scores.push((task, f_measure(&truth, &found, tolerance)));
    }
    Ok(scores)
}

fn f_measure(truth: &[f64], found: &[f64], tolerance: f64) -> f64 {
    let mut unmatched = found.iter().peekable();
    let is_found = |&&time: &&f64| {
        while unmatched.next_if(|&&other| other < time - tolerance).is_some() {}
        unmatched.next_if(|&&other| other <= time + tolerance).is_some()
    };
    2.0 * truth.iter().filter(is_found).count() as f64 / (truth.len() + found.len()) as f64
}

fn note_times(chart: &Chart) -> Vec<Millis> {
    chart.notes().chunk_by(|one, next| one.time == next.time).map(|notes| notes[0].time).collect()
}

/// What is wrong beyond the gaps, which no `Chart` can break.
fn chart_faults(charts: &[Chart]) -> Vec<String> {
    let mut faults = Vec::new();
    for (level, chart) in charts.iter().enumerate() {
        let notes = chart.notes();
        let left =
            notes.iter().filter(|note| note.lane.hand(LaneCount::EIGHT) == Hand::Left).count();
        if !(42 * notes.len()..=58 * notes.len()).contains(&(100 * left)) {
            faults.push(format!("{level} has {left} of {} notes on the left", notes.len()));
        }
        if Lane::ALL.iter().any(|&lane| notes.iter().all(|note| note.lane != lane)) {
            faults.push(format!("{level} leaves a lane out"));
        }
        if level > 0 && notes.len() <= charts[level - 1].notes().len() {
            faults.push(format!("{level} has no more notes than the one below"));
        }
    }
    faults
}

impl Change {
    /// The time in the original that is heard at `time`, before the change of speed.
    fn source(self, time: f64) -> f64 {
        time + self.drift * DRIFT_SECONDS / TAU * libm::sin(TAU * time / DRIFT_SECONDS)
    }

    /// When a time of the original is heard.
    fn moved(self, original: f64) -> f64 {
        (0..20).fold(original, |time, _| time + original - self.source(time)) / self.speed
    }

    fn apply(self, mut decoder: Decoder) -> Result<Decoder, Box<dyn Error>> {
        if self == UNCHANGED {
            return Ok(decoder);
        }
        let (rate, mut samples) = (f64::from(decoder.sample_rate()), Vec::new());
        while let Some(frames) = decoder.next_frames()? {
            samples.extend(frames.iter().map(|[left, right]| (left + right) / 2.0));
        }
        let format = hound::WavSpec {
            channels: 1,
            sample_rate: (rate * self.speed).round() as u32,
            bits_per_sample: 32,
            sample_format: hound::SampleFormat::Float,
        };
        let mut file = Cursor::new(Vec::new());
        let mut writer = hound::WavWriter::new(&mut file, format)?;
        let (tilt, mut last_in, mut last_out) = (self.tilt as f32, 0.0, 0.0);
        for index in 0.. {
            let place = self.source(f64::from(index) / rate) * rate;
            let Some([left, right, ..]) = samples.get(place as usize..) else { break };
            let sample = left + (right - left) * place.fract() as f32;
            last_out = match tilt {
                0.0.. => sample - tilt * last_in,
                _ => (1.0 + tilt) * sample - tilt * last_out,
            };
            last_in = sample;
            writer.write_sample(last_out)?;
        }
        writer.finalize()?;
        Ok(Decoder::open(file)?)
    }
}
