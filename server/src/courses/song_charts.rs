//! The route that lists a song's charts.

use std::sync::Arc;

use axum::Json;
use axum::extract::{FromRef, Path, Query, State};
use pulsegrid_shared::audio::BeatFix;
use pulsegrid_shared::protocol::CourseSummary;
use pulsegrid_shared::{Difficulty, LaneCount, Seed, SongId};
use serde::Deserialize;
use utoipa_axum::routes;

use super::Courses;
use crate::auth::SignedIn;
use crate::http::{Result, RouterState, Routes};
use crate::songs;
use crate::store::Store;

pub(crate) fn routes<S: RouterState>() -> Routes<S>
where
    Arc<Courses>: FromRef<S>,
    Store: FromRef<S>,
{
    Routes::default().routes(routes!(song_charts))
}

#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
struct ChartOptions {
    /// A correction of the beat. There is none by default.
    beat: Option<BeatFix>,
    /// 4, 6 or 8, which is the default.
    lanes: Option<LaneCount>,
}

/// A song's standard chart at each difficulty, for its leaderboard's id.
#[utoipa::path(
    get,
    path = "/songs/{id}/charts",
    security(("token" = [])),
    params(("id" = SongId, Path), ChartOptions),
    responses((status = OK, description = "The charts, easiest first", body = Vec<CourseSummary>))
)]
async fn song_charts(
    State(courses): State<Arc<Courses>>,
    SignedIn(player): SignedIn,
    Path(id): Path<SongId>,
    Query(options): Query<ChartOptions>,
) -> Result<Json<Vec<CourseSummary>>> {
    let song = songs::describe(&courses.songs, player.id, id).await?;
    let (beat, mut charts) = (options.beat.unwrap_or_default(), Vec::new());
    let lanes = options.lanes.unwrap_or_default();
    for difficulty in Difficulty::ALL {
        charts.push(courses.of_song(&song, lanes, difficulty, Seed(0), beat).await?.summary);
    }
    Ok(Json(charts))
}
