//! Bad uploads to a real server with little memory, while two players race on it.
#![cfg(target_os = "linux")]

mod files;
mod race;
#[path = "../support/running.rs"]
mod running;

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

use pulsegrid_shared::audio::MAX_FILE_BYTES;
use running::Running;
use tempfile::TempDir;

/// All that the server may allocate, its threads' stacks included.
const MEMORY_MIB: u32 = 512;
/// Turns a hang into a failure, even on a busy machine.
const PATIENCE: Duration = Duration::from_secs(180);

/// Sends a body in chunks, or under a declared length, and returns the whole reply.
fn upload(
    server: &Running,
    token: &str,
    length: Option<u64>,
    mut body: impl Read + Send,
) -> String {
    let stream = TcpStream::connect(&server.address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let framing = length
        .map_or("transfer-encoding: chunked".into(), |bytes| format!("content-length: {bytes}"));
    let mut sink = &stream;
    let send = move || -> io::Result<()> {
        write!(sink, "POST /api/v1/songs?keep=false HTTP/1.1\r\nconnection: close\r\n")?;
        write!(sink, "authorization: Bearer {token}\r\n{framing}\r\n\r\n")?;
        if length.is_some() {
            return io::copy(&mut body, &mut sink).map(drop);
        }
        let mut chunk = vec![0; 1 << 20];
        loop {
            let size = body.read(&mut chunk)?;
            write!(sink, "{size:x}\r\n")?;
            sink.write_all(&chunk[..size])?;
            sink.write_all(b"\r\n")?;
            if size == 0 {
                return Ok(());
            }
        }
    };
    let mut reply = Vec::new();
    // A server that refuses early resets the connection, which is no failure of either side.
    thread::scope(|scope| {
        scope.spawn(send);
        drop((&stream).read_to_end(&mut reply));
    });
    String::from_utf8(reply).unwrap()
}

fn send_bad_files(server: &Running, token: &str, files: &[files::BadFile]) {
    let check = |name: &str, length, body: &mut (dyn Read + Send), status, cause: &str| {
        let began = Instant::now();
        let reply = upload(server, token, length, body);
        let peak = server.peak_mib();
        println!("{:6} ms, peak {peak:3} MiB: {name}", began.elapsed().as_millis());
        // The decoder survives an allocation that the cap refuses; under a container's, it would not.
        assert!(peak < MEMORY_MIB / 2, "{name} took the server near its cap");
        let is_as_expected =
            reply.starts_with(&format!("HTTP/1.1 {status}")) && reply.contains(cause);
        assert!(is_as_expected, "{name}: {reply:?}");
    };
    for files::BadFile { name, start, zeros, cause } in files {
        let mut body = start.chain(io::repeat(0).take(*zeros));
        check(name, Some(start.len() as u64 + zeros), &mut body, 422, cause);
    }
    // The refusal cannot be waiting for the body, since none is sent.
    check("too large, declared", Some(MAX_FILE_BYTES + 1), &mut io::empty(), 413, "too_large");
    let mut endless = io::repeat(0).take(2 * MAX_FILE_BYTES);
    check("too large, not declared", None, &mut endless, 413, "too_large");
    assert!(endless.limit() > MAX_FILE_BYTES / 2, "the server read far past its limit");
    check("a good file after them", None, &mut &files::tone("wav")[..], 200, "duration_ms");
}

#[test]
#[ignore = "a system test: it needs ffmpeg, and 1 GiB of disk"]
fn bad_uploads_are_refused_under_a_memory_cap_and_a_race_beside_them_loses_nothing() {
    let (folder, files) = (TempDir::new().unwrap(), files::all());
    let mut command = running::capped_command(folder.path(), MEMORY_MIB);
    let server = Running::spawn(&mut command).listening();
    let sign_up = |name| server.post("/accounts", "", &serde_json::json!({"name": name}));
    let [ann, bob, sender] =
        ["Ann", "Bob", "Cy"].map(|name| sign_up(name)["token"].as_str().unwrap().to_owned());

    let mut delays = Vec::new();
    thread::scope(|scope| {
        let mut sending = None;
        while !sending.as_ref().is_some_and(thread::ScopedJoinHandle::is_finished) {
            delays.extend(race::run(&server, [&ann, &bob], || {
                sending.get_or_insert_with(|| {
                    scope.spawn(|| send_bad_files(&server, &sender, &files))
                });
            }));
        }
    });

    delays.sort();
    let (median, worst) = (delays[delays.len() / 2], delays.last().unwrap());
    println!("{} batches relayed: median {median:?}, worst {worst:?}", delays.len());
}
