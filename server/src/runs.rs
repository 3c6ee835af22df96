//! Judging submitted runs.

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::{Extension, Json};
use pulsegrid_shared::RunId;
use pulsegrid_shared::copying::{Secret, Signature};
use pulsegrid_shared::protocol::limits::RUN_BODY_BYTES;
use pulsegrid_shared::protocol::{
    ErrorCode, League, Player, RunSummary, Submission, Unranked, Verdict,
};
use pulsegrid_shared::run::{Examination, Play};
use utoipa_axum::routes;

use crate::accounts::{self, SignedIn};
use crate::addresses::Origin;
use crate::app::{App, Shared, random};
use crate::clock::Moment;
use crate::evidence::Evidence;
use crate::http::{Refusal, Result, Routes};
use crate::store::{FoundTicket, NewRun, Packed, PastRun, StoredRun};
use crate::{leaderboards, tickets};

pub(crate) fn routes() -> Routes {
    let submit = Routes::default().routes(routes!(submit_run));
    submit.layer(DefaultBodyLimit::max(RUN_BODY_BYTES)).routes(routes!(run_summary))
}

/// Ends a ranked run. The server judges the moves itself, and stores the result before it answers.
#[utoipa::path(
    post,
    path = "/runs",
    security(("token" = [])),
    request_body = Submission,
    responses((status = OK, description = "What the moves earn", body = Verdict))
)]
async fn submit_run(
    State(app): Shared,
    SignedIn(player): SignedIn,
    Extension(origin): Extension<Origin>,
    body: Bytes,
) -> Result<Json<Verdict>> {
    // Time spent in the server's queues is not time spent playing.
    let now = app.clock.moment();
    let (Submission { ticket, course_id, claimed_score, play }, written) =
        app.workers.run(move || parse(&body)).await?;
    let found = tickets::owned(&app, player.id, ticket).await?;
    let (ticket, moves_hash) = (found.ticket, written.moves_hash);
    if ticket.course != course_id {
        return Err(Refusal::new(ErrorCode::WrongCourse, "the ticket is for another course"));
    }
    let added = if found.is_spent {
        let standing = app.store.standing(ticket.leaderboard, player.league, Some(player.id));
        app.store.run_of(ticket.id).await?.zip(Some(standing.await?))
    } else {
        tickets::require_live(&app, &ticket, now).await?;
        let run = judge(&app, &found, player.league, (play, written), now).await?;
        if ticket.race.is_some() {
            app.rooms.ledger.sightings.save(&app.store).await?;
        }
        let budget = app.addresses.budget(player.id, origin, now.steady);
        budget.pay_for_run(run.sent_bytes, async { Ok(app.store.add_run(run).await?) }).await?
    };
    let (run, (total, entry)) = added.ok_or_else(accounts::banned)?;
    if run.moves_hash != moves_hash {
        return Err(Refusal::new(ErrorCode::TicketUsed, "the ticket was spent on another run"));
    }
    let entry = entry.filter(|_| run.unranked.is_none());
    Ok(Json(Verdict {
        run_id: run.id,
        leaderboard_id: ticket.leaderboard,
        score: run.score,
        corrected: run.score != claimed_score,
        tally: run.tally,
        late_boards: run.late_boards,
        unranked: run.unranked,
        personal_best: entry.as_ref().is_some_and(|entry| entry.run_id == run.id),
        entry,
        total,
    }))
}

/// A play as it will be stored.
struct Written {
    play: Packed<Play>,
    /// Of the moves that were sent, however the client laid out its JSON.
    moves_hash: blake3::Hash,
    sent_bytes: usize,
}

fn parse(body: &[u8]) -> Result<(Submission, Written)> {
    let submission: Submission = serde_json::from_slice(body).map_err(|error| {
        Refusal::new(ErrorCode::Malformed, format!("the run cannot be read: {error}"))
    })?;
    let (play, moves_hash) = Packed::play(&submission.play)?;
    Ok((submission, Written { play, moves_hash, sent_bytes: body.len() }))
}

