//! The game's dealings with servers: the one that it is on, those that it knows, and its own.

use std::mem::discriminant;

use pulsegrid_shared::protocol::{ErrorCode, PlayerName, RoomCode, Submission, Verdict};
use pulsegrid_shared::{Millis, ServerId};

use super::hosting::Hosting;
use super::keys::Keys;
use super::outbox::{Answer, Outbox};
use super::presence::{Presence, SignInContext};
use super::retrier::Retrier;
use super::servers::ServersFile;
use super::{
    AnonymousConnection, Failure, Invite, Owner, RankedRun, Servers, Session, SignInError, Target,
};
use crate::platform::embedded::Embedded;
use crate::platform::http::Address;
use crate::platform::task::Task;
use crate::platform::{Moment, Storage};

/// The server that the game is on, its account there, and the runs that wait to be sent.
pub(crate) struct Connection {
    pub(crate) hosting: Hosting,
    /// Changes are saved in the background.
    pub(crate) servers: Servers,
    saver: ServersFile,
    pub(super) sign_in: SignInContext,
    pub(super) presence: Presence,
    pub(super) retrier: Retrier,
    question: bool,
    last_error: Option<String>,
    notices: Vec<String>,
}

impl Connection {
    pub(crate) fn start(target: Target, storage: Storage, name: PlayerName) -> Self {
        let embedded = Embedded::new(storage.path("embedded-server"));
        let servers = Servers::load(&storage);
        Self {
            hosting: Hosting::new(embedded.clone()),
            notices: servers.as_ref().err().iter().map(|error| format!("{error:#}")).collect(),
            saver: ServersFile::new(&servers),
            servers: servers.unwrap_or_default(),
            retrier: Retrier::new(Outbox::new(storage.clone(), embedded.clone())),
            sign_in: SignInContext { storage, embedded, name },
            presence: Presence::new(target),
            question: false,
            last_error: None,
        }
    }

    pub(crate) fn target(&self) -> &Target {
        &self.presence.target
    }

    /// Moves to another server. Runs that wait for the one before are still sent to it.
    pub(crate) fn switch(&mut self, target: Target) {
        let is_own = |address| {
            self.hosting.addresses().contains(address)
                || self.hosting.is_open() && self.servers.public_address.as_ref() == Some(address)
        };
        let target = match &target {
            Target::Remote(address) if is_own(address) => Target::Embedded,
            _ => target,
        };
        if target != *self.target() || self.session().is_err() {
            (self.presence, self.question) = (Presence::new(target), false);
        }
    }

    pub(crate) fn is_starting(&self) -> bool {
        matches!(self.sign_in_error(), Some(SignInError::Connecting))
    }

    /// The session, or why there is none.
    pub(crate) fn session(&self) -> Result<&Session, &str> {
        self.presence.state.as_ref().map_err(|(_, text)| text.as_str())
    }

    pub(crate) fn sign_in_error(&self) -> Option<&SignInError> {
        self.presence.state.as_ref().err().map(|(error, _)| error)
    }

    /// The server, if it answered the last check, whether or not anybody is signed in.
    pub(crate) fn anonymous(&self) -> Option<&AnonymousConnection> {
        self.presence.anonymous.as_ref().map(|(anonymous, _)| anonymous)
    }

    /// The server inside the game, if that is the one that the game is on.
    pub(crate) fn own_server(&self) -> Option<Embedded> {
        (*self.target() == Target::Embedded).then(|| self.sign_in.embedded.clone())
    }

    /// The means to change the account, or why nobody is signed in.
    pub(crate) fn owner(&self) -> Result<Owner, &str> {
        let (session, anonymous) =
            (self.session()?.clone(), self.anonymous().ok_or("offline")?.clone());
        Ok(Owner { session, anonymous, outbox: self.retrier.outbox.clone() })
    }

    /// Signs out of a server that is out of reach, by forgetting the token here.
    pub(crate) fn forget_token(&self) -> impl Future<Output = Result<(), Failure>> + use<> {
        let (storage, place) = (self.sign_in.storage.clone(), self.target().clone());
        let outbox = self.retrier.outbox.clone();
        async move { Ok(Keys::forget_at(&storage, &place, &outbox.players().await).await?) }
    }

    /// How long the last check's request took, if it was answered.
    pub(crate) fn round_trip(&self) -> Option<Millis> {
        self.presence.anonymous.as_ref().map(|&(_, round_trip)| round_trip)
    }

    /// The latest failure, even if all has been well since.
    pub(crate) fn last_error(&self) -> Option<&str> {
        self.last_error.as_deref()
    }

    /// Where other people reach this server. `None` for the game's own while it is closed to them.
    pub(crate) fn shared_address(&self) -> Option<&Address> {
        match self.target() {
            Target::Remote(address) => Some(address),
            Target::Embedded => self.hosted_address(),
        }
    }

