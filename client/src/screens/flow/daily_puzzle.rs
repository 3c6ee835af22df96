//! Every way into today's puzzle set. None spends the day's one ranked attempt without asking.

use pulsegrid_shared::Millis;
use pulsegrid_shared::protocol::Ticket;
use pulsegrid_shared::run::{Judge, Mode, Play, Rate};

use super::offer::play_alone;
use super::{Offer, Purpose, take, with_server};
use crate::game::Context;
use crate::online::{Entrant, Session};
use crate::screens::dialog::Dialog;
use crate::screens::waiting::then;
use crate::screens::{Go, Screen};
use crate::ui::format;

/// With less of the day left than this, a request for a ticket might reach the server tomorrow.
const NEAR_MIDNIGHT: Millis = Millis(60_000);

/// Asks before the attempt begins.
pub(in crate::screens) fn confirm() -> Box<dyn Screen> {
    let text = "Only your first attempt of the day is ranked, and it cannot be paused.\n\n\
                New to the puzzle? The Puzzle screen has How to play, which takes a minute.";
    Dialog::new("Ready?", text.into())
        .choice("Start", |_| start())
        .choice("Not yet", |_| Go::Back)
        .open()
}

/// For a player whose attempt seems to be spent. The day may have turned since that was learnt, so
/// it starts without asking only if the server says so now.
pub(in crate::screens) fn again() -> Box<dyn Screen> {
    with_server("Getting ready", "Cannot start", |session, _| async move {
        let daily = session.api.daily().await?;
        let is_spent = daily.results.iter().any(|it| it.mode == Mode::Puzzle && it.attempts > 0);
        let is_safe = is_spent && daily.remaining > NEAR_MIDNIGHT;
        Ok(then(move |_| if is_safe { start() } else { Go::Replace(confirm()) }))
    })
}

fn start() -> Go {
    Go::Replace(take(Offer::daily_puzzle(), Purpose::Solo))
}

/// Says that the request got no reply, though the server may have heard it.
pub(super) fn no_reply(cause: &str, session: Session) -> Box<dyn Screen> {
    let text = format!(
        "{}\n\nIf the server heard the request, your attempt's clock is running. Try again soon, \
         and you play with the time that is left.",
        format::sentence(cause)
    );
    Dialog::new("No reply", text)
        .choice("Try again", move |_| {
            Go::Replace(play_alone(Offer::daily_puzzle(), Some(session.clone())))
        })
        .choice("Back", |_| Go::Back)
        .open()
}

/// Whether a ticket's first reply was lost so long ago that its run is over before it begins.
pub(super) fn is_out_of_time(ticket: &Ticket) -> bool {
    ticket.elapsed > Millis::ZERO && {
        let mut judge = Judge::new(&ticket.course, Rate::NORMAL);
        judge.advance(ticket.elapsed, |_| {});
        judge.is_over()
    }
}

/// Tells the player so. A run with no moves is sent, since that keeps their streak.
pub(super) fn end_unplayed(
    offer: Offer,
    entrant: Entrant,
    context: &mut Context,
) -> Box<dyn Screen> {
    let text = format!(
        "Your attempt began {} ago, but the server's reply never arrived, and the first board's \
         time has run out. It has no score, but your streak is kept.",
        format::length(entrant.ticket.elapsed)
    );
    let run = entrant.submission(&Play::default(), 0);
    drop(context.connection.submit(entrant, run));
    Dialog::new("Out of time", text)
        .choice("Play unranked", move |_| Go::Replace(take(offer.clone(), Purpose::Solo)))
        .choice("Back", |_| Go::Back)
        .open()
}
