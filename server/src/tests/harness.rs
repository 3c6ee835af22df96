//! A running server, and players who call it.

use std::cell::Cell;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::Request;
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use pulsegrid_shared::run::Move;
use pulsegrid_shared::{LeaderboardId, PlayerId, Timestamp};
use serde::Serialize;
use serde::de::DeserializeOwned;
use sqlx::{AnyConnection, Connection};
use tempfile::TempDir;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

use super::*;
use crate::app::App;
use crate::clock::Clock;
use crate::secrets::{SeedSource, derive};
use crate::store::{DATABASE_FILE, Store};
use crate::timers::Timers;
use crate::{Config, Operator, Server};

/// Noon on 2031-01-31, UTC.
pub(super) const START: Timestamp = Timestamp(1_927_627_200_000);
pub(super) const DAY: Millis = Millis::from_seconds(24 * 60 * 60);
/// Longer than any course of [`short_song`].
pub(super) const SONG_TIME: Millis = Millis::from_seconds(15);

/// For a timer whose end a test waits for.
pub(super) const SOON: Duration = Duration::from_millis(20);
/// Turns a hang into a failure.
pub(super) const GIVE_UP: Duration = Duration::from_secs(60);
/// For a timer that must not end, however slow the machine is.
const NEVER: Duration = Duration::from_secs(60 * 60);

/// Waits for a condition.
pub(super) async fn until(holds: impl AsyncFn() -> bool) {
    let waiting = async {
        while !holds().await {
            tokio::time::sleep(SOON).await;
        }
    };
    tokio::time::timeout(GIVE_UP, waiting).await.expect("it never came to hold");
}

/// Seeds that are the same on every run of a test, and differ between the servers of one test.
fn fixed_seeds() -> SeedSource {
    thread_local!(static SERVERS: Cell<u32> = const { Cell::new(0) });
    let (server, drawn) = (SERVERS.replace(SERVERS.get() + 1), AtomicI64::new(0));
    Arc::new(move || derive("tests", &format!("{server} {}", drawn.fetch_add(1, Ordering::SeqCst))))
}

pub(super) struct TestServer {
    pub(super) stranger: Caller,
    pub(super) folder: TempDir,
    pub(super) app: App,
    config: Config,
    time: Arc<AtomicI64>,
    stop: CancellationToken,
    serving: JoinHandle<std::io::Result<()>>,
}

impl TestServer {
    pub(super) async fn start() -> Self {
        Self::start_changed(|_| {}).await
    }

    pub(super) async fn start_with(folder: TempDir, local_daily: bool, now: Timestamp) -> Self {
        let config = Config { local_daily, ..Self::usual_config(&folder) };
        Self::start_as(folder, config, now).await
    }

    /// With settings of the test's own.
    pub(super) async fn start_changed(change: impl FnOnce(&mut Config)) -> Self {
        let folder = TempDir::new().unwrap();
        let mut config = Self::usual_config(&folder);
        change(&mut config);
        Self::start_as(folder, config, START).await
    }

    /// On a database that has come without its audio.
    pub(super) async fn start_restored(change: impl FnOnce(&mut Config)) -> Self {
        let folder = TempDir::new().unwrap();
        let mut config = Self::usual_config(&folder);
        change(&mut config);
        let operator = Operator::open(&config).await.unwrap();
        operator.adopt_audio_store().await.unwrap();
        operator.close().await;
        Self::start_as(folder, config, START).await
    }

    fn usual_config(folder: &TempDir) -> Config {
        let mut config = Config::new(([127, 0, 0, 1], 0).into(), folder.path().into());
        config.quick_match_seconds = 8;
        config.timers = Timers {
            room_tick: SOON,
            lease_stale: NEVER,
            hello: NEVER,
            socket_silence: NEVER,
            socket_write: NEVER,
            body_grace: NEVER,
            ..config.timers
        };
        config.seeds = fixed_seeds();
        config.database_url = databases::new_database();
        config
    }

