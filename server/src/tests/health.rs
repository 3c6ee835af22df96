//! What a supervisor and Prometheus see.

use super::raw::{await_metric, begin, behind_proxy, finish, forward};
use super::*;

async fn status(server: &TestServer, path: &str) -> u16 {
    server.stranger.send_to("GET", path, ()).await.status
}

#[tokio::test]
async fn readiness_asks_the_database_nothing_so_no_queue_of_reads_can_hold_it_up() {
    let server = TestServer::start().await;
    server.app.store.close().await;
    assert_eq!(status(&server, "/readyz").await, 200);
}

#[tokio::test]
async fn a_server_that_cannot_renew_its_lease_is_alive_but_not_ready() {
    let server = TestServer::start_changed(|config| {
        (config.timers.lease_renewal, config.timers.lease_stale) = (SOON, 20 * SOON);
    })
    .await;
    until(async || status(&server, "/readyz").await == 200).await;
    server.app.store.close().await;
    until(async || status(&server, "/readyz").await == 503).await;
    assert_eq!(status(&server, "/healthz").await, 200);
}

#[tokio::test]
async fn metrics_name_routes_and_nothing_that_a_client_made_up() {
    let server = TestServer::start().await;
    for line in ["GET /api/v1/rooms/ZEBRA?zebra", "ZEBRA /healthz", "GET /zebra", "GET /api/zebra"]
    {
        finish(begin(&server.stranger, line, "", ("", 0)).await).await;
    }
    let labels = r#"status="401",method="GET",route="/api/v1/rooms/{code}""#;
    await_metric(&server, &format!("pulsegrid_http_requests_total{{{labels}}} 1")).await;
    let report = server.stranger.send_to("GET", "/metrics", ()).await.body;
    assert!(!str::from_utf8(&report).unwrap().to_lowercase().contains("zebra"));
}

#[tokio::test]
async fn a_proxy_on_the_same_machine_does_not_open_the_metrics_to_everyone() {
    let nobody = TestServer::start_changed(|config| config.metrics_readers.clear()).await;
    nobody.stranger.send_to("GET", "/metrics", ()).await.assert_refused(403, ErrorCode::Forbidden);
    for server in [TestServer::start().await, behind_proxy().await] {
        for claimed in ["192.0.2.1", "127.0.0.1, 192.0.2.1", "unknown"] {
            let (reply, _) = forward(&server.stranger, claimed, "GET /metrics", "").await;
            reply.assert_refused(403, ErrorCode::Forbidden);
        }
    }
}
