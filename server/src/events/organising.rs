//! Events that players make, where the operator lets them.

use std::sync::Arc;

use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::{Extension, Json};
use pulsegrid_shared::protocol::{
    DailySeeds, Date, EVENT_COURSES, EVENT_NAME_CHARS, ErrorCode, EventDetails, EventKind,
    EventPhase, NewEvent, NewEventCourse, Pick, Song, tidy_title,
};
use pulsegrid_shared::{Difficulty, EventId, LaneCount, PlayerId, Timestamp};

use super::Events;
use crate::addresses::{Addresses, Budget, Origin};
use crate::auth::SignedIn;
use crate::courses::no_such_event;
use crate::http::{Refusal, Result};
use crate::limits::{EVENT_DAYS, EVENT_MINUTES, EVENT_NOTICE_DAYS, EVENTS_PER_ORGANISER};
use crate::picked::Picked;
use crate::secrets::random;
use crate::store::{EventToAdd, Programme};

const MINUTE: i64 = 60 * 1000;
const DAY: i64 = 24 * 60 * MINUTE;

fn malformed(problem: impl std::fmt::Display) -> Refusal {
    Refusal::new(ErrorCode::Malformed, problem)
}

/// Makes an event, for a player whom the operator allows.
#[utoipa::path(
    post,
    path = "/events",
    security(("token" = [])),
    request_body = NewEvent,
    responses((status = OK, description = "The event", body = EventDetails))
)]
pub(super) async fn make_event(
    State(events): State<Arc<Events>>,
    State(addresses): State<Arc<Addresses>>,
    SignedIn(player): SignedIn,
    Extension(origin): Extension<Origin>,
    Json(request): Json<NewEvent>,
) -> Result<Json<EventDetails>> {
    events.close_ended().await?;
    match events.store.events_organised(player.id).await? {
        None => {
            let message = "only players whom this server's operator allows can make events";
            return Err(Refusal::new(ErrorCode::Forbidden, message));
        }
        Some(EVENTS_PER_ORGANISER..) => {
            let message = format!("you have {EVENTS_PER_ORGANISER} events that are not over");
            return Err(Refusal::new(ErrorCode::TooLarge, message));
        }
        Some(_) => {}
    }
    let mut event = outline(&request, player.id, events.clock.now())?;
    let budget = addresses.budget(player.id, origin, events.clock.steady());
    for &course in &request.courses {
        let ways = ways_to_play(&events, player.id, course, &budget).await?;
        if let Some(song) = &ways[0].summary.song {
            check_song(song, event.is_private)?;
        }
        event = events.add_course(event, ways, request.attempts).await?;
    }
    budget.pay_for_course(event.courses.iter().map(|one| one.course.bytes()).sum())?;
    let id = event.id;
    events.store.add_event(event).await?;
    events.details(Some(&player), id).await.map(Json)
}

/// The event with no courses yet, if the request is within the limits.
fn outline(request: &NewEvent, organiser: PlayerId, now: Timestamp) -> Result<EventToAdd> {
    let name = tidy_title(&request.name).filter(|name| name.chars().count() <= EVENT_NAME_CHARS);
    let name = name.ok_or_else(|| {
        malformed(format!("an event's name has 1 to {EVENT_NAME_CHARS} characters"))
    })?;
    if !(1..=EVENT_COURSES).contains(&request.courses.len()) {
        return Err(malformed(format!("an event has 1 to {EVENT_COURSES} courses")));
    }
    if request.attempts == Some(0) {
        return Err(malformed("an event allows at least one attempt"));
    }
    let starts_at = request.starts_at.map_or(now, |start| start.max(now));
    if starts_at.0 - now.0 > EVENT_NOTICE_DAYS * DAY {
        return Err(malformed(format!("an event starts within {EVENT_NOTICE_DAYS} days")));
    }
    let length = request.ends_at.0.saturating_sub(starts_at.0);
    if !(EVENT_MINUTES * MINUTE..=EVENT_DAYS * DAY).contains(&length) {
        return Err(malformed(format!(
            "an event must end {EVENT_MINUTES} minutes to {EVENT_DAYS} days after it opens"
        )));
    }
    Ok(EventToAdd {
        id: EventId(random()),
        kind: EventKind::Custom,
        name,
        organiser: Some(organiser),
        is_private: request.is_private,
        starts_at,
        ends_at: request.ends_at,
        programme: Programme::default(),
        courses: Vec::new(),
        sources: Vec::new(),
    })
}

