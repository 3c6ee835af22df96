//! Asking for a share code.

use pulsegrid_shared::ShareCode;

use super::link;
use crate::screens::text_entry::{Kind, Question};
use crate::screens::{EntryPoint, Go, Screen};
use crate::services::online::{Link, PASTED_CHARS};

pub(crate) fn ask_for_share_code() -> Box<dyn Screen> {
    let help = "A friend copies one with Share on a song's screen. A link will do as well.";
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
