//! One race in real time, which fails unless every batch and both scores arrive.

use std::net::TcpStream;
use std::thread::sleep;
use std::time::{Duration, Instant};

use pulsegrid_shared::Difficulty;
use pulsegrid_shared::protocol::limits::BATCH_INTERVAL;
use pulsegrid_shared::protocol::{
    ClientMessage, Phase, Pick, RoomAddress, ServerMessage, Submission, Ticket,
};
use pulsegrid_shared::race::batches_of;
use pulsegrid_shared::run::{Play, Skill};
use pulsegrid_shared::{ComposedId, Seed, SongId};
use serde_json::{from_value, json};
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::PATIENCE;
use crate::running::Running;

struct Racer(WebSocket<TcpStream>);

impl Racer {
    fn join(server: &Running, room: &RoomAddress, token: &str) -> Self {
        let stream = TcpStream::connect(&server.address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream.set_nodelay(true).unwrap();
        let url = format!("ws://{}{}", server.address, room.socket_url);
        let mut racer = Self(tungstenite::client(url, stream).unwrap().0);
        racer.send(&ClientMessage::Hello { token: token.into() });
        racer.hear(|message| matches!(message, ServerMessage::Welcome { .. }).then_some(()));
        racer
    }

    fn send(&mut self, message: &ClientMessage) {
        self.0.send(json!(message).to_string().into()).unwrap();
    }

    fn hear<T>(&mut self, wanted: impl Fn(ServerMessage) -> Option<T>) -> T {
        loop {
            let Message::Text(text) = self.0.read().unwrap() else { continue };
            let message = serde_json::from_str(&text).unwrap();
            let is_bad =
                matches!(message, ServerMessage::Error(_) | ServerMessage::Correction { .. });
            assert!(!is_bad, "{text}");
            if let Some(found) = wanted(message) {
                return found;
            }
        }
    }

    fn await_phase<T>(&mut self, wanted: impl Fn(Phase) -> Option<T>) -> T {
        self.hear(|message| match message {
            ServerMessage::Room(view) => wanted(view.phase),
            _ => None,
        })
    }
}

/// Calls `at_start` as the song begins. Returns how long each batch took to reach the rival.
pub(crate) fn run(server: &Running, tokens: [&str; 2], at_start: impl FnOnce()) -> Vec<Duration> {
    let song = SongId::Composed(ComposedId { seconds: 16, ..ComposedId::full(Seed(1)) });
    let pick = Pick::song(song, Difficulty::ALL[3], Seed(0));
    let room: RoomAddress = from_value(server.post("/rooms", tokens[0], &json!(pick))).unwrap();
    let mut racers = tokens.map(|token| Racer::join(server, &room, token));
    let runs = tokens.map(|token| {
        let ticket = server.post("/tickets", token, &json!(Pick::Room { code: room.code }));
        let Ticket { id, course, .. } = from_value(ticket).unwrap();
        let moves = course.autoplay(Skill::per_mille(800), Seed(id.0[0].into()));
        let batches = batches_of(&course, &moves).unwrap();
        let (claimed_score, play) =
            (batches.last().unwrap().score, Play { moves, ..Play::default() });
        (batches, Submission { ticket: id, course_id: course.id(), claimed_score, play })
    });
    racers.iter_mut().for_each(|racer| racer.send(&ClientMessage::Ready { ready: true }));
    for racer in &mut racers {
        racer.await_phase(|phase| (phase == Phase::Loading).then_some(()));
        racer.send(&ClientMessage::Loaded);
    }
    let starts_at = racers[0].await_phase(|phase| match phase {
        Phase::Racing { starts_at } => Some(starts_at),
        _ => None,
    });
    let countdown = starts_at.0 - server.get("/server")["now"].as_i64().unwrap();
    sleep(Duration::from_millis(countdown.max(0).unsigned_abs()));
    at_start();

    let (zero, mut delays) = (Instant::now(), Vec::new());
    for step in 0..runs.iter().map(|run| run.0.len()).max().unwrap() {
        let due = Duration::from_millis((step as u64 + 1) * BATCH_INTERVAL.0 as u64);
        sleep(due.saturating_sub(zero.elapsed()));
        for (own, (batches, _)) in runs.iter().enumerate() {
            let Some(batch) = batches.get(step) else { continue };
            let sent = Instant::now();
            racers[own].send(&ClientMessage::Batch(batch.clone()));
            let relayed = racers[1 - own].hear(|message| match message {
                ServerMessage::Progress { judgments, standing, .. } => {
                    Some((judgments, standing.score))
                }
                _ => None,
            });
            delays.push(sent.elapsed());
            assert_eq!(relayed, (batch.judgments.clone(), batch.score));
        }
    }
    for ((token, (_, run)), racer) in tokens.iter().zip(&runs).zip(&mut racers) {
        assert_eq!(server.post("/runs", token, &json!(run))["score"], run.claimed_score);
        racer.send(&ClientMessage::Leave);
    }
    delays
}
