//! Who may use each route. A route with no row here fails the test.

use std::collections::BTreeSet;

use super::socket::Socket;
use super::*;

/// The statuses for a stranger, for another signed-in player, and for the owner of what is named.
type Statuses = [u16; 3];

const PUBLIC: Statuses = [200, 200, 200];
const PLAYERS: Statuses = [401, 200, 200];
/// Refused as if it did not exist.
const HIDDEN: Statuses = [401, 404, 200];
const NOBODY: Statuses = [401, 404, 404];

/// A route, what fills its parameter and follows it, a body, and what comes of sending that.
type Row = (&'static str, String, Value, Statuses);

/// Gives the owner one of everything, and lists requests about those things.
async fn table(server: &TestServer, owner: &Caller) -> Vec<Row> {
    let file = owner.upload("", &wav(0.5)).await.ok::<Song>().id;
    let library = server.library_song("Open", 0.6).await.id;
    let ticket = owner.ticket(pick(file)).await;
    let (by_hash, by_course) = (json!(pick(file)), json!(Pick::course(ticket.summary.id)));
    let imported = json!(imports::imported(owner, file).await);
    let sent = owner.post("/courses", &imported).await.ok::<CourseSummary>().id;
    let played = server.play(owner, 900).await;
    let puzzle_run = server.play_pick(owner, Pick::DailyPuzzle, 900).await.run_id;
    let puzzle = owner.ticket(Pick::DailyPuzzle).await;
    let checkpoint = json!(checkpoints(&puzzle, &run_of(&puzzle, 900))[0]);
    let puzzle_by_id = json!(Pick::course(puzzle.summary.id));
    let (today, third) = (Date::of(server.now()), server.person("Cat").await.id());
    let day = |offset| {
        json!(Pick::PastDaily {
            date: today.plus_days(offset),
            difficulty: None,
            lanes: Default::default()
        })
    };
    let (leaderboard, run, player) = (played.leaderboard_id, played.run_id, owner.id());
    let address = owner.open_room(pick(file)).await;
    // A member keeps their place after their socket drops.
    let (room, _) = (address.code, Socket::join(owner, &address).await);
    server.app.store.set_organiser(owner.id(), true).await.unwrap();
    let mut cup = events::cup(server);
    cup.courses = vec![NewEventCourse::Picked {
        pick: pick(library),
        any_difficulty: false,
        any_lanes: false,
    }];
    let event = owner.make_event(&cup).await;
    let queue = json!({"mode": "puzzle", "difficulty": 1});
    let password = json!({"password": "open sesame"});

    let get = |route, id: &dyn ToString, statuses| (route, id.to_string(), Value::Null, statuses);
    let send = |route, body: &Value, statuses| (route, String::new(), body.clone(), statuses);
    vec![
        get("GET /openapi.json", &"", PUBLIC),
        get("GET /server", &"", PUBLIC),
        get("GET /library", &"", PUBLIC),
        get("POST /songs", &"", [401, 422, 422]),
        get("GET /songs/{id}", &file, HIDDEN),
        get("GET /songs/{id}", &library, PLAYERS),
        get("GET /songs/{id}/analysis", &file, HIDDEN),
        get("GET /songs/{id}/analysis", &library, PLAYERS),
        get("GET /songs/{id}/charts", &file, HIDDEN),
        get("GET /songs/{id}/imported-charts", &library, PLAYERS),
        send("POST /courses", &imported, HIDDEN),
        get("GET /courses/{id}", &sent, HIDDEN),
        get("GET /songs/{id}/audio", &file, HIDDEN),
        get("GET /songs/{id}/audio", &library, PLAYERS),
        get("GET /daily", &"", PUBLIC),
        get("GET /daily/calendar", &"", PUBLIC),
        get("GET /daily/{date}", &today.plus_days(-1), PUBLIC),
        get("GET /daily/{date}", &today.plus_days(1), [404; 3]),
        get("GET /events", &"", PUBLIC),
        send("POST /events", &json!(cup), [401, 403, 200]),
        get("GET /events/{id}", &event, PUBLIC),
        get("GET /events/{id}/standings", &event, PUBLIC),
        get("GET /events/{id}/standings.csv", &event, PUBLIC),
        get("GET /events/{id}/courses/{position}/song", &event, PLAYERS),
        get("GET /events/{id}/courses/{position}/analysis", &event, PLAYERS),
        send("POST /tickets", &json!(events::attempt(event, 0, 0)), PLAYERS),
        send("POST /rooms", &json!(events::attempt(event, 0, 0)), [401, 400, 400]),
        get("DELETE /events/{id}", &event, [401, 403, 204]),
        get("GET /players/{id}/awards", &player, PUBLIC),
        get("GET /players/{id}/skill", &player, PUBLIC),
        get("GET /skill/{lanes}", &8, PUBLIC),
        get("GET /skill/{lanes}/suggestions", &5, PLAYERS),
        send("POST /tickets", &by_hash, HIDDEN),
        send("POST /tickets", &by_course, HIDDEN),
        send("POST /tickets", &puzzle_by_id, NOBODY),
        send("POST /tickets", &day(1), NOBODY),
        send("POST /tickets", &day(0), NOBODY),
        send("POST /tickets", &day(-1), PLAYERS),
        ("POST /tickets/{id}/checkpoints", puzzle.id.to_string(), checkpoint, [401, 403, 204]),
        get("GET /tickets/{id}/checkpoints", &puzzle.id, [401, 403, 200]),
        send("POST /runs", &json!(run_of(&ticket, 900)), [401, 403, 200]),
        get("GET /runs/{id}", &run, PUBLIC),
        get("GET /runs/{id}/replay", &run, PUBLIC),
        get("GET /runs/{id}/replay", &puzzle_run, [403, 403, 200]),
        get("GET /leaderboards/{id}", &leaderboard, PUBLIC),
        get("GET /leaderboards/{id}", &format!("{leaderboard}?view=followed"), PLAYERS),
        get("GET /leaderboards/{id}", &puzzle.summary.id, [404; 3]),
        get("GET /leaderboards/{id}/subject", &leaderboard, PUBLIC),
        get("GET /leaderboards/{id}/subject", &puzzle.summary.id, [404; 3]),
        get("GET /players", &"?name=Cat", PUBLIC),
        get("GET /players/{id}", &player, PUBLIC),
        get("GET /players/{id}/runs", &player, PUBLIC),
        get("GET /follows", &"", PLAYERS),
        get("PUT /follows/{id}", &third, [401, 204, 204]),
        get("DELETE /follows/{id}", &third, [401, 204, 204]),
        send("POST /rooms", &by_hash, HIDDEN),
        send("POST /rooms", &by_course, HIDDEN),
        send("POST /rooms", &puzzle_by_id, NOBODY),
        send("POST /rooms", &day(1), [401, 400, 400]),
        get("GET /rooms/{code}", &room, PLAYERS),
        get("GET /rooms/{code}/song", &room, [401, 403, 200]),
        get("GET /rooms/{code}/analysis", &room, [401, 403, 200]),
        ("PUT /rooms/{code}/course", room.to_string(), json!(short_song()), [401, 403, 204]),
        // A socket's token comes in its first message, which the tests of rooms cover.
        get("GET /rooms/{code}/socket", &room, [400; 3]),
        get("GET /rooms/{code}/watch", &room, [400; 3]),
        get("GET /rooms", &"", PUBLIC),
        send("PUT /quick-match", &queue, PLAYERS),
        get("DELETE /quick-match", &"", [401, 204, 204]),
        send("POST /quick-match/bot", &queue, PLAYERS),
        get("GET /races/{id}", &"0".repeat(32), [404; 3]),
        get("GET /players/{id}/races", &player, PUBLIC),
        get("GET /players/{id}/ratings", &player, PUBLIC),
        send("POST /accounts", &json!({"name": "Cat"}), [409; 3]),
        get("GET /accounts/me", &"", PLAYERS),
        send("PATCH /accounts/me", &json!({"name": "ANN"}), [401, 409, 200]),
        get("GET /accounts/me/export", &"", PLAYERS),
        send("PUT /accounts/me/password", &password, [401, 204, 204]),
        send("POST /sessions", &json!({"name": "Ann", "password": "a guess"}), [403; 3]),
        send("POST /accounts/me/delete", &json!({}), [401, 403, 403]),
        // These end the tokens, so they come last.
        get("DELETE /sessions/current", &"", [401, 204, 204]),
        get("DELETE /sessions", &"", [401; 3]),
    ]
}

#[tokio::test]
async fn every_route_refuses_strangers_and_other_players_where_it_should() {
    let server = TestServer::start().await;
    let (owner, other) = (server.person("Ann").await, server.person("Bob").await);
    let table = table(&server, &owner).await;

    let operations = api::operations(&server).await.1.into_iter();
    let routes = operations.filter_map(|(method, path, _)| {
        Some(format!("{method} {}", path.strip_prefix("/api/v1")?))
    });
    let covered: BTreeSet<_> = table.iter().map(|row| row.0).collect();
    assert_eq!(routes.filter(|route| !covered.contains(&**route)).collect::<Vec<_>>(), [""; 0]);

    for (route, filling, body, expected) in table {
        let (method, path) = route.split_once(' ').unwrap();
        let path = path.replace("{position}", "0");
        let path = match (path.split_once('{'), path.split_once('}')) {
            (Some((start, _)), Some((_, end))) => format!("{start}{filling}{end}"),
            _ => format!("{path}{filling}"),
        };
        let mut statuses = Vec::new();
        for caller in [&server.stranger, &other, &owner] {
            statuses.push(caller.call(method, &path, &body).await.status);
        }
        assert_eq!(statuses, expected, "{method} {path} {body}");
    }
}
