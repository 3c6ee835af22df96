//! Events: some courses, a time in which to play them, and combined standings.
//!
//! Nothing here runs by itself. A weekly is made, and an event is closed, when somebody next looks.

mod assembly;
mod organising;
mod schedule;
mod spreadsheet;
pub(crate) mod standings;

use std::sync::Arc;

use axum::Json;
use axum::extract::{FromRef, Path, Query, State};
use axum::response::{IntoResponse, Response};
use pulsegrid_shared::protocol::{
    Award, Date, ErrorCode, EventDetails, EventKind, EventList, EventPhase, Player, Song,
};
use pulsegrid_shared::{EventId, PlayerId, Timestamp};
use serde::Deserialize;
use tokio::sync::Mutex;
use utoipa_axum::routes;

use crate::addresses::Addresses;
use crate::auth::SignedIn;
use crate::clock::Clock;
use crate::courses::{Courses, no_such_event};
use crate::http::{AudioFile, Refusal, Result, RouterState, Routes};
use crate::limits::LISTED_EVENTS;
use crate::players::shown;
use crate::recounts::Recounts;
use crate::songs::{self, Songs};
use crate::store::{PageRequest, Programme, Store, standings_id};
use crate::uptime::Uptime;

/// Makes, describes and closes events.
pub(crate) struct Events {
    store: Store,
    clock: Clock,
    uptime: Arc<Uptime>,
    songs: Arc<Songs>,
    courses: Arc<Courses>,
    recounts: Arc<Recounts>,
    /// The last day whose weekly and season are known to be stored. Holding the lock lets one
    /// request make them for all.
    scheduled: Mutex<Option<Date>>,
}

impl Events {
    pub(crate) fn new(
        store: &Store,
        clock: &Clock,
        uptime: &Arc<Uptime>,
        songs: &Arc<Songs>,
        courses: &Arc<Courses>,
        recounts: &Arc<Recounts>,
    ) -> Self {
        Self {
            store: store.clone(),
            clock: clock.clone(),
            uptime: Arc::clone(uptime),
            songs: Arc::clone(songs),
            courses: Arc::clone(courses),
            recounts: Arc::clone(recounts),
            scheduled: Mutex::default(),
        }
    }

    pub(crate) async fn list(
        &self,
        viewer: Option<&Player>,
        ended_before: Option<Timestamp>,
    ) -> Result<EventList> {
        self.advance().await?;
        let (viewer, now) = (viewer.map(|player| player.id), self.clock.now());
        let mut may_organise = false;
        if let Some(player) = viewer {
            self.recounts.catch_up(player).await;
            may_organise = self.store.events_organised(player).await?.is_some();
        }
        let mut events = self.store.events(viewer, ended_before, LISTED_EVENTS, now).await?;
        // Of those under way, the ones with courses to play come first, by how soon they end.
        events.sort_by_key(|event| {
            let is_open = event.phase == EventPhase::Open;
            (event.phase, is_open.then_some((event.kind == EventKind::Season, event.ends_at)))
        });
        Ok(EventList { events, may_organise, now })
    }

    pub(crate) async fn details(
        &self,
        viewer: Option<&Player>,
        id: EventId,
    ) -> Result<EventDetails> {
        self.advance().await?;
        if let Some(player) = viewer {
            self.recounts.catch_up(player.id).await;
        }
        let now = self.clock.now();
        let (summary, programme) = self.store.event(id, now).await?.ok_or_else(no_such_event)?;
        let is_secret = summary.phase == EventPhase::Upcoming && summary.course_count > 0;
        let Programme { mut courses, divisions, parts } =
            if is_secret { Programme::default() } else { programme };
        let mut own = None;
        if let Some(&Player { id: player, league, .. }) = viewer {
            let request = PageRequest { league, viewer: Some(player), ..PageRequest::default() };
            own = self.store.standings(standings_id(id, None), Some(id), request).await?.own;
            for (position, taken) in self.store.event_attempts(player, id).await? {
                if let Some(course) = courses.get_mut(usize::from(position)) {
                    course.attempts_used = taken;
                }
            }
            let scores = self.store.event_scores(player, id).await?;
            for listed in courses.iter_mut().flat_map(|course| &mut course.leaderboards) {
                listed.score = scores.iter().find(|own| own.0 == listed.id).map(|own| own.2);
            }
        }
        Ok(EventDetails { summary, now, courses, divisions, parts, own })
    }

