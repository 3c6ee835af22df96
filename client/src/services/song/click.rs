//! A passage of a song with a click on each beat, to check the beat by ear.

use std::f32::consts::TAU;
use std::sync::Arc;

use pulsegrid_shared::Millis;
use pulsegrid_shared::audio::Beat;

use super::Song;
use crate::platform::audio::Track;
use crate::platform::task;

const LENGTH: Millis = Millis::from_seconds(30);
const FADE_SECONDS: f32 = 0.4;

/// The music makes way, so that the click is heard through the loudest song.
const MUSIC_GAIN: f32 = 0.55;
const CLICK_GAIN: f32 = 0.45;
const CLICK_SECONDS: f32 = 0.05;

/// The song's liveliest half minute, as a song for the menus only. A downbeat clicks higher.
pub(crate) async fn with_click(song: Arc<Song>) -> Arc<Song> {
    let start = song.liveliest().min(song.analysis.duration - LENGTH).max(Millis::ZERO);
    let duration = LENGTH.min(song.analysis.duration - start);
    while !song.track.has(start + duration) {
        task::sleep(Millis(20)).await;
    }
    let moved = song.analysis.beats.iter().map(|&beat| Beat { time: beat.time - start, ..beat });
    let beats: Vec<Beat> =
        moved.filter(|beat| (Millis::ZERO..duration).contains(&beat.time)).collect();
    let (whole, clicks) = (Arc::clone(&song.track), beats.clone());
    let track = Track::fill(whole.rate() as u32, move |mut writer| {
        writer.write(&mix(&whole, start, duration, &clicks));
    });
    Song::passage(song.id, track, duration, song.analysis.milli_bpm, beats)
}

fn mix(track: &Track, start: Millis, duration: Millis, beats: &[Beat]) -> Vec<[f32; 2]> {
    let frames = |time: Millis| (f64::from(time.0) / 1000.0 * track.rate()) as i64;
    let (first, length, rate) = (frames(start), frames(duration), track.rate() as f32);
    let music = |at: i64| {
        let fade = (at.min(length - at) as f32 / rate / FADE_SECONDS).min(1.0);
        track.frame(first + at).map(|sample| sample * fade * MUSIC_GAIN)
    };
    let mut mixed: Vec<[f32; 2]> = (0..length).map(music).collect();
    for beat in beats {
        let hertz = if beat.in_bar == 0 { 2400.0 } else { 1600.0 };
        let ages = (0..(CLICK_SECONDS * rate) as u32).map(|frame| frame as f32 / rate);
        for (frame, age) in mixed[frames(beat.time) as usize..].iter_mut().zip(ages) {
            let click = CLICK_GAIN * (TAU * hertz * age).sin() * (-5.0 * age / CLICK_SECONDS).exp();
            *frame = frame.map(|sample| sample + click);
        }
    }
    mixed
}
