//! What can go wrong with the request for a ticket that spends an attempt.

use pulsegrid_shared::protocol::Ticket;
use pulsegrid_shared::run::{Judge, Play, Rate};
use pulsegrid_shared::{Millis, words};

use super::request::play_on;
use super::{PlayRequest, play};
use crate::screens::dialog::Dialog;
use crate::screens::{Context, Go, Screen};
use crate::services::online::{RankedRun, Session};

/// Says that the request got no reply, though the server may have heard it.
pub(super) fn no_reply(cause: &str, request: PlayRequest, session: Session) -> Box<dyn Screen> {
    let cost = match request.song {
        Some(_) => "If the server heard the request, trying again takes up the same attempt.",
        None => {
            "If the server heard the request, your attempt's clock is running. Try again soon, \
             and you play with the time that is left."
        }
    };
    let text = format!("{}\n\n{cost}", words::sentence(cause));
    Dialog::new("No reply", text)
        .choice("Try again", move |_| Go::Replace(play_on(request.clone(), Some(session.clone()))))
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
    request: PlayRequest,
    ranked: RankedRun,
    context: &mut Context,
) -> Box<dyn Screen> {
    let text = format!(
        "Your attempt began {} ago, but the server's reply never arrived, and the first board's \
         time has run out. It has no score{}.",
        words::length(ranked.ticket.elapsed),
        if request.has_one_attempt() { ", but your streak is kept" } else { "" }
    );
    let run = ranked.submission(&Play::default(), 0);
    drop(context.connection.submit(ranked, run));
    Dialog::new("Out of time", text)
        .choice("Play unranked", move |_| Go::Replace(play(request.clone())))
        .choice("Back", |_| Go::Back)
        .open()
}
