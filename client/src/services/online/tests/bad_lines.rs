//! Real links to a real room, through a proxy on loopback that delays them and cuts them.

use std::net::Ipv4Addr;
use std::time::Duration;

use pulsegrid_shared::protocol::{Phase, Pick, RacerStatus, RoomAddress, RoomView};
use pulsegrid_shared::run::{Play, Rate, Recorder, Skill};
use pulsegrid_shared::{ComposedId, Difficulty, Millis, PlayerId, Seed, SongId};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{mpsc, watch};
use tokio::time::{Instant, sleep_until, timeout};

use super::machine::Server;
use crate::platform::http::Address;
use crate::platform::{Moment, task};
use crate::services::bot::{self, Bot};
use crate::services::online::{Api, Session};

/// What the proxy adds in each direction, in milliseconds: this much, and up to this much more.
const DELAY: (u32, u32) = (250, 60);

#[derive(Clone, Copy, PartialEq)]
enum Line {
    Sound,
    /// Connections are closed, as when a router restarts.
    Reset,
    /// Connections swallow everything and stay open, as in a tunnel. They never recover.
    Silent,
    /// Connections are closed, and new ones get a 404, as from a tunnel whose far end is away.
    Missing,
}

/// Another address for `server`, and the switch that sets its state.
async fn proxy(server: &Address) -> (Address, watch::Sender<Line>) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.unwrap();
    let (address, (switch, line)) = (listener.local_addr().unwrap(), watch::channel(Line::Sound));
    let server = server.to_string().replace("http://", "");
    task::detach(async move {
        while let Ok((near, _)) = listener.accept().await {
            if *line.borrow() == Line::Missing {
                task::detach(answer_missing(near));
                continue;
            }
            task::detach(carry(near, TcpStream::connect(&server).await.unwrap(), line.clone()));
        }
    });
    (address.into(), switch)
}

async fn answer_missing(mut near: TcpStream) {
    let mut request = Vec::new();
    while !request.ends_with(b"\r\n\r\n") {
        let Ok(byte) = near.read_u8().await else { return };
        request.push(byte);
    }
    near.write_all(b"HTTP/1.1 404 Not Found\r\ncontent-length: 0\r\n\r\n").await.ok();
}

async fn carry(near: TcpStream, far: TcpStream, mut line: watch::Receiver<Line>) {
    [&near, &far].iter().for_each(|stream| stream.set_nodelay(true).unwrap());
    let ((mut from_near, mut to_near), (mut from_far, mut to_far)) =
        (near.into_split(), far.into_split());
    let cut = tokio::select! {
        biased;
        cut = line.wait_for(|&line| line != Line::Sound) => cut.ok().map(|line| *line),
        _ = async { tokio::join!(delay(&mut from_near, &mut to_far), delay(&mut from_far, &mut to_near)) } => None,
    };
    if cut == Some(Line::Silent) {
        task::sleep(Millis::from_seconds(60)).await;
    }
}

async fn delay(from: &mut OwnedReadHalf, to: &mut OwnedWriteHalf) {
    let (sender, mut on_the_way) = mpsc::unbounded_channel();
    let read = async move {
        let (mut buffer, mut jitter) = (vec![0; 1 << 16], (0..DELAY.1).cycle().step_by(37));
        while let Ok(count @ 1..) = from.read(&mut buffer).await {
            let late = Duration::from_millis((DELAY.0 + jitter.next().unwrap()).into());
            sender.send((Instant::now() + late, buffer[..count].to_vec())).ok();
        }
    };
    let write = async move {
        while let Some((due, bytes)) = on_the_way.recv().await {
            sleep_until(due).await;
            to.write_all(&bytes).await?;
        }
        to.shutdown().await
    };
    tokio::join!(read, write).1.ok();
}

async fn bot(server: &Address) -> Bot {
    let session =
        Session::for_bot(&Api::new(server.clone()).unwrap(), "Bot".parse().unwrap()).await;
    Bot { session: session.unwrap(), skill: Skill::per_mille(700) }
}

struct Outcome {
    id: PlayerId,
    /// What the same presses earn with no server at all.
    offline: u32,
    stored: u32,
    result: RoomView,
    /// Those whose connection this racer saw go.
    seen_away: Vec<PlayerId>,
}

