//! The results screen in its notable states.

use std::sync::Arc;

use pulsegrid_shared::protocol::{Access, Date, LeaderboardEntry, Pick, Verdict};
use pulsegrid_shared::puzzle::BoardSet;
use pulsegrid_shared::run::{Outcome, Replay, Standing};
use pulsegrid_shared::{Difficulty, Millis, PlayerId, RaceId, RunId};

use super::verdict::Status;
use super::{Finished, Results};
use crate::platform::calendar;
use crate::platform::input::Nav;
use crate::screens::flow::PlayRequest;
use crate::screens::play::Ghost;
use crate::screens::{Context, Fixture, Screen, races};
use crate::services::last_race::{LastRace, RaceOutcome};
use crate::services::profile::fixtures;
use crate::ui::prelude::*;

pub(crate) const FIXTURES: &[Fixture] = &[
    Fixture::new("results", |context| Box::new(ranked(context, Millis(3000)))),
    Fixture::new("results-revealing", |context| Box::new(ranked(context, Millis(950)))),
    Fixture::new("results-leaderboard", |context| {
        let mut results = ranked(context, Millis(3000));
        crate::screens::leaderboard::fixtures::fill(&mut results.leaderboard, context);
        results.card.status = Status::verifying();
        Box::new(results)
    })
    .after(&[Nav::Switch]),
    Fixture::new("results-offset", |context| {
        let (mut request, mut replay) = song(900);
        request.pick =
            Some(Pick::Daily { difficulty: Difficulty::ALL[2], lanes: Default::default() });
        request.daily = Some(Date::of(calendar::now()));
        request.ghost = Some(Arc::new(Ghost::new(
            &replay,
            "Pilot 2049".into(),
            context.mode(replay.course.mode()),
        )));
        finish(request.clone(), replay.clone(), context);
        replay.play.moves.iter_mut().for_each(|next| next.at += Millis(27));
        Box::new(finish(request, replay, context))
    }),
    Fixture::new("results-race", |context| Box::new(raced(context))),
    Fixture::new("results-race-pending", |context| cut_off(RaceOutcome::Pending, context)),
    Fixture::new("results-race-lost", |context| cut_off(RaceOutcome::Lost, context)),
    Fixture::new("results-race-not-rated", |context| {
        let results = raced(context);
        if let Some(LastRace { outcome: RaceOutcome::Final { racers, id }, access, .. }) =
            &mut context.last_race
        {
            racers.truncate(2);
            (*access, *id) = (Access::QuickMatch, Some(RaceId([0; _])));
        }
        Box::new(results)
    }),
    Fixture::new("results-late-boards", |context| {
        let mut results = ladder(context);
        results.card.status = Status::of(&Ok(late_verdict(&results, context)), false);
        Box::new(results)
    }),
    Fixture::new("results-flawless", |context| {
        let (request, replay) = song(1000);
        Box::new(finish(request, replay, context))
    }),
    Fixture::new("results-puzzle", |context| Box::new(ladder(context))),
];

fn raced(context: &mut Context) -> Results {
    let (mut request, replay) = song(820);
    let Outcome { score, .. } = replay.verify().expect("the autoplayer keeps the rules");
    request.pick = Some(Pick::Room { code: races::fixtures::finished_race(context, score) });
    let mut results =
        finish_at(request, replay, Standing { score, combo: 0, progress: 1000 }, context);
    results.card.status = Status::new("Verified. This run takes rank 12 of 340", GOLD);
    results
}

fn cut_off(outcome: RaceOutcome, context: &mut Context) -> Box<dyn Screen> {
    let results = raced(context);
    context.room = None;
    context.last_race.iter_mut().for_each(|race| race.outcome = outcome.clone());
    Box::new(results)
}

pub(super) fn ladder(context: &mut Context) -> Results {
    let mut replay = fixtures::replay(&BoardSet::ladder(pulsegrid_shared::Seed(3)).into(), 700);
    replay.play.moves.truncate(260);
    let request = PlayRequest {
        pick: Some(Pick::Ladder),
        ..PlayRequest::of_course("Puzzle", "Ladder", replay.course.clone())
    };
    finish(request, replay, context)
}

/// The verdict on a run whose last two boards were cut off.
pub(super) fn late_verdict(results: &Results, context: &Context) -> Verdict {
    let (run_id, score) = (RunId([0; _]), results.outcome.score / 5 * 4);
    let (name, player_id) = (context.profile.name.clone(), PlayerId([0; _]));
    Verdict {
        run_id,
        leaderboard_id: results.request.leaderboard,
        score,
        corrected: true,
        tally: results.outcome.tally,
        late_boards: 2,
        unranked: None,
        personal_best: true,
        entry: Some(LeaderboardEntry {
            rank: 112,
            name,
            score,
            player_id,
            run_id,
            set_at: calendar::now(),
        }),
        total: 1340,
    }
}

/// The title track on Hard, played with `skill` in thousandths.
pub(super) fn song(skill: u16) -> (PlayRequest, Replay) {
    let ((title, course), song) = (fixtures::chart(0, Difficulty::ALL[2]), Fixture::song());
    let pick = Some(Pick::song(song.id, Difficulty::ALL[2], pulsegrid_shared::Seed(0)));
    let request = PlayRequest {
        pick,
        song: Some(song),
        ..PlayRequest::of_course(&title, "Hard", course.clone())
    };
    (request, fixtures::replay(&course, skill))
}

/// The results of an offline run, fully revealed.
pub(super) fn finish(request: PlayRequest, replay: Replay, context: &mut Context) -> Results {
    finish_at(request, replay, Standing::default(), context)
}

fn finish_at(
    request: PlayRequest,
    replay: Replay,
    standing: Standing,
    context: &mut Context,
) -> Results {
    let outcome = replay.verify().expect("the autoplayer keeps the rules");
    let finished = Finished { replay, outcome, standing, given_up: false };
    let mut results = Results::new(request, Err("the game is offline".into()), finished, context);
    results.shown_at = Some(context.now - Millis(3000));
    results
}

fn ranked(context: &mut Context, shown_for: Millis) -> Results {
    let [_, mut results] = [700, 820].map(|skill| {
        let (request, replay) = song(skill);
        finish(request, replay, context)
    });
    let status = Status::new("Verified. This run takes rank 12 of 340", GOLD);
    results.card.status = Status { rank: Some(12), ..status };
    results.shown_at = Some(context.now - shown_for);
    results
}