    pub(super) async fn start_as(folder: TempDir, config: Config, now: Timestamp) -> Self {
        let time = Arc::new(AtomicI64::new(now.0));
        let read = Arc::clone(&time);
        let clock = Clock::new(move || Timestamp(read.load(Ordering::SeqCst)));
        // Spawned, as the game may do, which needs the future to be `Send`.
        let server =
            tokio::spawn(Server::bind_with_clock(config.clone(), clock)).await.unwrap().unwrap();
        let stranger = Caller { address: server.address(), account: None };
        let stop = CancellationToken::new();
        let app = server.handle().0;
        let serving = tokio::spawn(server.serve(stop.clone().cancelled_owned()));
        Self { stranger, folder, app, config, time, stop, serving }
    }

    /// Stops the server and starts another on its folder, to which `players` turn.
    pub(super) async fn restart(self, players: &mut [&mut Caller]) -> Self {
        self.restart_after(Millis::ZERO, players).await
    }

    /// The same, with this long in between.
    pub(super) async fn restart_after(self, downtime: Millis, players: &mut [&mut Caller]) -> Self {
        let now = self.now() + downtime;
        let (folder, config) = self.stop().await;
        let next = Self::start_as(folder, config, now).await;
        players.iter_mut().for_each(|player| player.address = next.stranger.address);
        next
    }

    /// Stops the server, and gives what another would start with.
    pub(super) async fn stop(self) -> (TempDir, Config) {
        self.stop.cancel();
        self.serving.await.unwrap().unwrap();
        (self.folder, self.config)
    }

    /// The address of a second server, which shares this one's folder and clock and stops with it.
    pub(super) async fn twin(&self) -> SocketAddr {
        let config = self.config();
        let read = Arc::clone(&self.time);
        let clock = Clock::new(move || Timestamp(read.load(Ordering::SeqCst)));
        let twin = Server::bind_with_clock(config, clock).await.unwrap();
        let address = twin.address();
        tokio::spawn(twin.serve(self.stop.clone().cancelled_owned()));
        address
    }

    pub(super) fn config(&self) -> Config {
        self.config.clone()
    }

    /// The server's database, through connections of its own.
    pub(super) async fn store(&self) -> Store {
        Store::open(self.config.database_url.as_deref(), &self.config.data_dir).await.unwrap()
    }

    /// The same, for what the store has no method for.
    pub(super) async fn database(&self) -> AnyConnection {
        let file = || format!("sqlite:{}", self.config.data_dir.join(DATABASE_FILE).display());
        AnyConnection::connect(&self.config.database_url.clone().unwrap_or_else(file))
            .await
            .unwrap()
    }

    /// The hashes of the files in its audio folder, in order.
    pub(super) fn kept_files(&self) -> Vec<String> {
        let files = std::fs::read_dir(self.config.data_dir.join("songs")).unwrap();
        let hash = |file: std::fs::DirEntry| file.file_name().to_str()?.get(..64).map(Into::into);
        let mut hashes: Vec<_> = files.flatten().filter_map(hash).collect();
        hashes.sort();
        hashes
    }

    /// It has connections of its own, as another process would.
    pub(super) async fn operator(&self) -> Operator {
        Operator::open(&self.config()).await.unwrap()
    }

    /// Adds a file of [`wav`] to the library, under a title.
    pub(super) async fn library_song(&self, title: &str, volume: f32) -> Song {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join(format!("{title}.wav"));
        std::fs::write(&path, wav(volume)).unwrap();
        self.operator().await.add_song(&path).await.unwrap()
    }

    /// Takes a ticket, lets it be played and submits a bot's moves.
    pub(super) async fn play_pick(&self, player: &Caller, pick: Pick, skill: u16) -> Verdict {
        let ticket = player.ticket(pick).await;
        let (run, zero) = (run_of(&ticket, skill), self.now());
        if ticket.summary.song.is_some() {
            self.pass(ticket.course.modifiers().rate().to_real_time(ticket.course.longest_run()));
        }
        self.play_out(player, &ticket, &run, zero).await
    }

