//! From a share code to the chart that it names.

use pulsegrid_shared::compose::compose;
use pulsegrid_shared::{ShareCode, SharedSong};

use super::{link, play_song};
use crate::online::{Link, PASTED_CHARS};
use crate::platform::{IN_BROWSER, task};
use crate::screens::dialog::Dialog;
use crate::screens::entry::{Kind, Question};
use crate::screens::waiting::{then, wait_for};
use crate::screens::{Go, Screen};
use crate::song::Source;

const FAILED: &str = "Cannot play this";

pub(in crate::screens) fn ask_for_share_code() -> Box<dyn Screen> {
    let help = "A friend copies one from a song's Practice screen. A link will do as well.";
    Question::new("Share code", help, PASTED_CHARS).kind(Kind::Code(ShareCode::ALPHABET)).ask(
        |text, context| match Link::find(text) {
            Some(link) => Ok(link::follow(link?, context)),
            None => {
                let code = text.parse::<ShareCode>().map_err(|error| error.to_string())?;
                Ok(Go::Replace(play_shared(code)))
            }
        },
    )
}

/// As the game's first screen. A browser makes no sound before a press, so there it waits for one.
pub(crate) fn offer_shared(code: ShareCode) -> Box<dyn Screen> {
    if !IN_BROWSER {
        return play_shared(code);
    }
    let difficulty = code.difficulty.name();
    let text =
        format!("You have been sent a song on {difficulty}. Hit each note as it reaches the line.");
    Dialog::new("Ready?", text)
        .choice("Play", move |_| Go::Replace(play_shared(code)))
        .choice("Not yet", |_| Go::Back)
        .open()
}

pub(super) fn play_shared(code: ShareCode) -> Box<dyn Screen> {
    let ShareCode { difficulty, seed, beat, .. } = code;
    let play = move |source| Go::Replace(play_song(source, difficulty, seed, Some(beat)));
    wait_for("Loading", move |_, _| async move {
        if let SharedSong::Composed(id) = code.song {
            // No other track may stand in for one that this version cannot compose.
            let refusal = task::blocking(move || compose(id).err()).await;
            return then(move |_| match refusal {
                Some(refusal) => Go::Replace(Dialog::failure(FAILED, &refusal.to_string())),
                None => play(Source::Composed(id)),
            });
        }
        then(move |context| match context.library.find(code.song) {
            Some(path) => play(Source::File(path)),
            // Just after launch the library has not been read; after that it holds the album.
            None if context.library.contents().entries.is_empty() => Go::Replace(play_shared(code)),
            None => Go::Replace(Dialog::failure(
                FAILED,
                "that code is for a song file that your library has not read; add the same file first",
            )),
        })
    })
}
