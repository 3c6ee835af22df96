//! The real `pulsegrid-server`, as an operator starts and stops it.

#[path = "support/running.rs"]
mod running;

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};

use running::{Running, command};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio_tungstenite::tungstenite;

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
        assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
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
    for site in [["--public-url", "https://a.example/"], ["--domain", "a.example"]] {
        let (_, link) = run(&[site[0], site[1], "invite"]);
        assert!(link.starts_with("https://a.example/play/?invitation="), "{link}");
        assert_eq!([(); 2].map(|()| run(&["revoke-invitation", &link]).0), [0, 1]);
    }
    assert!(matches!(run(&["ban", "ann"]), (0, said) if said.starts_with("Banned Ann (")));
    assert_eq!(run(&["unban", "ann"]).0, 0);
    let (_, said) = run(&["reset-password", "Ann"]);
    let password = said.rsplit(' ').next().unwrap();
    server.post("/sessions", "", &json!({"name": "Ann", "password": password}));
    for (arguments, cause) in [
        (["ban", "Bob"], "no player has the id or name \"Bob\""),
        (["remove-score", &"0".repeat(32)], "no such run"),
        (["add-songs", "Cargo.toml"], "cannot add \"Cargo.toml\": "),
        (["add-songs", "src"], "it has no chart files"),
    ] {
        let (code, said) = run(&arguments);
        assert!(code == 1 && said.contains(cause) && said.lines().count() == 1, "{said}");
    }
}

#[test]
fn the_fullest_log_is_json_and_holds_no_token_password_or_room_code() {
    let folder = TempDir::new().unwrap();
    let mut command = command(folder.path());
    command.args([
        "--log-format",
        "json",
        "--log-requests",
        "--trusted-proxies",
        "::1, 127.0.0.0/8",
    ]);
    let mut server = Running::spawn(command.env("RUST_LOG", "trace")).listening();
    let (token, password) = (server.sign_up(), "open-sesame");
    let pick = json!({"kind": "daily", "difficulty": 0});
    let code = server.post("/rooms", &token, &pick)["code"].as_str().unwrap().to_owned();
    let url = format!("ws://{}/api/v1/rooms/{code}/socket", server.address);
    let (mut socket, _) = tungstenite::connect(url).unwrap();
    for text in [json!({"hello": {"token": token}}), json!({"ready": {"ready": token}})] {
        socket.send(text.to_string().into()).unwrap();
        socket.read().unwrap();
    }
    let body = json!({"name": "Ann", "password": password}).to_string();
    for (route, status) in [
        ("PUT /api/v1/accounts/me/password".into(), 204),
        ("POST /api/v1/sessions".into(), 200),
        (format!("POST /api/v1/runs?token={token}"), 400),
        (format!("GET /{token}"), 404),
    ] {
        let mut stream = TcpStream::connect(&server.address).unwrap();
        let request = format!(
            "{route} HTTP/1.0\r\nauthorization: Bearer {token}\r\nx-forwarded-for: 192.0.2.7\r\n\
             content-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        );
        stream.write_all(request.as_bytes()).unwrap();
        let mut start = [0; 12];
        stream.read_exact(&mut start).unwrap();
        assert_eq!(start, *format!("HTTP/1.0 {status}").as_bytes(), "{route}");
    }
    server.child.kill().unwrap();
    let log = std::io::read_to_string(&mut server.log).unwrap();

    let lines: Vec<Value> = log.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let sign_in = lines.iter().find(|line| line["route"] == "/api/v1/sessions").expect(&log);
    assert_eq!((&sign_in["status"], &sign_in["address"]), (&json!(200), &json!("192.0.2.7")));
    assert!(!log.contains(password) && !log.contains(&format!("/{code}")), "{log}");
    let longest_word = log.split(|next: char| !next.is_alphanumeric()).map(str::len).max();
    assert!(longest_word < Some(token.len() / 2), "something like a token is in {log}");
}
