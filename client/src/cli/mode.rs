//! What `bot` and `demo` are to play.

use clap::{Args, ValueEnum};
use pulsegrid_shared::protocol::Pick;

use super::chart::ChartChoice;
use super::song::{self, SongArgs};
use super::{output, usage_error};
use crate::online::Session;
use crate::ui::format;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Mode {
    Rhythm,
    Puzzle,
}

#[derive(Args)]
pub(super) struct CourseArgs {
    /// Which game to play
    #[arg(long, default_value = "rhythm")]
    mode: Mode,
    #[command(flatten)]
    song: SongArgs,
    #[command(flatten)]
    choice: ChartChoice,
}

impl CourseArgs {
    pub(super) fn daily(&self) -> Pick {
        match self.mode {
            Mode::Rhythm => Pick::Daily { difficulty: self.choice.difficulty },
            Mode::Puzzle => Pick::DailyPuzzle,
        }
    }

    /// Stops with a usage error if the arguments mix the modes.
    pub(super) fn check(&self) {
        if self.mode == Mode::Puzzle && self.song.given().is_some() {
            usage_error("the puzzle has no song; leave out the song or --mode puzzle");
        }
    }

    /// The course, with a line that describes it. Its song is sent to the server if it needs to be.
    pub(super) async fn pick(
        &self,
        session: &Session,
        for_room: bool,
    ) -> anyhow::Result<(Pick, String)> {
        if self.mode == Mode::Puzzle {
            return Ok((
                if for_room { Pick::PuzzleRace } else { Pick::Ladder },
                "fresh puzzle boards".into(),
            ));
        }
        let song = song::send(&self.song.or_short_track(), session, for_room).await?;
        let ChartChoice { difficulty, seed, beat } = self.choice;
        let facts = format::song_facts(difficulty.name(), song.milli_bpm, song.duration);
        let pick = Pick::Song { song: song.id, difficulty, seed, beat };
        Ok((pick, format!("{} ({facts})", output::plain(&song.title))))
    }
}
