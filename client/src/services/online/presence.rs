//! Staying signed in to one server: checked in the background, and tried again after a failure.

use pulsegrid_shared::Millis;
use pulsegrid_shared::protocol::PlayerName;

use super::{AnonymousConnection, Api, Session, SignInError, Target};
use crate::platform::embedded::Embedded;
use crate::platform::task::Task;
use crate::platform::{Moment, Storage};

/// The wait before the first new try after a failure, and before each later one.
const RETRY: (Millis, Millis) = (Millis(1000), Millis(5000));
/// While signed in. A check finds a ban, a sign-out elsewhere, or another server at the address.
const CHECK: Millis = Millis(15_000);

/// What a check needs to know.
#[derive(Clone)]
pub(super) struct SignInContext {
    pub(super) storage: Storage,
    pub(super) embedded: Embedded,
    /// The name to ask a new server for.
    pub(super) name: PlayerName,
}

struct Check {
    /// The server and the round trip to it, if it answered.
    anonymous: Option<(AnonymousConnection, Millis)>,
    result: Result<Session, SignInError>,
}

pub(super) struct Presence {
    pub(super) target: Target,
    /// An error comes with its text, which is asked for in every frame.
    pub(super) state: Result<Session, (SignInError, String)>,
    pub(super) anonymous: Option<(AnonymousConnection, Millis)>,
    check: Option<Task<Check>>,
    pub(super) due: Moment,
    /// The server that the player has just vouched for.
    trusted: Option<AnonymousConnection>,
}

impl Presence {
    pub(super) fn new(target: Target) -> Self {
        let state = Err(with_text(SignInError::Connecting));
        Self { target, state, anonymous: None, check: None, due: Moment(i64::MIN), trusted: None }
    }

    /// Takes a state that is newer than whatever a check under way would find.
    pub(super) fn set(&mut self, state: Result<Session, SignInError>, now: Moment) {
        let rest = match (&self.state, &state) {
            (_, Ok(_)) => CHECK,
            (_, Err(SignInError::Connecting)) => Millis::ZERO,
            (Ok(_), Err(_)) => RETRY.0,
            (Err(_), Err(_)) => RETRY.1,
        };
        (self.state, self.check, self.due) = (state.map_err(with_text), None, now + rest);
    }

    pub(super) fn hurry(&mut self) {
        self.due = Moment(i64::MIN);
    }

    pub(super) fn trust(&mut self, now: Moment) {
        self.trusted = self.anonymous.clone().map(|(anonymous, _)| anonymous);
        self.set(Err(SignInError::Connecting), now);
    }

    /// Gives what a check found, for the caller to compare with the state and then [`Self::set`].
    pub(super) fn poll(
        &mut self,
        sign_in: &SignInContext,
        now: Moment,
    ) -> Option<Result<Session, SignInError>> {
        if self.check.is_none() && now >= self.due {
            let api = self.anonymous.as_ref().map(|(anonymous, _)| anonymous.api.clone());
            let work = check(sign_in.clone(), self.target.clone(), api, self.trusted.take());
            self.check = Some(Task::spawn(work));
        }
        let Check { anonymous, result } = self.check.as_mut()?.poll()?;
        self.anonymous = anonymous;
        Some(result)
    }
}

pub(super) fn with_text(error: SignInError) -> (SignInError, String) {
    let text = error.to_string();
    (error, text)
}

/// `api` is that of the last check, whose connection may still be open.
async fn check(
    SignInContext { storage, embedded, name }: SignInContext,
    place: Target,
    api: Option<Api>,
    trusted: Option<AnonymousConnection>,
) -> Check {
    let mut anonymous = None;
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
        anonymous
            .insert((AnonymousConnection { api, server, place, storage }, round_trip))
            .0
            .resume(name)
            .await
    }
    .await;
    Check { anonymous, result }
}
