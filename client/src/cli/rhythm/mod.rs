//! `pulsegrid chart`, and how it and `pulsegrid import` report a rating.

pub(super) mod export;
pub(super) mod import;
mod picture;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use picture::Spectrogram;
use pulsegrid_shared::compose::compose;
use pulsegrid_shared::rhythm::{self, Demand, Rating};
use pulsegrid_shared::run::Course;
use serde::Serialize;
use serde_json::json;

use crate::cli::course::ChartChoice;
use crate::cli::song::{self, SongArgs};
use crate::cli::{Common, output};
use crate::modes::rhythm::chart_of;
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

/// A rating, and how much of it each demand makes.
#[derive(Serialize)]
struct RatingReport {
    rating: f64,
    demands: BTreeMap<String, f64>,
}

impl From<Rating> for RatingReport {
    fn from(rating: Rating) -> Self {
        let points = |tenths: u16| f64::from(tenths) / 10.0;
        let demands = Demand::ALL.map(|it| (it.name().to_lowercase(), points(rating.part(it))));
        Self { rating: points(rating.tenths()), demands: demands.into() }
    }
}

pub(super) fn run(args: ChartArgs, common: &Common) -> anyhow::Result<()> {
    let source = args.song.required();
    let (song, heard) = song::analyze(&source, common)?;
    let ChartChoice { difficulty, seed, beat, lanes, modifiers } = args.choice;
    let modifiers = modifiers.get();
    let analysis = beat.apply(&heard);
    let chart = rhythm::generate(song, &analysis, lanes, difficulty, seed)?;
    let course = Course::from(chart).with_modifiers(modifiers)?;
    let chart = chart_of(&course);
    if let Some(path) = &args.picture {
        picture::write(path, &spectrogram(&source)?, &analysis, chart)
            .with_context(|| path.display().to_string())?;
    }
    let (id, rating) = (course.id(), chart.rating(modifiers.rate()));
    let figures = RatingReport::from(rating);
    let report = json!({
        "course_id": id,
        "song_id": song,
        "difficulty": difficulty,
        "seed": seed,
        "beat": beat,
        "lanes": lanes,
        "modifiers": modifiers,
        "rating": figures.rating,
        "demands": figures.demands,
        "notes": chart.notes(),
    });
    output::print(common, &report, || {
        format!(
            "Course      {id}\nDifficulty  {difficulty} ({})\nLanes       {lanes}\nRating      {rating}\nNotes       {}\nHolds       {}",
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
