//! The game for browsers, as `/play/` serves it, and the pages' links into it.

use std::fs::File;
use std::net::SocketAddr;
use std::path::Path;
use std::time::{Duration, SystemTime};

use axum::body::Body;
use axum::http::{Request, Response};
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use pulsegrid_shared::ShareCode;
use tempfile::TempDir;

use super::*;
use crate::{Config, Server};

/// A server whose bundle, if it gets one, is `web` in its folder.
async fn start() -> (SocketAddr, TempDir) {
    let folder = TempDir::new().unwrap();
    let mut config = Config::new(([127, 0, 0, 1], 0).into(), folder.path().into());
    config.web_dir = Some(folder.path().join("web"));
    let server = Server::bind(config).await.unwrap();
    let address = server.address();
    tokio::spawn(server.serve(std::future::pending()));
    (address, folder)
}

fn build(folder: &Path) {
    std::fs::create_dir_all(folder.join("web/inner")).unwrap();
    for name in ["index.html", "game.js", "pulsegrid.wasm", "pulsegrid.wasm.gz"] {
        std::fs::write(folder.join("web").join(name), name).unwrap();
    }
}

pub(super) async fn get(
    address: SocketAddr,
    path: &str,
    headers: &[(&str, &str)],
) -> Response<String> {
    let request = Request::get(format!("http://{address}{path}"));
    let request = headers.iter().fold(request, |request, &(name, text)| request.header(name, text));
    let client = Client::builder(TokioExecutor::new()).build_http();
    let (head, body) =
        client.request(request.body(Body::empty()).unwrap()).await.unwrap().into_parts();
    let body = axum::body::to_bytes(Body::new(body), usize::MAX).await.unwrap();
    Response::from_parts(head, String::from_utf8(body.into()).unwrap())
}

fn header<'a>(response: &'a Response<String>, name: &str) -> &'a str {
    response.headers().get(name).map_or("", |value| value.to_str().unwrap())
}

#[tokio::test]
async fn without_the_bundle_play_says_how_to_build_it_and_serves_it_once_built() {
    let (server, folder) = start().await;
    assert!(get(server, "/play/?daily", &[]).await.body().contains("client/web/build"));
    assert_eq!(get(server, "/play/game.js", &[]).await.status(), 404);
    build(folder.path());
    let index = get(server, "/play/?daily", &[]).await;
    assert_eq!(
        (index.body().as_str(), header(&index, "content-type")),
        ("index.html", "text/html")
    );
    assert!(header(&index, "content-security-policy").contains("'wasm-unsafe-eval'"));
    assert!(!header(&get(server, "/races", &[]).await, "content-security-policy").contains("wasm"));
}

#[tokio::test]
async fn files_have_their_types_and_are_compressed_for_those_who_ask() {
    let (server, folder) = start().await;
    build(folder.path());
    for (name, accepted, sent, kind, encoding) in [
        ("pulsegrid.wasm", "gzip, br", "pulsegrid.wasm.gz", "application/wasm", "gzip"),
        ("pulsegrid.wasm", "identity", "pulsegrid.wasm", "application/wasm", ""),
        ("game.js", "gzip", "game.js", "text/javascript", ""),
    ] {
        let file = get(server, &format!("/play/{name}"), &[("accept-encoding", accepted)]).await;
        let headers = ["content-type", "content-encoding", "vary"].map(|name| header(&file, name));
        assert_eq!((file.body().as_str(), headers), (sent, [kind, encoding, "accept-encoding"]));
    }
    for path in ["inner", "inner/", "../pulsegrid.db", "..%2Fpulsegrid.db", "a%00b"] {
        assert_eq!(get(server, &format!("/play/{path}"), &[]).await.status(), 404, "{path}");
    }
}

#[tokio::test]
async fn a_cached_file_is_kept_until_another_version_is_there_even_an_older_one() {
    let (server, folder) = start().await;
    build(folder.path());
    let first = get(server, "/play/game.js", &[]).await;
    assert_eq!(header(&first, "cache-control"), "no-cache");
    let cached = [
        ("if-none-match", header(&first, "etag")),
        ("if-modified-since", header(&first, "last-modified")),
    ];
    assert_eq!(get(server, "/play/game.js", &cached).await.status(), 304);
    let file = File::options().write(true).open(folder.path().join("web/game.js")).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(3600)).unwrap();
    assert_eq!(get(server, "/play/game.js", &cached).await.status(), 200);
}

#[tokio::test]
async fn play_gains_its_slash_relatively_and_keeps_its_query() {
    let (server, _folder) = start().await;
    for (path, location) in [("/play", "play/"), ("/play?room=K7MQ2", "play/?room=K7MQ2")] {
        assert_eq!(header(&get(server, path, &[]).await, "location"), location);
    }
}

#[tokio::test]
async fn each_page_links_to_its_own_thing_in_the_game() {
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let Pick::Song { song, difficulty, .. } = short_song() else { unreachable!() };
    let seed = Seed(7);
    let run = server.play_pick(&ann, Pick::song(song, difficulty, seed), 900).await;
    let daily = ann
        .ticket(Pick::Daily { difficulty, lanes: Default::default() })
        .await
        .summary
        .leaderboard_id;
    let code = ShareCode {
        song: song.into(),
        difficulty,
        seed,
        beat: Default::default(),
        lanes: Default::default(),
        modifiers: Default::default(),
    };
    for (path, query) in [
        ("/races".into(), String::new()),
        ("/join/K7MQ2".into(), "?room=K7MQ2".into()),
        ("/daily".into(), "?daily".into()),
        (format!("/leaderboards/{daily}"), "?daily".into()),
        (format!("/leaderboards/{}", run.leaderboard_id), format!("?code={code}")),
        (format!("/runs/{}", run.run_id), format!("?replay={}", run.run_id)),
    ] {
        let page = get(server.stranger.address, &path, &[]).await;
        assert!(page.body().contains(&format!("href=\"play/{query}\"")), "{path}");
    }
}
