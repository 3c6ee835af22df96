//! Acts on what servers say about runs, whichever screen is up and however long a run has waited.

use pulsegrid_shared::TicketId;
use pulsegrid_shared::protocol::{Daily, Verdict, ladder_leaderboard};
use pulsegrid_shared::run::Tally;

use super::{Context, Topic};
use crate::online::{Answer, Failure};
use crate::platform::task::Task;
use crate::profile::Deed;
use crate::ui::format;

/// What is still to be done about the answers that have come.
#[derive(Default)]
pub(super) struct Verdicts {
    /// Those that no results screen has taken yet, oldest first.
    untaken: Vec<Answer>,
    /// Today's daily, asked for to learn the streak.
    daily: Task<Result<Daily, Failure>>,
}

impl Context {
    /// The news of a run, if there is any, for a screen that shows it. No notice then repeats it.
    pub(crate) fn take_verdict(&mut self, ticket: TicketId) -> Option<Result<Verdict, Failure>> {
        self.notices.withdraw(Topic::Run(ticket));
        Some(self.verdicts.untaken.extract_if(.., |it| it.ticket == ticket).last()?.result)
    }

    pub(super) fn update_verdicts(&mut self) {
        for answer in self.connection.update(self.now) {
            match &answer.result {
                Ok(verdict) => self.credit(verdict, &answer),
                Err(failure) if !answer.has_waited => self.connection.report(failure, self.now),
                Err(_) => {}
            }
            if let Some(news) = news(&answer) {
                self.notices.keep(&news, Topic::Run(answer.ticket));
            }
            self.verdicts.untaken.push(answer);
        }
        if let Some(Ok(Daily { streak: Some(streak), .. })) = self.verdicts.daily.poll() {
            self.record(Deed::DailyStreak(streak.current));
        }
    }

    /// Records what achievements count.
    fn credit(&mut self, verdict: &Verdict, answer: &Answer) {
        if let (None, Some(entry), 1..) = (verdict.unranked, &verdict.entry, verdict.score) {
            let shared = !answer.is_embedded || self.connection.hosted_address().is_some();
            self.record(Deed::Ranked { rank: entry.rank, shared });
        }
        let may_be_daily = match verdict.tally {
            Tally::Rhythm(_) => verdict.leaderboard_id != answer.course.into(),
            Tally::Puzzle(_) => verdict.leaderboard_id != ladder_leaderboard(),
        };
        if may_be_daily && let Ok(session) = self.connection.session() {
            let api = session.api.clone();
            self.verdicts.daily = Task::spawn(async move { api.daily().await });
        }
    }
}

/// What a player who has left the run's results needs to hear: all but that it went as expected.
fn news(Answer { result, has_waited, .. }: &Answer) -> Option<String> {
    let verdict = match result {
        Ok(verdict) => verdict,
        Err(failure) if failure.keeps_run() => return None,
        Err(failure) if *has_waited => {
            return Some(format!("a waiting run was refused: {failure}"));
        }
        Err(failure) => return Some(format!("your run was refused: {failure}")),
    };
    let score = format::number(verdict.score);
    let fate = match (verdict.unranked, verdict.late_boards) {
        (Some(reason), _) => format!("is unranked: {reason}"),
        (None, 0) => return has_waited.then(|| format!("a waiting run was sent: {score}")),
        (None, late) => format!("counts as {score}: {} came too late", format::Boards(late)),
    };
    Some(format!("{} {fate}", if *has_waited { "a waiting run was sent, and" } else { "your run" }))
}
