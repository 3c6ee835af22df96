//! `pulsegrid demo`: the whole path from a song to a leaderboard, with no window.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::net::Ipv4Addr;
use std::sync::Mutex;

use anyhow::{anyhow, ensure};
use clap::Args;
use pulsegrid_shared::protocol::{LeaderboardEntry, League, Phase, PlayerName, RoomView};
use pulsegrid_shared::run::{Skill, Standing};
use pulsegrid_shared::{Millis, PlayerId, words};
use serde::Serialize;

use super::course::CourseArgs;
use super::output::{self, StatusLine};
use super::{Common, usage_error};
use crate::platform::{Moment, embedded, task};
use crate::services::bot::{Bot, Finished};
use crate::services::online::{Api, Session};

const BOTS: [(&str, Skill); 2] =
    [("Neon", Skill::per_mille(760)), ("Vector", Skill::per_mille(740))];
/// Where standard error is a file, standings are a line each, this far apart.
const LOG_INTERVAL: Millis = Millis(5000);

#[derive(Args)]
pub(super) struct DemoArgs {
    #[command(flatten)]
    course: CourseArgs,
}

#[derive(Serialize)]
struct Report {
    racers: Vec<Racer>,
    leaderboard: Vec<LeaderboardEntry>,
}

#[derive(Serialize)]
struct Racer {
    name: PlayerName,
    client_score: u32,
    server_score: u32,
}

pub(super) fn run(args: DemoArgs, common: &Common) -> anyhow::Result<()> {
    args.course.check();
    if common.server.is_some() {
        usage_error("demo starts its own server; use `bot` to play on another");
    }
    let folder = tempfile::tempdir()?;
    let report = task::block_on(async {
        let server = embedded::start((Ipv4Addr::LOCALHOST, 0).into(), folder.path().into()).await?;
        tokio::select! {
            report = race(&args, Api::new(server)?) => report,
            // Returning, rather than being killed, removes the server's folder.
            _ = tokio::signal::ctrl_c() => Err(anyhow!("interrupted")),
        }
    })?;
    output::print(common, &report, || table(&report))?;
    let agree = report.racers.iter().all(|racer| racer.client_score == racer.server_score);
    ensure!(agree, "the server and a client disagree about a score");
    Ok(())
}

async fn race(args: &DemoArgs, api: Api) -> anyhow::Result<Report> {
    let mut bots = Vec::new();
    for (name, skill) in BOTS {
        let name = name.parse().map_err(anyhow::Error::msg)?;
        bots.push(Bot { session: Session::for_bot(&api, name).await?, skill });
    }
    let host = &bots[0].session;
    let (pick, description) = args.course.pick(host, true).await?;
    let room = host.api.create_room(pick, false).await?;
    eprintln!("Racing in room {} on {description}", room.code);

    let board = Mutex::new(LiveStandings::new());
    let finished = futures_util::future::try_join_all(bots.iter().map(async |bot| {
        let watch = |view: &RoomView| {
            if let Ok(mut board) = board.lock() {
                board.see(bot.session.player.id, view);
            }
        };
        bot.race(&mut bot.enter(room.clone()), watch).await
    }))
    .await?;

    let leaderboard = api.leaderboard(finished[0].verdict.leaderboard_id, League::Bots).await?;
    let racer = |(bot, run): (&Bot, &Finished)| Racer {
        name: bot.session.player.name.clone(),
        client_score: run.client_score,
        server_score: run.verdict.score,
    };
    let racers = bots.iter().zip(&finished).map(racer).collect();
    Ok(Report { racers, leaderboard: leaderboard.entries })
}

/// Each racer's standing as the other racer received it from the server.
struct LiveStandings {
    seen: BTreeMap<String, Standing>,
    line: StatusLine,
    log_at: Moment,
}

impl LiveStandings {
    fn new() -> Self {
        Self {
            seen: BTreeMap::new(),
            line: StatusLine::new(),
            log_at: Moment::now() + LOG_INTERVAL,
        }
    }

    fn see(&mut self, viewer: PlayerId, view: &RoomView) {
        if !matches!(view.phase, Phase::Racing { .. }) {
            return;
        }
        for racer in view.racers.iter().filter(|racer| racer.player.id != viewer) {
            self.seen.insert(racer.player.name.to_string(), racer.standing);
        }
        let progress = self.seen.values().map(|standing| standing.progress).min().unwrap_or(0);
        let mut text = format!("{:3}%", progress / 10);
        for (name, standing) in &self.seen {
            text +=
                &format!("   {name} {:>9} x{:<4}", words::number(standing.score), standing.combo);
        }
        if std::io::stderr().is_terminal() {
            self.line.show(text);
        } else if Moment::now() >= self.log_at {
            self.log_at = Moment::now() + LOG_INTERVAL;
            eprintln!("{}", text.trim_end());
        }
    }
}

fn table(report: &Report) -> String {
    let mut text = String::from("Rank  Name     Server's score  Client's score");
    for entry in &report.leaderboard {
        let racer = report.racers.iter().find(|racer| racer.name == entry.name);
        let own = racer.map(|racer| words::number(racer.client_score)).unwrap_or_default();
        let score = words::number(entry.score);
        text += &format!("\n{:>4}  {:<8} {score:>14}  {own:>14}", entry.rank, entry.name);
    }
    text
}
