//! The daily of a game with no server at all: the embedded server's, made here from the date.

use pulsegrid_shared::ComposedId;
use pulsegrid_shared::protocol::{DailySeeds, Date};
use pulsegrid_shared::puzzle::BoardSet;

use crate::screens::dialog::Dialog;
use crate::screens::flow::{self, Offer, Purpose};
use crate::screens::{Go, Screen};
use crate::song::Source;

pub(super) fn open(today: Date) -> Box<dyn Screen> {
    let DailySeeds { song, boards, .. } = DailySeeds::of(today, "");
    let text = format!(
        "The server cannot be reached, so this is the local daily of {today}. Friends who play \
         without a server get the same song and boards. Runs are unranked."
    );
    Dialog::new("Local daily", text)
        .choice("The song", move |_| {
            Go::Push(flow::load_song(Source::Composed(ComposedId::full(song)), Purpose::Solo))
        })
        .choice("The puzzle", move |_| {
            let offer =
                Offer::unranked(BoardSet::daily(boards).into(), format!("Local daily of {today}"));
            Go::Push(flow::take(offer, Purpose::Solo))
        })
        .choice("Back", |_| Go::Back)
        .open()
}