/// The course at each difficulty and number of lanes that players may choose.
async fn ways_to_play(
    events: &Events,
    organiser: PlayerId,
    course: NewEventCourse,
    budget: &Budget<'_>,
) -> Result<Vec<Picked>> {
    let now = events.clock.now();
    budget.count_pick()?;
    let picks = match course {
        NewEventCourse::Fresh { mode } => {
            let secret = blake3::Hash::from_bytes(random()).to_string();
            return events.fresh_course(mode, DailySeeds::of(Date::of(now), &secret)).await;
        }
        NewEventCourse::Picked {
            pick: Pick::Song { song, difficulty, lanes, seed, beat, modifiers },
            any_difficulty,
            any_lanes,
        } => {
            let difficulties = if any_difficulty { &Difficulty::ALL[..] } else { &[difficulty] };
            let lane_counts = if any_lanes { &LaneCount::GENERATED[..] } else { &[lanes] };
            let at = |&difficulty| {
                let on =
                    move |&lanes| Pick::Song { song, difficulty, lanes, seed, beat, modifiers };
                lane_counts.iter().map(on)
            };
            difficulties.iter().flat_map(at).collect()
        }
        NewEventCourse::Picked {
            pick: pick @ Pick::Course { .. },
            any_difficulty: false,
            any_lanes: false,
        } => vec![pick],
        NewEventCourse::Picked { .. } => {
            return Err(malformed(
                "an event takes a song, or a stored course with no choice of difficulty or lanes",
            ));
        }
    };
    let mut ways = Vec::new();
    for pick in picks {
        ways.push(events.courses.resolve(organiser, pick, now).await?);
    }
    if ways[0].summary.mode.has_secret_course() {
        return Err(malformed(
            "an event's boards must be fresh, since others may know stored ones",
        ));
    }
    Ok(ways)
}

/// Everyone who can open the event can download its songs.
fn check_song(song: &Song, is_private: bool) -> Result<()> {
    if song.is_personal() && !is_private {
        return Err(malformed(format!(
            "{} is your own file, so the event must be private, or the operator must add it to the library",
            song.title
        )));
    }
    if !song.playable_in_rooms {
        let message =
            format!("the server has no copy of {}; send it again with keep=true", song.title);
        return Err(Refusal::new(ErrorCode::NotFound, message));
    }
    Ok(())
}

/// Calls off an event that this player made, with its standings, unless it has ended.
#[utoipa::path(
    delete,
    path = "/events/{id}",
    security(("token" = [])),
    params(("id" = EventId, Path)),
    responses((status = NO_CONTENT, description = "The event is gone"))
)]
pub(super) async fn remove_event(
    State(events): State<Arc<Events>>,
    SignedIn(player): SignedIn,
    Path(id): Path<EventId>,
) -> Result<StatusCode> {
    let (event, _) = events.store.event(id, events.clock.now()).await?.ok_or_else(no_such_event)?;
    if event.organiser.is_none_or(|organiser| organiser.id != player.id) {
        return Err(Refusal::new(ErrorCode::Forbidden, "only its organiser can call an event off"));
    }
    if !matches!(event.phase, EventPhase::Upcoming | EventPhase::Open) {
        return Err(Refusal::new(
            ErrorCode::WrongPhase,
            "the event has ended, so its results stay",
        ));
    }
    events.store.remove_event(id).await?;
    Ok(StatusCode::NO_CONTENT)
}
