//! Judging submitted runs, and handing out their replays.

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::{Extension, Json};
use pulsegrid_shared::protocol::limits::RUN_BODY_BYTES;
use pulsegrid_shared::protocol::{
    ErrorCode, League, Player, RunSummary, Submission, Unranked, Verdict,
};
use pulsegrid_shared::run::{Course, Examination, Play, Replay};
use pulsegrid_shared::{RunId, Timestamp};
use utoipa_axum::routes;

use crate::accounts::{self, SignedIn};
use crate::addresses::{Origin, Place};
use crate::app::{App, Shared, random};
use crate::evidence::Evidence;
use crate::http::{Refusal, Result, Routes};
use crate::store::{Document, FoundTicket, NewRun, PastRun, StoredReplay, StoredRun};
use crate::{leaderboards, tickets};

pub(crate) fn routes() -> Routes {
    let submit = Routes::default().routes(routes!(submit_run));
    submit
        .layer(DefaultBodyLimit::max(RUN_BODY_BYTES))
        .routes(routes!(run_summary))
        .routes(routes!(replay))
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
    let now = app.clock.now();
    let (submission, document) = app.workers.run(move || parse(&body)).await?;
    let found = tickets::owned(&app, player.id, submission.ticket).await?;
    let ticket = found.ticket;
    if ticket.course != submission.course_id {
        return Err(Refusal::new(ErrorCode::WrongCourse, "the ticket is for another course"));
    }
    let Submission { claimed_score, play, .. } = submission;
    let moves_hash = document.hash;
    let added = if found.is_spent {
        let standing = app.store.standing(ticket.leaderboard, player.league, Some(player.id));
        app.store.run_of(ticket.id).await?.zip(Some(standing.await?))
    } else {
        tickets::require_live(&ticket, now)?;
        let run = judge(&app, &found, player.league, (play, document), now).await?;
        let budget = app.addresses.budget(player.id, origin, now);
        budget.pay_for_run(run.play.bytes(), async { Ok(app.store.add_run(run).await?) }).await?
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
        unranked: run.unranked,
        personal_best: entry.as_ref().is_some_and(|entry| entry.run_id == run.id),
        entry,
        total,
    }))
}

/// A play as it will be stored, and a hash of its moves that ignores how the client laid out its JSON.
struct Written {
    play: Document<Play>,
    hash: blake3::Hash,
}

fn parse(body: &[u8]) -> Result<(Submission, Written)> {
    let submission: Submission = serde_json::from_slice(body).map_err(|error| {
        Refusal::new(ErrorCode::Malformed, format!("the run cannot be read: {error}"))
    })?;
    let play = Document::write(&submission.play)?;
    // The hash leaves out aids, which most runs have none of.
    let hash = match submission.play.aid_used() {
        None => play.hash(),
        Some(_) => {
            Document::write(&Play { moves: submission.play.moves.clone(), ..Play::default() })?
                .hash()
        }
    };
    Ok((submission, Written { play, hash }))
}

/// Whether the run is a copy is for the store to find, as it adds it.
async fn judge(
    app: &App,
    found: &FoundTicket,
    league: League,
    (play, written): (Play, Written),
    received_at: Timestamp,
) -> Result<NewRun> {
    let aided = play.aid_used().map(|aid| Unranked::Aided { aid });
    let course = app.recent_courses.get(app, found.ticket.course).await?;
    let examine =
        move || play.examine(&course).map_err(|error| Refusal::new(ErrorCode::BadMoves, error));
    let Examination { outcome, fingerprint, too_even, .. } = app.workers.run(examine).await?;
    let evidence = Evidence::gather(app, found, &outcome, received_at).await?;
    let run = StoredRun {
        id: RunId(random()),
        moves_hash: written.hash,
        score: outcome.score,
        tally: outcome.tally,
        unranked: aided.or_else(|| evidence.objection(&outcome)),
    };
    let flag = too_even.filter(|_| league == League::People).map(|found| found.to_string());
    let (ticket, play) = (found.ticket, written.play);
    Ok(NewRun { ticket, run, league, fingerprint, flag, received_at, play })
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

/// A replay file, which `pulsegrid verify` judges with nothing else.
#[derive(utoipa::ToSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct ReplayFile {
    /// The version of the file's format.
    pulsegrid_replay: u16,
    course: Course,
    play: Play,
}

/// A run's replay, for anyone to watch or verify.
///
/// Until its day is over, a daily puzzle's is only for players who have taken a ticket for it.
#[utoipa::path(
    get,
    path = "/runs/{id}/replay",
    security((), ("token" = [])),
    params(("id" = RunId, Path)),
    responses((status = OK, description = "The replay", body = ReplayFile))
)]
async fn replay(
    State(app): Shared,
    Extension(origin): Extension<Origin>,
    viewer: Option<SignedIn>,
    Path(id): Path<RunId>,
) -> Result<impl IntoResponse> {
    let place = app.addresses.admit_download(origin)?;
    let write = |course, play| Ok(Replay { course, play }.to_bytes());
    let bytes =
        with_replay(&app, SignedIn::viewer(&viewer), id, write).await?.ok_or_else(|| {
            let message = "this replay is hidden until you have played its course or the day ends";
            Refusal::new(ErrorCode::Forbidden, message)
        })?;
    Ok(([(CONTENT_TYPE, "application/json")], Bytes::from_owner(Download { bytes, _place: place })))
}

/// It keeps its place until its last byte has been sent.
struct Download {
    bytes: Vec<u8>,
    _place: Place,
}

impl AsRef<[u8]> for Download {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

/// What `job` makes of a replay, or `None` while that is a secret from the viewer.
pub(crate) async fn with_replay<T: Send + 'static>(
    app: &App,
    viewer: Option<&Player>,
    id: RunId,
    job: fn(Course, Play) -> Result<T>,
) -> Result<Option<T>> {
    let read = move |found: Option<StoredReplay>| {
        found.map(|found| job(found.course.read()?, found.play.read()?)).transpose()
    };
    app.replayers.reserve()?.run_on(open_replay(app, viewer, id), read).await
}

async fn open_replay(
    app: &App,
    viewer: Option<&Player>,
    id: RunId,
) -> Result<Option<StoredReplay>> {
    let found = app.store.replay(id).await?.ok_or_else(no_such_run)?;
    if found.secret_until.is_some_and(|until| app.clock.now() < until) {
        let Some(viewer) = viewer else { return Ok(None) };
        let Some(ticket) = app.store.first_ticket(found.leaderboard, viewer.id).await? else {
            return Ok(None);
        };
        app.store.note_peek(ticket).await?;
    }
    Ok(Some(found))
}

fn no_such_run() -> Refusal {
    Refusal::new(ErrorCode::NotFound, "there is no such run")
}
