//! The game's modes. Each has a folder with its [`crate::screens::GameMode`], field and screens.

pub(crate) mod puzzle;
pub(crate) mod rhythm;

#[cfg(any(feature = "bench", test))]
use {crate::screens::Context, crate::screens::play::ScriptedRun, pulsegrid_shared::run::Mode};

#[cfg(feature = "bench")]
pub(crate) use rhythm::editor::fixtures::long_draft;

use crate::screens::Modes;

/// In the order of the main menu.
pub(crate) const ALL: Modes = &[&rhythm::Rhythm, &puzzle::Puzzle];

/// The run of a mode that has the most to draw, for the frame benchmark.
#[cfg(any(feature = "bench", test))]
pub(crate) fn busiest_run(mode: Mode, context: &mut Context) -> ScriptedRun {
    match mode {
        Mode::Rhythm => rhythm::fixtures::densest_chart(context),
        Mode::Puzzle => puzzle::fixtures::densest_boards(context),
    }
}
