//! Starts the game in a browser, from the link that opened its page.

use std::process::ExitCode;

use super::Opening;
use crate::platform::{page, window};
use crate::services::online::Target;
use crate::services::profile::Profile;

/// Returns once the game is running.
pub(crate) fn main() -> ExitCode {
    page::report_panics();
    let Err(error) = open() else { return ExitCode::SUCCESS };
    page::fail(&format!("{error:#}"));
    ExitCode::FAILURE
}

fn open() -> anyhow::Result<()> {
    let page::Launch { query, server, storage } = page::start()?;
    let opening = Opening::from_query(&query);
    // A page has no server inside it, so that one is always offline.
    let target = server.map_or(Target::Embedded, Target::Remote);
    let profile = Profile::load(&storage)?;
    window::open(super::run(opening, target, false, storage, profile));
    page::report_panics();
    Ok(())
}
