//! `pulsegrid analyze`

use std::path::PathBuf;

use clap::Args;
use pulsegrid_shared::words;
use serde_json::json;

use super::{Common, output, song};

#[derive(Args)]
pub(super) struct AnalyzeArgs {
    /// An audio file
    file: PathBuf,
}

pub(super) fn run(args: AnalyzeArgs, common: &Common) -> anyhow::Result<()> {
    let (file, analysis) = song::analyze_file(&args.file, common)?;
    let id = file.id();
    let bpm = f64::from(analysis.milli_bpm) / 1000.0;
    let report = json!({
        "song_id": id,
        "duration_ms": analysis.duration,
        "cut_short": analysis.is_cut_short,
        "bpm": bpm,
        "beats_ms": analysis.beats.iter().map(|beat| beat.time).collect::<Vec<_>>(),
        "onsets_ms": analysis.onsets.iter().map(|onset| onset.time).collect::<Vec<_>>(),
    });
    output::print(common, &report, || {
        format!(
            "Song      {id}\nLength    {}\nTempo     {bpm:.1} BPM\nBeats     {}\nOnsets    {}\nSections  {}",
            words::length(analysis.duration),
            analysis.beats.len(),
            analysis.onsets.len(),
            analysis.sections.len(),
        )
    })
}
