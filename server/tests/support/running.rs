//! The real `pulsegrid-server` as a child process, for tests to include by `#[path]`.
#![allow(dead_code, reason = "each test uses a part of it")]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};

use serde_json::{Value, json};

/// Sets by variables what a test may then override by flags.
pub(crate) fn command(data_dir: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pulsegrid-server"));
    command.env("PULSEGRID_LISTEN", "127.0.0.1:0").env("PULSEGRID_DATA_DIR", data_dir);
    command.env_remove("PULSEGRID_DATABASE_URL").stderr(Stdio::piped());
    command
}

/// The server on Linux, with no more than this much memory to allocate, its threads' stacks included.
pub(crate) fn capped_command(data_dir: &Path, mebibytes: u32) -> Command {
    let mut command = Command::new("prlimit");
    command.arg(format!("--data={}", mebibytes << 20)).arg(env!("CARGO_BIN_EXE_pulsegrid-server"));
    command.args(["--listen", "127.0.0.1:0", "--data-dir"]).arg(data_dir);
    // Each core's thread has a stack, which the cap counts.
    command.env_clear().env("TOKIO_WORKER_THREADS", "2").stderr(Stdio::piped());
    command
}

pub(crate) struct Running {
    pub(crate) child: Child,
    pub(crate) log: BufReader<ChildStderr>,
    pub(crate) address: String,
}

impl Running {
    pub(crate) fn spawn(command: &mut Command) -> Self {
        let mut child = command.spawn().unwrap();
        Self { log: BufReader::new(child.stderr.take().unwrap()), child, address: String::new() }
    }

    pub(crate) fn listening(mut self) -> Self {
        let mut line = String::new();
        while !line.contains("listening on") {
            assert_ne!(self.log.read_line(&mut line).unwrap(), 0, "it stopped: {line}");
        }
        let rest = line.split_once("listening on http://").unwrap().1;
        self.address = rest.split(['"', '\n']).next().unwrap().into();
        self
    }

    /// The most memory that it has had, on Linux.
    pub(crate) fn peak_mib(&self) -> u32 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
        peak.trim().trim_end_matches(" kB").parse::<u32>().unwrap() >> 10
    }

    /// The body of a successful reply.
    pub(crate) fn request(&self, route: &str, token: &str, body: &str) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let bearer =
            if token.is_empty() { "" } else { &format!("authorization: Bearer {token}\r\n") };
        let request = format!(
            "{route} HTTP/1.0\r\n{bearer}\
             content-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        assert!(reply.starts_with("HTTP/1.0 200"), "{reply}");
        reply.split_once("\r\n\r\n").unwrap().1.into()
    }

    pub(crate) fn get(&self, path: &str) -> Value {
        serde_json::from_str(&self.request(&format!("GET /api/v1{path}"), "", "")).unwrap()
    }

    pub(crate) fn post(&self, path: &str, token: &str, body: &Value) -> Value {
        let reply = self.request(&format!("POST /api/v1{path}"), token, &body.to_string());
        serde_json::from_str(&reply).unwrap()
    }

    pub(crate) fn sign_up(&self) -> String {
        self.post("/accounts", "", &json!({"name": "Ann"}))["token"].as_str().unwrap().into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}
