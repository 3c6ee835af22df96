//! Judging submitted runs.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::FromRef;
use axum::extract::{DefaultBodyLimit, State};
use axum::{Extension, Json};
use pulsegrid_shared::RunId;
use pulsegrid_shared::copying::{Secret, Signature};
use pulsegrid_shared::protocol::limits::RUN_BODY_BYTES;
use pulsegrid_shared::protocol::{ErrorCode, League, Submission, Unranked, Verdict};
use pulsegrid_shared::run::{Examination, Play};
use utoipa_axum::routes;

use crate::addresses::{Addresses, Origin};
use crate::auth::{self, SignedIn};
use crate::clock::{Clock, Moment};
use crate::courses::Courses;
use crate::events::Events;
use crate::http::RouterState;
use crate::http::{Refusal, Result, Routes};
use crate::recounts::Recounts;
use crate::secrets::{ServerSecret, random};
use crate::store::{FoundTicket, NewRun, Packed, Store, StoredRun};
use crate::tickets::{self, Evidence, Tickets};

/// Judges the runs that players submit, and stores them.
pub(crate) struct Runs {
    store: Store,
    clock: Clock,
    addresses: Arc<Addresses>,
    courses: Arc<Courses>,
    tickets: Arc<Tickets>,
    events: Arc<Events>,
    secret: ServerSecret,
}

impl Runs {
    pub(crate) fn new(
        store: &Store,
        clock: &Clock,
        addresses: &Arc<Addresses>,
        courses: &Arc<Courses>,
        tickets: &Arc<Tickets>,
        events: &Arc<Events>,
        secret: &ServerSecret,
    ) -> Self {
        Self {
            store: store.clone(),
            clock: clock.clone(),
            addresses: Arc::clone(addresses),
            courses: Arc::clone(courses),
            tickets: Arc::clone(tickets),
            events: Arc::clone(events),
            secret: secret.clone(),
        }
    }
}

pub(crate) fn routes<S: RouterState>() -> Routes<S>
where
    Arc<Runs>: FromRef<S>,
    Arc<Recounts>: FromRef<S>,
    Store: FromRef<S>,
{
    Routes::default().routes(routes!(submit_run)).layer(DefaultBodyLimit::max(RUN_BODY_BYTES))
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
    State(runs): State<Arc<Runs>>,
    State(recounts): State<Arc<Recounts>>,
    SignedIn(player): SignedIn,
    Extension(origin): Extension<Origin>,
    body: Bytes,
) -> Result<Json<Verdict>> {
    // Time spent in the server's queues is not time spent playing.
    let now = runs.clock.moment();
    let (Submission { ticket, course_id, claimed_score, play }, written) =
        runs.courses.workers.run(move || parse(&body)).await?;
    let found = tickets::owned(&runs.store, player.id, ticket).await?;
    let (ticket, moves_hash) = (found.ticket, written.moves_hash);
    if ticket.course != course_id {
        return Err(Refusal::new(ErrorCode::WrongCourse, "the ticket is for another course"));
    }
    let added = if found.is_spent {
        let standing = runs.store.standing(ticket.leaderboard, player.league, Some(player.id));
        runs.store.run_of(ticket.id).await?.zip(Some(standing.await?))
    } else {
        tickets::require_live(&runs.tickets, &ticket, now).await?;
        let run = judge(&runs, &found, player.league, (play, written), now).await?;
        if ticket.race.is_some() {
            runs.tickets.save_sightings().await?;
        }
        let budget = runs.addresses.budget(player.id, origin, now.steady);
        budget.pay_for_run(run.sent_bytes, async { Ok(runs.store.add_run(run).await?) }).await?
    };
    let (run, (total, entry)) = added.ok_or_else(auth::banned)?;
    if run.moves_hash != moves_hash {
        return Err(Refusal::new(ErrorCode::TicketUsed, "the ticket was spent on another run"));
    }
    recounts.note_change();
    if found.event.is_some() {
        recounts.catch_up(player.id).await;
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
struct PackedPlay {
    play: Packed<Play>,
    /// Of the moves that were sent, however the client laid out its JSON.
    moves_hash: blake3::Hash,
    sent_bytes: usize,
}

fn parse(body: &[u8]) -> Result<(Submission, PackedPlay)> {
    let submission: Submission = serde_json::from_slice(body).map_err(|error| {
        Refusal::new(ErrorCode::Malformed, format!("the run cannot be read: {error}"))
    })?;
    let (play, moves_hash) = Packed::play(&submission.play)?;
    Ok((submission, PackedPlay { play, moves_hash, sent_bytes: body.len() }))
}

/// Whether the run is a copy is for the store to find, as it adds it.
async fn judge(
    runs: &Runs,
    found: &FoundTicket,
    league: League,
    (play, mut written): (Play, PackedPlay),
    received: Moment,
) -> Result<NewRun> {
    let (ticket, aided) = (found.ticket, play.aid_used().map(|aid| Unranked::Aided { aid }));
    let (mut play, mut examined, mut signature) = examine(runs, found, play).await?;
    let evidence =
        Evidence::gather(&runs.tickets, found, Some(&examined.outcome), received).await?;

    // The run is stored as if it had been given up after its last board that counts, so that its
    // replay earns its score.
    let boards = &examined.outcome.checkpoints;
    let (mut late_boards, on_time) = (0, evidence.boards_on_time(boards));
    if (1..boards.len()).contains(&on_time) {
        late_boards = (boards.len() - on_time) as u32;
        play.moves.retain(|next| next.at <= boards[on_time - 1].at);
        (play, examined, signature) = examine(runs, found, play).await?;
        written.play = runs.courses.workers.run(move || Ok(Packed::play(&play)?.0)).await?;
    }

    let Examination { outcome, fingerprint, too_even, is_inhuman, .. } = examined;
    if let Some(wait) = evidence.wait(&outcome) {
        let message = "the server has been down, and cannot yet tell that this run took its time";
        let seconds = wait.0.unsigned_abs().div_ceil(1000);
        return Err(Refusal::new(ErrorCode::Busy, message).retry_after(seconds));
    }
    let is_person = league == League::People;
    let inhuman = (is_person && is_inhuman).then_some(Unranked::Inhuman);
    let mut too_late = None;
    if let Some(event) = found.event
        && !runs.events.takes_runs(event, received.wall).await?
    {
        too_late = Some(Unranked::EventOver);
    }
    let run = StoredRun {
        id: RunId(random()),
        moves_hash: written.moves_hash,
        score: outcome.score,
        tally: outcome.tally,
        late_boards,
        unranked: aided.or_else(|| evidence.objection(&outcome)).or(inhuman).or(too_late),
    };
    let flag = too_even.filter(|_| is_person).map(|found| found.to_string());
    let PackedPlay { play, sent_bytes, .. } = written;
    Ok(NewRun { ticket, run, league, fingerprint, signature, flag, received, play, sent_bytes })
}

/// Judges a play of the ticket's course on a worker, and gives it back.
async fn examine(
    runs: &Runs,
    found: &FoundTicket,
    play: Play,
) -> Result<(Play, Examination, Signature)> {
    let (id, secret) = (found.ticket.course, Secret::new(&runs.secret.0));
    let course = runs.courses.stored(id).await?;
    let job = move || {
        let examined = play.examine(&course);
        let examined = examined.map_err(|error| Refusal::new(ErrorCode::BadMoves, error))?;
        let signature = Signature::of(&examined.successes, id, secret);
        Ok((play, examined, signature))
    };
    runs.courses.workers.run(job).await
}
