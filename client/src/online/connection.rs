//! The game's standing with its server: it connects in the background, and again after a failure.

use std::net::SocketAddr;
use std::sync::Arc;

use pulsegrid_shared::Millis;
use pulsegrid_shared::protocol::{Player, PlayerName, Submission, Verdict};

use super::session::SignInError;
use super::{Api, Entrant, Failure, Session, outbox};
use crate::platform::http::Address;
use crate::platform::task::Task;
use crate::platform::{Moment, Storage, embedded};

const RETRY: Millis = Millis(5000);
/// The outbox is looked at this long after a run is put in it, or after one could not be sent.
const RESEND: Millis = Millis(20_000);

#[derive(Clone, Debug)]
pub(crate) enum Target {
    /// The server inside the game, listening here.
    Embedded(SocketAddr),
    Remote(Address),
}

struct Attempt {
    /// Where the server is, if it got as far as having an address.
    address: Option<Address>,
    result: Result<Session, SignInError>,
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
    draining: Task<Vec<Result<Verdict, Failure>>>,
    drain_at: Option<Moment>,
    /// Each run that is being saved or sent holds a clone.
    sending: Arc<()>,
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
            draining: Task::default(),
            drain_at: None,
            sending: Arc::new(()),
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

    /// Takes note of a request that failed. If the server is out of reach, the game goes offline.
    pub(crate) fn report(&mut self, failure: &Failure, now: Moment) {
        if matches!(failure, Failure::Unreachable { .. }) && self.session().is_ok() {
            (self.state, self.retry_at) = (Some(Err(failure.to_string())), Some(now + RETRY));
        }
    }

    /// Saves a run to the outbox and sends it. If that fails for now, it is sent again later.
    pub(crate) fn submit(
        &mut self,
        entrant: Entrant,
        run: Submission,
    ) -> Task<Result<Verdict, Failure>> {
        let (storage, sending) = (self.storage.clone(), Arc::clone(&self.sending));
        self.drain_at = Some(Moment::now() + RESEND);
        let kept = outbox::keep(storage.clone(), entrant.session.server, run.clone());
        Task::spawn_to_completion(async move {
            let _sending = sending;
            if let Err(error) = kept.await {
                tracing::warn!("{error:#}");
            }
            entrant.deliver_checkpoint().await;
            outbox::send(&entrant.session, &storage, &run).await
        })
    }

    /// Whether a finished run is still on its way to the disk or the server.
    pub(crate) fn is_sending(&self) -> bool {
        Arc::strong_count(&self.sending) > 1
    }

    /// Gives the server's final answers for any runs that had been waiting to be sent.
    pub(crate) fn update(&mut self, now: Moment) -> Vec<Result<Verdict, Failure>> {
        self.keep_signed_in(now);
        if let Some(Ok(session)) = &self.state
            && self.drain_at.take_if(|due| now >= *due).is_some()
        {
            self.draining = Task::spawn(outbox::drain(session.clone(), self.storage.clone()));
        }
        let mut answers = self.draining.poll().unwrap_or_default();
        if answers.extract_if(.., |answer| answer.as_ref().is_err_and(Failure::is_passing)).count()
            > 0
        {
            self.drain_at = Some(now + RESEND);
        }
        answers
    }

    fn keep_signed_in(&mut self, now: Moment) {
        if self.retry_at.take_if(|due| now >= *due).is_some() {
            self.attempt = Task::spawn(self.connect());
        }
        let Some(Attempt { address, result }) = self.attempt.poll() else { return };
        self.address = address;
        match result {
            Ok(session) => {
                tracing::info!("signed in to {} as {}", session.api.address(), session.player.name);
                (self.state, self.drain_at) = (Some(Ok(session)), Some(now));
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
                Session::open(api, storage, name, embedded, trusted).await
            }
            .await;
            Attempt { address, result }
        }
    }
}
