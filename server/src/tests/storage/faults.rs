//! A full disk, and a database that goes away.

use std::io::Write;
use std::path::Path;
use std::process::Command;

use futures_util::future::join_all;
use tempfile::{NamedTempFile, TempDir};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

use super::databases::Cluster;
use super::*;

/// A small file system in memory.
struct Disk(TempDir);

impl Disk {
    fn mount(mebibytes: u32) -> Self {
        let (folder, size) = (TempDir::new().unwrap(), format!("size={mebibytes}m,mode=1777"));
        assert!(as_root(&["mount", "-t", "tmpfs", "-o", &size, "tmpfs"], folder.path()));
        Self(folder)
    }

    /// There is room again once the file is dropped.
    fn fill(&self) -> NamedTempFile {
        let mut ballast = NamedTempFile::new_in(self.0.path()).unwrap();
        while ballast.write_all(&[0; 1 << 16]).is_ok() {}
        ballast
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        as_root(&["umount", "--lazy"], self.0.path());
    }
}

fn as_root(command: &[&str], folder: &Path) -> bool {
    let script = r#"[ "$(id -u)" = 0 ] || set -- sudo -n "$@"; exec "$@""#;
    Command::new("sh")
        .args(["-c", script, "sh"])
        .args(command)
        .arg(folder)
        .status()
        .unwrap()
        .success()
}

/// Runs are taken until the room that the database had in hand is gone.
async fn assert_outlasts_a_full_disk(server: &TestServer, disk: &Disk) {
    let ann = server.sign_up("Ann", League::Bots).await;
    let id = server.play(&ann, 400).await.leaderboard_id;
    let mut runs = Vec::new();
    for skill in 500..560 {
        runs.push(server.finished_run(&ann, skill).await);
    }
    let ballast = disk.fill();
    let mut refusals = 0;
    for run in &runs {
        let reply = ann.submit(run).await;
        if reply.status != 200 {
            let message = reply.assert_refused(503, ErrorCode::Busy);
            assert!(message.contains("disk is full"), "{message}");
            refusals += 1;
        }
    }
    assert!(refusals > 0);
    assert_eq!(ann.leaderboard(id, "?league=bots").await.total, 1);

    drop(ballast);
    for run in &runs {
        let verdict: Verdict = ann.submit(run).await.ok();
        assert_eq!((verdict.score, verdict.unranked), (run.claimed_score, None));
    }
    assert_eq!(server.count("runs").await, 61);
    let best = runs.iter().map(|run| run.claimed_score).max();
    assert_eq!(ann.leaderboard(id, "?league=bots").await.own.map(|own| own.score), best);
}

#[tokio::test]
#[ignore = "mounts a file system"]
async fn on_a_full_disk_sqlite_and_the_audio_folder_say_so_and_then_take_what_they_refused() {
    let disk = Disk::mount(32);
    let server = TestServer::start_changed(|config| {
        (config.data_dir, config.database_url) = (disk.0.path().into(), None);
    })
    .await;
    assert_outlasts_a_full_disk(&server, &disk).await;

    let (bob, file) = (server.person("Bob").await, wav(0.5));
    assert_eq!(bob.upload("?keep=false", &file).await.status, 200);
    // Room to receive the file, but not to keep it too.
    let ballast = disk.fill();
    let length = ballast.as_file().metadata().unwrap().len();
    ballast.as_file().set_len(length - file.len() as u64 * 3 / 2).unwrap();
    let message = bob.upload("", &file).await.assert_refused(503, ErrorCode::Busy);
    assert!(message.contains("disk is full"), "{message}");
    drop(ballast);
    assert!(bob.upload("", &file).await.ok::<Song>().playable_in_rooms);
    assert_eq!(server.kept_files().len(), 1);
}

