//! Handing out runs' replays, to those who may see them.

use axum::Extension;
use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use pulsegrid_shared::RunId;
use pulsegrid_shared::protocol::{ErrorCode, Player};
use pulsegrid_shared::run::{Course, Play, Replay};
use utoipa_axum::routes;

use crate::accounts::SignedIn;
use crate::addresses::{Origin, Place};
use crate::app::{App, Shared};
use crate::http::{Refusal, Result, Routes};
use crate::runs::no_such_run;
use crate::store::StoredReplay;

pub(crate) fn routes() -> Routes {
    Routes::default().routes(routes!(replay))
}

/// Why a viewer may not have a replay.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum Hidden {
    #[error("this replay is hidden until you have played its course or the day ends")]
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
/// Until its day is over, a daily puzzle's is only for players who have taken a ticket for it.
/// That of a player's own song is only for those who have sent that song or raced it.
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
    let bytes = with_replay(&app, SignedIn::viewer(&viewer), id, write).await?;
    let bytes = bytes.map_err(|hidden| Refusal::new(ErrorCode::Forbidden, hidden))?;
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

/// What `job` makes of a replay, unless that is hidden from the viewer.
pub(crate) async fn with_replay<T: Send + 'static>(
    app: &App,
    viewer: Option<&Player>,
    id: RunId,
    job: fn(Course, Play) -> Result<T>,
) -> Result<std::result::Result<T, Hidden>> {
    let open = async {
        let found = app.store.replay(id).await?.ok_or_else(no_such_run)?;
        Ok((hidden(app, viewer, &found).await?, found))
    };
    let read = move |(hidden, found): (Option<Hidden>, StoredReplay)| match hidden {
        Some(reason) => Ok(Err(reason)),
        None => job(found.course.read()?, found.play.read()?).map(Ok),
    };
    app.replayers.reserve()?.run_on(open, read).await
}

async fn hidden(
    app: &App,
    viewer: Option<&Player>,
    found: &StoredReplay,
) -> Result<Option<Hidden>> {
    let (store, viewer) = (&app.store, viewer.map(|player| player.id));
    if found.secret_until.is_some_and(|until| app.clock.now() < until) {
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
