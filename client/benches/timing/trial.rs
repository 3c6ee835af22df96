//! One song at one frame rate, and the figures from it.

use std::path::Path;
use std::process::ExitCode;
use std::time::{SystemTime, UNIX_EPOCH};

use pulsegrid_shared::run::Tally;

use crate::desktop::{Desktop, LANE_KEYCODES};
use crate::harness::ear::Ear;
use crate::support::json;

const RATE: u32 = 44_100;
/// The first and the last this many milliseconds of the song are compared with its sound.
const STRETCH: f64 = 15_000.0;

/// One note, in milliseconds. All but the first are on the calendar's clock.
struct Press {
    click: f64,
    heard: f64,
    injected: f64,
    stamped: f64,
    zero: f64,
    frames_a_second: f64,
}

pub(super) fn run_all() -> ExitCode {
    let seconds = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(256);
    let met = [30, 60].map(|cap| run(cap, seconds));
    if met == [true; 2] { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn millis(moment: SystemTime) -> f64 {
    moment.duration_since(UNIX_EPOCH).unwrap().as_secs_f64() * 1000.0
}

fn percentile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * share).round() as usize]
}

/// Writes eighths and sixteenths at 100 BPM, and gives their times.
fn write_clicks(path: &Path, seconds: u32) -> Vec<f64> {
    let steps = (8..seconds * 1000 / 150).filter(|step| step % 2 == 0 || step % 8 == 7);
    let times: Vec<_> = steps.map(|step| step * 150).collect();
    let mut samples = vec![0; ((seconds + 1) * RATE) as usize];
    for &time in &times {
        for age in 0..1500 {
            let tone = (age as f32 * 0.4).cos() + (age as f32 * 0.015).sin();
            let sample = tone * (-age as f32 / 250.0).exp() * 14_000.0;
            samples[time as usize * RATE as usize / 1000 + age as usize] = sample as i16;
        }
    }
    let sample_format = hound::SampleFormat::Int;
    let spec =
        hound::WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format };
    let mut wav = hound::WavWriter::create(path, spec).unwrap();
    samples.into_iter().for_each(|sample| wav.write_sample(sample).unwrap());
    wav.finalize().unwrap();
    times.into_iter().map(f64::from).collect()
}

fn run(frame_cap: u32, seconds: u32) -> bool {
    let desktop = Desktop::new();
    let _sound = desktop.start_sound();
    desktop.set(&format!(
        "[sound]\nhit_volume = 0\nmenu_volume = 0\n[display]\nlow_effects = true\nframe_cap = {frame_cap}"
    ));
    let song = desktop.path("clicks.wav");
    let clicks = write_clicks(&song, seconds);
    let choice = [song.to_str().unwrap(), "--difficulty", "4"];
    let chart = json(&[&["chart"], &choice[..]].concat());
    let notes = chart["notes"].as_array().unwrap();

    let mut game = desktop.start_game(&[&["play", "-v"], &choice[..]].concat());
    game.wait_for("starts in");
    // Whatever played before the run has faded by now, and its first click is over 2 s away.
    std::thread::sleep(std::time::Duration::from_millis(500));
    let ear = Ear::new(&desktop);
    let (mut heard_zero, mut injections) = (None, Vec::new());
    while let Some(heard) = ear.next_click(10).map(millis) {
        let time = heard - *heard_zero.get_or_insert(heard - clicks[0]);
        let click =
            *clicks.iter().min_by(|a, b| (*a - time).abs().total_cmp(&(*b - time).abs())).unwrap();
        for note in
            notes.iter().filter(|note| (note["time_ms"].as_f64().unwrap() - click).abs() < 60.0)
        {
            injections.push((click, heard, millis(SystemTime::now())));
            desktop.tap(LANE_KEYCODES[note["lane"].as_u64().unwrap() as usize]);
        }
        if click >= notes.last().unwrap()["time_ms"].as_f64().unwrap() - 60.0 {
            break;
        }
    }
    let presses: Vec<_> = (injections.into_iter())
        .map(|(click, heard, injected)| {
            let line = game.wait_for("press of lane").0;
            let numbers: Vec<f64> = line.split(' ').filter_map(|word| word.parse().ok()).collect();
            let (stamped, zero) = (numbers[1] / 1000.0, numbers[2] / 1000.0);
            Press { click, heard, injected, stamped, zero, frames_a_second: numbers[3] }
        })
        .collect();
    let Tally::Rhythm(tally) = desktop.replay().verify().unwrap().tally else { unreachable!() };
    report(frame_cap, &presses, f64::from(tally.perfect) / notes.len() as f64)
}

fn report(frame_cap: u32, presses: &[Press], perfect: f64) -> bool {
    let stamp = |share| percentile(presses.iter().map(|p| (p.stamped - p.injected).abs()), share);
    let song_time = |from: f64| {
        let stretch = presses.iter().filter(|press| (from..=from + STRETCH).contains(&press.click));
        percentile(stretch.map(|press| press.heard - press.zero - press.click), 0.5)
    };
    let late_from = presses.last().unwrap().click - STRETCH;
    let (early, late) = (song_time(0.0), song_time(late_from));
    let rate = percentile(presses.iter().map(|press| press.frames_a_second), 0.5);
    println!("capped at {frame_cap} frames a second, drawing {rate:.1}: {} presses", presses.len());
    let checks = [
        (
            format!(
                "stamp error: median {:.2} ms, p95 {:.2} ms (at most 1)",
                stamp(0.5),
                stamp(0.95)
            ),
            stamp(0.95) <= 1.0,
        ),
        (
            format!("song time less the sound, from 0 s: {early:+.2} ms (within 2)"),
            early.abs() <= 2.0,
        ),
        (
            format!(
                "song time less the sound, from {:.0} s: {late:+.2} ms (within 2)",
                late_from / 1000.0
            ),
            late.abs() <= 2.0,
        ),
        (
            format!("Perfect at difficulty 4: {:.1}% (at least 98)", perfect * 100.0),
            perfect >= 0.98,
        ),
    ];
    for (figure, is_met) in &checks {
        println!("  {} {figure}", if *is_met { "met   " } else { "MISSED" });
    }
    checks.iter().all(|check| check.1)
}
