//! What one account may do.

use tokio::io::AsyncWriteExt;

use super::raw::{await_metric, begin, finish};
use super::*;
use crate::addresses::Origin;
use crate::http::Refusal;
use crate::limits::*;

/// With a player, and where they call from.
async fn limited_server() -> (TestServer, Caller, Origin) {
    let server = TestServer::start_changed(|config| config.unlimited_addresses.clear()).await;
    let ann = server.person("Ann").await;
    let origin = server.app.addresses.origin(ann.address.ip(), &Default::default());
    (server, ann, origin)
}

#[tokio::test]
async fn an_account_past_its_budgets_waits_and_loses_no_run() {
    let (server, ann, origin) = limited_server().await;
    let budget = server.app.addresses.budget(ann.id(), origin, server.now());
    (1..PICKS).for_each(|_| budget.count_pick().unwrap());
    (0..SENT_FILES).for_each(|_| drop(budget.admit_upload().unwrap()));
    let all = (RUN_KIB as usize) << 10;
    let failing = async { Err::<(), _>(Refusal::new(ErrorCode::Busy, "away")) };
    assert_eq!(budget.pay_for_run(all, failing).await.unwrap_err().0.code, ErrorCode::Busy);
    budget.pay_for_run(all, async { Ok(()) }).await.expect("a run that failed cost nothing");

    let run = run_of(&ann.ticket(short_song()).await, 900);
    server.pass(SONG_TIME);
    for reply in [
        ann.post("/tickets", &short_song()).await,
        ann.post("/rooms", &short_song()).await,
        ann.submit(&run).await,
        ann.upload("?keep=false", b"any").await,
    ] {
        assert!(reply.assert_refused(429, ErrorCode::TooFast).contains("your account"));
    }
    assert!(server.play(&server.person("Bob").await, 500).await.entry.is_some());
    server.pass(BUDGET_PERIOD);
    assert!(ann.submit(&run).await.ok::<Verdict>().entry.is_some());
}

#[tokio::test]
async fn an_unlimited_address_spends_no_budget() {
    let server = TestServer::start().await;
    let (ann, addresses) = (server.person("Ann").await, &server.app.addresses);
    let origin = addresses.origin(ann.address.ip(), &Default::default());
    (0..=PICKS).for_each(|_| addresses.budget(ann.id(), origin, START).count_pick().unwrap());
}

#[tokio::test]
async fn an_account_holds_few_places_for_uploads_and_none_for_long() {
    let (server, ann, _) = limited_server().await;
    // A fast start buys the longest pause, which a busy machine may need.
    let (mut held, start) = (Vec::new(), " ".repeat(64 << 10));
    for _ in 0..UPLOADS_PER_ACCOUNT {
        held.push(begin(&ann, "POST /api/v1/songs", "", (&start, 1 << 20)).await);
    }
    await_metric(&server, &format!(r#"pulsegrid_jobs{{queue="uploads"}} {}"#, held.len())).await;
    let message = ann.upload("", b"any").await.assert_refused(503, ErrorCode::Busy);
    assert!(message.starts_with("your account"), "{message}");
    server.person("Bob").await.upload("", &wav(0.5)).await.ok::<Song>();

    server.pass(UPLOAD_TIME + Millis(1));
    for mut upload in held {
        upload.write_all(b" ").await.unwrap();
        assert!(finish(upload).await.0.assert_refused(408, ErrorCode::TimedOut).contains("30 min"));
    }
    ann.upload("", &wav(0.5)).await.ok::<Song>();
}

#[tokio::test]
async fn an_account_that_has_had_its_share_of_new_charts_can_still_play_stored_ones() {
    let (server, ann, origin) = limited_server().await;
    server.person("Bob").await.ticket(short_song()).await;
    let budget = server.app.addresses.budget(ann.id(), origin, server.now());
    budget.pay_for_course((CHART_KIB as usize) << 10).unwrap();
    let refused = ann.post("/tickets", &pick(composed(2, 8))).await;
    assert!(refused.assert_refused(429, ErrorCode::TooFast).contains("new charts"));
    assert!(server.play(&ann, 900).await.entry.is_some());
}
