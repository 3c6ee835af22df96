//! `pulsegrid verify`

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Context;
use clap::Args;
use pulsegrid_shared::run::{MAX_REPLAY_BYTES, Outcome, Replay};
use serde_json::json;

use super::{Common, output};
use crate::platform::files;
use crate::ui::format;

#[derive(Args)]
pub(super) struct VerifyArgs {
    /// A replay file
    replay: PathBuf,
}

pub(super) fn run(args: VerifyArgs, common: &Common) -> anyhow::Result<()> {
    let (replay, outcome) =
        judge(&args.replay).with_context(|| args.replay.display().to_string())?;
    let (id, aid) = (replay.course.id(), replay.play.aid_used());
    let report =
        json!({ "course_id": id, "score": outcome.score, "tally": outcome.tally, "aid": aid });
    output::print(common, &report, || {
        let note = aid.map(|aid| format!(" (unranked: it used {aid})")).unwrap_or_default();
        format!("Course  {id}\nScore   {}{note}", format::number(outcome.score))
    })
}

fn judge(path: &Path) -> anyhow::Result<(Replay, Outcome)> {
    let mut bytes = Vec::new();
    files::open(path)?.0.take(MAX_REPLAY_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    let replay = Replay::from_bytes(&bytes)?;
    let outcome = replay.verify()?;
    Ok((replay, outcome))
}
