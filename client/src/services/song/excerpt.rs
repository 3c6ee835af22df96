//! A short piece of a file, to hear while choosing.

use std::path::PathBuf;
use std::sync::Arc;

use pulsegrid_shared::audio::{Beat, Decoder};
use pulsegrid_shared::{Millis, SongId};

use super::{Song, sound};
use crate::platform::work::{self, JobInput, Sound};
use crate::services::library::Facts;

const LENGTH: Millis = Millis::from_seconds(40);
/// It starts and ends softly, since it is cut from the middle of the music.
const FADE_SECONDS: f32 = 0.4;

/// A stretch of a file, counted in frames from where the stretch starts.
struct Stretch {
    decoder: Decoder,
    at: i64,
    end: i64,
    block: Vec<[f32; 2]>,
}

impl Sound for Stretch {
    fn next_block(&mut self) -> Option<&[[f32; 2]]> {
        let (fade, end) = (self.decoder.sample_rate() as f32 * FADE_SECONDS, self.end);
        let frames = self.decoder.next_block().filter(|_| self.at < end)?;
        let inside = (self.at..).zip(frames).filter(|(at, _)| (0..end).contains(at));
        self.block.clear();
        self.block.extend(inside.map(|(at, frame)| {
            frame.map(|sample| sample * (at.min(end - at) as f32 / fade).min(1.0))
        }));
        self.at += frames.len() as i64;
        Some(&self.block)
    }
}

/// The part of a file from `facts.highlight`, as a song for the menus only.
pub(crate) async fn excerpt(path: PathBuf, id: SongId, facts: Facts) -> anyhow::Result<Arc<Song>> {
    let file = JobInput::File(path);
    let rate = sound::header(file.clone()).await?.rate;
    let duration = LENGTH.min(facts.duration - facts.highlight);
    let frames = |time: Millis| i64::from(time.0) * i64::from(rate) / 1000;
    let bounds = (-frames(facts.highlight), frames(duration));
    let track = work::sound(rate, file, bounds, |file, (at, end)| {
        Ok(Box::new(Stretch { decoder: sound::decoder(&file)?, at, end, block: Vec::new() }))
    });
    // A section starts on a downbeat, so the tempo is enough for the scenery to keep time.
    let count = i64::from(duration.0) * i64::from(facts.milli_bpm) / 60_000_000;
    let beat = |index: i64| Beat {
        time: Millis((index * 60_000_000 / i64::from(facts.milli_bpm)) as i32),
        in_bar: (index % 4) as u8,
    };
    Ok(Song::passage(id, track, duration, facts.milli_bpm, (0..count).map(beat).collect()))
}
