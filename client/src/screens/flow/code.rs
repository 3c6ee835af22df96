//! Asking for a share code, and opening one.

use pulsegrid_shared::ShareCode;

use super::link;
use crate::platform::IN_BROWSER;
use crate::screens::dialog::Dialog;
use crate::screens::text_entry::{Kind, Question};
use crate::screens::{Context, EntryPoint, Go, Screen};
use crate::services::online::{Link, PASTED_CHARS};

pub(crate) fn ask_for_share_code() -> Box<dyn Screen> {
    let help = "A friend copies one from a song's Practice screen. A link will do as well.";
    Question::new("Share code", help, PASTED_CHARS).kind(Kind::Code(ShareCode::ALPHABET)).ask(
        |text, context| match Link::find(text) {
            Some(link) => Ok(link::follow(link?, context)),
            None => {
                let code = text.parse::<ShareCode>().map_err(|error| error.to_string())?;
                Ok(Go::Replace(context.open(EntryPoint::Code(code))))
            }
        },
    )
}

/// As the game's first screen. A browser makes no sound before a press, so there it waits for one.
pub(crate) fn offer_shared(code: ShareCode, context: &Context) -> Box<dyn Screen> {
    if !IN_BROWSER {
        return context.open(EntryPoint::Code(code));
    }
    let difficulty = code.difficulty.name();
    let text =
        format!("You have been sent a song on {difficulty}. Hit each note as it reaches the line.");
    Dialog::new("Ready?", text)
        .choice("Play", move |context| Go::Replace(context.open(EntryPoint::Code(code))))
        .choice("Not yet", |_| Go::Back)
        .open()
}
