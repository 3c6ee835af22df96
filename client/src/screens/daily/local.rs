//! The daily of a game with no server at all: the embedded server's, made here from the date.

use pulsegrid_shared::protocol::Date;

use crate::screens::dialog::Dialog;
use crate::screens::{Go, Modes, Screen};

pub(super) fn open(today: Date, modes: Modes) -> Box<dyn Screen> {
    let text = format!(
        "The server cannot be reached, so this is the local daily of {today}. Friends who play \
         without a server get the same song and boards. Runs are unranked."
    );
    let dialog = modes.iter().fold(Dialog::new("Local daily", text), |dialog, &mode| {
        dialog.choice(mode.mode().daily_name(), move |_| Go::Push(mode.play_local_daily(today)))
    });
    dialog.choice("Back", |_| Go::Back).open()
}