    pub(super) fn now(&self) -> Timestamp {
        Timestamp(self.time.load(Ordering::SeqCst))
    }

    pub(super) fn pass(&self, time: Millis) {
        self.time.fetch_add(time.0.into(), Ordering::SeqCst);
    }

    pub(super) fn pass_until(&self, time: Timestamp) {
        assert!(time >= self.now(), "the clock would go back");
        self.time.store(time.0, Ordering::SeqCst);
    }

    /// Sends each checkpoint of a run whose time was zero at `zero` as it falls due, then the run.
    pub(super) async fn play_out(
        &self,
        player: &Caller,
        ticket: &Ticket,
        run: &Submission,
        zero: Timestamp,
    ) -> Verdict {
        for checkpoint in checkpoints(ticket, run) {
            self.pass_until(zero + checkpoint.at);
            assert_eq!(player.checkpoint(ticket, checkpoint).await.status, 204);
        }
        player.submit(run).await.ok()
    }

    pub(super) async fn sign_up(&self, name: &str, league: League) -> Caller {
        let reply = self.stranger.post("/accounts", &json!({"name": name, "league": league})).await;
        Caller { address: self.stranger.address, account: Some(reply.ok()) }
    }

    pub(super) async fn person(&self, name: &str) -> Caller {
        self.sign_up(name, League::People).await
    }

    /// Takes a ticket for [`short_song`], lets the song pass and submits a bot's moves.
    pub(super) async fn play(&self, player: &Caller, skill: u16) -> Verdict {
        let ticket = player.ticket(short_song()).await;
        self.pass(SONG_TIME);
        player.submit(&run_of(&ticket, skill)).await.ok()
    }
}

#[derive(Clone)]
pub(super) struct Caller {
    pub(super) address: SocketAddr,
    pub(super) account: Option<Account>,
}

impl Caller {
    pub(super) fn id(&self) -> PlayerId {
        self.account.as_ref().unwrap().player.id
    }

    pub(super) fn token(&self) -> Token {
        self.account.as_ref().unwrap().token.clone()
    }

    pub(super) async fn send(&self, method: &str, path: &str, body: impl Into<Body>) -> Reply {
        self.send_to(method, &format!("/api/v1{path}"), body).await
    }

    /// The path is from the site's root.
    pub(super) async fn send_to(&self, method: &str, path: &str, body: impl Into<Body>) -> Reply {
        let mut request = Request::builder()
            .method(method)
            .uri(format!("http://{}{path}", self.address))
            .header("content-type", "application/json");
        if let Some(account) = &self.account {
            request = request.header("authorization", format!("Bearer {}", account.token.reveal()));
        }
        let client = Client::builder(TokioExecutor::new()).build_http();
        let response = client.request(request.body(body.into()).unwrap()).await.unwrap();
        let status = response.status().as_u16();
        let body = axum::body::to_bytes(Body::new(response.into_body()), usize::MAX).await.unwrap();
        Reply { status, body }
    }

    pub(super) async fn call(&self, method: &str, path: &str, body: &impl Serialize) -> Reply {
        self.send(method, path, serde_json::to_vec(body).unwrap()).await
    }

    pub(super) async fn get(&self, path: &str) -> Reply {
        self.send("GET", path, ()).await
    }

    pub(super) async fn post(&self, path: &str, body: &impl Serialize) -> Reply {
        self.call("POST", path, body).await
    }

    pub(super) async fn ticket(&self, pick: Pick) -> Ticket {
        self.post("/tickets", &pick).await.ok()
    }

    pub(super) async fn checkpoint(&self, ticket: &Ticket, checkpoint: Checkpoint) -> Reply {
        self.post(&format!("/tickets/{}/checkpoints", ticket.id), &checkpoint).await
    }

    pub(super) async fn submit(&self, run: &Submission) -> Reply {
        self.post("/runs", run).await
    }

