//! `pulsegrid chart`

use clap::Args;
use pulsegrid_shared::Seed;
use pulsegrid_shared::rhythm::{self, Difficulty};
use pulsegrid_shared::run::Course;
use serde_json::json;

use super::song::{self, SongArgs};
use super::{Common, output};

#[derive(Args)]
pub(super) struct ChartArgs {
    #[command(flatten)]
    song: SongArgs,
    #[command(flatten)]
    choice: ChartChoice,
}

/// Which of a song's charts.
#[derive(Args, Clone, Copy)]
pub(super) struct ChartChoice {
    /// From 0, the easiest, to 4
    #[arg(long, value_name = "D", default_value = "2")]
    pub(super) difficulty: Difficulty,
    /// Picks the lanes; 0 is the song's standard chart
    #[arg(long, value_name = "S", default_value = "0")]
    pub(super) seed: Seed,
}

pub(super) fn run(args: ChartArgs, common: &Common) -> anyhow::Result<()> {
    let (song, analysis) = song::analyze(&args.song.required(), common)?;
    let ChartChoice { difficulty, seed } = args.choice;
    let chart = rhythm::generate(song, &analysis, difficulty, seed)?;
    let id = Course::from(chart.clone()).id();
    let report = json!({
        "course_id": id,
        "song_id": song,
        "difficulty": difficulty,
        "seed": seed,
        "notes": chart.notes(),
    });
    output::print(common, &report, || {
        format!(
            "Course      {id}\nDifficulty  {difficulty} ({})\nNotes       {}\nHolds       {}",
            difficulty.name(),
            chart.notes().len(),
            chart.notes().iter().filter(|note| note.is_hold()).count(),
        )
    })
}
