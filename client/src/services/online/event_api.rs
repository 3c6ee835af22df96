//! The routes for events, awards and skill.

use pulsegrid_shared::audio::Analysis;
use pulsegrid_shared::protocol::{
    Award, ErrorCode, EventDetails, EventList, EventSummary, LaneSkill, NewEvent, Standings,
    Suggestion,
};
use pulsegrid_shared::{Difficulty, EventId, LaneCount, PlayerId};
use serde_json::Value;

use super::api::{DEFAULT_LIMITS, LONG_LIMITS, TRANSFER, json, parse};
use super::newer::sift;
use super::scores::PAGE_ENTRIES;
use super::{Api, Failure, PageRequest};
use crate::platform::http::{Body, Method};

/// Which list of players by their points.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StandingsListing {
    /// Everyone in an event, or one division of it.
    Event(EventId, Option<Difficulty>),
    Skill(LaneCount),
}

/// An earlier release's server has none of these routes.
fn too_old(what: &'static str) -> impl Fn(Failure) -> Failure {
    move |failure| match failure.code() {
        Some(ErrorCode::NotFound) => {
            Failure::Local(format!("this server is too old to have {what}"))
        }
        _ => failure,
    }
}

impl Api {
    pub(crate) async fn events(&self) -> Result<EventList, Failure> {
        let known = |list: &mut Value| sift::<EventSummary>(list.get_mut("events"));
        Ok(self.get_sifted("/events", &[], known).await.map_err(too_old("events"))?.known)
    }

    pub(crate) async fn event(&self, id: EventId) -> Result<EventDetails, Failure> {
        self.get(&format!("/events/{id}"), &[]).await
    }

    /// The server may have many charts to make for it.
    pub(crate) async fn make_event(&self, event: &NewEvent) -> Result<EventDetails, Failure> {
        parse(&self.call(Method::POST, "/events", &[], json(event), LONG_LIMITS).await?)
    }

    pub(crate) async fn remove_event(&self, id: EventId) -> Result<(), Failure> {
        let path = format!("/events/{id}");
        self.call(Method::DELETE, &path, &[], Body::None, DEFAULT_LIMITS).await.map(drop)
    }

    /// The audio file of one of an event's courses, and its analysis.
    pub(crate) async fn event_song(
        &self,
        id: EventId,
        position: u8,
    ) -> Result<(Vec<u8>, Analysis), Failure> {
        let course = format!("/events/{id}/courses/{position}");
        let file =
            self.call(Method::GET, &format!("{course}/song"), &[], Body::None, TRANSFER).await?;
        Ok((file, self.get(&format!("{course}/analysis"), &[]).await?))
    }

    pub(crate) async fn standings(
        &self,
        listing: StandingsListing,
        turn: PageRequest,
    ) -> Result<Standings, Failure> {
        let (path, division) = match listing {
            StandingsListing::Event(id, division) => (format!("/events/{id}/standings"), division),
            StandingsListing::Skill(lanes) => (format!("/skill/{lanes}"), None),
        };
        let given = [division.map(|it| ("division", it.to_string())), turn.cursor()];
        let mut query = vec![("limit", PAGE_ENTRIES)];
        query.extend(given.iter().flatten().map(|(key, value)| (*key, value.as_str())));
        self.get(&path, &query).await
    }

    pub(crate) async fn awards(&self, player: PlayerId) -> Result<Vec<Award>, Failure> {
        self.get(&format!("/players/{player}/awards"), &[]).await.map_err(too_old("events"))
    }

    pub(crate) async fn skill(&self, player: PlayerId) -> Result<Vec<LaneSkill>, Failure> {
        let path = format!("/players/{player}/skill");
        Ok(self.get_list(&path, &[]).await.map_err(too_old("skill"))?.known)
    }

    pub(crate) async fn suggestions(&self, lanes: LaneCount) -> Result<Vec<Suggestion>, Failure> {
        let path = format!("/skill/{lanes}/suggestions");
        Ok(self.get_list(&path, &[]).await.map_err(too_old("skill"))?.known)
    }
}
