//! What can be done with one entry.

use pulsegrid_shared::protocol::LeaderboardEntry;
use pulsegrid_shared::run::Replay;
use pulsegrid_shared::{RunId, words};

use crate::platform::task;
use crate::screens::waiting::then;
use crate::screens::{Go, Screen, flow};
use crate::services::online::{Api, Failure};

/// Fetches a run's replay, and opens the screen that `next` makes of it.
pub(super) fn with_replay(
    run: RunId,
    next: impl FnOnce(Replay) -> Box<dyn Screen> + Send + 'static,
) -> Go {
    Go::Push(flow::with_server("Fetching the replay", "No replay", move |session, _| async move {
        let replay = session.api.replay(run).await?;
        Ok(then(|_| Go::Replace(next(replay))))
    }))
}

/// Judges an entry's replay on this machine. Either way it gives a sentence.
pub(super) async fn verify(
    api: Api,
    entry: LeaderboardEntry,
) -> Result<Result<String, String>, Failure> {
    let replay = api.replay(entry.run_id).await?;
    Ok(task::blocking(move || compare(&replay, entry.score)).await)
}

fn compare(replay: &Replay, listed: u32) -> Result<String, String> {
    let outcome = replay.verify().map_err(|error| format!("It is no real run: {error}."))?;
    if outcome.score != listed {
        let [earned, listed] = [outcome.score, listed].map(words::number);
        return Err(format!("Its moves earn {earned}, not {listed}."));
    }
    Ok(verified(replay.play.moves.len() as u32, listed))
}

pub(super) fn verified(moves: u32, score: u32) -> String {
    format!("Verified here: its {} moves earn {}.", words::number(moves), words::number(score))
}

#[cfg(test)]
mod tests {
    use pulsegrid_shared::Seed;
    use pulsegrid_shared::puzzle::{BoardSet, Level, Timing};
    use pulsegrid_shared::run::{Course, Play, Skill};

    use super::*;

    #[test]
    fn a_listed_score_that_its_moves_do_not_earn_is_called_out() {
        let course = Course::from(BoardSet::practice(Level::FIRST, Seed(1), Timing::Timed));
        let moves = course.autoplay(Skill::per_mille(900), Seed(1));
        let replay = Replay { course, play: Play { moves, ..Play::default() } };
        let earned = replay.verify().unwrap().score;
        assert!(compare(&replay, earned).unwrap().starts_with("Verified"));
        assert!(compare(&replay, earned + 1).unwrap_err().contains(&words::number(earned + 1)));
    }
}
