//! Passwords, and tokens on several machines.

use futures_util::future::join_all;

use super::*;
use crate::limits::{GUESS_PERIOD, GUESSES};

async fn set_password(player: &Caller, password: &str, current: Option<&str>) -> Reply {
    let body = json!({"password": password, "current": current});
    player.call("PUT", "/accounts/me/password", &body).await
}

pub(super) async fn sign_in(server: &TestServer, name: &str, password: &str) -> Reply {
    server.stranger.post("/sessions", &json!({"name": name, "password": password})).await
}

fn machine(server: &TestServer, reply: &Reply) -> Caller {
    Caller { account: Some(reply.ok()), ..server.stranger.clone() }
}

async fn is_signed_in(player: &Caller) -> bool {
    player.get("/accounts/me").await.status == 200
}

#[tokio::test]
async fn a_password_signs_in_elsewhere_and_changing_it_signs_the_others_out() {
    let server = TestServer::start().await;
    let home = server.person("Zoé").await;
    sign_in(&server, "Zoé", "").await.assert_refused(403, ErrorCode::WrongPassword);
    set_password(&home, "short", None).await.assert_refused(400, ErrorCode::Malformed);
    assert_eq!(set_password(&home, "café au lait", None).await.status, 204);
    sign_in(&server, "Zoé", "cafe au lait").await.assert_refused(403, ErrorCode::WrongPassword);
    let away = machine(&server, &sign_in(&server, "ZOÉ", "cafe\u{301} au lait").await);
    let own: OwnAccount = away.get("/accounts/me").await.ok();
    assert_eq!((own.player.id, own.has_password, own.sessions), (home.id(), true, 2));

    for current in [None, Some("a wild guess")] {
        set_password(&away, "stolen goods", current)
            .await
            .assert_refused(403, ErrorCode::WrongPassword);
    }
    assert_eq!(set_password(&home, "black coffee", Some("café au lait")).await.status, 204);
    assert!(is_signed_in(&home).await && !is_signed_in(&away).await);
    sign_in(&server, "Zoé", "café au lait").await.assert_refused(403, ErrorCode::WrongPassword);
}

#[tokio::test]
async fn signing_out_ends_one_token_and_signing_out_everywhere_all_but_the_callers() {
    let server = TestServer::start().await;
    let (home, bob) = (server.person("Ann").await, server.person("Bob").await);
    set_password(&home, "open sesame", None).await;
    let work = machine(&server, &sign_in(&server, "Ann", "open sesame").await);
    let school = machine(&server, &sign_in(&server, "Ann", "open sesame").await);
    assert_eq!(school.send("DELETE", "/sessions/current", ()).await.status, 204);
    assert!(is_signed_in(&work).await && !is_signed_in(&school).await);
    assert_eq!(home.send("DELETE", "/sessions", ()).await.status, 204);
    assert_eq!(join_all([&home, &work, &bob].map(is_signed_in)).await, [true, false, true]);
}

#[tokio::test]
async fn guesses_are_limited_even_when_made_at_once_on_two_servers() {
    const LEFT: u32 = 5;
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    set_password(&ann, "open sesame", None).await;
    let store = server.store().await;
    // From other addresses.
    for _ in LEFT..GUESSES {
        store.count_guess(ann.id(), server.now()).await.unwrap();
    }
    let guessers =
        [server.stranger.clone(), Caller { address: server.twin().await, account: None }];
    let guess = json!({"name": "Ann", "password": "open barley"});
    let guessing = guessers.iter().cycle().take(24).map(|one| one.post("/sessions", &guess));
    let replies = join_all(guessing).await;
    let count = |status| replies.iter().filter(|reply| reply.status == status).count() as u32;
    assert_eq!((count(403), count(429)), (LEFT, 24 - LEFT));

    sign_in(&server, "Ann", "open sesame").await.assert_refused(429, ErrorCode::TooFast);
    assert!(is_signed_in(&ann).await);
    server.pass(GUESS_PERIOD);
    sign_in(&server, "Ann", "open sesame").await.ok::<Account>();
}