#[tokio::test]
#[ignore = "mounts a file system, and needs PostgreSQL"]
async fn on_a_full_disk_postgresql_says_so_and_then_takes_what_it_refused() {
    let disk = Disk::mount(128);
    let cluster = Cluster::start_in(disk.0.path(), "");
    let url = Some(cluster.new_database());
    let server = TestServer::start_changed(|config| config.database_url = url).await;
    assert_outlasts_a_full_disk(&server, &disk).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL"]
async fn while_postgresql_is_down_runs_are_put_off_and_after_a_crash_each_is_stored_once() {
    let cluster = Cluster::start();
    let url = Some(cluster.new_database());
    let server = TestServer::start_changed(|config| config.database_url = url).await;
    let mut runs = Vec::new();
    for index in 0..20 {
        let bot = server.sign_up(&format!("Bot {index}"), League::Bots).await;
        runs.push((server.finished_run(&bot, 500 + index).await, bot));
    }
    let send = async |(run, bot): &(Submission, Caller)| persist(|| bot.submit(run)).await;
    let first: Verdict = send(&runs[0]).await.ok();
    cluster.stop();
    for reply in join_all(runs.iter().map(|(run, bot)| bot.submit(run))).await {
        assert!(reply.assert_refused(503, ErrorCode::Busy).contains("database"));
    }
    let restarts = tokio::task::spawn_blocking(move || {
        (0..2).for_each(|_| cluster.restart());
        cluster
    });
    let answers = join_all(runs.iter().map(send)).await;
    let _cluster = restarts.await.unwrap();
    assert_eq!(answers[0].ok::<Verdict>().run_id, first.run_id);
    for (run, answer) in runs.iter().zip(answers) {
        assert_eq!(send(run).await.ok::<Verdict>().run_id, answer.ok::<Verdict>().run_id);
    }
    assert_eq!((server.count("runs").await, server.count("entries").await), (20, 20));
}

/// A URL that leads through a relay. At each change of the flag, the connections that are open go
/// silent for good, and while it is true so do new ones.
async fn relayed(url: &str) -> (String, watch::Sender<bool>) {
    let target = url.split(['@', '/']).nth(3).unwrap().to_owned();
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = url.replace(&target, &listener.local_addr().unwrap().to_string());
    let (silence, flag) = watch::channel(false);
    tokio::spawn(async move {
        while let Ok((mut near, _)) = listener.accept().await {
            let (mut far, mut flag) = (TcpStream::connect(&target).await.unwrap(), flag.clone());
            tokio::spawn(async move {
                if !*flag.borrow_and_update() {
                    tokio::select! {
                        biased;
                        _ = flag.changed() => {}
                        _ = tokio::io::copy_bidirectional(&mut near, &mut far) => return,
                    }
                }
                drop(far);
                std::future::pending::<()>().await;
            });
        }
    });
    (url, silence)
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_database_that_goes_silent_in_mid_query_is_given_up_on_and_reached_again() {
    let cluster = Cluster::start();
    let direct = cluster.new_database();
    let (url, silence) = relayed(&direct).await;
    let server = TestServer::start_changed(|config| {
        (config.database_url, config.timers) = (Some(url), Default::default());
    })
    .await;
    let ann = server.person("Ann").await;
    let run = server.finished_run(&ann, 900).await;
    // A lock keeps the run's transaction, and a read on every connection, in mid-query.
    let mut holder = <sqlx::AnyConnection as sqlx::Connection>::connect(&direct).await.unwrap();
    sqlx::raw_sql("BEGIN; LOCK entries, library").execute(&mut holder).await.unwrap();
    let until_waiting = async |count: &str| {
        let waiting = "SELECT COUNT(*) FROM pg_locks WHERE NOT granted";
        until(async || cluster.query(&direct, waiting) == count).await;
    };
    let is_ready = async || ann.send_to("GET", "/readyz", ()).await.status == 200;
    let outage = async {
        until_waiting("1").await;
        tokio::select! {
            _ = join_all((0..8).map(|_| ann.get("/library"))) => panic!("no read waited"),
            () = async {
                until_waiting("9").await;
                server.app.store.clock().await.expect("the lease has a connection of its own");
                silence.send_replace(true);
            } => {}
        }
        drop(holder);
        until(async || !is_ready().await).await;
        silence.send_replace(false);
        until(is_ready).await;
    };
    let both = async { tokio::join!(ann.submit(&run), outage) };
    let (reply, ()) = tokio::time::timeout(3 * crate::store::QUERY_TIME, both).await.unwrap();
    reply.assert_refused(503, ErrorCode::Busy);
    assert!(persist(|| ann.submit(&run)).await.ok::<Verdict>().entry.is_some());
}

/// Sends a request again for as long as it is put off, as the game does.
async fn persist(request: impl AsyncFn() -> Reply) -> Reply {
    for _ in 0..300 {
        let reply = request().await;
        if reply.status != 503 {
            return reply;
        }
        tokio::time::sleep(std::time::Duration::from_millis(100)).await;
    }
    panic!("the server did not recover");
}
