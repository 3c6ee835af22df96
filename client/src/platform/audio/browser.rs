//! Plays through Web Audio.
//!
//! An audio worklet needs https, which a friend's server seldom has. So the deck runs on the page,
//! a little ahead, and its buffers are queued end to end on the audio clock. Cues are started apart
//! from them, so that they do not wait.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use pulsegrid_shared::Millis;
use serde::Deserialize;

use super::deck::{Command, Deck, Report};
use super::{Opened, OutputDevice, Request};
use crate::platform::audio::{Cue, CueSounds};
use crate::platform::host::{bridge, moment};
use crate::platform::{Moment, task};

const BUFFER_FRAMES: u32 = 2048;
/// The page may stall for this long before the music does.
const AHEAD_SECONDS: f64 = 0.5;
/// A buffer that is queued sooner than this before its time may be played late.
const MARGIN_SECONDS: f64 = 0.04;
const TOP_UP: Millis = Millis(30);

/// The audio clock, in seconds.
#[derive(Deserialize)]
struct Clock {
    rate: u32,
    /// How far the browser has mixed.
    mixed: f64,
    /// What is leaving the speakers, after the output's latency, and when on the page's clock.
    heard: (f64, f64),
}

impl Clock {
    fn heard_at(&self, frame: u64) -> Moment {
        let (time, at) = self.heard;
        moment(at + (frame as f64 / f64::from(self.rate) - time) * 1000.0)
    }

    fn frame_after(&self, seconds: f64) -> u64 {
        ((self.mixed + seconds) * f64::from(self.rate)) as u64
    }
}

struct Output {
    report: Arc<Report>,
    opened: Arc<Mutex<Option<Opened>>>,
    /// The command that started the music that is wanted.
    playing: Option<Command>,
    /// What plays it, and the first frame that is not queued yet.
    deck: Option<(Deck, u64)>,
}

pub(super) struct OutputHandle(Arc<Mutex<Output>>);

/// The browser chooses the device.
pub(crate) fn list_devices() -> Vec<OutputDevice> {
    Vec::new()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl OutputHandle {
    pub(super) fn start(
        report: Arc<Report>,
        opened: Arc<Mutex<Option<Opened>>>,
        sounds: CueSounds,
    ) -> Self {
        let output = Arc::new(Mutex::new(Output { report, opened, playing: None, deck: None }));
        task::detach(keep_playing(Arc::downgrade(&output), sounds));
        Self(output)
    }

    pub(super) fn send(&self, request: Request) -> bool {
        match request {
            Request::Open(_) => {}
            Request::Deck(Command::Level(level)) => bridge::tell(("setMusicLevel", level)),
            Request::Deck(Command::Cue(cue, volume)) => bridge::tell(("cue", cue as u8, volume)),
            Request::Deck(Command::CueAt(cue, volume, at)) => {
                if let Ok(Some(clock)) = bridge::ask::<Option<Clock>>(("audioClock",)) {
                    let start = (at.0 - clock.heard_at(0).0) as f64 / 1e6;
                    bridge::tell(("cue", cue as u8, volume, start.max(0.0)));
                }
            }
            Request::Deck(command) => {
                bridge::tell(("stopMusic",));
                let mut output = lock(&self.0);
                let playing = matches!(command, Command::Play { .. }).then_some(command);
                (output.playing, output.deck) = (playing, None);
                output.top_up();
            }
        }
        true
    }
}

fn bytes_of(frames: impl Iterator<Item = [f32; 2]>) -> Vec<u8> {
    frames.flatten().flat_map(f32::to_le_bytes).collect()
}

async fn keep_playing(output: Weak<Mutex<Output>>, sounds: CueSounds) {
    // One is made in each turn, so that the first frames do not wait for them all.
    let mut cues = Cue::ALL.into_iter();
    while output.upgrade().map(|output| lock(&output).top_up()).is_some() {
        task::sleep(TOP_UP).await;
        if let Some(cue) = cues.next() {
            let frames = bytes_of((sounds.render)(cue).into_iter());
            bridge::call::<()>(("addCue", cue as u8, sounds.sample_rate), &frames).ok();
        }
    }
}

impl Output {
    fn top_up(&mut self) {
        // There is no clock before the player's first gesture, or while the system has the device.
        let clock = bridge::ask::<Option<Clock>>(("audioClock",)).ok().flatten();
        let was_silent = self.report.silent.swap(clock.is_none(), Relaxed);
        let Some(clock) = clock else {
            if self.deck.take().is_some() {
                bridge::tell(("stopMusic",));
            }
            return;
        };
        if was_silent {
            tracing::info!("sound is on, at {} Hz", clock.rate);
        }
        lock(&self.opened).get_or_insert_with(|| {
            let device = OutputDevice { id: String::new(), name: "The browser".into() };
            Opened { device, sample_rate: clock.rate }
        });
        let latency = clock.heard_at(clock.frame_after(0.0)).0 - Moment::now().0;
        self.report.latency.store(latency.max(0) as u32, Relaxed);
        self.report.buffer_frames.store(BUFFER_FRAMES, Relaxed);

        let Some(playing) = &mut self.playing else { return };
        let earliest = clock.frame_after(MARGIN_SECONDS);
        self.deck.take_if(|(_, next)| *next < earliest);
        let (deck, next) = self.deck.get_or_insert_with(|| {
            let mut deck = Deck::new(clock.rate, Vec::new());
            deck.obey(playing.clone(), clock.heard_at(earliest));
            (deck, earliest)
        });
        while *next < clock.frame_after(AHEAD_SECONDS) {
            deck.measure(clock.heard_at(*next), &self.report);
            let frames = bytes_of((0..BUFFER_FRAMES).map(|_| deck.next_frame()));
            bridge::call::<()>(("queueMusic", *next), &frames).ok();
            *next += u64::from(BUFFER_FRAMES);
        }
        // After a stall it goes on from here, so that song time is unbroken.
        if let Command::Play { timeline, .. } = playing {
            timeline.zero = Moment(self.report.zero.load(Relaxed));
        }
    }
}
