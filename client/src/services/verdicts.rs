//! Acts on what servers say about runs, whichever screen is up and however long a run has waited.

use pulsegrid_shared::protocol::{Daily, Verdict, ladder_title};
use pulsegrid_shared::{TicketId, words};

use super::notices::{Notices, Topic};
use super::online::{Answer, Connection, Failure};
use super::profile::{Profile, ProgressEvent};
use crate::platform::Moment;
use crate::platform::task::Task;

/// What is still to be done about the answers that have come.
#[derive(Default)]
pub(crate) struct Verdicts {
    /// Those that no results screen has taken yet, oldest first.
    untaken: Vec<Answer>,
    /// Today's daily, asked for to learn the streak.
    daily: Task<Result<Daily, Failure>>,
}

impl Verdicts {
    /// The news of a run, if there is any, for a screen that shows it. No notice then repeats it.
    pub(crate) fn take(
        &mut self,
        ticket: TicketId,
        notices: &mut Notices,
    ) -> Option<Result<Verdict, Failure>> {
        notices.withdraw(Topic::Run(ticket));
        Some(self.untaken.extract_if(.., |it| it.ticket == ticket).last()?.result)
    }

    /// Updates the connection, and acts on the answers that it has had.
    pub(crate) fn update(
        &mut self,
        connection: &mut Connection,
        profile: &mut Profile,
        notices: &mut Notices,
        now: Moment,
    ) {
        for answer in connection.update(now) {
            match &answer.result {
                Ok(verdict) => self.credit(verdict, &answer, connection, profile),
                Err(failure) if !answer.has_waited => connection.report(failure, now),
                Err(_) => {}
            }
            if let Some(news) = news(&answer) {
                notices.keep(&news, Topic::Run(answer.ticket));
            }
            self.untaken.push(answer);
        }
        if let Some(Ok(Daily { streak: Some(streak), .. })) = self.daily.poll() {
            profile.record(ProgressEvent::DailyStreak(streak.current));
        }
    }

    /// Records what achievements count.
    fn credit(
        &mut self,
        verdict: &Verdict,
        answer: &Answer,
        connection: &Connection,
        profile: &mut Profile,
    ) {
        if let (None, Some(entry), 1..) = (verdict.unranked, &verdict.entry, verdict.score) {
            let shared = !answer.is_embedded || connection.hosted_address().is_some();
            profile.record(ProgressEvent::Ranked { rank: entry.rank, shared });
        }
        let is_ladder = ladder_title(verdict.leaderboard_id).is_some();
        let has_own_leaderboard = verdict.leaderboard_id != answer.course.into();
        let may_be_daily =
            !is_ladder && (has_own_leaderboard || verdict.tally.mode().has_secret_course());
        if may_be_daily && let Ok(session) = connection.session() {
            let api = session.api.clone();
            self.daily = Task::spawn(async move { api.daily().await });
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
    let score = words::number(verdict.score);
    let fate = match (verdict.unranked, verdict.late_boards) {
        (Some(reason), _) => format!("is unranked: {reason}"),
        (None, 0) => return has_waited.then(|| format!("a waiting run was sent: {score}")),
        (None, late) => format!("counts as {score}: {} came too late", words::Boards(late)),
    };
    Some(format!("{} {fate}", if *has_waited { "a waiting run was sent, and" } else { "your run" }))
}
