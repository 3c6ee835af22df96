//! HTTP written by hand, for headers and manners that the harness's client does not have.

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::*;

/// Sends a request's line, these headers, and a body that claims to be `length` bytes.
pub(super) async fn begin(
    caller: &Caller,
    line: &str,
    headers: &str,
    (body, length): (&str, usize),
) -> TcpStream {
    let mut stream = TcpStream::connect(caller.address).await.unwrap();
    let bearer =
        |account: &Account| format!("authorization: Bearer {}\r\n", account.token.reveal());
    let bearer = caller.account.as_ref().map(bearer).unwrap_or_default();
    let request = format!(
        "{line} HTTP/1.0\r\n{bearer}{headers}\
         content-type: application/json\r\ncontent-length: {length}\r\n\r\n{body}"
    );
    stream.write_all(request.as_bytes()).await.unwrap();
    stream
}

/// The reply, and its `Retry-After`.
pub(super) async fn finish(mut stream: impl AsyncReadExt + Unpin) -> (Reply, Option<u32>) {
    let mut bytes = Vec::new();
    // Closing on a request that is not all read resets the connection, after the reply.
    drop(stream.read_to_end(&mut bytes).await);
    let text = String::from_utf8(bytes).unwrap();
    let (head, body) = text.split_once("\r\n\r\n").expect("no reply");
    let wait = head.lines().find_map(|line| line.strip_prefix("retry-after: ")?.parse().ok());
    (Reply { status: head[9..12].parse().unwrap(), body: body.to_owned().into() }, wait)
}

/// As a proxy would pass it on from `address`.
pub(super) async fn forward(
    caller: &Caller,
    address: &str,
    line: &str,
    body: &str,
) -> (Reply, Option<u32>) {
    let header = format!("x-forwarded-for: {address}\r\n");
    finish(begin(caller, line, &header, (body, body.len())).await).await
}

pub(super) async fn behind_proxy() -> TestServer {
    TestServer::start_changed(|config| {
        config.trusted_proxies = vec!["127.0.0.1/32".parse().unwrap()]
    })
    .await
}

/// Waits until `/metrics` has this line.
pub(super) async fn await_metric(server: &TestServer, line: &str) {
    until(async || {
        let reply = server.stranger.send_to("GET", "/metrics", ()).await;
        String::from_utf8_lossy(&reply.body).lines().any(|found| found == line)
    })
    .await;
}
