//! The game's standing with its server: it connects in the background, and again after a failure.

use std::net::SocketAddr;

use pulsegrid_shared::Millis;
use pulsegrid_shared::protocol::{Player, PlayerName, Submission, Verdict};

use super::session::SignInError;
use super::{Api, Entrant, Failure, Session, outbox};
use crate::platform::http::Address;
use crate::platform::task::Task;
use crate::platform::{Moment, Storage, embedded};

const RETRY: Millis = Millis(5000);

#[derive(Clone, Debug)]
pub(crate) enum Target {
    /// The server inside the game, listening here.
    Embedded(SocketAddr),
    Remote(Address),
}

struct Attempt {
    /// Where the server is, if it got as far as having an address.
    address: Option<Address>,
    result: Result<(Session, Vec<Result<Verdict, Failure>>), SignInError>,
}

pub(crate) struct Connection {
    target: Target,
    address: Option<Address>,
    storage: Storage,
    name: PlayerName,
    /// `None` until the first attempt ends. The error says why the game is offline.
    state: Option<Result<Session, String>>,
    attempt: Task<Attempt>,
    retry_at: Option<Moment>,
    question: bool,
    trusted: bool,
}

impl Connection {
    pub(crate) fn start(target: Target, storage: Storage, name: PlayerName) -> Self {
        let address = match &target {
            Target::Embedded(_) => None,
            Target::Remote(address) => Some(address.clone()),
        };
        let (state, attempt, retry_at) = (None, Task::default(), Some(Moment(i64::MIN)));
        Self {
            target,
            address,
            storage,
            name,
            state,
            attempt,
            retry_at,
            question: false,
            trusted: false,
        }
    }

    pub(crate) fn target(&self) -> &Target {
        &self.target
    }

    pub(crate) fn is_starting(&self) -> bool {
        self.state.is_none()
    }

    /// The session, or why there is none.
    pub(crate) fn session(&self) -> Result<&Session, &str> {
        match &self.state {
            Some(Ok(session)) => Ok(session),
            Some(Err(reason)) => Err(reason),
            None => Err("still connecting"),
        }
    }

    /// True once, when the player must say whether a known server's new address is to be trusted.
    pub(crate) fn take_address_question(&mut self) -> bool {
        std::mem::take(&mut self.question)
    }

    pub(crate) fn trust_address(&mut self, now: Moment) {
        (self.trusted, self.state, self.retry_at) = (true, None, Some(now));
    }

    pub(crate) fn renamed(&mut self, player: Player) {
        if let Some(Ok(session)) = &mut self.state {
            session.player = player;
        }
    }

    /// Takes note of a request that failed. If the server is to blame, the game goes offline.
    pub(crate) fn report(&mut self, failure: &Failure, now: Moment) {
        if failure.is_passing() && self.session().is_ok() {
            (self.state, self.retry_at) = (Some(Err(failure.to_string())), Some(now + RETRY));
        }
    }

    /// Saves a run to the outbox and sends it. If that fails for now, report the failure, and the
    /// run goes with the next connection.
    pub(crate) fn submit(
        &self,
        entrant: Entrant,
        run: Submission,
    ) -> Task<Result<Verdict, Failure>> {
        let storage = self.storage.clone();
        let kept = outbox::keep(storage.clone(), entrant.session.server, run.clone());
        Task::spawn_to_completion(async move {
            if let Err(error) = kept.await {
                tracing::warn!("{error:#}");
            }
            entrant.deliver_checkpoint().await;
            outbox::send(&entrant.session, &storage, &run).await
        })
    }

    /// Gives the server's answers for any runs that had been waiting to be sent.
    pub(crate) fn update(&mut self, now: Moment) -> Vec<Result<Verdict, Failure>> {
        if self.retry_at.take_if(|due| now >= *due).is_some() {
            self.attempt = Task::spawn(self.connect());
        }
        let Some(Attempt { address, result }) = self.attempt.poll() else { return Vec::new() };
        self.address = address;
        match result {
            Ok((session, answers)) => {
                tracing::info!("signed in to {} as {}", session.api.address(), session.player.name);
                self.state = Some(Ok(session));
                return answers;
            }
            Err(error) => {
                self.question = matches!(error, SignInError::NewAddress);
                self.retry_at = (!self.question).then_some(now + RETRY);
                if self.is_starting() {
                    tracing::warn!("playing unranked: {error}");
                }
                self.state = Some(Err(error.to_string()));
            }
        }
        Vec::new()
    }

    fn connect(&self) -> impl Future<Output = Attempt> + use<> {
        let (target, mut address, trusted) =
            (self.target.clone(), self.address.clone(), self.trusted);
        let (storage, name) = (self.storage.clone(), self.name.clone());
        async move {
            let result = async {
                let known = match (&address, &target) {
                    (Some(known), _) | (None, Target::Remote(known)) => known.clone(),
                    (None, &Target::Embedded(listen)) => {
                        embedded::start(listen, storage.path("embedded-server")).await?
                    }
                };
                let api = Api::new(address.insert(known).clone())?;
                let embedded = matches!(target, Target::Embedded(_));
                let session = Session::open(api, storage.clone(), name, embedded, trusted).await?;
                let answers = outbox::drain(&session, &storage).await?;
                Ok((session, answers))
            }
            .await;
            Attempt { address, result }
        }
    }
}