/// Races once all `racers` are in the room. A second after the start, `cut` sets in for its time.
async fn race(
    server: &Address,
    room: RoomAddress,
    racers: usize,
    cut: Option<(Line, i32)>,
) -> Outcome {
    let (address, switch) = proxy(server).await;
    let bot = bot(if cut.is_some() { &address } else { server }).await;
    let (mut link, mut seen_away) = (bot.enter(room), Vec::new());
    while link.view().is_none_or(|view| view.members.len() < racers) {
        bot::tend(&mut link, &mut |_| {}).await;
    }
    let (ticket, start) = bot::line_up(&mut link, &mut |_| {}).await.unwrap();
    let seed = Seed(cut.map_or(0, |(line, seconds)| 100 * line as u32 + seconds as u32));
    let play = Play { moves: ticket.course.autoplay(bot.skill, seed), ..Play::default() };
    let offline = play.verify(&ticket.course).unwrap().score;
    let cutting = async {
        let Some((line, seconds)) = cut else { return };
        task::sleep(Millis(1000)).await;
        switch.send_replace(line);
        task::sleep(Millis::from_seconds(seconds)).await;
        switch.send_replace(Line::Sound);
    };
    let mut watch = |view: &RoomView| {
        let away = view.members.iter().filter(|member| !member.connected).map(|m| m.player.id);
        seen_away.extend(away.filter(|id| !seen_away.contains(id)).collect::<Vec<_>>());
    };
    let (finished, ()) =
        tokio::join!(bot.play(ticket, start, seed, Some(&mut link), &mut watch), cutting);
    while link.view().unwrap().phase != Phase::Lobby {
        bot::tend(&mut link, &mut watch).await;
    }
    let (id, stored) = (bot.session.player.id, finished.unwrap().verdict.score);
    Outcome { id, offline, stored, result: link.view().unwrap().clone(), seen_away }
}

/// One racer on a direct line, and one behind the proxy for each cut.
fn race_through(cuts: &[(Line, i32)], seconds: u16) {
    let server = Server::start();
    let outcomes = task::block_on(async {
        let song = SongId::Composed(ComposedId { seconds, ..ComposedId::full(Seed(1)) });
        let pick = Pick::song(song, Difficulty::ALL[4], Seed(0));
        let room = bot(&server.address).await.session.api.create_room(pick, false).await.unwrap();
        let lines = [None].into_iter().chain(cuts.iter().copied().map(Some));
        let racers = lines.map(|cut| race(&server.address, room.clone(), cuts.len() + 1, cut));
        timeout(Duration::from_secs(120), futures_util::future::join_all(racers)).await.unwrap()
    });
    assert_eq!(outcomes[0].seen_away.len(), cuts.len(), "not every line was cut");
    for outcome in &outcomes {
        let racer = outcomes[0].result.racer(outcome.id).unwrap();
        assert_eq!((racer.status, racer.standing.score), (RacerStatus::Finished, outcome.offline));
        assert!(outcome.stored == outcome.offline && outcome.offline > 0);
        assert_eq!(outcome.result.racers, outcomes[0].result.racers);
    }
}

#[test]
fn racers_on_slow_lines_lose_nothing_by_short_cuts() {
    race_through(&[(Line::Reset, 1), (Line::Reset, 3), (Line::Missing, 3)], 8);
}

#[test]
#[ignore = "takes half a minute of real time"]
fn a_line_that_is_dead_for_twenty_seconds_costs_its_racer_nothing() {
    race_through(&[(Line::Reset, 1), (Line::Reset, 3), (Line::Reset, 20), (Line::Silent, 20)], 22);
}

#[test]
fn a_racer_who_finishes_in_an_outage_and_leaves_keeps_their_finish() {
    let server = Server::start();
    let racing = async {
        let (address, switch) = proxy(&server.address).await;
        let (host, guest) = (bot(&server.address).await, bot(&address).await);
        let song = SongId::Composed(ComposedId { seconds: 8, ..ComposedId::full(Seed(1)) });
        let pick = Pick::song(song, Difficulty::ALL[4], Seed(0));
        let room = host.session.api.create_room(pick, false).await.unwrap();
        let (mut stays, mut leaves) = (host.enter(room.clone()), guest.enter(room));
        let leaving = async {
            let (ticket, start) = bot::line_up(&mut leaves, &mut |_| {}).await.unwrap();
            switch.send_replace(Line::Reset);
            let mut run = Recorder::new(ticket.course.clone(), Rate::NORMAL);
            for next in ticket.course.autoplay(guest.skill, Seed(1)) {
                run.act(next.at, next.action, |_| {});
            }
            let end = ticket.course.longest_run() + Millis(1);
            run.advance(end, |_| {});
            while Moment::now() < start + end {
                bot::tend(&mut leaves, &mut |_| {}).await;
            }
            leaves.stream(&run, &[]);
            drop(leaves);
            switch.send_replace(Line::Sound);
            run.judge().standing().score
        };
        let (raced, score) = tokio::join!(host.race(&mut stays, |_| {}), leaving);
        raced.unwrap();
        while stays.view().unwrap().members.len() > 1 {
            bot::tend(&mut stays, &mut |_| {}).await;
        }
        let racer = stays.view().unwrap().racer(guest.session.player.id).unwrap();
        assert_eq!((racer.status, racer.standing.score), (RacerStatus::Finished, score));
    };
    task::block_on(async { timeout(Duration::from_secs(120), racing).await.unwrap() });
}
