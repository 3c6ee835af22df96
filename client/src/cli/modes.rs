//! The commands and arguments that belong to one mode or another.

use clap::{Args, Subcommand};
use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::puzzle::Level;
use pulsegrid_shared::{Difficulty, Seed};

use super::song::SongArgs;
use super::{Common, puzzle, rhythm};
use crate::app::Opening;
use crate::modes;

/// The commands that make a mode's courses.
#[derive(Subcommand)]
pub(super) enum Generate {
    /// Make a song's chart
    Chart(rhythm::ChartArgs),
    /// Make puzzle boards
    Puzzle(puzzle::PuzzleArgs),
}

impl Generate {
    pub(super) fn run(self, common: &Common) -> anyhow::Result<()> {
        match self {
            Self::Chart(args) => rhythm::run(args, common),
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
    /// From 0, the easiest, to 4 [default: the one played last]
    #[arg(long, value_name = "D")]
    difficulty: Option<Difficulty>,
    /// Picks the lanes, or the boards; 0 is a song's standard chart
    #[arg(long, value_name = "S", default_value = "0")]
    seed: Seed,
    /// Corrects the beat, as for `chart` [default: as you left it on the song's screen]
    #[arg(long, value_name = "FIX", conflicts_with = "level")]
    beat: Option<BeatFix>,
}

impl PlayArgs {
    pub(super) fn opening(self) -> Opening {
        let Self { song, level, difficulty, seed, beat } = self;
        if let Some(level) = level {
            return Opening::with(move |_| modes::puzzle::practise(level, seed));
        }
        let source = song.required();
        Opening::with(move |context| {
            let difficulty = difficulty.unwrap_or(context.profile.difficulty);
            modes::rhythm::play_song(source, difficulty, seed, beat)
        })
    }
}
