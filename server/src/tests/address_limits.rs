//! What one address may do, directly and through a proxy. The addresses are only ever named in a
//! header.

use tokio::io::AsyncWriteExt;
use tokio::net::TcpStream;

use super::raw::{await_metric, begin, behind_proxy, finish, forward};
use super::socket::Socket;
use super::*;
use crate::addresses::Addresses;
use crate::limits::*;

const SIGN_UP: &str = "POST /api/v1/accounts";
const ANN: &str = r#"{"name": "Ann"}"#;

/// Uses up the sign-ups of the addresses that `address` gives, on a name that is taken.
async fn crowd(server: &TestServer, address: impl Fn(u32) -> String) {
    for number in 0..SIGN_UPS {
        let (reply, _) = forward(&server.stranger, &address(number), SIGN_UP, ANN).await;
        assert_eq!(reply.status, if number == 0 { 200 } else { 409 }, "{reply:?}");
    }
}

#[tokio::test]
async fn behind_a_trusted_proxy_each_household_has_its_own_sign_ups() {
    let server = behind_proxy().await;
    crowd(&server, |number| format!("192.0.2.{}, 2001:db8::{number:x}", number % 256)).await;
    server.pass(Millis::from_seconds(600));
    let sign_up = async |address, name| {
        forward(&server.stranger, address, SIGN_UP, &json!({"name": name}).to_string()).await
    };
    let (reply, wait) = sign_up("2001:db8:0:ff::1", "Bob").await;
    assert!(reply.assert_refused(429, ErrorCode::TooFast).ends_with("in 50 minutes"));
    assert_eq!(wait, Some(3000));
    sign_up("2001:db8:0:100::1", "Bob").await.0.ok::<Account>();
    server.pass(Millis::from_seconds(3000));
    sign_up("2001:db8::1", "Cy").await.0.ok::<Account>();
}

#[tokio::test]
async fn without_a_trusted_proxy_a_header_changes_nobodys_address() {
    let server = TestServer::start().await;
    crowd(&server, |number| format!("2001:db8:{number:x}::1")).await;
    let (reply, _) = forward(&server.stranger, "127.0.0.1", SIGN_UP, ANN).await;
    reply.assert_refused(429, ErrorCode::TooFast);
    // The game's own player is unlimited.
    server.person("Bob").await;
}

#[tokio::test]
async fn sign_ins_from_one_address_are_limited_over_all_accounts() {
    let server = behind_proxy().await;
    server.person("Ann").await;
    let body = json!({"name": "Ann", "password": "none is set"}).to_string();
    let sign_in =
        async |from| forward(&server.stranger, from, "POST /api/v1/sessions", &body).await;
    for _ in 0..SIGN_INS {
        sign_in("192.0.2.1").await.0.assert_refused(403, ErrorCode::WrongPassword);
    }
    let (reply, wait) = sign_in("192.0.2.1").await;
    assert_eq!((reply.status, wait), (429, Some(900)));
    sign_in("192.0.2.2").await.0.assert_refused(403, ErrorCode::WrongPassword);
}

#[tokio::test]
async fn a_guesser_shuts_out_only_their_own_address() {
    let server = behind_proxy().await;
    let password = json!({"password": "open sesame"});
    server.person("Ann").await.call("PUT", "/accounts/me/password", &password).await;
    let sign_in = async |from, password| {
        let body = json!({"name": "Ann", "password": password}).to_string();
        forward(&server.stranger, from, "POST /api/v1/sessions", &body).await.0.status
    };
    for number in 0..=GUESSES {
        let status = if number < GUESSES_PER_ADDRESS { 403 } else { 429 };
        assert_eq!(sign_in("192.0.2.1", "open barley").await, status);
    }
    assert_eq!(sign_in("192.0.2.1", "open sesame").await, 429);
    for _ in 0..=GUESSES_PER_ADDRESS {
        assert_eq!(sign_in("192.0.2.2", "open sesame").await, 200);
    }
}

