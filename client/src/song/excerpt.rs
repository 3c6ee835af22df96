//! A short piece of a file, to hear while choosing.

use std::path::PathBuf;
use std::sync::Arc;

use pulsegrid_shared::audio::{Analysis, Beat, Decoder};
use pulsegrid_shared::{Millis, SongId};

use super::Song;
use crate::library::Facts;
use crate::platform::audio::Track;
use crate::platform::{files, task};

const LENGTH: Millis = Millis::from_seconds(40);
/// It starts and ends softly, since it is cut from the middle of the music.
const FADE_SECONDS: f32 = 0.4;

/// The liveliest part of a file that the library has heard, as a song for the menus only.
pub(crate) async fn excerpt(path: PathBuf, id: SongId, facts: Facts) -> anyhow::Result<Arc<Song>> {
    let opening = task::blocking(move || anyhow::Ok(Decoder::open(files::open(&path)?.0)?));
    let mut decoder = opening.await?;
    let (rate, duration) = (decoder.sample_rate(), LENGTH.min(facts.duration - facts.highlight));
    let frames = |time: Millis| i64::from(time.0) * i64::from(rate) / 1000;
    let (mut at, end) = (-frames(facts.highlight), frames(duration));
    let track = Track::fill(rate, move |mut writer| {
        while let Ok(Some(block)) = decoder.next_frames() {
            for frame in block {
                let gain = (at.min(end - at) as f32 / rate as f32 / FADE_SECONDS).min(1.0);
                if at >= end || at >= 0 && !writer.write(&[frame.map(|sample| sample * gain)]) {
                    return;
                }
                at += 1;
            }
        }
    });
    // A section starts on a downbeat, so the tempo is enough for the scenery to keep time.
    let count = i64::from(duration.0) * i64::from(facts.milli_bpm) / 60_000_000;
    let beat = |index: i64| Beat {
        time: Millis((index * 60_000_000 / i64::from(facts.milli_bpm)) as i32),
        in_bar: (index % 4) as u8,
    };
    let (beats, milli_bpm) = ((0..count).map(beat).collect(), facts.milli_bpm);
    let analysis =
        Analysis { duration, milli_bpm, beats, onsets: Vec::new(), sections: Vec::new() };
    let (title, byline) = Default::default();
    Ok(Arc::new(Song { id, title, byline, analysis, track, unranked: None }))
}
