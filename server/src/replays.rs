//! Handing out runs' replays, to those who may see them.

use std::sync::Arc;

use axum::Extension;
use axum::extract::FromRef;
use axum::extract::{Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use pulsegrid_shared::RunId;
use pulsegrid_shared::protocol::{ErrorCode, Player};
use pulsegrid_shared::run::{Course, Play, Replay};
use utoipa_axum::routes;

use crate::addresses::{Addresses, Origin, Permit};
use crate::auth::SignedIn;
use crate::clock::Clock;
use crate::http::RouterState;
use crate::http::{Refusal, Result, Routes};
use crate::limits::DOWNLOADS;
use crate::past_runs::no_such_run;
use crate::store::{Store, StoredReplay};
use crate::workers::{Workers, half_the_cores};

/// Reads replays from the store, for downloads and for the web pages.
pub(crate) struct Replays {
    store: Store,
    clock: Clock,
    addresses: Arc<Addresses>,
    /// Apart from the judging of runs, since anyone may ask for a replay.
    pub(crate) workers: Workers,
}

impl Replays {
    pub(crate) fn new(store: &Store, clock: &Clock, addresses: &Arc<Addresses>) -> Self {
        Self {
            store: store.clone(),
            clock: clock.clone(),
            addresses: Arc::clone(addresses),
            workers: Workers::new(half_the_cores(), DOWNLOADS),
        }
    }

    /// A permit to read one replay, which bounds the memory that they take together.
    pub(crate) fn admit(&self, origin: Origin) -> Result<Permit> {
        self.addresses.admit_download(origin)
    }
}

pub(crate) fn routes<S: RouterState>() -> Routes<S>
where
    Arc<Replays>: FromRef<S>,
    Store: FromRef<S>,
{
    Routes::default().routes(routes!(replay))
}

/// Why a viewer may not have a replay.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum Hidden {
    #[error("this replay is hidden until you have played its course, or its day or event ends")]
    SecretCourse,
    #[error("this replay is of a player's own song, and is only for those who have it or raced it")]
    PrivateSong,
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

/// A run's replay, to watch or verify.
///
/// Until its day or event is over, a puzzle's is only for players who have taken a ticket for it.
/// That of a player's own song is only for those who have sent that song or raced it.
#[utoipa::path(
    get,
    path = "/runs/{id}/replay",
    security((), ("token" = [])),
    params(("id" = RunId, Path)),
    responses((status = OK, description = "The replay", body = ReplayFile))
)]
async fn replay(
    State(replays): State<Arc<Replays>>,
    Extension(origin): Extension<Origin>,
    viewer: Option<SignedIn>,
    Path(id): Path<RunId>,
) -> Result<impl IntoResponse> {
    let permit = replays.admit(origin)?;
    let write = |course, play| Ok(Replay { course, play }.to_bytes());
    let bytes = with_replay(&replays, SignedIn::viewer(&viewer), id, write).await?;
    let bytes = bytes.map_err(|hidden| Refusal::new(ErrorCode::Forbidden, hidden))?;
    Ok(([(CONTENT_TYPE, "application/json")], permit.hold_until_sent(bytes)))
}

/// What `job` makes of a replay, unless that is hidden from the viewer.
pub(crate) async fn with_replay<T: Send + 'static>(
    replays: &Replays,
    viewer: Option<&Player>,
    id: RunId,
    job: fn(Course, Play) -> Result<T>,
) -> Result<std::result::Result<T, Hidden>> {
    let open = async {
        let found = replays.store.replay(id).await?.ok_or_else(no_such_run)?;
        Ok((hidden(replays, viewer, &found).await?, found))
    };
    let read = move |(hidden, found): (Option<Hidden>, StoredReplay)| match hidden {
        Some(reason) => Ok(Err(reason)),
        None => job(found.course.read()?, found.play.read()?).map(Ok),
    };
    replays.workers.reserve()?.run_on(open, read).await
}

async fn hidden(
    replays: &Replays,
    viewer: Option<&Player>,
    found: &StoredReplay,
) -> Result<Option<Hidden>> {
    let (store, viewer) = (&replays.store, viewer.map(|player| player.id));
    if found.secret_until.is_some_and(|until| replays.clock.now() < until) {
        let Some(viewer) = viewer else { return Ok(Some(Hidden::SecretCourse)) };
        match store.first_ticket(found.leaderboard, viewer).await? {
            Some(ticket) => store.note_peek(ticket).await?,
            None => return Ok(Some(Hidden::SecretCourse)),
        }
    }
    // A replay holds its file's hash and its chart.
    if let Some(file) = found.file
        && store.file_for(viewer, file).await?.is_none()
    {
        let Some(viewer) = viewer else { return Ok(Some(Hidden::PrivateSong)) };
        return Ok((!store.has_played_file(viewer, file).await?).then_some(Hidden::PrivateSong));
    }
    Ok(None)
}
