//! Staying signed in to one server: checked in the background, and tried again after a failure.

use std::net::{Ipv4Addr, SocketAddr};

use pulsegrid_shared::protocol::{DEFAULT_PORT, League, Player, PlayerName};
use pulsegrid_shared::{Millis, PlayerId, ServerId};

use super::{Api, Obstacle, Session, Target, Visit};
use crate::platform::embedded::Embedded;
use crate::platform::task::Task;
use crate::platform::{Moment, Storage};

/// The wait before the first new try after a failure, and before each later one.
const RETRY: (Millis, Millis) = (Millis(1000), Millis(5000));
/// While signed in. A check finds a ban, a sign-out elsewhere, or another server at the address.
const CHECK: Millis = Millis(15_000);

/// What a check needs to know.
#[derive(Clone)]
pub(super) struct Traveller {
    pub(super) storage: Storage,
    pub(super) embedded: Embedded,
    /// The name to ask a new server for.
    pub(super) name: PlayerName,
}

struct Check {
    /// The server and the round trip to it, if it answered.
    visit: Option<(Visit, Millis)>,
    result: Result<Session, Obstacle>,
}

pub(super) struct Presence {
    pub(super) target: Target,
    /// An obstacle comes with its text, which is asked for in every frame.
    pub(super) state: Result<Session, (Obstacle, String)>,
    pub(super) visit: Option<(Visit, Millis)>,
    check: Option<Task<Check>>,
    due: Moment,
    /// The server that the player has just vouched for.
    trusted: Option<Visit>,
}

impl Presence {
    pub(super) fn new(target: Target) -> Self {
        let state = Err(with_text(Obstacle::Connecting));
        Self { target, state, visit: None, check: None, due: Moment(i64::MIN), trusted: None }
    }

    /// For fixtures: as if a server had answered, though nothing is ever sent.
    pub(super) fn posed(place: Target, obstacle: Option<Obstacle>, traveller: &Traveller) -> Self {
        let Traveller { storage, name, .. } = traveller.clone();
        let api = Api::unplugged(match &place {
            Target::Embedded => SocketAddr::from((Ipv4Addr::LOCALHOST, DEFAULT_PORT)).into(),
            Target::Remote(address) => address.clone(),
        });
        let visit =
            Visit { api: api.clone(), server: ServerId([0; _]), place: place.clone(), storage };
        let player = Player { id: PlayerId([0; _]), name, league: League::People };
        let has_answered = !matches!(obstacle, Some(Obstacle::Offline(_) | Obstacle::Connecting));
        Self {
            state: obstacle.map(with_text).map_or(Ok(visit.session(api, player)), Err),
            visit: has_answered.then_some((visit, Millis(23))),
            ..Self::new(place)
        }
    }

    /// Takes a state that is newer than whatever a check under way would find.
    pub(super) fn set(&mut self, state: Result<Session, Obstacle>, now: Moment) {
        let rest = match (&self.state, &state) {
            (_, Ok(_)) => CHECK,
            (_, Err(Obstacle::Connecting)) => Millis::ZERO,
            (Ok(_), Err(_)) => RETRY.0,
            (Err(_), Err(_)) => RETRY.1,
        };
        (self.state, self.check, self.due) = (state.map_err(with_text), None, now + rest);
    }

    pub(super) fn hurry(&mut self) {
        self.due = Moment(i64::MIN);
    }

    pub(super) fn trust(&mut self, now: Moment) {
        self.trusted = self.visit.clone().map(|(visit, _)| visit);
        self.set(Err(Obstacle::Connecting), now);
    }

    /// Gives what a check found, for the caller to compare with the state and then [`Self::set`].
    pub(super) fn poll(
        &mut self,
        traveller: &Traveller,
        now: Moment,
    ) -> Option<Result<Session, Obstacle>> {
        if self.check.is_none() && now >= self.due {
            let api = self.visit.as_ref().map(|(visit, _)| visit.api.clone());
            let work = check(traveller.clone(), self.target.clone(), api, self.trusted.take());
            self.check = Some(Task::spawn(work));
        }
        let Check { visit, result } = self.check.as_mut()?.poll()?;
        self.visit = visit;
        Some(result)
    }
}

fn with_text(obstacle: Obstacle) -> (Obstacle, String) {
    let text = obstacle.to_string();
    (obstacle, text)
}

/// `api` is that of the last check, whose connection may still be open.
async fn check(
    Traveller { storage, embedded, name }: Traveller,
    place: Target,
    api: Option<Api>,
    trusted: Option<Visit>,
) -> Check {
    let mut visit = None;
    let result = async {
        if let Some(trusted) = trusted {
            trusted.trust().await?;
        }
        let api = match api {
            Some(api) => api,
            None => place.api(&embedded).await?,
        };
        let asked = Moment::now();
        let server = api.server().await?.id;
        let round_trip = Moment::now().since(asked);
        visit.insert((Visit { api, server, place, storage }, round_trip)).0.resume(name).await
    }
    .await;
    Check { visit, result }
}