#[tokio::test]
async fn one_address_cannot_hold_every_place_for_large_bodies() {
    let server = behind_proxy().await;
    let ann = server.person("Ann").await;
    let accounts = std::cell::Cell::new(0);
    let upload = async |from: &str, start: &str| {
        let sender =
            server.person(&format!("Sender {}", accounts.replace(accounts.get() + 1))).await;
        let header = format!("x-forwarded-for: {from}\r\n");
        begin(&sender, "POST /api/v1/songs", &header, (start, SMALL_BODY_BYTES as usize + 1)).await
    };
    // A fast start buys the longest pause, which a busy machine may need.
    let (mut held, start) = (Vec::new(), " ".repeat(SMALL_BODY_BYTES as usize / 2));
    for from in ["192.0.2.1", "192.0.2.2"] {
        for _ in 0..LARGE_BODIES_PER_ADDRESS {
            held.push(upload(from, &start).await);
        }
        await_metric(&server, &format!(r#"pulsegrid_jobs{{queue="uploads"}} {}"#, held.len()))
            .await;
        let (reply, wait) = finish(upload(from, "").await).await;
        assert!(reply.assert_refused(503, ErrorCode::Busy).starts_with("your address"));
        assert_eq!(wait, Some(1));
    }
    assert_eq!(held.len(), UPLOADS);
    finish(upload("192.0.2.3", "").await).await.0.assert_refused(503, ErrorCode::Busy);
    assert!(server.play(&ann, 900).await.entry.is_some(), "uploads never hold up a score");
    drop(held);
    await_metric(&server, "pulsegrid_http_large_requests 0").await;
}

#[tokio::test]
async fn a_body_that_stops_or_trickles_is_timed_out() {
    let server = TestServer::start().await;
    let mut ann = server.person("Ann").await;
    let (folder, mut config) = server.stop().await;
    config.timers.body_grace = 10 * SOON;
    let server = TestServer::start_as(folder, config, START).await;
    ann.address = server.stranger.address;
    let send = async |(line, trickles): (&str, bool)| {
        let (reading, mut writing) = begin(&ann, line, "", ("{", 9999)).await.into_split();
        let trickle = async {
            while !trickles || writing.write_all(b" ").await.is_ok() {
                tokio::time::sleep(SOON).await;
            }
            std::future::pending().await
        };
        let (reply, _) =
            tokio::select! { reply = finish(reading) => reply, never = trickle => never };
        reply.assert_refused(408, ErrorCode::TimedOut);
    };
    let lines = [SIGN_UP, "POST /api/v1/runs", "POST /api/v1/songs"];
    let cases = lines.into_iter().flat_map(|line| [(line, false), (line, true)]);
    let sending = futures_util::future::join_all(cases.map(send));
    tokio::time::timeout(GIVE_UP, sending).await.unwrap();
}

#[tokio::test]
async fn connections_past_an_addresss_limit_are_turned_away_unless_it_is_a_proxys() {
    let server = TestServer::start_changed(|config| config.unlimited_addresses.clear()).await;
    // Permits stand in for connections, of which a test may be allowed only a thousand.
    let peer = server.stranger.address.ip();
    let hold = |addresses: &Addresses| {
        let places = (0..=CONNECTIONS).map_while(|_| addresses.admit_connection(peer).ok());
        places.collect::<Vec<_>>()
    };
    let held = hold(&server.app.addresses);
    assert_eq!(held.len(), CONNECTIONS_PER_ADDRESS);
    let (reply, _) = finish(TcpStream::connect(server.stranger.address).await.unwrap()).await;
    assert!(reply.assert_refused(503, ErrorCode::Busy).contains("too many connections"));
    drop(held);
    await_metric(&server, "pulsegrid_http_refused_connections_total 1").await;

    let mut config = server.config();
    config.trusted_proxies = vec![peer.into()];
    assert_eq!(hold(&Addresses::new(&config)).len(), CONNECTIONS);
}

#[tokio::test]
async fn an_address_has_a_limit_of_sockets_and_each_holds_its_place_until_it_closes() {
    let server = TestServer::start_changed(|config| config.unlimited_addresses.clear()).await;
    let ann = server.person("Ann").await;
    let room: RoomAddress = ann.post("/rooms?listed=true", &short_song()).await.ok();
    let addresses = &server.app.addresses;
    let origin = addresses.origin(ann.address.ip(), &Default::default());
    let others: Vec<_> =
        (1..SOCKETS_PER_ADDRESS).map(|_| addresses.admit_socket(origin).unwrap()).collect();
    let last = Socket::join(&ann, &room).await;
    assert_eq!(Socket::watch(&ann, &room).await.err(), Some(503));
    drop(last);
    await_metric(&server, &format!("pulsegrid_sockets {}", others.len())).await;
    Socket::join(&ann, &room).await;
}

#[tokio::test]
async fn a_replay_holds_a_place_until_it_is_sent_and_none_that_a_score_needs() {
    let server = TestServer::start_changed(|config| config.unlimited_addresses.clear()).await;
    let ann = server.person("Ann").await;
    let id = server.play(&ann, 900).await.run_id;
    // More than the system's buffers take from a client who does not read.
    let last = *run_of(&ann.ticket(short_song()).await, 900).play.moves.last().unwrap();
    let play = Play { moves: vec![last; 600_000], ..Play::default() };
    let moves = crate::store::Packed::play(&play).unwrap().0.into_bytes();
    let update = sqlx::query("UPDATE runs SET moves = $1").bind(moves);
    update.execute(&mut server.database().await).await.unwrap();

    let addresses = &server.app.addresses;
    let origin = addresses.origin(ann.address.ip(), &Default::default());
    let _others: Vec<_> =
        (1..DOWNLOADS_PER_ADDRESS).map(|_| addresses.admit_download(origin).unwrap()).collect();
    let replay = format!("/api/v1/runs/{id}/replay");
    let unread = begin(&server.stranger, &format!("GET {replay}"), "", ("", 0)).await;
    unread.peek(&mut [0]).await.unwrap();
    for path in [&replay, &format!("/runs/{id}"), "/api/v1/accounts/me/export"] {
        assert_eq!(ann.send_to("GET", path, ()).await.status, 503, "{path}");
    }
    let _all: Vec<_> =
        (0..DOWNLOADS).map(|_| server.app.replays.workers.reserve().unwrap()).collect();
    assert!(server.play(&ann, 1000).await.personal_best);
    assert_eq!(finish(unread).await.0.status, 200);
    addresses.admit_download(origin).unwrap();
}
