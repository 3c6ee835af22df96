//! The commands and arguments that belong to one mode or another.

use clap::{Args, Subcommand};
use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::puzzle::Level;
use pulsegrid_shared::{Difficulty, LaneCount, Seed};

use super::course::{ModifierArgs, generated_lanes};
use super::song::SongArgs;
use super::{Common, puzzle, rhythm};
use crate::app::Opening;
use crate::modes;
use crate::modes::rhythm::Generated;

/// The commands that make a mode's courses.
#[derive(Subcommand)]
pub(super) enum Generate {
    /// Make a song's chart
    Chart(rhythm::ChartArgs),
    /// Add charts of osu!mania, StepMania, Etterna or Quaver to the library
    Import(rhythm::import::ImportArgs),
    /// Write a chart for osu!mania, Quaver, StepMania or Etterna
    Export(rhythm::export::ExportArgs),
    /// Make puzzle boards
    Puzzle(puzzle::PuzzleArgs),
}

impl Generate {
    pub(super) fn run(self, common: &Common) -> anyhow::Result<()> {
        match self {
            Self::Chart(args) => rhythm::run(args, common),
            Self::Import(args) => rhythm::import::run(args, common),
            Self::Export(args) => rhythm::export::run(args, common),
            Self::Puzzle(args) => puzzle::run(args, common),
        }
    }
}

#[derive(Args)]
pub(super) struct PlayArgs {
    #[command(flatten)]
    song: SongArgs,
    /// Practise the puzzle from this level, instead of playing a song
    #[arg(long, value_name = "L", group = "song", conflicts_with = "difficulty")]
    level: Option<Level>,
    /// From 0, the easiest, to 4, or a name such as hard [default: the one played last]
    #[arg(long, value_name = "D")]
    difficulty: Option<Difficulty>,
    /// Picks the lanes, or the boards; 0 is a song's standard chart
    #[arg(long, value_name = "S", default_value = "0")]
    seed: Seed,
    /// Corrects the beat, as for `chart` [default: as you left it on the song's screen]
    #[arg(long, value_name = "FIX", conflicts_with = "level")]
    beat: Option<BeatFix>,
    /// 4, 6 or 8 [default: as you chose in the game]
    #[arg(long, value_name = "N", value_parser = generated_lanes, conflicts_with = "level")]
    lanes: Option<LaneCount>,
    #[command(flatten)]
    modifiers: ModifierArgs,
}

impl PlayArgs {
    pub(super) fn opening(self) -> Opening {
        let Self { song, level, difficulty, seed, beat, lanes, modifiers } = self;
        if let Some(level) = level {
            return Opening::with(move |_| modes::puzzle::practise(level, seed));
        }
        let source = song.required();
        Opening::with(move |context| {
            let difficulty = difficulty.unwrap_or(context.profile.difficulty);
            let lanes = lanes.unwrap_or(context.profile.lanes.nearest_generated());
            let modifiers = modifiers.get();
            modes::rhythm::play_song(source, Generated { lanes, difficulty, seed, modifiers }, beat)
        })
    }
}
