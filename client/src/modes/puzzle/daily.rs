//! The day's set of boards: its card, and the ways in. None spends the one attempt without asking.

use pulsegrid_shared::protocol::{Daily, Pick};
use pulsegrid_shared::run::Mode;
use pulsegrid_shared::{Millis, words};

use super::requests;
use crate::screens::daily::{attempts, is_over, results, standing};
use crate::screens::dialog::Dialog;
use crate::screens::flow::{self, with_server};
use crate::screens::waiting::then;
use crate::screens::{DailyCard, Go, Screen};
use crate::ui::prelude::*;

/// With less of the day left than this, a request for a ticket might reach the server tomorrow.
const NEAR_MIDNIGHT: Millis = Millis(60_000);

pub(super) fn card(daily: &Daily, is_unanswered: bool) -> DailyCard {
    let Some(result) = results(daily, Mode::Puzzle).next() else {
        return DailyCard { rule: "", content: col![] };
    };
    let entry = result.entry.as_ref();
    let is_open = !is_over(daily) && (result.attempts == 0 || is_unanswered && entry.is_none());
    let headline = match entry {
        Some(entry) => words::number(entry.score),
        None if result.attempts == 0 => "Five boards, unseen until you start".into(),
        None if is_open => "Its clock is running: play now".into(),
        None => "No ranked score".into(),
    };
    let place = entry.map(|entry| text(standing(entry, result.total), BODY, GOLD).bold());
    let rank = entry.map(|entry| format!("Rank {}", words::number(entry.rank)));
    let facts = words::line([
        rank,
        Some(attempts(result)),
        Some(format!("{} on the leaderboard", words::number(result.total))),
    ]);
    DailyCard {
        rule: if is_open { "Your first attempt counts" } else { "Unranked from now on" },
        content: col![
            row![text(headline, LARGE, WHITE).bold(), place].gap(16.0),
            text(facts, SMALL, MUTED)
        ]
        .gap(4.0),
    }
}

pub(crate) fn play(daily: &Daily) -> Box<dyn Screen> {
    if is_over(daily) {
        let pick =
            Pick::PastDaily { date: daily.date, difficulty: None, lanes: Default::default() };
        flow::play(requests::picked(pick, format!("Daily set of {}", daily.date)))
    } else if results(daily, Mode::Puzzle).any(|result| result.attempts > 0) {
        again()
    } else {
        confirm()
    }
}

/// Asks before the attempt begins.
pub(crate) fn confirm() -> Box<dyn Screen> {
    let text = "Only your first attempt of the day is ranked, and it cannot be paused.\n\n\
                New to the puzzle? The Puzzle screen has “How to play”, which takes a minute.";
    Dialog::new("Ready?", text.into())
        .choice("Start", |_| start())
        .choice("Not yet", |_| Go::Back)
        .open()
}

/// For a player whose attempt seems to be spent. The day may have turned since that was learnt, so
/// it starts without asking only if the server says so now.
fn again() -> Box<dyn Screen> {
    with_server("Getting ready", "Cannot start", |session, _| async move {
        let daily = session.api.daily().await?;
        let is_spent = daily.results.iter().any(|it| it.mode == Mode::Puzzle && it.attempts > 0);
        let is_safe = is_spent && daily.remaining > NEAR_MIDNIGHT;
        Ok(then(move |_| if is_safe { start() } else { Go::Replace(confirm()) }))
    })
}

fn start() -> Go {
    Go::Replace(flow::play(requests::picked(Pick::DailyPuzzle, "Daily set")))
}
