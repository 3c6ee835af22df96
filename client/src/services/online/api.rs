//! The server's HTTP routes, typed.

use std::time::Duration;

use pulsegrid_shared::audio::{Analysis, MAX_FILE_BYTES};
use pulsegrid_shared::protocol::{
    Account, ApiError, Counted, ErrorCode, Pick, Player, ServerInfo, SignUp, Song, Submission,
    Ticket, Token, Verdict,
};
use pulsegrid_shared::run::Checkpoint;
use pulsegrid_shared::{Millis, ServerId, SongId, TicketId};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::newer;
use super::nodes::Nodes;
use crate::platform::http::{Address, Body, Http, Meter, Method, Request, SendError};
use crate::platform::task;

/// How long a kind of request may take, and how large its reply may be.
#[derive(Clone, Copy)]
pub(super) struct RequestLimits(Duration, u64);

/// The size is several times that of the largest course or analysis.
pub(super) const DEFAULT_LIMITS: RequestLimits = RequestLimits(Duration::from_secs(10), 64 << 20);
/// A checkpoint must arrive within seconds, so one that stalls has to leave time for another try.
const URGENT: RequestLimits = RequestLimits(Duration::from_secs(2), DEFAULT_LIMITS.1);
/// Deleting an account with years of runs takes a server minutes.
pub(super) const LONG_LIMITS: RequestLimits =
    RequestLimits(Duration::from_secs(5 * 60), DEFAULT_LIMITS.1);
/// A song may be large, and has to be analysed.
pub(super) const TRANSFER: RequestLimits =
    RequestLimits(Duration::from_secs(30 * 60), MAX_FILE_BYTES);

/// Why a request did not succeed.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error("cannot reach {server}: {cause}")]
    Unreachable { server: String, cause: String },
    #[error(transparent)]
    Refused(ApiError),
    #[error("the server's reply cannot be read: {0}")]
    Unreadable(String),
    #[error("update needed: this is from a newer version of Pulsegrid")]
    Newer,
    /// Something on this machine, such as a file that cannot be written.
    #[error("{0}")]
    Local(String),
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        Self::Local(format!("{error:#}"))
    }
}

impl Failure {
    pub(crate) fn code(&self) -> Option<ErrorCode> {
        match self {
            Self::Refused(error) => Some(error.code),
            _ => None,
        }
    }

    /// Whether the same request might succeed later.
    pub(crate) fn is_passing(&self) -> bool {
        use ErrorCode::{Busy, Internal, TimedOut, TooFast, Unknown};
        matches!(self.code(), None | Some(Busy | Internal | TimedOut | TooFast | Unknown))
    }

    pub(crate) fn is_ban(&self) -> bool {
        self.code() == Some(ErrorCode::Banned)
    }

    /// Whether a run that failed so stays in the outbox: also when only its player was refused.
    pub(crate) fn keeps_run(&self) -> bool {
        self.is_passing() || self.is_ban() || self.code() == Some(ErrorCode::Unauthorized)
    }
}

/// The requests that one server answers.
#[derive(Clone, Debug)]
pub(crate) struct Api {
    http: Http,
    token: Option<Token>,
    pub(super) nodes: Nodes,
}

impl Api {
    pub(crate) fn new(address: Address) -> Result<Self, Failure> {
        let server = address.to_string();
        let http = Http::new(address).map_err(|cause| Failure::Unreachable { server, cause })?;
        Ok(Self::over(http))
    }

    pub(super) fn over(http: Http) -> Self {
        Self { http, token: None, nodes: Nodes::default() }
    }

    pub(crate) fn signed_in(&self, token: Token) -> Self {
        Self { http: self.http.clone(), token: Some(token), nodes: self.nodes.at_sign_in() }
    }

    /// The same, with how much of each reply has come shown on `meter`.
    pub(crate) fn metered(&self, meter: Meter) -> Self {
        Self { http: self.http.metered(meter), ..self.clone() }
    }

    pub(crate) fn address(&self) -> &Address {
        self.http.address()
    }

    pub(super) fn token(&self) -> Option<&Token> {
        self.token.as_ref()
    }

    pub(crate) async fn server(&self) -> Result<ServerInfo, Failure> {
        let stranger = Self { token: None, ..self.clone() };
        // This reply's shape is fixed, so any other comes from some other program.
        let reply = stranger.call(Method::GET, "/server", &[], Body::None, DEFAULT_LIMITS).await?;
        let info =
            serde_json::from_slice(&reply).inspect(|info| self.nodes.hear(self.address(), info));
        info.map_err(|error| Failure::Unreadable(error.to_string()))
    }

    /// Checks, without sending the token, that the address still belongs to this server.
    pub(super) async fn expect_server(&self, id: ServerId) -> Result<(), Failure> {
        if self.at_any_node(|node| async move { node.server().await }).await?.id == id {
            return Ok(());
        }
        let cause = "another server has its address now".into();
        Err(Failure::Unreachable { server: self.address().to_string(), cause })
    }

