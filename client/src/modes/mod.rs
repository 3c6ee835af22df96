//! The game's modes. Each has a folder with its [`crate::screens::GameMode`], field and screens.

pub(crate) mod puzzle;
pub(crate) mod rhythm;

use crate::screens::Modes;
#[cfg(any(feature = "bench", test))]
use crate::screens::{Context, play::ScriptedRun};

/// In the order of the main menu.
pub(crate) const ALL: Modes = &[&rhythm::Rhythm, &puzzle::Puzzle];

/// The run of each mode that has the most to draw, for the frame benchmark.
#[cfg(any(feature = "bench", test))]
pub(crate) const BUSIEST_RUNS: &[(&str, fn(&mut Context) -> ScriptedRun)] =
    &[("rhythm", rhythm::fixtures::densest_chart), ("puzzle", puzzle::fixtures::densest_boards)];
