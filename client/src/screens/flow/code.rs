//! From a share code to the chart that it names.

use pulsegrid_shared::{ShareCode, SharedSong};

use super::play_song;
use crate::game::Context;
use crate::screens::entry::{Kind, Question};
use crate::screens::{Go, Screen};
use crate::song::Source;

pub(in crate::screens) fn ask_for_share_code() -> Box<dyn Screen> {
    let help = "A friend copies one from a song's Practice screen.";
    Question::new("Share code", help, ShareCode::LONGEST).kind(Kind::Code(ShareCode::ALPHABET)).ask(
        |text, context| {
            let code = text.parse::<ShareCode>().map_err(|error| error.to_string())?;
            play_shared(code, context).map(Go::Replace)
        },
    )
}

fn play_shared(code: ShareCode, context: &Context) -> Result<Box<dyn Screen>, String> {
    let source = match code.song {
        SharedSong::Composed(id) => Source::Composed(id),
        file => Source::File(context.library.find(file).ok_or(
            "that code is for a song file that your library has not read; add the same file first",
        )?),
    };
    Ok(play_song(source, code.difficulty, code.seed))
}
