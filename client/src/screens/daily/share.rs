//! A daily's result as a few lines to paste into a chat. They give nothing of its courses away.

use pulsegrid_shared::protocol::{Daily, DailyResult, Date, Entry, Pick, Verdict};
use pulsegrid_shared::rhythm::{Difficulty, FLAWLESS};
use pulsegrid_shared::run::{Outcome, Tally};

use crate::game::Context;
use crate::screens::flow::Offer;
use crate::ui::format;

/// A song's score is drawn as this many squares.
const SQUARES: u32 = 10;
/// Among fewer players than this, a rank says more than a percentile.
const CROWD: u32 = 20;

/// The text for one finished run, if it was of a daily.
pub(in crate::screens) fn share_text(
    offer: &Offer,
    outcome: &Outcome,
    verdict: Option<&Verdict>,
    context: &Context,
) -> Option<String> {
    let (date, difficulty) = match offer.pick? {
        Pick::Daily { difficulty } => (offer.ticket_day?, Some(difficulty)),
        Pick::DailyPuzzle => (offer.ticket_day?, None),
        Pick::PastDaily { date, difficulty } => (date, difficulty),
        _ => return None,
    };
    let place = match verdict {
        Some(Verdict { entry: Some(entry), total, personal_best: true, .. }) => {
            standing(entry, *total)
        }
        Some(Verdict { unranked: None, .. }) => "not my best".into(),
        _ => "unranked".into(),
    };
    let detail = match &outcome.tally {
        Tally::Rhythm(tally) => {
            let combo = if tally.is_full_combo() { " · full combo" } else { "" };
            format!("{} {}{combo}", squares(outcome.score), format::percent(tally.accuracy))
        }
        Tally::Puzzle(tally) => format!(
            "{}{}{} {} at par",
            "🟩".repeat(tally.clean as usize),
            "🟨".repeat(tally.completed.saturating_sub(tally.clean) as usize),
            "🟥".repeat(tally.timed_out.into()),
            tally.at_par,
        ),
    };
    Some(framed(date, vec![line(difficulty, outcome.score, &place), detail], context))
}

/// The text for all that the player ranked in on one day, if there is any.
pub(super) fn of_day(daily: &Daily, context: &Context) -> Option<String> {
    let ranked = |result: &DailyResult| {
        let entry = result.entry.as_ref()?;
        Some(line(result.difficulty, entry.score, &standing(entry, result.total)))
    };
    let mut lines: Vec<_> = daily.results.iter().filter_map(ranked).collect();
    lines.first()?;
    let streak = daily.streak.filter(|streak| streak.current > 1 && daily.remaining.0 > 0);
    lines.extend(streak.map(|streak| format!("🔥 {} days in a row", streak.current)));
    Some(framed(daily.date, lines, context))
}

/// `#2 of 7`, or `top 4%`.
pub(super) fn standing(entry: &Entry, total: u32) -> String {
    match total < CROWD {
        true => format!("#{} of {total}", entry.rank),
        false => format!("top {}%", entry.top_percent(total)),
    }
}

fn line(difficulty: Option<Difficulty>, score: u32, place: &str) -> String {
    let (mark, name) =
        difficulty.map_or(("🧩", "Puzzle"), |difficulty| ("🎵", difficulty.name()));
    format!("{mark} {name} · {} · {place}", format::number(score))
}

fn squares(score: u32) -> String {
    let halves = score / (FLAWLESS / SQUARES / 2);
    let square = |index| ["⬛", "🟨", "🟩"][halves.saturating_sub(2 * index).min(2) as usize];
    (0..SQUARES).map(square).collect()
}

fn framed(date: Date, mut lines: Vec<String>, context: &Context) -> String {
    lines.insert(0, format!("Pulsegrid daily {date}"));
    lines.extend(
        context.connection.shared_address().map(|address| format!("{address}/daily/{date}")),
    );
    lines.join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_flawless_score_fills_every_square() {
        assert_eq!(squares(FLAWLESS), "🟩".repeat(10));
        assert_eq!(squares(FLAWLESS - 1), "🟩".repeat(9) + "🟨");
        assert_eq!(squares(249_999), "🟩".repeat(2) + &"⬛".repeat(8));
    }
}
