//! The files that a chart is exported as, with its song's audio.

use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, ensure};
use hound::{SampleFormat, WavSpec, WavWriter};
use pulsegrid_shared::Millis;
use pulsegrid_shared::rhythm::draft::Draft;
use pulsegrid_shared::rhythm::export::{Export, notes_off_rows, playable_extension};

use crate::platform::audio::Track;
use crate::platform::{task, work};
use crate::services::song::Song;

/// What a chart can be exported as.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    Osz,
    Sm,
}

impl Format {
    pub(crate) const ALL: [Self; 2] = [Self::Osz, Self::Sm];

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Osz => "osz",
            Self::Sm => "sm",
        }
    }
}

/// A song's sound as a file that other games play.
pub(crate) struct Audio {
    pub(crate) extension: &'static str,
    pub(crate) bytes: Arc<[u8]>,
    is_original: bool,
}

impl Audio {
    /// The song's own `file` if that will do, and otherwise a WAV of its sound.
    pub(crate) async fn of(song: &Song, file: Option<PathBuf>) -> anyhow::Result<Self> {
        if let Some(file) = file {
            let bytes = work::read(file).await.context("cannot read the song's file")?.into();
            if let Some(extension) = playable_extension(Arc::clone(&bytes)) {
                return Ok(Self { extension, bytes, is_original: true });
            }
        }
        let frames = loop {
            match song.track.length() {
                Some(frames) => break frames,
                None => task::sleep(Millis(20)).await,
            }
        };
        let track = Arc::clone(&song.track);
        Ok(Self {
            extension: "wav",
            is_original: false,
            bytes: task::blocking(move || wav(&track, frames)).await?.into(),
        })
    }
}

fn wav(track: &Track, frames: usize) -> hound::Result<Vec<u8>> {
    let (sample_rate, sample_format) = (track.rate().round() as u32, SampleFormat::Int);
    let spec = WavSpec { channels: 2, sample_rate, bits_per_sample: 16, sample_format };
    let mut file = Cursor::new(Vec::with_capacity(4 * frames + 64));
    let mut wav = WavWriter::new(&mut file, spec)?;
    for sample in (0..frames as i64).flat_map(|index| track.frame(index)) {
        wav.write_sample((sample * 32768.0) as i16)?;
    }
    wav.finalize()?;
    Ok(file.into_inner())
}

/// What to know before a draft is exported as a `.sm`, if anything.
pub(crate) fn sm_remark(draft: &Draft) -> Option<String> {
    let count = notes_off_rows(draft) as u32;
    (count > 0).then(|| {
        format!(
            "a .sm bends its tempo for each note that is off its grid, and this chart has {count}"
        )
    })
}

/// The exported file. An `.osz` holds the audio, and a `.sm` expects it beside it as `audio_name`.
pub(crate) fn chart_file(
    format: Format,
    draft: &Draft,
    song: &Song,
    (audio_name, audio): (&str, &Audio),
) -> anyhow::Result<Vec<u8>> {
    ensure!(!draft.notes().is_empty(), "the chart has no notes");
    let (title, artist, preview) = (&song.title, &song.byline, song.liveliest());
    let export = Export {
        draft,
        title,
        artist,
        audio: audio_name,
        is_audio_original: audio.is_original,
        preview,
    };
    Ok(match format {
        Format::Osz => export.osz(&audio.bytes)?,
        Format::Sm => export.sm().into_bytes(),
    })
}
