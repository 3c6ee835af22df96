//! The web pages in headless Chromium. This fills a server, and `web/tests/pages.js` looks at it.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::Duration;

use pulsegrid_shared::race::batches_of;

use super::socket::{Socket, start_race};
use super::*;

const NAME: &str = "<img src=x onerror=a()>";
const TITLE: &str = "\"><script>alert(1)<b> & 'WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW'";
const NAMES: [&str; 8] =
    ["Vega", "星野ひかり", NAME, "Nightdrive", "نور", "WWWWWWWWWWWWWWWWWWWWWWWW", "Zoé", "Кассета"];

/// Opens a listed room, and takes it through a countdown.
async fn race(
    server: &TestServer,
    racers: [&Caller; 2],
    pick: Pick,
) -> (RoomAddress, [Socket; 2], Ticket) {
    let room: RoomAddress = racers[0].post("/rooms?listed=true", &pick).await.ok();
    let mut sockets = [Socket::join(racers[0], &room).await, Socket::join(racers[1], &room).await];
    let ticket = racers[0].ticket(Pick::Room { code: room.code }).await;
    start_race(sockets.each_mut()).await;
    server.pass(SONG_TIME);
    (room, sockets, ticket)
}

fn batches(ticket: &Ticket, skill: u16) -> Vec<Batch> {
    batches_of(&ticket.course, &run_of(ticket, skill).play.moves).unwrap()
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs Chromium, and npm ci"]
async fn every_page_works_in_chromium_on_a_desk_and_on_a_phone() {
    let server = TestServer::start().await;
    let library = pick(server.library_song(TITLE, 0.5).await.id);
    let mut players = Vec::new();
    for name in NAMES {
        players.push(server.person(name).await);
    }
    let (vega, markup) = (&players[0], &players[2]);
    server.app.store.set_organiser(markup.id(), true).await.unwrap();
    let mut cup = NewEvent { name: TITLE.into(), attempts: Some(3), ..events::cup(&server) };
    cup.courses.push(NewEventCourse::Picked {
        pick: library,
        any_difficulty: false,
        any_lanes: false,
    });
    let past_event = markup
        .make_event(&NewEvent { ends_at: START + SONG_TIME + Millis(3_600_000), ..cup.clone() })
        .await;
    let coming_event = markup
        .make_event(&NewEvent {
            starts_at: Some(START + DAY + DAY),
            ends_at: START + DAY + DAY + DAY,
            ..cup
        })
        .await;
    server.play_pick(vega, events::attempt(past_event, 0, 2), 700).await;
    server
        .play_pick(vega, Pick::daily(Mode::Rhythm, Difficulty::ALL[1], Default::default()), 700)
        .await;
    server.recounted().await;
    let old_puzzle = server.play_pick(vega, Pick::DailyPuzzle, 700).await;
    server.pass(DAY);
    let (mut runs, listed) =
        (Vec::new(), server.stranger.get("/events").await.ok::<EventList>().events);
    for (index, player) in (0..).zip(&players) {
        for difficulty in [1, 2, 3, 4].into_iter().skip(usize::from(index) % 3) {
            let pick =
                Pick::Daily { difficulty: Difficulty::ALL[difficulty], lanes: Default::default() };
            runs.push(server.play_pick(player, pick, 760 - 25 * index).await);
        }
        server.play_pick(player, Pick::DailyPuzzle, 900 - 30 * index).await;
        for position in 0..=index as u8 % 3 {
            let pick = events::attempt(listed[0].id, position, usize::from(index) % 5);
            server.play_pick(player, pick, 800).await;
        }
    }
    server.recounted().await;
    let marked_up = server.play_pick(markup, library, 800).await;
    for index in 0..60 {
        server
            .play_pick(
                &server.sign_up(&format!("Raster {index}"), League::Bots).await,
                library,
                1000 - 9 * index,
            )
            .await;
    }

    let (_, mut sockets, ticket) = race(&server, [markup, vega], library).await;
    sockets[0].send_batches(&batches(&ticket, 900)).await;
    sockets[1].send_batches(&batches(&ticket, 600)).await;
    let result = sockets[0].view(|view| view.result.is_some()).await.result;
    markup.submit(&run_of(&ticket, 900)).await.ok::<Verdict>();
    let (room, mut sockets, ticket) = race(&server, [vega, markup], library).await;
    let streams = [batches(&ticket, 500), batches(&ticket, 850)];
    for (socket, stream) in sockets.iter_mut().zip(&streams) {
        socket.send_batches(&stream[..1]).await;
        socket.catch_up().await;
    }

    let site = json!({
        "root": format!("http://{}/", server.stranger.address),
        "name": NAME,
        "title": TITLE,
        "live": format!("live/{}", room.code),
        "winningScore": run_of(&ticket, 850).claimed_score,
        "pages": {
            "daily": "",
            "past-daily": "daily/2031-01-31",
            "leaderboard": format!("leaderboards/{}", runs[3].leaderboard_id),
            "long-leaderboard": format!("leaderboards/{}?league=bots", marked_up.leaderboard_id),
            "ladder": format!("leaderboards/{}", ladder_leaderboard()),
            "player": format!("players/{}", vega.id()),
            "markup-player": format!("players/{}", markup.id()),
            "run": format!("runs/{}", runs[3].run_id),
            "markup-run": format!("runs/{}", marked_up.run_id),
            "puzzle-run": format!("runs/{}", old_puzzle.run_id),
            "events": "events",
            "weekly": format!("events/{}", listed[0].id),
            "season": format!("events/{}", listed[1].id),
            "past-event": format!("events/{past_event}"),
            "coming-event": format!("events/{coming_event}"),
            "skill": "skill",
            "rooms": "races",
            "race": format!("races/{}", result.unwrap()),
            "invite": format!("join/{}", room.code),
            "api": "api",
        },
    });
    let mut browser = Command::new("node")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/web/tests/pages.js"))
        .arg(site.to_string())
        .stdout(Stdio::piped())
        .spawn()
        .expect("node is installed");
    // The script prints a line when it is ready for the next part of the race.
    let (cue, mut cues) = tokio::sync::mpsc::unbounded_channel();
    let lines = BufReader::new(browser.stdout.take().unwrap()).lines();
    std::thread::spawn(move || lines.map_while(Result::ok).try_for_each(|line| cue.send(line)));
    let (mut halves, mut sent) = (0, [1, 1]);
    loop {
        match tokio::time::timeout(Duration::from_secs(1), cues.recv()).await {
            Ok(None) => break,
            Ok(Some(_)) => halves += 1,
            Err(_) => {}
        }
        for ((socket, stream), sent) in sockets.iter_mut().zip(&streams).zip(&mut sent) {
            let until = (stream.len() * halves / 2).max(1);
            socket.send_batches(&stream[std::mem::replace(sent, until)..until]).await;
            // Its ping keeps the racer in the room.
            socket.catch_up().await;
        }
    }
    assert!(browser.wait().unwrap().success());
}
