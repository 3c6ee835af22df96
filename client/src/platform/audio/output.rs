//! Keeps a sound device open, and opens another when it goes.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::Context;
use pulsegrid_shared::Millis;
use rodio::buffer::SamplesBuffer;
use rodio::cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use rodio::cpal::{self, BufferSize, FromSample, SampleFormat, SizedSample, SupportedBufferSize};
use rodio::source::UniformSourceIterator;

use super::Track;
use super::deck::{Command, Deck, Report};
use crate::platform::Moment;
use crate::synth::{self, Cue};

/// About 11 ms: hit sounds feel immediate, and a busy machine still keeps up.
const BUFFER_FRAMES: u32 = 512;
/// A lost device gives no reliable error, only callbacks that stop.
const STALL: Millis = Millis(1500);
/// Waits between attempts to open a device double from the first to the last.
const RETRY: (Millis, Millis) = (Millis(500), Millis(8000));
const QUEUED_COMMANDS: usize = 128;

struct Output {
    _stream: cpal::Stream,
    commands: rtrb::Producer<Command>,
}

/// Passes commands to the device until their sender is dropped.
pub(super) fn keep_open(commands: &Receiver<Command>, report: &Arc<Report>) {
    let cues = Cue::ALL.map(Cue::render);
    let mut output: Option<Output> = None;
    let mut playing: Option<Command> = None;
    let mut tracks: Vec<Arc<Track>> = Vec::new();
    let (mut retry_at, mut wait) = (Moment::now(), RETRY.0);
    let (mut buffers, mut alive_at) = (0, Moment::now());
    loop {
        if output.is_none() && Moment::now() >= retry_at {
            output = open(&cues, report).inspect_err(|e| tracing::debug!("no sound: {e:#}")).ok();
            alive_at = Moment::now();
            (retry_at, wait) = (alive_at + wait, (wait + wait).min(RETRY.1));
            match (&mut output, &playing) {
                (None, _) => fall_silent(report),
                (Some(output), Some(music)) => drop(output.commands.push(music.clone())),
                (Some(_), None) => {}
            }
        }
        match commands.recv_timeout(Duration::from_millis(100)) {
            Ok(command) => {
                if let Command::Play { track, .. } = &command
                    && !tracks.iter().any(|kept| Arc::ptr_eq(kept, track))
                {
                    tracks.push(Arc::clone(track));
                }
                if !matches!(command, Command::Cue(_)) {
                    playing = Some(command.clone());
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
            (buffers, alive_at, wait) = (count, Moment::now(), RETRY.0);
            report.silent.store(false, Ordering::Relaxed);
            // The next device takes the music up from where this one had it.
            if let Some(Command::Play { zero, take, .. }) = &mut playing
                && *take == report.take.load(Ordering::Acquire)
            {
                *zero = Moment(report.zero.load(Ordering::Relaxed));
            }
        } else if output.is_some() && Moment::now() > alive_at + STALL {
            fall_silent(report);
            output = None;
        }
    }
}

fn fall_silent(report: &Report) {
    if !report.silent.swap(true, Ordering::Relaxed) {
        tracing::warn!("no sound device: playing silently");
    }
}

fn open(cues: &[Vec<[f32; 2]>], report: &Arc<Report>) -> anyhow::Result<Output> {
    let device = cpal::default_host().default_output_device().context("there is no device")?;
    let supported = device.default_output_config()?;
    let mut config = supported.config();
    if let SupportedBufferSize::Range { min, max } = *supported.buffer_size() {
        config.buffer_size = BufferSize::Fixed(BUFFER_FRAMES.min(max).max(min));
    }
    let rate = NonZero::new(config.sample_rate).context("the device has no sample rate")?;
    let deck = Deck::new(rate.get(), cues.iter().map(|cue| convert(cue, rate)).collect());
    let (commands, queue) = rtrb::RingBuffer::new(QUEUED_COMMANDS);
    let report = Arc::clone(report);
    let stream = match supported.sample_format() {
        SampleFormat::I16 => build::<i16>(&device, config, deck, queue, report),
        SampleFormat::I32 => build::<i32>(&device, config, deck, queue, report),
        _ => build::<f32>(&device, config, deck, queue, report),
    }?;
    stream.play()?;
    Ok(Output { _stream: stream, commands })
}

fn convert(cue: &[[f32; 2]], rate: NonZero<u32>) -> Vec<[f32; 2]> {
    const STEREO: NonZero<u16> = NonZero::new(2).unwrap();
    const SYNTH_RATE: NonZero<u32> = NonZero::new(synth::SAMPLE_RATE).unwrap();
    let source = SamplesBuffer::new(STEREO, SYNTH_RATE, cue.as_flattened());
    UniformSourceIterator::new(source, STEREO, rate).collect::<Vec<_>>().as_chunks().0.to_vec()
}

fn build<S: SizedSample + FromSample<f32>>(
    device: &cpal::Device,
    config: cpal::StreamConfig,
    mut deck: Deck,
    mut queue: rtrb::Consumer<Command>,
    report: Arc<Report>,
) -> Result<cpal::Stream, cpal::Error> {
    let channels = usize::from(config.channels);
    let fill = move |buffer: &mut [S], info: &cpal::OutputCallbackInfo| {
        let stamps = info.timestamp();
        let latency = stamps.playback.saturating_duration_since(stamps.callback);
        let heard = Moment(Moment::now().0 + latency.as_micros() as i64);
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
    // A lost device reports errors in a tight loop, which would take a whole core.
    let on_error = |_| std::thread::sleep(Duration::from_millis(1));
    device.build_output_stream(config, fill, on_error, None)
}
