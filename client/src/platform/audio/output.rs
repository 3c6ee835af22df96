//! Keeps a sound device open, and opens another when it goes.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Context;
use pulsegrid_shared::Millis;
use rodio::buffer::SamplesBuffer;
use rodio::cpal::traits::{DeviceTrait, StreamTrait};
use rodio::cpal::{
    self, BufferSize, ErrorKind, FromSample, SampleFormat, SizedSample, SupportedBufferSize,
};
use rodio::source::UniformSourceIterator;

use super::deck::{Command, Deck, Report};
pub(crate) use super::devices::list as list_devices;
use super::{Choice, Opened, Request, Track, devices};
use crate::platform::Moment;
use crate::platform::audio::{Cue, CueSounds};

const STEREO: NonZero<u16> = NonZero::new(2).unwrap();
/// A lost device gives no reliable error, only callbacks that stop.
const STALL: Millis = Millis(1000);
/// The wait between attempts to open a device.
const RETRY: Millis = Millis(1000);
/// The wait between looks for the chosen device while another stands in.
const RETURN: Millis = Millis(4000);
const QUEUED_COMMANDS: usize = 128;

/// They wait only while a device opens: this is over a minute of the densest chart's hit sounds.
const QUEUED_REQUESTS: usize = 2048;

/// The way to the thread that keeps the device.
pub(super) struct OutputHandle(pub(super) mpsc::SyncSender<Request>);

impl OutputHandle {
    pub(super) fn start(
        report: Arc<Report>,
        opened: Arc<Mutex<Option<Opened>>>,
        sounds: CueSounds,
    ) -> Self {
        let (requests, queue) = mpsc::sync_channel(QUEUED_REQUESTS);
        std::thread::spawn(move || keep_open(&queue, &report, &opened, sounds));
        Self(requests)
    }

    /// Whether there was room for it.
    pub(super) fn send(&self, request: Request) -> bool {
        self.0.try_send(request).is_ok()
    }
}

struct Output {
    _stream: cpal::Stream,
    commands: rtrb::Producer<Command>,
    /// Whether it is open for want of the chosen one.
    stands_in: bool,
    /// Set when the system says that the stream must be opened again.
    is_outdated: Arc<AtomicBool>,
}

