//! How loud a song is from moment to moment, measured as each part comes into view.

use pulsegrid_shared::Millis;

use crate::platform::audio::Track;

/// The length of one level.
pub(super) const STEP: Millis = Millis(2);
/// Levels are measured this many at a time.
const BLOCK: usize = 128;
/// A frame measures at most this many blocks: a second of sound.
const BLOCKS_A_FRAME: usize = 4;

/// The highest sample and the root mean square, each out of 255.
pub(super) type Level = (u8, u8);

#[derive(Default)]
pub(super) struct Waveform {
    blocks: Vec<Option<Box<[Level; BLOCK]>>>,
}

impl Waveform {
    /// Measures some of what is missing within `reach` of a time, the nearest first.
    pub(super) fn fill(&mut self, track: &Track, time: Millis, reach: Millis) {
        let length = STEP.0 * BLOCK as i32;
        let (middle, reach) = (time.0 / length, reach.0 / length + 1);
        if self.blocks.len() <= (middle + reach).max(0) as usize {
            self.blocks.resize((middle + reach).max(0) as usize + 1, None);
        }
        let outward = (0..=reach).flat_map(|away| [middle + away, middle - away]);
        let mut measured = 0;
        for block in outward.filter(|&block| block >= 0) {
            let slot = &mut self.blocks[block as usize];
            if slot.is_none()
                && measured < BLOCKS_A_FRAME
                && track.has(Millis((block + 1) * length))
            {
                let first = block as usize * BLOCK;
                *slot = Some(Box::new(std::array::from_fn(|index| measure(track, first + index))));
                measured += 1;
            }
        }
    }

    /// The level of `count` steps from the `first`. What is not measured yet is silent.
    pub(super) fn level(&self, first: usize, count: usize) -> Level {
        let at = |step: usize| Some(self.blocks.get(step / BLOCK)?.as_ref()?[step % BLOCK]);
        let levels = (first..first + count).filter_map(at);
        let (peak, sum) =
            levels.fold((0, 0), |(peak, sum), it| (it.0.max(peak), sum + usize::from(it.1)));
        (peak, (sum / count) as u8)
    }
}

fn measure(track: &Track, step: usize) -> Level {
    let frame = |step: usize| (step as f64 * f64::from(STEP.0) / 1000.0 * track.rate()) as i64;
    let frames = frame(step)..frame(step + 1);
    let (count, mut peak, mut energy) = ((frames.end - frames.start).max(1) as f32, 0.0_f32, 0.0);
    for [left, right] in frames.map(|index| track.frame(index)) {
        let sample = left.abs().max(right.abs());
        (peak, energy) = (peak.max(sample), energy + sample * sample);
    }
    ((255.0 * peak) as u8, (255.0 * (energy / count).sqrt()) as u8)
}
