//! Accepting connections, and closing those that are idle, slow or too many.

mod gate;
#[cfg(feature = "https")]
pub(crate) mod https;
mod metrics;
mod paced;
mod stream;

use std::future::poll_fn;
use std::io::{ErrorKind, Write};
use std::net::IpAddr;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use axum::Router;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::time::{Instant, sleep};

pub(crate) use self::gate::{Gate, pass};
#[cfg(feature = "https")]
use self::https::Https;
pub(crate) use self::stream::Stream;
use crate::http::Refusal;
use crate::limits::{ACCEPT_PAUSE, CONNECTION_SILENCE, HEAD_BYTES};

/// The other end of a request's connection, which may be a proxy.
#[derive(Clone, Copy)]
pub(crate) struct Peer(IpAddr);

/// A port, and the domain that it serves over TLS, if there is one.
pub(crate) struct Listener {
    pub(crate) tcp: TcpListener,
    pub(crate) https: Option<Arc<Https>>,
}

/// A server that is built without TLS has no domain.
#[cfg(not(feature = "https"))]
pub(crate) enum Https {}

/// Serves until `stop` completes and the requests under way have finished. A connection that
/// became a WebSocket is no longer this function's.
pub(crate) async fn serve(
    Listener { tcp: listener, https }: Listener,
    router: Router,
    gate: &Gate,
    stop: impl Future<Output = ()>,
) {
    let [plain, secure] = match &https {
        #[cfg(feature = "https")]
        Some(https) => https.routers(router),
        _ => [router.clone(), router],
    };
    let (stopping, _) = watch::channel(());
    let mut stop = pin!(stop);
    loop {
        let (stream, peer) = tokio::select! {
            accepted = accept(&listener) => accepted,
            () = &mut stop => break,
        };
        match gate.addresses.admit_connection(peer) {
            Ok(permit) => {
                let (plain, secure) = (plain.clone(), secure.clone());
                let (https, mut stopping) = (https.clone(), stopping.subscribe());
                tokio::spawn(async move {
                    // Boxed, or every connection would keep room for a handshake.
                    let opening = Box::pin(open(stream, https.as_deref(), CONNECTION_SILENCE));
                    let stream = tokio::select! {
                        biased;
                        opened = opening => opened.ok(),
                        _ = stopping.changed() => None,
                    };
                    let Some(stream) = stream else { return };
                    let router = if matches!(stream, Stream::Plain(_)) { plain } else { secure };
                    serve_connection(stream, Peer(peer), router, stopping, CONNECTION_SILENCE)
                        .await;
                    drop(permit);
                });
            }
            Err(refusal) => {
                gate.metrics.refused_connections.inc();
                // A client that expects TLS would report plain words as a fault of the server's.
                if https.is_none() {
                    drop(turn_away(stream, &refusal));
                }
            }
        }
    }
    drop(listener);
    stopping.send_replace(());
    stopping.closed().await;
}