    /// Those of private events are only for the player themselves.
    pub(crate) async fn awards(
        &self,
        viewer: Option<&Player>,
        player: PlayerId,
    ) -> Result<Vec<Award>> {
        self.close_ended().await?;
        Ok(self.store.awards(player, viewer.is_some_and(|viewer| viewer.id == player)).await?)
    }

    /// The song of one of its courses. Having the event's id is enough to be given that.
    async fn song(&self, (event, position): (EventId, u8)) -> Result<Song> {
        let (course, _) = self.courses.listed_in_event(event, position, self.clock.now()).await?;
        let missing = || Refusal::new(ErrorCode::NotFound, "that course has no song");
        course.song.ok_or_else(missing)
    }
}

pub(crate) fn routes<S: RouterState>() -> Routes<S>
where
    Arc<Events>: FromRef<S>,
    Arc<Addresses>: FromRef<S>,
    Store: FromRef<S>,
{
    Routes::default()
        .routes(routes!(list_events, organising::make_event))
        .routes(routes!(event, organising::remove_event))
        .routes(routes!(event_song))
        .routes(routes!(event_analysis))
        .routes(routes!(standings::event_standings))
        .routes(routes!(spreadsheet::event_spreadsheet))
        .routes(routes!(player_awards))
}

/// The query for earlier events.
#[derive(Deserialize, utoipa::IntoParams)]
#[into_params(parameter_in = Query)]
pub(crate) struct EndedBefore {
    /// Lists only events that are over, and that ended before this moment.
    pub(crate) ended_before: Option<Timestamp>,
}

/// The public events and, with a token, the private ones that the player made or has played.
#[utoipa::path(
    get,
    path = "/events",
    security((), ("token" = [])),
    params(EndedBefore),
    responses((status = OK, description = "The events, those under way first", body = EventList))
)]
async fn list_events(
    State(events): State<Arc<Events>>,
    viewer: Option<SignedIn>,
    Query(EndedBefore { ended_before }): Query<EndedBefore>,
) -> Result<Json<EventList>> {
    events.list(SignedIn::viewer(&viewer), ended_before).await.map(Json)
}

/// An event, with its courses once it has opened and, with a token, how that player stands.
#[utoipa::path(
    get,
    path = "/events/{id}",
    security((), ("token" = [])),
    params(("id" = EventId, Path)),
    responses((status = OK, description = "The event", body = EventDetails))
)]
async fn event(
    State(events): State<Arc<Events>>,
    viewer: Option<SignedIn>,
    Path(id): Path<EventId>,
) -> Result<Json<EventDetails>> {
    events.details(SignedIn::viewer(&viewer), id).await.map(Json)
}

/// The audio file of one of an event's courses.
#[utoipa::path(
    get,
    path = "/events/{id}/courses/{position}/song",
    security(("token" = [])),
    params(("id" = EventId, Path), ("position" = u8, Path)),
    responses((
        status = OK,
        description = "The file",
        body = AudioFile,
        content_type = "application/octet-stream"
    ))
)]
async fn event_song(
    State(events): State<Arc<Events>>,
    _: SignedIn,
    Path(course): Path<(EventId, u8)>,
) -> Result<impl IntoResponse> {
    let Some(file) = events.song(course).await?.file else {
        return Err(Refusal::new(ErrorCode::NotFound, "that song is composed, and has no file"));
    };
    if events.store.object_of(file).await?.is_none() {
        return Err(Refusal::new(ErrorCode::NotFound, "the song is no longer on this server"));
    }
    songs::audio(&events.songs, file).await
}

/// The analysis of the song of one of an event's courses.
#[utoipa::path(
    get,
    path = "/events/{id}/courses/{position}/analysis",
    security(("token" = [])),
    params(("id" = EventId, Path), ("position" = u8, Path)),
    responses((status = OK, description = "The song's beats, onsets and sections", body = Object))
)]
async fn event_analysis(
    State(events): State<Arc<Events>>,
    _: SignedIn,
    Path(course): Path<(EventId, u8)>,
) -> Result<Response> {
    songs::analysis(&events.songs, events.song(course).await?.id).await
}

/// A player's places among the winners of events that are over.
#[utoipa::path(
    get,
    path = "/players/{id}/awards",
    security((), ("token" = [])),
    params(("id" = PlayerId, Path)),
    responses((status = OK, description = "The awards, the latest first", body = Vec<Award>))
)]
async fn player_awards(
    State(events): State<Arc<Events>>,
    viewer: Option<SignedIn>,
    Path(id): Path<PlayerId>,
) -> Result<Json<Vec<Award>>> {
    shown(events.store.player(id).await?)?;
    events.awards(SignedIn::viewer(&viewer), id).await.map(Json)
}
