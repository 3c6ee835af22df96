//! `pulsegrid bot`

use std::path::PathBuf;

use anyhow::Context;
use clap::Args;
use pulsegrid_shared::protocol::PlayerName;
use pulsegrid_shared::run::Skill;
use pulsegrid_shared::words;
use serde_json::json;

use super::course::CourseArgs;
use super::{Common, output, usage_error};
use crate::platform::http::Address;
use crate::platform::task;
use crate::services::bot::{Bot, Finished};
use crate::services::online::{Api, Session, TypedRoom};

#[derive(Args)]
pub(super) struct BotArgs {
    #[command(flatten)]
    course: CourseArgs,
    /// Play today's daily
    #[arg(long, group = "song")]
    daily: bool,
    /// Join this room, by its code or its invite, and play its next race
    #[arg(long, value_name = "CODE", group = "song")]
    room: Option<TypedRoom>,
    /// Open a room, print its code on standard error, and race whoever joins
    #[arg(long, conflicts_with = "room")]
    open_room: bool,
    /// Put that room on the list of open rooms
    #[arg(long, requires = "open_room")]
    listed: bool,

    /// From 0 to 1, which is flawless
    #[arg(long, value_name = "0..1", default_value = "0.8")]
    skill: Skill,
    /// The bot's name; a number is added if it is taken
    #[arg(long, default_value = "Bot")]
    name: PlayerName,
    /// Write the run's replay here
    #[arg(long, value_name = "FILE")]
    save_replay: Option<PathBuf>,
}

pub(super) fn run(args: BotArgs, common: &Common) -> anyhow::Result<()> {
    args.course.check();
    let invited = args.room.as_ref().and_then(|room| room.server.clone());
    let Some(server) = invited.or_else(|| common.server.clone()) else {
        usage_error("a bot needs --server URL")
    };
    let Finished { replay, client_score, verdict } = task::block_on(play(&args, server))?;
    if let Some(path) = &args.save_replay {
        std::fs::write(path, replay.to_bytes())
            .with_context(|| format!("the run was stored, but cannot write {}", path.display()))?;
    }
    let rank = verdict.entry.as_ref().map(|entry| entry.rank);
    let report = json!({
        "leaderboard_id": verdict.leaderboard_id,
        "client_score": client_score,
        "server_score": verdict.score,
        "rank": rank,
        "course_id": replay.course.id(),
        "run_id": verdict.run_id,
        "unranked": verdict.unranked,
    });
    output::print(common, &report, || {
        let place = match (rank, verdict.unranked) {
            (_, Some(reason)) => format!("unranked: {reason}"),
            (rank, None) => format!("rank {} among bots", rank.unwrap_or_default()),
        };
        format!(
            "Scored {}, and the server judged {}: {place}\nLeaderboard {}",
            words::number(client_score),
            words::number(verdict.score),
            verdict.leaderboard_id,
        )
    })
}

async fn play(args: &BotArgs, server: Address) -> anyhow::Result<Finished> {
    let session = Session::for_bot(&Api::new(server)?, args.name.clone()).await?;
    let bot = Bot { session, skill: args.skill };
    let api = &bot.session.api;
    let room = if let Some(room) = &args.room {
        api.find_room(room.code).await?
    } else {
        let pick = match args.daily {
            true => args.course.daily(),
            false => args.course.pick(&bot.session, args.open_room).await?.0,
        };
        if !args.open_room {
            return bot.play_alone(pick).await;
        }
        let room = api.create_room(pick, args.listed).await?;
        eprintln!("Room {}", room.code);
        room
    };
    bot.race(&mut bot.enter(room), |_| {}).await
}