async fn accept(listener: &TcpListener) -> (TcpStream, IpAddr) {
    use ErrorKind::{ConnectionAborted, ConnectionReset};
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => return (stream, peer.ip()),
            Err(error) if matches!(error.kind(), ConnectionAborted | ConnectionReset) => {}
            Err(error) => {
                tracing::error!("cannot accept a connection: {error}");
                sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

/// Makes the TLS handshake, if there is to be one, within `limit`.
#[cfg_attr(not(feature = "https"), expect(unused_variables))]
async fn open(tcp: TcpStream, https: Option<&Https>, limit: Duration) -> std::io::Result<Stream> {
    // It fails only on a connection that is already dead.
    drop(tcp.set_nodelay(true));
    match https {
        #[cfg(feature = "https")]
        Some(https) => tokio::time::timeout(limit, https.accept(tcp)).await?,
        _ => Ok(Stream::Plain(tcp)),
    }
}

/// Says why, as far as that can be done without waiting.
fn turn_away(stream: TcpStream, refusal: &Refusal) -> std::io::Result<()> {
    let body = serde_json::to_string(&refusal.0)?;
    let reply = format!(
        "HTTP/1.1 503 Service Unavailable\r\nconnection: close\r\nretry-after: 1\r\n\
         content-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
        body.len()
    );
    stream.into_std()?.write_all(reply.as_bytes())
}

async fn serve_connection(
    stream: Stream,
    peer: Peer,
    router: Router,
    mut stopping: watch::Receiver<()>,
    silence_limit: Duration,
) {
    let router = TowerToHyperService::new(router);
    // Shared with each request for as long as its reply is being worked out.
    let working = Arc::new(());
    let service = service_fn(|mut request: hyper::Request<hyper::body::Incoming>| {
        request.extensions_mut().insert(peer);
        let (reply, working) = (router.call(request), Arc::clone(&working));
        // Boxed, or an idle connection would keep room for it.
        Box::pin(async move {
            let _working = working;
            reply.await
        })
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(silence_limit).max_buf_size(HEAD_BYTES);
    let mut connection =
        pin!(builder.serve_connection(TokioIo::new(stream), service).with_upgrades());
    let (mut stop, mut is_stopping) = (pin!(stopping.changed()), false);

    // hyper has no limit for a client that stops reading. Any progress wakes this task, so if the
    // timer is the first to do so, there has been none.
    let mut silence = pin!(sleep(silence_limit));
    poll_fn(|context| {
        if silence.is_elapsed() && Arc::strong_count(&working) == 1 {
            return Poll::Ready(());
        }
        silence.as_mut().reset(Instant::now() + silence_limit);
        let _ = silence.as_mut().poll(context);
        if !is_stopping && stop.as_mut().poll(context).is_ready() {
            is_stopping = true;
            connection.as_mut().graceful_shutdown();
        }
        // An error is the client's own, and ends only its connection.
        connection.as_mut().poll(context).map(drop)
    })
    .await;
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use axum::body::Body;
    use axum::routing::get;
    use futures_util::stream;
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::task::JoinHandle;
    use tokio::time::timeout;

    use super::*;

    const SILENCE_LIMIT: Duration = Duration::from_millis(100);
    /// Turns a hang into a failure.
    const GIVE_UP: Duration = Duration::from_secs(30);

    /// A client that has sent `request`, and the task that serves it.
    async fn connect(request: &str) -> (TcpStream, JoinHandle<()>) {
        connect_with(request, SILENCE_LIMIT).await
    }

    async fn connect_with(request: &str, silence_limit: Duration) -> (TcpStream, JoinHandle<()>) {
        let endless = || stream::repeat(Ok::<_, Infallible>(&[0_u8; 4096][..]));
        let router = Router::new()
            .route("/endless", get(async move || Body::from_stream(endless())))
            .route("/slow", get(async || sleep(2 * SILENCE_LIMIT).await));
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let mut client = TcpStream::connect(listener.local_addr().unwrap()).await.unwrap();
        let (stream, peer) = accept(&listener).await;
        // The request is there before the limit starts to count, however slow the machine is.
        client.write_all(request.as_bytes()).await.unwrap();
        if !request.is_empty() {
            stream.readable().await.unwrap();
        }
        let serving = tokio::spawn(async move {
            let (_running, stopping) = watch::channel(());
            let stream = Stream::Plain(stream);
            serve_connection(stream, Peer(peer), router, stopping, silence_limit).await;
        });
        (client, serving)
    }

    #[tokio::test]
    async fn a_connection_that_is_silent_idle_or_not_reading_is_closed() {
        let requests = ["", "GET /", "GET / HTTP/1.1\r\n\r\n", "GET /endless HTTP/1.1\r\n\r\n"];
        for (_client, serving) in futures_util::future::join_all(requests.map(connect)).await {
            timeout(GIVE_UP, serving).await.unwrap().unwrap();
        }
    }

    #[tokio::test]
    async fn headers_that_trickle_in_are_not_waited_for() {
        let (mut client, serving) = connect("GET / HTTP/1.1\r\nslow: ").await;
        let trickle = async {
            while client.write_all(b"a").await.is_ok() {
                sleep(SILENCE_LIMIT / 10).await;
            }
        };
        timeout(GIVE_UP, trickle).await.unwrap();
        serving.await.unwrap();
    }

    #[tokio::test]
    async fn the_servers_own_slowness_is_not_held_against_a_client() {
        let (mut client, _serving) = connect("GET /slow HTTP/1.0\r\n\r\n").await;
        let mut reply = String::new();
        client.read_to_string(&mut reply).await.unwrap();
        assert!(reply.starts_with("HTTP/1.0 200"), "{reply}");
    }

    #[tokio::test]
    async fn endless_headers_are_refused() {
        let head = "GET / HTTP/1.1\r\nlong: ";
        let request = head.to_owned() + &"a".repeat(HEAD_BYTES - head.len());
        let (mut client, _serving) = connect_with(&request, GIVE_UP).await;
        let mut status = [0; 12];
        client.read_exact(&mut status).await.unwrap();
        assert_eq!(&status, b"HTTP/1.1 431");
    }
}