    pub(super) async fn leaderboard(&self, id: LeaderboardId, query: &str) -> Leaderboard {
        self.get(&format!("/leaderboards/{id}{query}")).await.ok()
    }

    /// The status and the text of a web page.
    pub(super) async fn page(&self, path: &str) -> (u16, String) {
        let reply = self.send_to("GET", path, ()).await;
        let text = String::from_utf8(reply.body.into()).unwrap();
        assert!(text.starts_with("<!DOCTYPE html>"), "{path}: {text}");
        (reply.status, text)
    }

    pub(super) async fn upload(&self, query: &str, file: &[u8]) -> Reply {
        self.send("POST", &format!("/songs{query}"), file.to_vec()).await
    }

    pub(super) async fn open_room(&self, pick: Pick) -> RoomAddress {
        self.post("/rooms", &pick).await.ok()
    }
}

#[derive(Debug)]
pub(super) struct Reply {
    pub(super) status: u16,
    pub(super) body: Bytes,
}

impl Reply {
    #[track_caller]
    pub(super) fn ok<T: DeserializeOwned>(&self) -> T {
        assert_eq!(self.status, 200, "{self:?}");
        serde_json::from_slice(&self.body).unwrap()
    }

    /// Returns the refusal's message.
    #[track_caller]
    pub(super) fn assert_refused(&self, status: u16, code: ErrorCode) -> String {
        assert_eq!(self.status, status, "{self:?}");
        let error: ApiError = serde_json::from_slice(&self.body).unwrap();
        assert_eq!(error.code, code, "{self:?}");
        assert!(!error.message.is_empty());
        error.message
    }
}

pub(super) fn pick(song: SongId) -> Pick {
    Pick::song(song, Difficulty::ALL[3], Seed(0))
}

pub(super) fn composed(seed: u32, seconds: u16) -> SongId {
    SongId::Composed(ComposedId { seconds, ..ComposedId::full(Seed(seed)) })
}

pub(super) fn short_song() -> Pick {
    pick(composed(1, 8))
}

/// An honest submission of a bot's moves. The same skill gives the same moves.
pub(super) fn run_of(ticket: &Ticket, skill: u16) -> Submission {
    submission(ticket, ticket.course.autoplay(Skill::per_mille(skill), Seed(0)))
}

/// An honest submission of these moves.
pub(super) fn submission(ticket: &Ticket, moves: Vec<Move>) -> Submission {
    let play = Play { moves, ..Play::default() };
    let claimed_score = play.verify(&ticket.course).unwrap().score;
    Submission { ticket: ticket.id, course_id: ticket.course.id(), claimed_score, play }
}

/// A bot's run, given up as soon as it has completed this many levels.
pub(super) fn run_of_levels(ticket: &Ticket, skill: u16, levels: usize) -> Submission {
    let mut run = run_of(ticket, skill);
    let end = checkpoints(ticket, &run)[levels - 1].at;
    run.play.moves.retain(|next| next.at <= end);
    run.claimed_score = run.play.verify(&ticket.course).unwrap().score;
    run
}

pub(super) fn checkpoints(ticket: &Ticket, run: &Submission) -> Vec<Checkpoint> {
    run.play.verify(&ticket.course).unwrap().checkpoints
}

/// Eight seconds of two beeps a second, at a volume from 0 to 1.
pub(super) fn wav(volume: f32) -> Vec<u8> {
    const RATE: u32 = 22_050;
    let sample_format = hound::SampleFormat::Int;
    let spec =
        hound::WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format };
    let mut file = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut file, spec).unwrap();
    for index in 0..8 * RATE {
        let age = (index % (RATE / 2)) as f32 / RATE as f32;
        let sample = volume * (-25.0 * age).exp() * (std::f32::consts::TAU * 660.0 * age).sin();
        writer.write_sample((sample * 32_000.0) as i16).unwrap();
    }
    writer.finalize().unwrap();
    file.into_inner()
}
