//! `pulsegrid chart`

mod picture;

use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use picture::Spectrogram;
use pulsegrid_shared::compose::compose;
use pulsegrid_shared::rhythm;
use pulsegrid_shared::run::Course;
use serde_json::json;

use crate::cli::course::ChartChoice;
use crate::cli::song::{self, SongArgs};
use crate::cli::{Common, output};
use crate::services::song::{SongFile, Source};
use crate::synth::{self, Renderer};

#[derive(Args)]
pub(super) struct ChartArgs {
    #[command(flatten)]
    song: SongArgs,
    #[command(flatten)]
    choice: ChartChoice,
    /// Draw the notes and beats over the song's spectrogram
    #[arg(long, value_name = "FILE.png")]
    picture: Option<PathBuf>,
}

pub(super) fn run(args: ChartArgs, common: &Common) -> anyhow::Result<()> {
    let source = args.song.required();
    let (song, heard) = song::analyze(&source, common)?;
    let ChartChoice { difficulty, seed, beat } = args.choice;
    let analysis = beat.apply(&heard);
    let chart = rhythm::generate(song, &analysis, difficulty, seed)?;
    if let Some(path) = &args.picture {
        picture::write(path, &spectrogram(&source)?, &analysis, &chart)
            .with_context(|| path.display().to_string())?;
    }
    let rating = chart.rating();
    let id = Course::from(chart.clone()).id();
    let report = json!({
        "course_id": id,
        "song_id": song,
        "difficulty": difficulty,
        "seed": seed,
        "beat": beat,
        "rating": f64::from(rating.tenths()) / 10.0,
        "notes": chart.notes(),
    });
    output::print(common, &report, || {
        format!(
            "Course      {id}\nDifficulty  {difficulty} ({})\nRating      {rating}\nNotes       {}\nHolds       {}",
            difficulty.name(),
            chart.notes().len(),
            chart.notes().iter().filter(|note| note.is_hold()).count(),
        )
    })
}

fn spectrogram(source: &Source) -> anyhow::Result<Spectrogram> {
    match source {
        Source::Composed(id) => {
            let mut renderer = Renderer::new(&compose(*id)?);
            let mut spectrogram = Spectrogram::new(synth::SAMPLE_RATE);
            while let Some(frames) = renderer.next_frames() {
                spectrogram.push(frames);
            }
            Ok(spectrogram)
        }
        Source::File(path) => {
            let mut decoder = SongFile::open(path)?.decoder()?;
            let mut spectrogram = Spectrogram::new(decoder.sample_rate());
            while let Some(frames) = decoder.next_frames()? {
                spectrogram.push(frames);
            }
            Ok(spectrogram)
        }
    }
}
