//! `pulsegrid verify`

use std::path::PathBuf;

use clap::Args;
use pulsegrid_shared::words;
use serde_json::json;

use super::{Common, output};
use crate::services::profile::replays;

#[derive(Args)]
pub(super) struct VerifyArgs {
    /// A replay file
    replay: PathBuf,
}

pub(super) fn run(args: VerifyArgs, common: &Common) -> anyhow::Result<()> {
    let (replay, outcome) = replays::read(&args.replay)?;
    let (id, aid) = (replay.course.id(), replay.play.aid_used());
    let report =
        json!({ "course_id": id, "score": outcome.score, "tally": outcome.tally, "aid": aid });
    output::print(common, &report, || {
        let note = aid.map(|aid| format!(" (unranked: it used {aid})")).unwrap_or_default();
        format!("Course  {id}\nScore   {}{note}", words::number(outcome.score))
    })
}