/// Whether the run is a copy is for the store to find, as it adds it.
async fn judge(
    app: &App,
    found: &FoundTicket,
    league: League,
    (play, mut written): (Play, Written),
    received: Moment,
) -> Result<NewRun> {
    let (ticket, aided) = (found.ticket, play.aid_used().map(|aid| Unranked::Aided { aid }));
    let (mut play, mut examined, mut signature) = examine(app, found, play).await?;
    let evidence = Evidence::gather(app, found, Some(&examined.outcome), received).await?;

    // The run is stored as if it had been given up after its last board that counts, so that its
    // replay earns its score.
    let boards = &examined.outcome.checkpoints;
    let (mut late_boards, on_time) = (0, evidence.boards_on_time(boards));
    if (1..boards.len()).contains(&on_time) {
        late_boards = (boards.len() - on_time) as u32;
        play.moves.retain(|next| next.at <= boards[on_time - 1].at);
        (play, examined, signature) = examine(app, found, play).await?;
        written.play = app.workers.run(move || Ok(Packed::play(&play)?.0)).await?;
    }

    let Examination { outcome, fingerprint, too_even, is_inhuman, .. } = examined;
    if let Some(wait) = evidence.wait(&outcome) {
        let message = "the server has been down, and cannot yet tell that this run took its time";
        let seconds = wait.0.unsigned_abs().div_ceil(1000);
        return Err(Refusal::new(ErrorCode::Busy, message).retry_after(seconds));
    }
    let is_person = league == League::People;
    let inhuman = (is_person && is_inhuman).then_some(Unranked::Inhuman);
    let run = StoredRun {
        id: RunId(random()),
        moves_hash: written.moves_hash,
        score: outcome.score,
        tally: outcome.tally,
        late_boards,
        unranked: aided.or_else(|| evidence.objection(&outcome)).or(inhuman),
    };
    let flag = too_even.filter(|_| is_person).map(|found| found.to_string());
    let Written { play, sent_bytes, .. } = written;
    Ok(NewRun { ticket, run, league, fingerprint, signature, flag, received, play, sent_bytes })
}

/// Judges a play of the ticket's course on a worker, and gives it back.
async fn examine(
    app: &App,
    found: &FoundTicket,
    play: Play,
) -> Result<(Play, Examination, Signature)> {
    let (id, secret) = (found.ticket.course, Secret::new(&app.secret));
    let course = app.recent_courses.get(app, id).await?;
    let job = move || {
        let examined = play.examine(&course);
        let examined = examined.map_err(|error| Refusal::new(ErrorCode::BadMoves, error))?;
        let signature = Signature::of(&examined.successes, id, secret);
        Ok((play, examined, signature))
    };
    app.workers.run(job).await
}

/// A run: whose it is, what it played and how it ranks.
#[utoipa::path(
    get,
    path = "/runs/{id}",
    security((), ("token" = [])),
    params(("id" = RunId, Path)),
    responses((status = OK, description = "The run", body = RunSummary))
)]
async fn run_summary(
    State(app): Shared,
    viewer: Option<SignedIn>,
    Path(id): Path<RunId>,
) -> Result<Json<RunSummary>> {
    summarise(&app, SignedIn::viewer(&viewer), find(&app, id).await?).await.map(Json)
}

pub(crate) async fn find(app: &App, id: RunId) -> Result<PastRun> {
    app.store.past_run(id).await?.ok_or_else(no_such_run)
}

pub(crate) async fn summarise(
    app: &App,
    viewer: Option<&Player>,
    run: PastRun,
) -> Result<RunSummary> {
    let PastRun { id, player, leaderboard, score, tally, unranked, received_at, .. } = run;
    let subject = leaderboards::subject(app, viewer, leaderboard).await?;
    let (_, entry) = app.store.standing(leaderboard, player.league, Some(player.id)).await?;
    let rank = entry.filter(|entry| entry.run_id == id).map(|entry| entry.rank);
    Ok(RunSummary { id, player, subject, score, tally, unranked, received_at, rank })
}

pub(crate) fn no_such_run() -> Refusal {
    Refusal::new(ErrorCode::NotFound, "there is no such run")
}
