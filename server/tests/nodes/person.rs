//! A player whose every step the test decides.

use std::net::SocketAddr;
use std::time::Duration;

use axum::body::Body;
use axum::http::Request;
use futures_util::{SinkExt, StreamExt};
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use pulsegrid_shared::protocol::{Account, ClientMessage, RoomAddress, RoomView, ServerMessage};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use tokio::sync::{mpsc, watch};
use tokio_tungstenite::tungstenite::Message;

use crate::site::PATIENCE;

/// The status and body of the reply. An empty token is not sent.
pub(crate) async fn request(method: &str, url: &str, token: &str, body: Vec<u8>) -> (u16, Vec<u8>) {
    let mut request = Request::builder().method(method).uri(url);
    if !token.is_empty() {
        request = request.header("authorization", format!("Bearer {token}"));
    }
    let request = request.header("content-type", "application/json").body(Body::from(body));
    let client = Client::builder(TokioExecutor::new()).build_http();
    let (head, body) = client.request(request.unwrap()).await.unwrap().into_parts();
    (head.status.as_u16(), axum::body::to_bytes(Body::new(body), usize::MAX).await.unwrap().into())
}

fn accepted<T: DeserializeOwned>((status, body): (u16, Vec<u8>)) -> T {
    assert_eq!(status, 200, "{}", String::from_utf8_lossy(&body));
    serde_json::from_slice(&body).unwrap()
}

pub(crate) async fn get<T: DeserializeOwned>(node: SocketAddr, path: &str) -> T {
    accepted(request("GET", &format!("http://{node}/api/v1{path}"), "", Vec::new()).await)
}

#[derive(Clone)]
pub(crate) struct Person {
    pub(crate) entrance: SocketAddr,
    pub(crate) account: Account,
}

impl Person {
    pub(crate) async fn sign_up(entrance: SocketAddr, name: &str) -> Self {
        let (url, body) = (format!("http://{entrance}/api/v1/accounts"), json!({"name": name}));
        let account = accepted(request("POST", &url, "", body.to_string().into()).await);
        Self { entrance, account }
    }

    pub(crate) async fn call<T: DeserializeOwned>(
        &self,
        method: &str,
        path: &str,
        body: &impl Serialize,
    ) -> T {
        let url = format!("http://{}/api/v1{path}", self.entrance);
        let body = serde_json::to_vec(body).unwrap();
        accepted(request(method, &url, self.account.token.reveal(), body).await)
    }

    /// The socket is kept open in the background, however long the test takes over a fault.
    pub(crate) async fn join(&self, room: &RoomAddress) -> Seat {
        let own = room.socket_url.starts_with('/').then(|| format!("ws://{}", self.entrance));
        let url = own.unwrap_or_default() + &room.socket_url;
        let mut socket = tokio_tungstenite::connect_async(url).await.unwrap().0;
        let (outgoing, mut queue) = mpsc::unbounded_channel();
        let (tell, heard) = watch::channel(Heard::default());
        let seat = Seat { outgoing, heard };
        seat.send(ClientMessage::Hello { token: self.account.token.clone() });
        tokio::spawn(async move {
            loop {
                let message = tokio::select! {
                    message = queue.recv() => message?,
                    frame = socket.next() => {
                        match serde_json::from_str(frame?.ok()?.to_text().ok()?).ok()? {
                            ServerMessage::Room(view) => tell.send_modify(|it| it.view = Some(*view)),
                            ServerMessage::Progress { standing, .. } if standing.score > 0 => {
                                tell.send_modify(|it| it.has_scored = true);
                            }
                            _ => {}
                        }
                        continue;
                    }
                };
                let text = serde_json::to_string(&message).unwrap();
                if socket.send(Message::text(text)).await.is_err() {
                    return Some(());
                }
            }
        });
        let (pings, mut ticks) = (seat.outgoing.clone(), tokio::time::interval(PING));
        tokio::spawn(async move {
            while pings.send(ClientMessage::Ping { sent: 0 }).is_ok() {
                ticks.tick().await;
            }
        });
        seat
    }
}

const PING: Duration = Duration::from_secs(1);

#[derive(Default)]
struct Heard {
    view: Option<RoomView>,
    /// Whether another racer has.
    has_scored: bool,
}

pub(crate) struct Seat {
    outgoing: mpsc::UnboundedSender<ClientMessage>,
    heard: watch::Receiver<Heard>,
}

impl Seat {
    pub(crate) fn send(&self, message: ClientMessage) {
        self.outgoing.send(message).expect("the socket is open");
    }

    pub(crate) async fn view(&mut self, wanted: impl Fn(&RoomView) -> bool) -> RoomView {
        self.hear(|heard| heard.view.as_ref().is_some_and(&wanted)).await
    }

    pub(crate) async fn until_somebody_scores(&mut self) {
        self.hear(|heard| heard.has_scored).await;
    }

    async fn hear(&mut self, wanted: impl Fn(&Heard) -> bool) -> RoomView {
        let heard = tokio::time::timeout(PATIENCE, self.heard.wait_for(wanted)).await;
        heard.expect("the room never said it").expect("the socket closed").view.clone().unwrap()
    }
}