    /// Where friends reach the game's own server, while it is open to them.
    pub(crate) fn hosted_address(&self) -> Option<&Address> {
        let nearby = self.hosting.addresses().first()?;
        Some(self.servers.public_address.as_ref().unwrap_or(nearby))
    }

    /// `None` on the game's own server until [`Hosting::open`] has let friends in.
    pub(crate) fn invite(&self, code: RoomCode) -> Option<Invite> {
        Some(Invite { address: self.shared_address()?.clone(), code })
    }

    /// True once, when the player must say whether a known server's new address is to be trusted.
    pub(crate) fn take_address_question(&mut self) -> bool {
        std::mem::take(&mut self.question)
    }

    /// `asked` is the id that the player was asked about, which the address may no longer claim.
    pub(crate) fn trust_address(&mut self, asked: ServerId, now: Moment) {
        if matches!(self.sign_in_error(), Some(SignInError::NewAddress { server, .. }) if *server == asked)
        {
            self.presence.trust(now);
        }
    }

    /// Goes on as this player, after they signed in or changed their account.
    pub(crate) fn enter(&mut self, session: Session, now: Moment) {
        self.sign_in.name = session.player.name.clone();
        self.presence.set(Ok(session), now);
        self.refresh();
    }

    /// Checks on the account and the outbox soon, and goes on as it is meanwhile.
    pub(crate) fn refresh(&mut self) {
        self.presence.hurry();
        self.retrier.hurry();
    }

    /// Finds out afresh how the account stands.
    pub(crate) fn recheck(&mut self, now: Moment) {
        self.presence.set(Err(SignInError::Connecting), now);
    }

    /// Takes note of a request that failed. If the server is out of reach, the game goes offline.
    pub(crate) fn report(&mut self, failure: &Failure, now: Moment) {
        self.last_error = Some(failure.to_string());
        match (failure, self.session()) {
            (Failure::Unreachable { server, .. }, Ok(session))
                if *server == session.api.address().to_string() =>
            {
                self.presence.set(Err(failure.clone().into()), now);
            }
            _ if failure.is_ban() || failure.code() == Some(ErrorCode::Unauthorized) => {
                self.presence.hurry();
            }
            _ => {}
        }
    }

    /// Saves a run to the outbox and sends it. If that fails for now, it is sent again later.
    pub(crate) fn submit(
        &mut self,
        ranked: RankedRun,
        run: Submission,
    ) -> Task<Result<Verdict, Failure>> {
        Task::spawn_to_completion(self.retrier.outbox.post(ranked, run))
    }

    /// Whether a finished run or the list of servers is still on its way to the disk or the server.
    pub(crate) fn is_sending(&self) -> bool {
        self.retrier.outbox.is_posting() || self.saver.is_busy(&self.servers)
    }

    /// Whether the next [`Self::update`] has answers to give.
    pub(crate) fn has_answers(&self) -> bool {
        self.retrier.outbox.has_answers()
    }

    /// How many runs wait in the outbox, for any server.
    pub(crate) fn waiting_runs(&self) -> usize {
        self.retrier.waiting
    }

    /// Something that the player should be told.
    pub(crate) fn take_notice(&mut self) -> Option<String> {
        (!self.notices.is_empty()).then(|| self.notices.remove(0))
    }

    /// Gives what has come of sending runs since the last call.
    pub(crate) fn update(&mut self, now: Moment) -> Vec<Answer> {
        if let Some(found) = self.presence.poll(&self.sign_in, now) {
            self.notice_change(&found);
            self.presence.set(found, now);
        }
        self.notices.extend(self.hosting.update());
        self.notices.extend(self.saver.update(&self.servers, &self.sign_in.storage, now));
        self.retrier.update(now, &mut self.notices);
        self.retrier.outbox.take_answers()
    }

    fn notice_change(&mut self, found: &Result<Session, SignInError>) {
        if let Err(error) = found {
            self.last_error = Some(error.to_string());
        }
        if self.sign_in_error().map(discriminant) == found.as_ref().err().map(discriminant) {
            return;
        }
        match found {
            Ok(session) => {
                tracing::info!("signed in to {} as {}", session.api.address(), session.player.name);
                self.retrier.hurry();
            }
            Err(SignInError::NewAddress { .. }) => self.question = true,
            Err(error @ (SignInError::SignedOut(_) | SignInError::Banned(_))) => {
                self.notices.push(error.to_string());
            }
            Err(error) => tracing::warn!("playing unranked: {error}"),
        }
        if let (Target::Remote(address), Some(_)) =
            (&self.presence.target, &self.presence.anonymous)
        {
            self.servers.remember(address);
        }
    }
}
