//! The puzzle runs that a player can ask for, other than the daily.

use std::sync::Arc;

use pulsegrid_shared::Seed;
use pulsegrid_shared::protocol::{Pick, ladder_leaderboard};
use pulsegrid_shared::puzzle::{BoardSet, Level, Timing};
use pulsegrid_shared::run::Course;

use super::LESSONS;
use crate::platform;
use crate::screens::flow::PlayRequest;

const TITLE: &str = "Puzzle";

/// Boards that only the server can make.
pub(super) fn picked(pick: Pick, label: impl Into<String>) -> PlayRequest {
    PlayRequest { pick: Some(pick), ..PlayRequest::new(TITLE, label, ladder_leaderboard()) }
}

pub(crate) fn ladder() -> PlayRequest {
    PlayRequest {
        local: practice(Level::FIRST, Timing::Timed, None).local,
        ..picked(Pick::Ladder, "Ladder")
    }
}

/// Boards that no server knows of.
pub(super) fn unranked(course: Course, label: String) -> PlayRequest {
    PlayRequest::of_course(TITLE, label, course)
}

pub(super) fn lessons() -> PlayRequest {
    unranked(LESSONS.clone().into(), "How to play".into())
}

/// With no `seed`, each run has a fresh one.
pub(crate) fn practice(first: Level, timing: Timing, seed: Option<Seed>) -> PlayRequest {
    let make = move || {
        BoardSet::practice(first, seed.unwrap_or_else(|| Seed(platform::random())), timing).into()
    };
    PlayRequest {
        local: Some(Arc::new(make)),
        ..PlayRequest::new(TITLE, "Practice", ladder_leaderboard())
    }
}
