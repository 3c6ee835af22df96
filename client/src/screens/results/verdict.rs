//! What the server said about a run, in words.

use pulsegrid_shared::protocol::{Unranked, Verdict};
use pulsegrid_shared::words;

use crate::services::online::Failure;
use crate::ui::prelude::*;

/// The line at the foot of the results.
pub(super) struct Status {
    pub(super) text: String,
    pub(super) color: Color,
    /// The player's rank, which may be an earlier run's.
    pub(super) rank: Option<u32>,
}

impl Status {
    pub(super) fn new(text: &str, color: Color) -> Self {
        Self { text: words::sentence(text), color, rank: None }
    }

    pub(super) fn verifying() -> Self {
        Self { text: "Verifying with the server…".into(), color: MUTED, rank: None }
    }

    /// `is_daily` if the run was for the day's daily.
    pub(super) fn of(answer: &Result<Verdict, Failure>, is_daily: bool) -> Self {
        let verdict = match answer {
            Ok(verdict) => verdict,
            Err(Failure::Unreachable { .. }) => {
                let text = "the server is out of reach. This run is saved, and will be sent later";
                return Self::new(text, ORANGE);
            }
            Err(failure) if failure.keeps_run() => {
                return Self::new(
                    &format!("this run is saved, and will be sent later: {failure}"),
                    ORANGE,
                );
            }
            Err(failure) => {
                return Self::new(&format!("the server refused this run: {failure}"), ORANGE);
            }
        };
        let score = words::number(verdict.score);
        let verified = match verdict.late_boards {
            0 if verdict.corrected => format!("The server judged it as {score}"),
            0 => "Verified".into(),
            late => format!("{} came too late, so it counts as {score}", words::Boards(late)),
        };
        let was_only_attempt = is_daily && verdict.tally.mode().has_secret_course();
        match (verdict.unranked, &verdict.entry) {
            (Some(reason @ (Unranked::NoPoints | Unranked::Late)), _) if was_only_attempt => {
                Self::new(&format!("unranked: {reason}. Your streak is kept"), ORANGE)
            }
            (Some(reason), _) => Self::new(&format!("unranked: {reason}"), ORANGE),
            (None, _) if verdict.score == 0 => {
                Self::new(&format!("{verified}, with no points yet"), MUTED)
            }
            (None, None) => Self::new(&verified, GREEN),
            (None, Some(best)) => {
                let place = format!(
                    "rank {} of {}",
                    words::number(best.rank),
                    words::number(verdict.total)
                );
                let (text, color) = match verdict.personal_best {
                    true => (format!("{verified}. This run takes {place}"), GOLD),
                    false => {
                        let best = words::number(best.score);
                        (format!("{verified}. Your {best} still holds {place}"), GREEN)
                    }
                };
                Self { rank: Some(best.rank), ..Self::new(&text, color) }
            }
        }
    }
}
