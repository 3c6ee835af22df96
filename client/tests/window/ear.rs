//! Listens to the sound server's output, as a player would.

use std::collections::VecDeque;
use std::io::Read;
use std::process::{Child, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, SystemTime};

use crate::desktop::Desktop;

const RATE: f64 = 48_000.0;
const LOUD: f32 = 0.15;
/// A click is a loud sample after this many quiet ones.
const QUIET_FRAMES: u64 = 3000;

pub(crate) struct Ear {
    recorder: Child,
    /// When each click was heard.
    pub(crate) clicks: Receiver<SystemTime>,
}

impl Ear {
    pub(crate) fn new(desktop: &Desktop) -> Self {
        let mut command = desktop.command("parec");
        command.args([
            "-d",
            "silent.monitor",
            "--format=float32le",
            "--rate=48000",
            "--channels=1",
        ]);
        command.args(["--latency-msec=2", "--raw"]).stdout(Stdio::piped());
        let mut recorder = command.spawn().unwrap();
        let (mut sound, (sender, clicks)) = (recorder.stdout.take().unwrap(), channel());
        std::thread::spawn(move || {
            let (mut bytes, mut starts) = ([0; 4 * 48], VecDeque::new());
            let (mut frames, mut last_loud) = (0, 0);
            let length = |frames: u64| Duration::from_secs_f64(frames as f64 / RATE);
            while sound.read_exact(&mut bytes).is_ok() {
                // No sample arrives before it is played, so the promptest of late says when frame 0 was.
                starts.push_front(SystemTime::now() - length(frames + 48));
                starts.truncate(200);
                for sample in bytes.as_chunks().0 {
                    if f32::from_le_bytes(*sample).abs() > LOUD {
                        if frames - last_loud > QUIET_FRAMES {
                            sender.send(*starts.iter().min().unwrap() + length(frames)).ok();
                        }
                        last_loud = frames;
                    }
                    frames += 1;
                }
            }
        });
        Self { recorder, clicks }
    }

    /// `None` after this long a silence.
    pub(crate) fn next_click(&self, patience_seconds: u64) -> Option<SystemTime> {
        self.clicks.recv_timeout(Duration::from_secs(patience_seconds)).ok()
    }
}

impl Drop for Ear {
    fn drop(&mut self) {
        self.recorder.kill().ok();
        self.recorder.wait().ok();
    }
}

pub(crate) fn sleep_until(moment: SystemTime) {
    std::thread::sleep(moment.duration_since(SystemTime::now()).unwrap_or_default());
}
