//! What the benchmarks need of the server's insides.

use std::sync::Arc;

use futures_util::{StreamExt, TryStreamExt, stream};
use pulsegrid_shared::protocol::limits::TICKET_LIFE;
use pulsegrid_shared::protocol::{League, Pick, Player, Token, ladder_leaderboard};
use pulsegrid_shared::run::Course;
use pulsegrid_shared::{Difficulty, EventId, PlayerId, RunId, TicketId, Timestamp};

use crate::Config;
use crate::app::App;
use crate::clock::{Clock, Moment};
use crate::http::Refusal;
use crate::secrets::random;
use crate::store::{SignedUp, StoredTicket};

/// Rows of one transaction.
const BATCH: usize = 250_000;
/// Players being signed up together.
const AT_ONCE: usize = 8;

/// Enters the scores on the ladder, in order, and gives every `stride`th player a token.
pub async fn fill_ladder(
    config: &Config,
    scores: &[(Player, u32)],
    stride: usize,
) -> anyhow::Result<Vec<Token>> {
    let app = App::open(config, Clock::system()).await?;
    let signing_up = stream::iter(scores.iter().step_by(stride)).map(|(one, _)| sign_up(&app, one));
    let tokens = signing_up.buffered(AT_ONCE).try_collect().await?;
    for batch in scores.chunks(BATCH) {
        app.store.fill(ladder_leaderboard(), batch, 0).await?;
    }
    app.store.close().await;
    Ok(tokens)
}

/// A player's scores on the first few songs of a weekly.
pub struct Entrant {
    pub player: Player,
    pub difficulty: Difficulty,
    pub scores: Vec<u32>,
}

/// Enters the scores in this week's weekly, has them counted, and gives every `stride`th player a token.
pub async fn fill_weekly(
    config: &Config,
    entrants: &[Entrant],
    stride: usize,
) -> anyhow::Result<(EventId, Vec<Token>)> {
    let app = App::open(config, Clock::system()).await?;
    let signing_up =
        stream::iter(entrants.iter().step_by(stride)).map(|one| sign_up(&app, &one.player));
    let tokens = signing_up.buffered(AT_ONCE).try_collect().await?;
    let id = app.events.list(None, None).await.map_err(failed)?.events[0].id;
    let weekly = app.events.details(None, id).await.map_err(failed)?;
    for (position, course) in weekly.courses.iter().enumerate() {
        for leaderboard in &course.leaderboards {
            let members =
                entrants.iter().filter(|one| Some(one.difficulty) == leaderboard.difficulty);
            let scores =
                members.filter_map(|one| Some((one.player.clone(), *one.scores.get(position)?)));
            app.store.fill(leaderboard.id, &scores.collect::<Vec<_>>(), 0).await?;
        }
    }
    app.store.recount_every_entry().await?;
    app.recounts.count_all().await.map_err(failed)?;
    app.store.close().await;
    Ok((id, tokens))
}

fn failed(refusal: Refusal) -> anyhow::Error {
    anyhow::anyhow!(refusal.0.message)
}

/// Gives the player of a ranked run this many more like it, each on a course of its own.
pub async fn repeat_run(config: &Config, run: RunId, count: u32) -> anyhow::Result<()> {
    let app = App::open(config, Clock::system()).await?;
    app.store.repeat_run(run, count).await?;
    app.store.close().await;
    Ok(())
}

/// A player who is signed up and holds tickets for one course.
pub struct BenchPlayer {
    pub token: Token,
    pub course: Arc<Course>,
    pub tickets: Vec<TicketId>,
}

/// A person for each pick, with `count` tickets for it that were issued an hour ago.
pub async fn issue_tickets(
    config: &Config,
    picks: &[Pick],
    count: usize,
) -> anyhow::Result<Vec<BenchPlayer>> {
    let app = &App::open(config, Clock::system()).await?;
    let issued_at = Timestamp(app.clock.now().0 - 60 * 60 * 1000);
    let mut made = Vec::<(Pick, Arc<Course>)>::new();
    for &pick in picks {
        if made.iter().all(|(other, _)| *other != pick) {
            let picked = app.courses.resolve(PlayerId(random()), pick, issued_at).await;
            let picked = picked.map_err(failed)?;
            app.courses.ensure_stored(&picked, None).await.map_err(failed)?;
            made.push((pick, picked.course.into()));
        }
    }
    let courses = picks.iter().filter_map(|pick| made.iter().find(|(other, _)| other == pick));
    let players = stream::iter(courses.enumerate()).map(|(index, (_, course))| async move {
        let name = format!("Pilot {index}").parse().map_err(anyhow::Error::msg)?;
        let player = Player { id: PlayerId(random()), name, league: League::People };
        let token = sign_up(app, &player).await?;
        let tickets: Vec<_> = (0..count).map(|_| TicketId(random())).collect();
        for &id in &tickets {
            let ticket = StoredTicket {
                id,
                player: player.id,
                course: course.id(),
                leaderboard: course.id().into(),
                race: None,
                issued: Moment::with_lead(issued_at, 0),
                expires_at: issued_at + TICKET_LIFE,
                unranked: None,
            };
            app.store.add_ticket(&ticket).await?;
        }
        anyhow::Ok(BenchPlayer { token, course: Arc::clone(course), tickets })
    });
    let players = players.buffered(AT_ONCE).try_collect().await?;
    app.store.close().await;
    Ok(players)
}

async fn sign_up(app: &App, player: &Player) -> anyhow::Result<Token> {
    let token = Token::from_random(random());
    let added = app.store.add_player(player, &token, None, app.clock.now()).await?;
    anyhow::ensure!(added == SignedUp::Done, "a taken name");
    Ok(token)
}
