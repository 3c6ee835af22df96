//! Programs that a test starts, and stops when it ends.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

/// Generous, since a slow machine is no failure.
const PATIENCE: Duration = Duration::from_secs(60);

pub(crate) struct Process {
    child: Child,
    /// Each line of either output, and when it came.
    lines: Receiver<(String, Instant)>,
    seen: String,
}

impl Process {
    pub(crate) fn start(command: &mut Command) -> Self {
        let piped = command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child =
            piped.spawn().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        let (sender, lines) = channel();
        forward(child.stdout.take().unwrap(), sender.clone());
        forward(child.stderr.take().unwrap(), sender);
        Self { child, lines, seen: String::new() }
    }

    pub(crate) fn id(&self) -> u32 {
        self.child.id()
    }

    /// Waits for a new line that holds `text`, and gives the rest of it and when it came.
    pub(crate) fn wait_for(&mut self, text: &str) -> (String, Instant) {
        let deadline = Instant::now() + PATIENCE;
        while let Ok((line, at)) =
            self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now()))
        {
            self.seen += &format!("{line}\n");
            if let Some((_, rest)) = line.split_once(text) {
                return (rest.trim().into(), at);
            }
        }
        panic!("no line said {text:?}:\n{}", self.seen);
    }

    /// Waits until any line, old or new, has held `text`.
    pub(crate) fn has_said(&mut self, text: &str) {
        if !self.seen.contains(text) {
            self.wait_for(text);
        }
    }

    /// Whether any line that has been waited through held `text`.
    #[allow(dead_code, reason = "the tests under Wine use it")]
    pub(crate) fn has_ever_said(&self, text: &str) -> bool {
        self.seen.contains(text)
    }

    /// Waits for it to end by itself, with success.
    #[allow(dead_code, reason = "the tests under Wine use it")]
    pub(crate) fn wait_for_exit(&mut self) {
        let deadline = Instant::now() + PATIENCE;
        while self.child.try_wait().unwrap().is_none() {
            assert!(Instant::now() < deadline, "it is still running:\n{}", self.seen);
            std::thread::sleep(Duration::from_millis(100));
        }
        assert!(self.child.wait().unwrap().success(), "{}", self.seen);
    }
}

/// It is asked to stop, so that it can remove its sockets and stop its own children.
impl Drop for Process {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let id = self.child.id().to_string();
            Command::new("kill").arg(id).stderr(Stdio::null()).status().ok();
            self.child.wait().ok();
        }
    }
}

fn forward(output: impl Read + Send + 'static, sender: Sender<(String, Instant)>) {
    std::thread::spawn(move || {
        for line in BufReader::new(output).lines().map_while(Result::ok) {
            sender.send((line, Instant::now())).ok();
        }
    });
}
