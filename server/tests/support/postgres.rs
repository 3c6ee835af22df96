//! A throwaway PostgreSQL cluster on loopback, for tests and benchmarks to include by `#[path]`.
//!
//! It uses Debian's newest PostgreSQL, or else the `initdb` and `pg_ctl` on the path.
#![allow(dead_code, reason = "each program that includes this uses a part of it")]

use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};

use tempfile::TempDir;

/// It is in every URL, so that a test can check that it is never printed.
pub(crate) const PASSWORD: &str = "throwaway-secret";

pub(crate) struct Cluster {
    folder: TempDir,
    port: u16,
    databases: AtomicU32,
    /// Removes the cluster when its input closes, which it does even if this process is killed.
    janitor: Child,
}

impl Cluster {
    /// With PostgreSQL's default settings, so every commit is synced.
    pub(crate) fn start() -> Self {
        Self::start_in(&std::env::temp_dir(), "")
    }

    /// In a new folder under `parent`, with more lines for `postgresql.conf`.
    pub(crate) fn start_in(parent: &Path, settings: &str) -> Self {
        let folder = tempfile::Builder::new().prefix("pulsegrid-pg").tempdir_in(parent).unwrap();
        let path = folder.path();
        std::fs::write(path.join("password"), PASSWORD).unwrap();
        if is_root() {
            run(Command::new("chown").args(["-R", "postgres"]).arg(path));
        }
        // A locale that sorts unlike SQLite, as most real databases have.
        run(tool("initdb", path).args([
            "--pgdata=data",
            "--username=pulsegrid",
            "--pwfile=password",
            "--auth=password",
            "--encoding=UTF8",
            "--locale=C",
            "--locale-provider=icu",
            "--icu-locale=en",
            "--no-sync",
        ]));
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let settings = format!(
            "listen_addresses = '127.0.0.1'\nport = {port}\nunix_socket_directories = ''\n\
             max_connections = 400\n{settings}\n"
        );
        std::fs::write(path.join("data/postgresql.auto.conf"), settings).unwrap();
        let mut janitor = as_owner(Path::new("sh"), path);
        let script =
            r#"trap '' INT TERM; read -r _; "$0" stop -D data -m immediate; rm -rf "$PWD""#;
        janitor.args(["-c", script]).arg(program("pg_ctl"));
        janitor.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let cluster = Self { janitor: janitor.spawn().unwrap(), folder, port, databases: 0.into() };
        cluster.restart();
        cluster
    }

    /// The URL of a new, empty database.
    pub(crate) fn new_database(&self) -> String {
        let name = format!("test{}", self.databases.fetch_add(1, Ordering::Relaxed));
        self.query(&self.url("postgres"), &format!("CREATE DATABASE {name}"));
        self.url(&name)
    }

    pub(crate) fn url(&self, database: &str) -> String {
        format!("postgres://pulsegrid:{PASSWORD}@127.0.0.1:{}/{database}", self.port)
    }

    /// What `psql` prints: a line for each row, with `|` between its columns.
    pub(crate) fn query(&self, url: &str, sql: &str) -> String {
        run(Command::new(program("psql")).args(["-XAt", "-d", url, "-c", sql]))
    }

    /// Stops it as a crash would, so the next start recovers from the write-ahead log.
    pub(crate) fn stop(&self) {
        run(self.control().args(["stop", "--mode=immediate"]));
    }

    /// Starts it on the same port, after stopping it if it runs, and waits until it answers.
    pub(crate) fn restart(&self) {
        if self.control().arg("status").output().unwrap().status.success() {
            self.stop();
        }
        let started = self.control().args(["start", "--log=log"]).output().unwrap();
        assert!(started.status.success(), "PostgreSQL did not start: {}", self.log());
    }

    pub(crate) fn log(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("log")).unwrap_or_default()
    }

    fn control(&self) -> Command {
        let mut command = tool("pg_ctl", self.folder.path());
        command.args(["--pgdata=data", "--wait"]);
        command
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        // Waiting closes its input first.
        drop(self.janitor.wait());
    }
}

fn program(name: &str) -> PathBuf {
    let versions = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let newest = versions.map(|version| version.path()).max();
    newest.map_or_else(|| name.into(), |version| version.join("bin").join(name))
}

fn tool(name: &str, folder: &Path) -> Command {
    as_owner(&program(name), folder)
}

/// PostgreSQL does not run as root, so root runs it as the user that its package made.
fn as_owner(program: &Path, folder: &Path) -> Command {
    let mut command = Command::new(if is_root() { Path::new("setpriv") } else { program });
    if is_root() {
        command.args(["--reuid=postgres", "--regid=postgres", "--clear-groups"]).arg(program);
    }
    command.current_dir(folder);
    command
}

fn is_root() -> bool {
    run(Command::new("id").arg("-u")) == "0"
}

fn run(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).trim_end().into()
}
