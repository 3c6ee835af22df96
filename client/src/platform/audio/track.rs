//! A song's samples in memory, playable while they are still being made.

use std::sync::{Arc, OnceLock, Weak};

use pulsegrid_shared::Millis;

use crate::platform::task;

const BLOCK_FRAMES: usize = 1 << 14;
/// An hour, which is the longest song, and a minute to spare.
const LONGEST_SECONDS: usize = 61 * 60;
/// Rates of twice this and more are averaged down: nobody hears the difference, and it saves memory.
const LOWEST_KEPT_RATE: u32 = 44_100;

type Block = Box<[[i16; 2]]>;

/// Written once by one thread, and read by any without a lock.
pub(crate) struct Track {
    rate: f64,
    blocks: Box<[OnceLock<Block>]>,
    length: OnceLock<usize>,
    /// The frames on which its sounds start, in order.
    attacks: OnceLock<Box<[f64]>>,
}

/// Takes a track's frames in order. The track is complete when this is dropped.
pub(crate) struct Writer {
    track: Weak<Track>,
    block: Vec<[i16; 2]>,
    written: usize,
    group: u32,
    sum: [f32; 2],
    summed: u32,
}

impl Track {
    /// A track that `produce` fills on another thread.
    pub(crate) fn fill(rate: u32, produce: impl FnOnce(Writer) + Send + 'static) -> Arc<Self> {
        let (track, writer) = Self::new(rate);
        drop(task::blocking(move || produce(writer)));
        track
    }

    pub(in crate::platform) fn new(rate: u32) -> (Arc<Self>, Writer) {
        let group = (rate / LOWEST_KEPT_RATE).max(1);
        let blocks = LONGEST_SECONDS * (rate / group) as usize / BLOCK_FRAMES;
        let track = Arc::new(Self {
            rate: f64::from(rate) / f64::from(group),
            blocks: (0..blocks).map(|_| OnceLock::new()).collect(),
            length: OnceLock::new(),
            attacks: OnceLock::new(),
        });
        let (weak, block) = (Arc::downgrade(&track), Vec::with_capacity(BLOCK_FRAMES));
        (track, Writer { track: weak, block, written: 0, group, sum: [0.0; 2], summed: 0 })
    }

    /// Frames a second.
    pub(crate) fn rate(&self) -> f64 {
        self.rate
    }

    /// Says when its sounds start, so that they stay on time at any speed. The first call holds.
    pub(crate) fn mark_attacks(&self, times: impl Iterator<Item = Millis>) {
        let frames = times.map(|time| f64::from(time.0) / 1000.0 * self.rate);
        self.attacks.get_or_init(|| frames.collect());
    }

    /// The last attack before `frame` and the next, each infinitely far if there is none.
    pub(super) fn attacks_around(&self, frame: f64) -> (f64, f64) {
        let attacks = self.attacks.get().map_or(&[][..], |attacks| attacks);
        let (before, after) = attacks.split_at(attacks.partition_point(|&attack| attack < frame));
        (*before.last().unwrap_or(&f64::NEG_INFINITY), *after.first().unwrap_or(&f64::INFINITY))
    }

    /// Whether everything up to `time`, or else the whole track, is there.
    pub(crate) fn has(&self, time: Millis) -> bool {
        let block = (f64::from(time.0) / 1000.0 * self.rate) as usize / BLOCK_FRAMES;
        self.length.get().is_some() || self.blocks.get(block).is_some_and(|b| b.get().is_some())
    }

    /// How many frames it has, once it is complete.
    pub(crate) fn length(&self) -> Option<usize> {
        self.length.get().copied()
    }

    /// Fills `out` with the mono samples that lead up to `time`, and gives their rate.
    pub(crate) fn before(&self, time: Millis, out: &mut [f32]) -> u32 {
        let first = (f64::from(time.0) / 1000.0 * self.rate) as i64 - out.len() as i64;
        for (index, sample) in (first..).zip(out) {
            *sample = self.frame(index).iter().sum::<f32>() / 2.0;
        }
        self.rate as u32
    }

    /// Silence before the start, after the end, and where nothing is written yet.
    pub(crate) fn frame(&self, index: i64) -> [f32; 2] {
        let stored = usize::try_from(index).ok().and_then(|index| {
            self.blocks.get(index / BLOCK_FRAMES)?.get()?.get(index % BLOCK_FRAMES)
        });
        stored.map_or([0.0; 2], |frame| frame.map(|sample| f32::from(sample) / 32768.0))
    }
}

impl Writer {
    /// Returns false once nobody wants the rest.
    pub(crate) fn write(&mut self, frames: &[[f32; 2]]) -> bool {
        for frame in frames {
            self.sum = [self.sum[0] + frame[0], self.sum[1] + frame[1]];
            self.summed += 1;
            if self.summed == self.group {
                let scale = 32768.0 / self.group as f32;
                self.block.push(self.sum.map(|sum| (sum * scale) as i16));
                (self.sum, self.summed) = ([0.0; 2], 0);
                if self.block.len() == BLOCK_FRAMES && self.publish().is_none() {
                    return false;
                }
            }
        }
        true
    }

    fn publish(&mut self) -> Option<()> {
        let track = self.track.upgrade()?;
        track.blocks.get(self.written / BLOCK_FRAMES)?.set(self.block.as_slice().into()).ok()?;
        self.written += self.block.len();
        self.block.clear();
        Some(())
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        self.publish();
        if let Some(track) = self.track.upgrade() {
            track.length.get_or_init(|| self.written);
        }
    }
}