    pub(super) async fn sign_up(&self, request: &SignUp) -> Result<Account, Failure> {
        self.send(Method::POST, "/accounts", request).await
    }

    pub(crate) async fn me(&self) -> Result<Player, Failure> {
        self.get("/accounts/me", &[]).await
    }

    pub(crate) async fn song(&self, id: SongId) -> Result<Song, Failure> {
        self.get(&format!("/songs/{id}"), &[]).await
    }

    pub(crate) async fn analysis(&self, id: SongId) -> Result<Analysis, Failure> {
        self.get(&format!("/songs/{id}/analysis"), &[]).await
    }

    pub(crate) async fn ticket(&self, pick: Pick) -> Result<Ticket, Failure> {
        self.send(Method::POST, "/tickets", &pick).await
    }

    pub(crate) async fn checkpoint(
        &self,
        ticket: TicketId,
        checkpoint: Checkpoint,
    ) -> Result<(), Failure> {
        self.send_checkpoint(ticket, checkpoint, URGENT).await
    }

    /// The same for a run that is over, with as much patience as the run itself gets.
    pub(super) async fn checkpoint_before_run(
        &self,
        ticket: TicketId,
        checkpoint: Checkpoint,
    ) -> Result<(), Failure> {
        self.send_checkpoint(ticket, checkpoint, DEFAULT_LIMITS).await
    }

    async fn send_checkpoint(
        &self,
        ticket: TicketId,
        checkpoint: Checkpoint,
        limits: RequestLimits,
    ) -> Result<(), Failure> {
        let path = &format!("/tickets/{ticket}/checkpoints");
        let send = |node: Self| async move {
            node.call(Method::POST, path, &[], json(&checkpoint), limits).await.map(drop)
        };
        self.at_any_node(send).await
    }

    /// How many boards of a run in progress count, by the checkpoints that have arrived.
    pub(super) async fn counted(&self, ticket: TicketId) -> Result<Counted, Failure> {
        let path = &format!("/tickets/{ticket}/checkpoints");
        self.at_any_node(|node| async move { node.get(path, &[]).await }).await
    }

    pub(crate) async fn submit(&self, submission: &Submission) -> Result<Verdict, Failure> {
        self.at_any_node(|node| async move { node.send(Method::POST, "/runs", submission).await })
            .await
    }

    pub(super) async fn get<T: DeserializeOwned>(
        &self,
        path: &str,
        query: &[(&str, &str)],
    ) -> Result<T, Failure> {
        parse(&self.call(Method::GET, path, query, Body::None, DEFAULT_LIMITS).await?)
    }

    pub(super) async fn send<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &str,
        body: &impl Serialize,
    ) -> Result<T, Failure> {
        parse(&self.call(method, path, &[], json(body), DEFAULT_LIMITS).await?)
    }

    pub(super) async fn call(
        &self,
        method: Method,
        path: &str,
        query: &[(&str, &str)],
        body: Body,
        RequestLimits(patience, reply_bytes): RequestLimits,
    ) -> Result<Vec<u8>, Failure> {
        let request = Request {
            method,
            path: &format!("/api/v1{path}"),
            query,
            token: self.token.as_ref(),
            body,
            patience,
            reply_bytes,
        };
        let unreachable =
            |cause| Failure::Unreachable { server: self.address().to_string(), cause };
        let reply = self.http.send(request).await.map_err(|error| match error {
            SendError::Unreachable(cause) => unreachable(cause),
            SendError::Unsafe(why) => Failure::Local(why),
        })?;
        if (200..300).contains(&reply.status) {
            return Ok(reply.body);
        }
        if (300..400).contains(&reply.status) {
            return Err(unreachable("it redirects; give the address that it leads to".into()));
        }
        // A reply that is not ours comes from a proxy, or from some other program on that port.
        Err(serde_json::from_slice(&reply.body).map_or_else(
            |_| unreachable(format!("something else answered, with status {}", reply.status)),
            Failure::Refused,
        ))
    }
}

/// Makes a request up to `tries` times, a second apart, for as long as it fails in a passing way.
pub(crate) async fn persist<T, Attempt: Future<Output = Result<T, Failure>>>(
    tries: usize,
    mut request: impl FnMut() -> Attempt,
) -> Result<T, Failure> {
    for _ in 1..tries {
        match request().await {
            Err(failure) if failure.is_passing() && !matches!(failure, Failure::Newer) => {
                task::sleep(Millis(1000)).await
            }
            result => return result,
        }
    }
    request().await
}

pub(super) fn json(value: &impl Serialize) -> Body {
    Body::Json(serde_json::to_vec(value).expect("requests have only string keys"))
}

pub(super) fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Failure> {
    serde_json::from_slice(bytes).map_err(|error| newer::failure(&error))
}
