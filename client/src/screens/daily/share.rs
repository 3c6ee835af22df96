//! A daily's result as a few lines to paste into a chat. They give nothing of its courses away.

use pulsegrid_shared::protocol::{Daily, DailyResult, Date, LeaderboardEntry, Pick, Verdict};
use pulsegrid_shared::run::{Mode, Outcome};
use pulsegrid_shared::{Difficulty, LaneCount, words};

use crate::ruleset::Ruleset;
use crate::screens::Context;
use crate::screens::flow::PlayRequest;

/// Among fewer players than this, a rank says more than a percentile.
const CROWD: u32 = 20;

/// How a finished run stands with the server.
#[derive(Clone, Debug)]
pub(crate) enum SubmissionStatus {
    /// It had no ticket, or was refused.
    Unranked,
    /// It is on its way, or in the outbox.
    Waiting,
    Judged(Box<Verdict>),
}

/// The text for one finished run, if it was of a daily.
pub(crate) fn share_text(
    request: &PlayRequest,
    outcome: &Outcome,
    status: &SubmissionStatus,
    context: &Context,
) -> Option<String> {
    let date = request.pick?.as_daily().and_then(|daily| daily.date).or(request.daily)?;
    let lanes = match request.pick? {
        Pick::Song { lanes, .. } => lanes,
        pick => pick.as_daily().map(|daily| daily.lanes).unwrap_or_default(),
    };
    let unranked = || "unranked".to_owned();
    let (mut score, mut tally) = (outcome.score, &outcome.tally);
    let place = match status {
        SubmissionStatus::Unranked => unranked(),
        SubmissionStatus::Waiting => "not verified yet".into(),
        SubmissionStatus::Judged(verdict) if verdict.unranked.is_some() => unranked(),
        SubmissionStatus::Judged(verdict) => {
            (score, tally) = (verdict.score, &verdict.tally);
            let entry = verdict.entry.as_ref().filter(|_| verdict.personal_best);
            entry.map_or("not my best".into(), |entry| standing(entry, verdict.total))
        }
    };
    let ruleset = context.mode(tally.mode());
    Some(framed(
        date,
        vec![
            line(ruleset, (request.difficulty, lanes), score, &place),
            ruleset.share_text(tally, score),
        ],
        context,
    ))
}

/// The text for all that the player ranked in on one day, if there is any.
pub(super) fn of_day(daily: &Daily, context: &Context) -> Option<String> {
    let ranked = |result: &DailyResult| {
        let entry = result.entry.as_ref()?;
        let ruleset = context.mode(result.mode);
        let line = line(
            ruleset,
            (result.difficulty, result.lanes),
            entry.score,
            &standing(entry, result.total),
        );
        // An entry has no tally, so marks are given for a run that was played on this device.
        let run = context.profile.best_run(result.leaderboard_id);
        Some(match run.filter(|run| run.score == entry.score && ruleset.shares_with_day()) {
            Some(run) => format!("{line}\n{}", ruleset.share_text(&run.tally, run.score)),
            None => line,
        })
    };
    let mut lines: Vec<_> = daily.results.iter().filter_map(ranked).collect();
    lines.first()?;
    let streak = daily.streak.filter(|streak| streak.current > 1 && daily.remaining.0 > 0);
    lines.extend(streak.map(|streak| format!("🔥 {} days in a row", streak.current)));
    Some(framed(daily.date, lines, context))
}

/// `#2 of 7`, or `top 4%`.
pub(crate) fn standing(entry: &LeaderboardEntry, total: u32) -> String {
    match total < CROWD {
        true => format!("#{} of {total}", entry.rank),
        false => format!("top {}%", entry.top_percent(total)),
    }
}

/// What one of a day's courses is called.
pub(super) fn course_name(mode: Mode, difficulty: Option<Difficulty>) -> &'static str {
    difficulty.map_or(mode.daily_name(), Difficulty::name)
}

fn line(
    ruleset: &dyn Ruleset,
    (difficulty, lanes): (Option<Difficulty>, LaneCount),
    score: u32,
    place: &str,
) -> String {
    let name = course_name(ruleset.mode(), difficulty);
    let lanes = if lanes.is_default() { String::new() } else { format!(" · {lanes} lanes") };
    format!("{} {name}{lanes} · {} · {place}", ruleset.emoji(), words::number(score))
}

fn framed(date: Date, mut lines: Vec<String>, context: &Context) -> String {
    lines.insert(0, format!("Pulsegrid daily {date}"));
    lines.extend(
        context.connection.shared_address().map(|address| format!("{address}/daily/{date}")),
    );
    lines.join("\n")
}
