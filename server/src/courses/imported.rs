//! People's charts: those that players send, and those that came with the library's songs.

use std::sync::Arc;

use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, FromRef, Path, State};
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use axum::{Extension, Json};
use pulsegrid_shared::import::ImportedChart;
use pulsegrid_shared::protocol::limits::CHART_BODY_BYTES;
use pulsegrid_shared::protocol::{CourseSummary, ErrorCode, Song};
use pulsegrid_shared::run::Course;
use pulsegrid_shared::{CourseId, FileHash, SongId, Timestamp};
use utoipa_axum::routes;

use super::Courses;
use crate::addresses::{Addresses, Origin};
use crate::auth::SignedIn;
use crate::http::{Refusal, Result, RouterState, Routes};
use crate::limits::SENT_CHART_MEMORY;
use crate::songs;
use crate::store::Store;

pub(crate) fn routes<S: RouterState>() -> Routes<S>
where
    Arc<Courses>: FromRef<S>,
    Arc<Addresses>: FromRef<S>,
    Store: FromRef<S>,
{
    let sending = Routes::default().routes(routes!(send_course));
    let sending = sending.layer(DefaultBodyLimit::max(CHART_BODY_BYTES));
    sending.routes(routes!(persons_chart)).routes(routes!(imported_charts))
}

/// Sends a person's chart of a song that this player may pick. Whoever may pick the song can then
/// pick the chart by its course's id.
#[utoipa::path(
    post,
    path = "/courses",
    security(("token" = [])),
    request_body = Course,
    responses((status = OK, description = "The course as it is stored", body = CourseSummary))
)]
async fn send_course(
    State(courses): State<Arc<Courses>>,
    State(addresses): State<Arc<Addresses>>,
    SignedIn(player): SignedIn,
    Extension(origin): Extension<Origin>,
    body: Bytes,
) -> Result<Json<CourseSummary>> {
    let budget = addresses.budget(player.id, origin, courses.clock.steady());
    budget.count_pick()?;
    let malformed = |problem: String| Refusal::new(ErrorCode::Malformed, problem);
    let read = move || serde_json::from_slice(&body).map_err(|error| malformed(error.to_string()));
    let sent: Course = courses.songs.generators.run(read).await?;
    let song = sent.content().song().ok_or_else(|| malformed("only a chart can be sent".into()))?;
    let song = songs::describe(&courses.songs, player.id, song).await?;
    let picked = courses.charts.adopt(song, sent).await?;
    courses.ensure_stored(&picked, Some(&budget)).await?;
    let until = Timestamp(courses.clock.now().0 + SENT_CHART_MEMORY);
    courses.store.keep_course(picked.summary.id, until).await?;
    Ok(Json(picked.summary))
}

/// A person's chart of a song that this player may pick. A link to a chart holds its id.
#[utoipa::path(
    get,
    path = "/courses/{id}",
    security(("token" = [])),
    params(("id" = CourseId, Path)),
    responses((status = OK, description = "The course, in full", body = Course))
)]
async fn persons_chart(
    State(courses): State<Arc<Courses>>,
    SignedIn(player): SignedIn,
    Path(id): Path<CourseId>,
) -> Result<impl IntoResponse> {
    let picked = courses.of_id(player.id, id, courses.clock.now()).await?;
    if picked.summary.variant.credit.is_none() {
        return Err(super::no_such_course());
    }
    Ok(([(CONTENT_TYPE, "application/json")], courses.json(id, &picked.course).await?))
}

/// The people's charts that the operator added with a song of the library.
#[utoipa::path(
    get,
    path = "/songs/{id}/imported-charts",
    security(("token" = [])),
    params(("id" = SongId, Path)),
    responses((status = OK, description = "Their courses, in full", body = Vec<Course>))
)]
async fn imported_charts(
    State(courses): State<Arc<Courses>>,
    _: SignedIn,
    Path(song): Path<SongId>,
) -> Result<impl IntoResponse> {
    let mut charts = Vec::new();
    if let SongId::File(hash) = song {
        for id in courses.store.library_charts(hash).await? {
            charts.push(courses.json(id, &courses.stored(id).await?).await?);
        }
    }
    Ok(([(CONTENT_TYPE, "application/json")], [b"[", &*charts.join(&b','), b"]"].concat()))
}

impl Courses {
    /// Stores people's charts of a song of the library, and lists them with it.
    pub(crate) async fn add_to_library(
        &self,
        hash: FileHash,
        song: &Song,
        charts: Vec<ImportedChart>,
    ) -> Result<()> {
        for picked in self.charts.align(song, charts).await? {
            self.ensure_stored(&picked, None).await?;
            self.store.add_library_chart(hash, picked.summary.id).await?;
        }
        Ok(())
    }
}
