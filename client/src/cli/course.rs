//! What `bot` and `demo` are to play.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::protocol::Pick;
use pulsegrid_shared::run::{Mode, Modifiers, Rate};
use pulsegrid_shared::{Difficulty, LaneCount, Seed, words};

use super::song::{self, SongArgs};
use super::{output, usage_error};
use crate::services::online::Session;

/// Which of a song's charts.
#[derive(Args, Clone, Copy)]
pub(super) struct ChartChoice {
    /// From 0, the easiest, to 4, or a name such as hard
    #[arg(long, value_name = "D", default_value = "2")]
    pub(super) difficulty: Difficulty,
    /// Picks the lanes; 0 is the song's standard chart
    #[arg(long, value_name = "S", default_value = "0")]
    pub(super) seed: Seed,
    /// Corrects the beat: shifted, half, half_shifted, double or double_shifted
    #[arg(long, value_name = "FIX", default_value_t)]
    pub(super) beat: BeatFix,
    /// 4, 6 or 8
    #[arg(long, value_name = "N", default_value_t, value_parser = generated_lanes)]
    pub(super) lanes: LaneCount,
    #[command(flatten)]
    pub(super) modifiers: ModifierArgs,
}

/// How a chart is played.
#[derive(Args, Clone, Copy)]
pub(super) struct ModifierArgs {
    /// The song's speed, from 0.7 to 2.0 in steps of 0.05
    #[arg(long, value_name = "R", default_value = "1.0")]
    rate: Rate,
    /// Swap left and right
    #[arg(long)]
    mirror: bool,
}

impl ModifierArgs {
    pub(super) fn get(self) -> Modifiers {
        Modifiers::new(self.rate, self.mirror).expect("only a course's rates are parsed")
    }
}

pub(super) fn generated_lanes(text: &str) -> Result<LaneCount, &'static str> {
    let lanes = text.parse().ok().filter(|lanes: &LaneCount| lanes.is_generated());
    lanes.ok_or("songs are charted for 4, 6 or 8 lanes")
}

fn mode_parser() -> impl TypedValueParser<Value = Mode> {
    let keys = PossibleValuesParser::new(Mode::ALL.map(Mode::key));
    keys.try_map(|key| Mode::ALL.into_iter().find(|mode| mode.key() == key).ok_or("no such mode"))
}

#[derive(Args)]
pub(super) struct CourseArgs {
    /// Which game to play
    #[arg(long, default_value = Mode::ALL[0].key(), value_parser = mode_parser())]
    mode: Mode,
    #[command(flatten)]
    song: SongArgs,
    #[command(flatten)]
    choice: ChartChoice,
}

impl CourseArgs {
    pub(super) fn daily(&self) -> Pick {
        if !self.choice.modifiers.get().is_none() {
            usage_error("the daily has no modifiers; leave out --rate and --mirror");
        }
        Pick::daily(self.mode, self.choice.difficulty, self.choice.lanes)
    }

    /// Stops with a usage error if the arguments mix the modes.
    pub(super) fn check(&self) {
        if !self.mode.has_song() && self.song.given().is_some() {
            let mode = self.mode.key();
            usage_error(&format!("the {mode} has no song; leave out the song or --mode {mode}"));
        }
    }

    /// The course, with a line that describes it. Its song is sent to the server if it needs to be.
    pub(super) async fn pick(
        &self,
        session: &Session,
        for_room: bool,
    ) -> anyhow::Result<(Pick, String)> {
        if let Some(pick) = Pick::without_song(self.mode, for_room) {
            return Ok((pick, format!("a fresh {}", self.mode.course_noun())));
        }
        let song = song::send(&self.song.or_short_track(), session, for_room).await?;
        let ChartChoice { difficulty, seed, beat, lanes, modifiers } = self.choice;
        let facts = words::song_facts(difficulty.name(), song.milli_bpm, song.duration);
        let pick =
            Pick::Song { song: song.id, difficulty, lanes, seed, beat, modifiers: modifiers.get() };
        Ok((pick, format!("{} ({facts})", output::plain(&song.title))))
    }
}
