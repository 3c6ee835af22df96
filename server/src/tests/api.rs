//! What holds for every route.

use super::*;

pub(super) async fn operations(server: &TestServer) -> (Value, Vec<(String, String, Value)>) {
    let document: Value = server.stranger.get("/openapi.json").await.ok();
    let mut operations = Vec::new();
    for (path, item) in document["paths"].as_object().unwrap() {
        for (method, operation) in item.as_object().unwrap() {
            operations.push((method.to_uppercase(), path.clone(), operation.clone()));
        }
    }
    (document, operations)
}

fn references(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(references).collect(),
        Value::Object(fields) => {
            let own = fields.get("$ref").and_then(Value::as_str);
            fields.values().flat_map(references).chain(own).collect()
        }
        _ => Vec::new(),
    }
}

#[tokio::test]
async fn the_openapi_document_is_whole_and_the_manual_lists_its_routes() {
    let (document, operations) = operations(&TestServer::start().await).await;
    let manual = include_str!("../../../docs/contributor/protocol.md");
    for (method, path, operation) in &operations {
        let route = format!("`{method} {}`", path.trim_start_matches("/api/v1"));
        assert!(manual.contains(&route), "{route}");
        for statuses in ["4XX", "5XX"] {
            let named = references(&operation["responses"][statuses]);
            assert_eq!(named, ["#/components/schemas/ApiError"], "{route}");
        }
    }
    let sockets = ["#/components/schemas/ClientMessage", "#/components/schemas/ServerMessage"];
    for reference in references(&document).into_iter().chain(sockets) {
        assert!(document.pointer(&reference[1..]).is_some(), "{reference} dangles");
    }
}

#[tokio::test]
async fn exactly_the_routes_documented_as_signed_in_refuse_a_stranger_and_a_wrong_token() {
    let server = TestServer::start().await;
    let mut outsider = server.person("Ann").await;
    outsider.account.as_mut().unwrap().token = Token::from_random([7; 32]);
    for (method, path, operation) in operations(&server).await.1 {
        let Some(path) = path.strip_prefix("/api/v1") else { continue };
        let path = path.replace("{code}", "ABCDE").replace("{id}", &"0".repeat(32));
        let reply = server.stranger.send(&method, &path, ()).await;
        if operation["security"] == json!([{"token": []}]) {
            reply.assert_refused(401, ErrorCode::Unauthorized);
            outsider.send(&method, &path, ()).await.assert_refused(401, ErrorCode::Unauthorized);
        } else {
            assert_ne!(reply.status, 401, "{method} {path}");
        }
    }
}

#[tokio::test]
async fn every_kind_of_bad_request_gets_a_typed_error() {
    use ErrorCode::{Malformed, NotFound, TooLarge};
    let server = TestServer::start().await;
    let ann = server.person("Ann").await;
    let nothing = "0".repeat(32);
    let socket = format!("/rooms/{}/socket", ann.open_room(short_song()).await.code);
    for (method, path, body, status, code) in [
        ("GET", "/nowhere", "", 404, NotFound),
        ("DELETE", "/daily", "", 405, Malformed),
        ("GET", "/leaderboards/xyz", "", 400, Malformed),
        ("GET", "/rooms/%ff", "", 400, Malformed),
        ("GET", &format!("/leaderboards/{nothing}"), "", 404, NotFound),
        ("GET", &format!("/leaderboards/{nothing}?league=cats"), "", 400, Malformed),
        ("GET", &format!("/leaderboards/{nothing}?limit=-1"), "", 400, Malformed),
        ("GET", &format!("/runs/{nothing}/replay"), "", 404, NotFound),
        ("GET", &socket, "", 400, Malformed),
        ("POST", "/songs?keep=maybe", "", 400, Malformed),
        ("POST", "/accounts", "{", 400, Malformed),
        ("POST", "/accounts", r#"{"name": ""}"#, 400, Malformed),
        ("POST", "/tickets", r#"{"kind": "daily", "difficulty": 5}"#, 400, Malformed),
        ("POST", "/rooms", r#"{"kind": "room", "code": "ABCDE"}"#, 400, Malformed),
        ("POST", "/rooms", r#"{"kind": "ladder"}"#, 400, Malformed),
        ("POST", "/rooms", r#"{"kind": "daily_puzzle"}"#, 400, Malformed),
        ("POST", "/tickets", r#"{"kind": "puzzle_race"}"#, 400, Malformed),
        ("POST", "/accounts", &" ".repeat(limits::BODY_BYTES + 1), 413, TooLarge),
        ("POST", "/runs", &" ".repeat(limits::RUN_BODY_BYTES), 400, Malformed),
        ("POST", "/runs", &" ".repeat(limits::RUN_BODY_BYTES + 1), 413, TooLarge),
    ] {
        ann.send(method, path, body.to_owned()).await.assert_refused(status, code);
    }
    assert_eq!(ann.get("/server").await.ok::<ServerInfo>().now, START);
}
