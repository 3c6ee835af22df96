//! `pulsegrid compose`

use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;
use hound::{SampleFormat, WavSpec, WavWriter};
use pulsegrid_shared::compose::{Composition, compose};
use pulsegrid_shared::{Seed, SongId, words};
use serde_json::json;

use super::song::Length;
use super::{Common, output, usage_error};
use crate::synth::{Renderer, SAMPLE_RATE};

#[derive(Args)]
pub(super) struct ComposeArgs {
    /// The track's seed
    #[arg(long, value_name = "N")]
    song_seed: Seed,
    /// The WAV file to write
    #[arg(long, value_name = "FILE.wav")]
    out: PathBuf,
    #[command(flatten)]
    length: Length,
}

pub(super) fn run(args: ComposeArgs, common: &Common) -> anyhow::Result<()> {
    if args.out.extension().is_some_and(|kind| !kind.eq_ignore_ascii_case("wav")) {
        usage_error("a track is written as WAV; give --out a name that ends in .wav");
    }
    let id = args.length.of(args.song_seed);
    let song = compose(id)?;
    write(&song, &args.out).with_context(|| format!("cannot write {}", args.out.display()))?;
    let report = json!({
        "song_id": SongId::Composed(id),
        "title": song.title(),
        "style": song.style_name(),
        "duration_ms": song.duration(),
        "bpm": f64::from(song.milli_bpm()) / 1000.0,
    });
    output::print(common, &report, || {
        let facts = words::song_facts(song.style_name(), song.milli_bpm(), song.duration());
        format!("{} ({facts})", song.title())
    })
}

fn write(song: &Composition, path: &Path) -> anyhow::Result<()> {
    let spec = WavSpec {
        channels: 2,
        sample_rate: SAMPLE_RATE,
        bits_per_sample: 16,
        sample_format: SampleFormat::Int,
    };
    let (mut wav, mut renderer) = (WavWriter::create(path, spec)?, Renderer::new(song));
    while let Some(frames) = renderer.next_frames() {
        for sample in frames.as_flattened() {
            wav.write_sample((sample * 32767.0).round() as i16)?;
        }
    }
    Ok(wav.finalize()?)
}
