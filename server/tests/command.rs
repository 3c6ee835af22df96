//! The real `pulsegrid-server`, as an operator starts and stops it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, ChildStderr, Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

/// Sets by variables what a test may then override by flags.
fn command(data_dir: &Path) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_pulsegrid-server"));
    command.env("PULSEGRID_LISTEN", "127.0.0.1:0").env("PULSEGRID_DATA_DIR", data_dir);
    command.env_remove("PULSEGRID_DATABASE_URL").stderr(Stdio::piped());
    command
}

struct Running {
    child: Child,
    log: BufReader<ChildStderr>,
    address: String,
}

impl Running {
    fn spawn(command: &mut Command) -> Self {
        let mut child = command.spawn().unwrap();
        Self { log: BufReader::new(child.stderr.take().unwrap()), child, address: String::new() }
    }

    fn listening(mut self) -> Self {
        let mut line = String::new();
        while !line.contains("listening on") {
            assert_ne!(self.log.read_line(&mut line).unwrap(), 0, "it stopped: {line}");
        }
        self.address = line.split_once("listening on http://").unwrap().1.trim().into();
        self
    }

    /// The body of a successful reply.
    fn request(&self, route: &str, token: &str, body: &str) -> String {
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

    fn get(&self, path: &str) -> Value {
        serde_json::from_str(&self.request(&format!("GET /api/v1{path}"), "", "")).unwrap()
    }

    fn post(&self, path: &str, token: &str, body: &Value) -> Value {
        let reply = self.request(&format!("POST /api/v1{path}"), token, &body.to_string());
        serde_json::from_str(&reply).unwrap()
    }

    fn sign_up(&self) -> String {
        self.post("/accounts", "", &json!({"name": "Ann"}))["token"].as_str().unwrap().into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}

#[cfg(unix)]
#[test]
fn it_serves_from_an_empty_folder_and_stops_cleanly_on_either_signal() {
    for signal in ["TERM", "INT"] {
        let folder = TempDir::new().unwrap();
        let data_dir = folder.path().join("new 100%25?#曲");
        let mut command = command(folder.path());
        let mut server = Running::spawn(command.arg("--data-dir").arg(&data_dir)).listening();
        assert_eq!(server.request("GET /healthz", "", ""), "ok");
        assert!(data_dir.join("pulsegrid.db").exists());
        let kill = format!("kill -{signal} {}", server.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!(server.child.wait().unwrap().code(), Some(0));
    }
}

#[test]
fn two_fresh_servers_have_different_dailies() {
    let folders = [TempDir::new().unwrap(), TempDir::new().unwrap()];
    let [one, other] = folders.each_ref().map(|folder| {
        let server = Running::spawn(&mut command(folder.path())).listening();
        server.get("/daily")["courses"][0]["leaderboard_id"].as_str().unwrap().to_owned()
    });
    assert_ne!(one, other);
}

#[test]
fn processes_started_at_once_on_one_folder_are_one_server() {
    let folder = TempDir::new().unwrap();
    let started = [(); 4].map(|()| Running::spawn(&mut command(folder.path())));
    let servers = started.map(Running::listening);
    let token = servers[0].sign_up();
    let pick = json!({"kind": "daily", "difficulty": 0});
    let seen = std::thread::scope(|scope| {
        let asking = servers.each_ref().map(|server| {
            scope.spawn(|| {
                let ticket = server.post("/tickets", &token, &pick);
                (server.get("/server")["id"].clone(), ticket["summary"].clone())
            })
        });
        asking.map(|thread| thread.join().unwrap())
    });
    assert!(seen.iter().all(|each| *each == seen[0]), "{seen:?}");
}

#[test]
fn an_acknowledged_run_survives_a_kill_in_the_database_that_was_named() {
    let folder = TempDir::new().unwrap();
    let mut command = command(folder.path());
    command.current_dir(folder.path()).args(["--database-url", "sqlite:scores.db"]);
    let server = Running::spawn(&mut command).listening();
    let token = server.sign_up();
    let ticket = server.post("/tickets", &token, &json!({"kind": "daily", "difficulty": 0}));
    let run = json!({
        "ticket": ticket["id"], "course_id": ticket["summary"]["id"],
        "claimed_score": 0, "play": {"moves": []},
    });
    let verdict = server.post("/runs", &token, &run);
    drop(server);

    let server = Running::spawn(&mut command).listening();
    assert_eq!(server.post("/runs", &token, &run)["run_id"].as_str(), verdict["run_id"].as_str());
    assert!(!folder.path().join("pulsegrid.db").exists());
}

#[test]
fn a_failure_to_start_is_one_line_and_exit_code_1() {
    let folder = TempDir::new().unwrap();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    std::fs::write(folder.path().join("letter"), "This is a letter. ".repeat(500)).unwrap();
    for (flag, value, cause) in [
        ("--listen", &*taken.local_addr().unwrap().to_string(), "cannot listen on 127.0.0.1"),
        ("--data-dir", "letter", "cannot use the data folder letter"),
        ("--database-url", "postgres://ann:hunter2@/scores", "cannot open the database"),
        ("--database-url", "mysql://ann:hunter2@/scores", "must begin with sqlite: or postgres://"),
        ("--database-url", "sqlite::memory:", "must be a file"),
        ("--database-url", "sqlite:letter", "not a database"),
    ] {
        let mut command = command(folder.path());
        let output = command.current_dir(folder.path()).args([flag, value]).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!((output.status.code(), said.lines().count()), (Some(1), 1), "{said}");
        assert!(said.contains(cause) && !said.contains("hunter2"), "{said}");
    }
}

#[test]
fn an_operators_commands_reach_a_running_server_and_name_what_they_cannot_do() {
    let folder = TempDir::new().unwrap();
    let run = |arguments: &[&str]| {
        let output = command(folder.path()).args(arguments).output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        (output.status.code().unwrap(), said.trim_end().to_owned())
    };
    assert!(matches!(run(&["flagged"]), (1, said) if said.contains("no server has been started")));
    let server = Running::spawn(&mut command(folder.path())).listening();
    server.sign_up();
    assert_eq!(run(&["flagged", "--json"]), (0, "[]".into()));
    assert!(matches!(run(&["ban", "ann"]), (0, said) if said.starts_with("Banned Ann (")));
    assert_eq!(run(&["unban", "ann"]).0, 0);
    let (_, said) = run(&["reset-password", "Ann"]);
    let password = said.rsplit(' ').next().unwrap();
    server.post("/sessions", "", &json!({"name": "Ann", "password": password}));
    for (arguments, cause) in [
        (["ban", "Bob"], "no player has the id or name \"Bob\""),
        (["remove-score", &"0".repeat(32)], "no such run"),
        (["add-songs", "Cargo.toml"], "cannot add \"Cargo.toml\": "),
        (["add-songs", "src"], "not a file"),
    ] {
        let (code, said) = run(&arguments);
        assert!(code == 1 && said.contains(cause) && said.lines().count() == 1, "{said}");
    }
}
