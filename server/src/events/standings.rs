//! Reading an event's standings, a page at a time.

use std::sync::Arc;

use axum::Json;
use axum::extract::{Path, Query, State};
use pulsegrid_shared::protocol::Standings;
use pulsegrid_shared::{Difficulty, EventId};
use serde::Deserialize;

use super::Events;
use crate::auth::SignedIn;
use crate::courses::no_such_event;
use crate::http::Result;
use crate::leaderboards::Page;
use crate::store::{PageRequest, standings_id};

/// The query that chooses one of an event's standings.
#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct Division {
    /// Only the players of this division, ranked among themselves. By default, everyone.
    pub(crate) division: Option<Difficulty>,
}

impl Events {
    pub(crate) async fn standings(
        &self,
        id: EventId,
        division: Option<Difficulty>,
        request: PageRequest,
    ) -> Result<Standings> {
        let standings = self.store.standings(standings_id(id, division), Some(id), request).await?;
        if standings.total == 0 && !self.store.has_event(id).await? {
            return Err(no_such_event());
        }
        Ok(standings)
    }
}

/// A page of an event's standings and, with a token, that player's own entry.
#[utoipa::path(
    get,
    path = "/events/{id}/standings",
    security((), ("token" = [])),
    params(("id" = EventId, Path), Division, Page),
    responses((status = OK, description = "The page", body = Standings))
)]
pub(super) async fn event_standings(
    State(events): State<Arc<Events>>,
    viewer: Option<SignedIn>,
    Path(id): Path<EventId>,
    Query(Division { division }): Query<Division>,
    Query(page): Query<Page>,
) -> Result<Json<Standings>> {
    events.standings(id, division, page.of_standings(viewer)?).await.map(Json)
}