/// Opens nothing until it is asked to. Passes commands to the device until their sender is dropped.
fn keep_open(
    requests: &Receiver<Request>,
    report: &Arc<Report>,
    opened: &Mutex<Option<Opened>>,
    sounds: CueSounds,
) {
    let cues = Cue::ALL.map(|cue| {
        let rate = NonZero::new(sounds.sample_rate).expect("the cues have a sample rate");
        SamplesBuffer::new(STEREO, rate, (sounds.render)(cue).as_flattened())
    });
    let (mut choice, mut output): (Option<Choice>, Option<Output>) = (None, None);
    // What a new device is told, to go on where the last one stopped.
    let (mut level, mut playing) = (Command::Level(1.0), Command::Stop);
    let mut tracks: Vec<Arc<Track>> = Vec::new();
    let (mut buffers, mut alive_at, mut retry_at) = (0, Moment::now(), Moment::now());
    // Whether the device's callbacks have stopped, and opening it again has not yet brought them back.
    let mut has_stalled = false;
    loop {
        if output.as_ref().is_some_and(|output| output.is_outdated.load(Ordering::Relaxed)) {
            tracing::info!("the system's sound output has changed");
            (output, retry_at) = (None, Moment::now());
        }
        let is_due =
            output.as_ref().is_none_or(|output| output.stands_in) && Moment::now() >= retry_at;
        if let Some(Choice { device, buffer_frames }) = choice.as_ref().filter(|_| is_due) {
            let mut found = open(device, *buffer_frames, &cues, report);
            let stands_in = found.is_err() && !device.is_empty();
            if stands_in && output.is_none() {
                found = open("", *buffer_frames, &cues, report);
            }
            match found {
                Ok((mut new, about)) => {
                    drop([&level, &playing].map(|command| new.commands.push(command.clone())));
                    (output, alive_at) = (Some(Output { stands_in, ..new }), Moment::now());
                    let mut opened = opened.lock().unwrap_or_else(PoisonError::into_inner);
                    if has_stalled && opened.as_ref().is_some_and(|it| it.device != about.device) {
                        fall_silent(report);
                    }
                    *opened = Some(about);
                }
                Err(error) if output.is_none() => {
                    tracing::debug!("no sound: {error:#}");
                    fall_silent(report);
                }
                Err(_) => {}
            }
            retry_at = Moment::now() + if output.is_some() { RETURN } else { RETRY };
        }
        match requests.recv_timeout(Duration::from_millis(100)) {
            Ok(Request::Open(wanted)) => {
                (choice, output, retry_at) = (Some(wanted), None, Moment::now())
            }
            Ok(Request::Deck(command)) => {
                if let Command::Play { track, .. } = &command
                    && !tracks.iter().any(|kept| Arc::ptr_eq(kept, track))
                {
                    tracks.push(Arc::clone(track));
                }
                match command {
                    Command::Play { .. } | Command::Stop => playing = command.clone(),
                    Command::Level(_) => level = command.clone(),
                    Command::Cue(..) | Command::CueAt(..) => {}
                }
                if let Some(output) = &mut output {
                    output.commands.push(command).ok();
                }
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        tracks.retain(|track| Arc::strong_count(track) > 1);

        let count = report.buffers.load(Ordering::Relaxed);
        if output.is_some() && count != buffers {
            (buffers, alive_at, has_stalled) = (count, Moment::now(), false);
            if report.silent.swap(false, Ordering::Relaxed) {
                tracing::info!("sound is back");
            }
            if let Command::Play { timeline, take, .. } = &mut playing
                && *take == report.take.load(Ordering::Acquire)
            {
                timeline.zero = Moment(report.zero.load(Ordering::Relaxed));
            }
        } else if output.is_some() && Moment::now() > alive_at + STALL {
            // On a busy machine it may be only a long dropout, which must not pause a run. The
            // device has gone if it stalls again, cannot be opened, or gives way to another.
            if std::mem::replace(&mut has_stalled, true) {
                fall_silent(report);
            }
            (output, retry_at) = (None, Moment::now());
        }
    }
}

fn fall_silent(report: &Report) {
    if !report.silent.swap(true, Ordering::Relaxed) {
        tracing::warn!("no sound device: playing silently");
    }
}

fn open(
    id: &str,
    buffer_frames: u32,
    cues: &[SamplesBuffer],
    report: &Arc<Report>,
) -> anyhow::Result<(Output, Opened)> {
    devices::hush();
    let device = devices::find(id)?;
    let supported = device.default_output_config()?;
    let mut config = supported.config();
    config.buffer_size = buffer_size(buffer_frames, *supported.buffer_size(), cfg!(windows));
    let rate = NonZero::new(config.sample_rate).context("the device has no sample rate")?;
    let deck = Deck::new(rate.get(), cues.iter().map(|cue| convert(cue, rate)).collect());
    let (commands, queue) = rtrb::RingBuffer::new(QUEUED_COMMANDS);
    let (report, is_outdated) = (Arc::clone(report), Arc::new(AtomicBool::new(false)));
    let on_error = error_handler(Arc::clone(&is_outdated));
    let stream = match supported.sample_format() {
        SampleFormat::I16 => build::<i16>(&device, config, deck, queue, report, on_error),
        SampleFormat::I32 => build::<i32>(&device, config, deck, queue, report, on_error),
        _ => build::<f32>(&device, config, deck, queue, report, on_error),
    }?;
    stream.play()?;
    let device = devices::describe(&device).context("the device has no name")?;
    Ok((
        Output { _stream: stream, commands, stands_in: false, is_outdated },
        Opened { device, sample_rate: rate.get() },
    ))
}

/// The nearest buffer to `wanted` frames that a device can have. WASAPI gives its period as both
/// limits, but takes any larger buffer, and fills it a period at a time.
fn buffer_size(wanted: u32, supported: SupportedBufferSize, is_wasapi: bool) -> BufferSize {
    match supported {
        SupportedBufferSize::Range { min, max } if is_wasapi && min == max => {
            BufferSize::Fixed(wanted.max(min))
        }
        SupportedBufferSize::Range { min, max } => BufferSize::Fixed(wanted.min(max).max(min)),
        SupportedBufferSize::Unknown => BufferSize::Default,
    }
}

/// When a headset becomes Windows' default output, the stream plays on through the old one, so no
/// stall shows the change. Only this error does.
fn error_handler(is_outdated: Arc<AtomicBool>) -> impl FnMut(cpal::Error) + Send + 'static {
    move |error| {
        if error.kind() == ErrorKind::StreamInvalidated {
            is_outdated.store(true, Ordering::Relaxed);
        }
        // A lost device reports errors in a tight loop, which would take a whole core.
        std::thread::sleep(Duration::from_millis(1));
    }
}

fn convert(cue: &SamplesBuffer, rate: NonZero<u32>) -> Vec<[f32; 2]> {
    UniformSourceIterator::new(cue.clone(), STEREO, rate).collect::<Vec<_>>().as_chunks().0.to_vec()
}

fn build<S: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: cpal::StreamConfig,
    mut deck: Deck,
    mut queue: rtrb::Consumer<Command>,
    report: Arc<Report>,
    on_error: impl FnMut(cpal::Error) + Send + 'static,
) -> Result<cpal::Stream, cpal::Error> {
    let channels = usize::from(config.channels);
    let fill = move |buffer: &mut [S], info: &cpal::OutputCallbackInfo| {
        let stamps = info.timestamp();
        let latency = stamps.playback.saturating_duration_since(stamps.callback);
        let heard = Moment(Moment::now().0 + latency.as_micros() as i64);
        report.buffer_frames.store((buffer.len() / channels) as u32, Ordering::Relaxed);
        report.latency.store(latency.as_micros() as u32, Ordering::Relaxed);
        while let Ok(command) = queue.pop() {
            deck.obey(command, heard);
        }
        deck.measure(heard, &report);
        for frame in buffer.chunks_mut(channels) {
            let [left, right] = deck.next_frame();
            let front = if channels == 1 { [(left + right) / 2.0; 2] } else { [left, right] };
            for (channel, sample) in frame.iter_mut().enumerate() {
                *sample = S::from_sample(front.get(channel).copied().unwrap_or(0.0));
            }
        }
    };
    device.build_output_stream(config, fill, on_error, None)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_invalidated_stream_is_opened_again_at_once() {
        let is_outdated = Arc::new(AtomicBool::new(false));
        let mut handle = error_handler(Arc::clone(&is_outdated));
        for kind in [ErrorKind::Xrun, ErrorKind::DeviceChanged, ErrorKind::BackendError] {
            handle(kind.into());
            assert!(!is_outdated.load(Ordering::Relaxed), "{kind:?}");
        }
        handle(ErrorKind::StreamInvalidated.into());
        assert!(is_outdated.load(Ordering::Relaxed));
    }

    #[test]
    fn a_buffer_may_pass_wasapis_period_but_no_other_limit() {
        let period = SupportedBufferSize::Range { min: 480, max: 480 };
        let range = SupportedBufferSize::Range { min: 64, max: 1024 };
        assert_eq!(buffer_size(2048, period, true), BufferSize::Fixed(2048));
        assert_eq!(buffer_size(128, period, true), BufferSize::Fixed(480));
        assert_eq!(buffer_size(2048, period, false), BufferSize::Fixed(480));
        assert_eq!(buffer_size(2048, range, true), BufferSize::Fixed(1024));
    }
}
