//! The server as a child process, and what Linux says that it uses.

use std::io::{BufRead, BufReader};
use std::net::{Ipv4Addr, SocketAddr};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result};
use tempfile::TempDir;

/// The unit of times in `/proc`, whatever the kernel's own tick.
const TICK: Duration = Duration::from_millis(10);

/// Ends the server, and removes its data, when dropped.
pub(super) struct Server {
    pub(super) address: SocketAddr,
    child: Child,
    _data: TempDir,
}

#[derive(Clone, Copy)]
pub(super) struct Usage {
    /// Of all its threads, in the kernel and out of it.
    pub(super) cpu: Duration,
    pub(super) resident_kib: f64,
    /// The resident memory that is not a mapped file, such as the program.
    pub(super) anonymous_kib: f64,
}

impl Server {
    pub(super) fn start() -> Result<Self> {
        let data = tempfile::tempdir()?;
        let mut command = Command::new(env!("CARGO_BIN_EXE_pulsegrid-server"));
        // An operator's settings could point it at their real database.
        for (name, _) in env::vars_os() {
            if name.as_encoded_bytes().starts_with(b"PULSEGRID_") {
                command.env_remove(name);
            }
        }
        command.args(["--listen", "127.0.0.1:0", "--data-dir"]).arg(data.path());
        command.env("PULSEGRID_UNLIMITED_ADDRESSES", "127.0.0.0/8").stderr(Stdio::piped());
        let mut child = command.spawn().context("cannot start the server")?;
        let log = BufReader::new(child.stderr.take().context("the server has no log")?);
        let mut server = Self { address: (Ipv4Addr::LOCALHOST, 0).into(), child, _data: data };

        let mut log = log.lines().map_while(Result::ok).inspect(|line| {
            if !line.contains("INFO") {
                eprintln!("server: {line}");
            }
        });
        let port = log.find_map(|line| {
            let (_, rest) = line.split_once("listening on http://127.0.0.1:")?;
            rest.split(|next: char| !next.is_ascii_digit()).next()?.parse().ok()
        });
        server.address.set_port(port.context("the server stopped before it listened")?);
        thread::spawn(move || log.for_each(drop));
        Ok(server)
    }

    pub(super) fn id(&self) -> u32 {
        self.child.id()
    }

    pub(super) fn usage(&self) -> Result<Usage> {
        let read = |file| {
            let path = format!("/proc/{}/{file}", self.id());
            fs::read_to_string(&path).with_context(|| format!("cannot read {path}"))
        };
        let (stat, status) = (read("stat")?, read("status")?);
        // After the program's name, `utime` and `stime` are the twelfth and thirteenth fields.
        let fields = stat.rsplit(')').next().unwrap_or_default().split_whitespace();
        let ticks = fields.skip(11).take(2).map(str::parse::<u32>).sum::<Result<u32, _>>()?;
        let kib = |name| {
            let line = status.lines().find_map(|line| line.strip_prefix(name));
            let number = line.and_then(|line| line.split_whitespace().next()?.parse().ok());
            number.context("the server has stopped")
        };
        Ok(Usage {
            cpu: TICK * ticks,
            resident_kib: kib("VmRSS:")?,
            anonymous_kib: kib("RssAnon:")?,
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}
