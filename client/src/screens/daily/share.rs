//! A daily's result as a few lines to paste into a chat. They give nothing of its courses away.

use pulsegrid_shared::protocol::{Daily, DailyResult, Date, Entry, Pick, Verdict};
use pulsegrid_shared::puzzle::{self, DAILY_BOARDS};
use pulsegrid_shared::rhythm::{Difficulty, FLAWLESS};
use pulsegrid_shared::run::{Outcome, Tally};

use crate::game::Context;
use crate::screens::flow::Offer;
use crate::ui::format;

/// A song's score is drawn as this many squares.
const SQUARES: u32 = 10;
/// Among fewer players than this, a rank says more than a percentile.
const CROWD: u32 = 20;

/// How a finished run stands with the server.
#[derive(Clone, Debug)]
pub(in crate::screens) enum Fate {
    /// It had no ticket, or was refused.
    Unranked,
    /// It is on its way, or in the outbox.
    Waiting,
    Judged(Box<Verdict>),
}

/// The text for one finished run, if it was of a daily.
pub(in crate::screens) fn share_text(
    offer: &Offer,
    outcome: &Outcome,
    fate: &Fate,
    context: &Context,
) -> Option<String> {
    let date = match offer.pick? {
        Pick::PastDaily { date, .. } => date,
        _ => offer.daily?,
    };
    let unranked = || "unranked".to_owned();
    let (mut score, mut tally) = (outcome.score, &outcome.tally);
    let place = match fate {
        Fate::Unranked => unranked(),
        Fate::Waiting => "not verified yet".into(),
        Fate::Judged(verdict) if verdict.unranked.is_some() => unranked(),
        Fate::Judged(verdict) => {
            (score, tally) = (verdict.score, &verdict.tally);
            let entry = verdict.entry.as_ref().filter(|_| verdict.personal_best);
            entry.map_or("not my best".into(), |entry| standing(entry, verdict.total))
        }
    };
    let detail = match tally {
        Tally::Rhythm(tally) => {
            let combo = if tally.is_full_combo() { " · full combo" } else { "" };
            format!("{} {}{combo}", squares(score), format::percent(tally.accuracy))
        }
        Tally::Puzzle(tally) => marks(tally),
    };
    Some(framed(date, vec![line(offer.difficulty, score, &place), detail], context))
}

/// The text for all that the player ranked in on one day, if there is any.
pub(super) fn of_day(daily: &Daily, context: &Context) -> Option<String> {
    let ranked = |result: &DailyResult| {
        let entry = result.entry.as_ref()?;
        let line = line(result.difficulty, entry.score, &standing(entry, result.total));
        // An entry has no tally, so marks are given for a run that was played on this device.
        let run = context.profile().best_run(result.leaderboard_id);
        Some(match run.filter(|run| run.score == entry.score).map(|run| &run.tally) {
            Some(Tally::Puzzle(tally)) => format!("{line}\n{}", marks(tally)),
            _ => line,
        })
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

/// One for each board of the daily: at par, over par, the one at which the counted run ended, or not reached.
fn marks(tally: &puzzle::Tally) -> String {
    let completed = tally.pars().map(|at_par| if at_par { "🟩" } else { "🟨" });
    let rest = tally.timed_out.then_some("🟥").into_iter().chain(std::iter::repeat("⬛"));
    let marks: String = completed.chain(rest).take(DAILY_BOARDS).collect();
    format!("{marks} {} of {DAILY_BOARDS} at par", tally.at_par)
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
    fn each_board_has_its_own_mark_in_order() {
        let tally = puzzle::Tally {
            completed: 3,
            at_par: 2,
            over_par: 0b010,
            timed_out: true,
            ..Default::default()
        };
        assert_eq!(marks(&tally), "🟩🟨🟩🟥⬛ 2 of 5 at par");
    }

    #[test]
    fn only_a_flawless_score_fills_every_square() {
        assert_eq!(squares(FLAWLESS), "🟩".repeat(10));
        assert_eq!(squares(FLAWLESS - 1), "🟩".repeat(9) + "🟨");
        assert_eq!(squares(249_999), "🟩".repeat(2) + &"⬛".repeat(8));
    }
}
